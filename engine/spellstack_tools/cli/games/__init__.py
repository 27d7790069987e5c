"""`spellstack games`: tools for whoever adds a game."""
