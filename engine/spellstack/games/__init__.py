"""The games. Each is a folder that hands the kernel its rules and the card observer its words."""
