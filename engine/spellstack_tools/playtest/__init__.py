"""`spellstack cards playtest`: what a card does for a deck, measured on the arena's runner."""
