"""Games between versions of decks, in rounds that each depend on the last, and their analysis."""
