"""The full-screen client of `play`, `watch` and `replay`. It knows only the wire, and no rules."""
