"""The built-in games. Each is a folder with the same skeleton: see docs/architecture.md."""
