"""The `spellstack` command: one module for each subcommand."""
