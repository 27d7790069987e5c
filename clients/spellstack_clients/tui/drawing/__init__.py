"""Turns views, cards and events into tiles and text. Nothing here is a widget."""
