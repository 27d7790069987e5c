"""The words that only the cards of Astral Masters use."""
