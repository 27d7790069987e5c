"""Scenarios: tests for cards, as a position, some steps, and what should come of them."""
