"""Turns views, cards and events into blocks and text. Nothing here is a widget."""
