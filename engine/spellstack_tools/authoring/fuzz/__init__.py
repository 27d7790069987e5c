"""Random games that force some cards into play, and what they show."""
