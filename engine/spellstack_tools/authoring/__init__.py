"""The work behind the card author's commands: `spellstack cards` and `spellstack decks`."""
