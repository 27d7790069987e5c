"""Starts bots, seats them at a table, and supervises them."""
