"""Thin clients, which hold no rules: the SDK, the built-in bots, the screens, and learning."""
