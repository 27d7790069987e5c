"""The errors that Spellstack raises on purpose. Each message is fit to show to a user."""

SAVE_MISMATCH = "this saved state does not fit its game"

# What rules raise when something that they rely on is not so. Not all of Exception, since a
# caller's signal handler may raise its own in the middle of a search.
RULES_ERRORS = (
    *(ArithmeticError, AssertionError, AttributeError, LookupError, MemoryError),
    *(NameError, RuntimeError, StopIteration, TypeError, ValueError),
)


class SpellstackError(Exception):
    """The base of them all."""


class IllegalOption(SpellstackError, ValueError):
    """An answer that the open question does not offer. Nothing has changed."""


class SetupError(SpellstackError, ValueError):
    """A game cannot be set up with those players, decks or options."""


class FormatError(SpellstackError, ValueError):
    """A stored file is damaged, or comes from a newer version."""


def blame_save(error: Exception) -> None:
    """For what the rules have raised on a position that came from a saved state."""
    if not isinstance(error, SpellstackError):
        raise FormatError(f"{SAVE_MISMATCH}: the rules cannot go on from it ({error!r})") from error
