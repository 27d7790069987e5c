"""The rules of Astral Masters, with one module for each mechanic."""
