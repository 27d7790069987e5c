"""`spellstack cards`: the card author's tools, a module for each."""
