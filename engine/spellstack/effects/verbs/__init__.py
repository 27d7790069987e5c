"""The effects that every game has. Each verb keeps its shape, text and execution together.

List a new module's verbs in `effects/grammar.py`.
"""
