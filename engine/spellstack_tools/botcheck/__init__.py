"""`spellstack bot check`: puts a bot through all that a server may ask of it."""
