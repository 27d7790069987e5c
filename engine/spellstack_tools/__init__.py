"""The `spellstack` command and its tools. Only this package imports both engine and clients."""
