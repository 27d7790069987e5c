"""The flags that several commands share, each group with what it describes."""
