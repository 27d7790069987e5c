"""`decks tune`: improves a deck by play."""
