"""Reads JSON, checks it and writes rules text. None of it runs in a game, so none is compiled."""
