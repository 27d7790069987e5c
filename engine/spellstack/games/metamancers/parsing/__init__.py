"""Reads the card types, prices and decks of Metamancers."""
