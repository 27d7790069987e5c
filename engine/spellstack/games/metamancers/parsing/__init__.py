"""Reads the card types and prices of Metamancers."""
