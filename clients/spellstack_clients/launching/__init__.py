"""Runs bots in processes of their own."""
