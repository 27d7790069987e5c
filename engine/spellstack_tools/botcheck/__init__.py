"""`spellstack bot check`: tests a bot on everything that a server may ask of it."""
