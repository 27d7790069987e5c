"""Who takes part in a run, with which decks and files."""
