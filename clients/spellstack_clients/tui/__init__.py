"""The full-screen client of `play`, `watch` and `replay`. It knows only the wire, and no rules.

`drawing` and `layouts` turn a view into blocks of text, `panel` shows and hit-tests them,
and `screens` says what keys and clicks do.
"""
