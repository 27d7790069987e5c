"""How a verb is declared."""

from collections.abc import Callable
from typing import Final

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import VERB, Form, Node
from spellstack.effects.syntax.parts import Effect

WHO: Final = shapes.THINGS.optional("Which players; you by default.")
HOW_MANY: Final = shapes.AMOUNT.optional("How many; 1 by default.")
ON_SELF: Final = shapes.THINGS.optional("Which cards; this one by default.")
NAME: Final = shapes.WORD.needed("A name of your choice, by which later effects know the result.")


def verb(
    name: str,
    build: Callable[[Node], Effect],
    about: str,
    fields: dict[str, shapes.Field],
    *examples: str,
) -> Form:
    return Form(VERB, name, build, about, {"do": shapes.WORD, **fields}, *examples)


def bare_verb(name: str, build: Callable[[Node], Effect], about: str) -> Form:
    """One that takes no keys."""
    return verb(name, build, about, {}, f'{{"do": "{name}"}}')
