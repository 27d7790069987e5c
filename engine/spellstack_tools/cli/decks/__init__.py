"""`spellstack decks`: tools for deck lists."""
