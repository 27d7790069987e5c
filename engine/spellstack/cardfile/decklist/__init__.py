"""A deck as a plain list, the way people type one and other programs export one."""

from spellstack.cardfile.decklist.reader import SUFFIXES, DeckList, is_plain_list

__all__ = ["SUFFIXES", "DeckList", "is_plain_list"]
