"""What `spellstack play` does: finds or starts a server, seats a person, and keeps their game."""
