"""What happens in a game: the turn, and all that players do in it."""
