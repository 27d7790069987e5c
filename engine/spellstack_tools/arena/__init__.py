"""The arena: many games between bots, and what can honestly be said of them."""
