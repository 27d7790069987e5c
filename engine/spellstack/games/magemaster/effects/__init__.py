"""What this game's own verbs, selectors and conditions do when a card runs."""
