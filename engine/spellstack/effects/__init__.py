"""The card language that games share. Each word is read from its own JSON.

Imports run one way: grammar, abilities, verbs, queries, syntax, rules.
"""
