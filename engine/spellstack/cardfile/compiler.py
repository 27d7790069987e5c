"""Compiles one card's JSON, and writes its rules text as it goes."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec.structs import replace

from spellstack.cardfile.hints import hint_in
from spellstack.effects.abilities import assembly
from spellstack.effects.abilities.assembly import Body
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import sentence, spoken
from spellstack.effects.syntax.parser import Node, Symbols
from spellstack.effects.syntax.parts import Abilities
from spellstack.effects.syntax.scope import CardNotes, Scope
from spellstack.effects.syntax.shapes import Shape
from spellstack.effects.syntax.words import CardType, Keyword
from spellstack.kernel.objects import Card
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Program
from spellstack.kernel.stack import DiscardItem, EnterPlay
from spellstack.text import normal, unknown
from spellstack_wire.views import CardInfo

CARD = Shape(
    {
        "id": shapes.ID,
        "name": shapes.TEXT,
        "type": shapes.WORD,
        "subtypes": shapes.WORDS.optional(),
        "keywords": shapes.WORDS.optional(),
        "abilities": shapes.OBJECTS.optional(),
        "flavor": shapes.TEXT.optional(),
        "token": shapes.FLAG.optional(),
    }
)
KEYWORD = Shape(
    {
        "id": shapes.ID,
        "reminder": shapes.TEXT,
        "abilities": shapes.OBJECTS,
        "numbered": shapes.FLAG.optional(),
    }
)

_NOT_A_COUNT = re.compile(r"\s-\d|\d[.,]\d")


def read_keyword(raw: Any) -> Keyword:
    """An author's own keyword. Its abilities are compiled for each card that has it."""
    KEYWORD.check(raw, ())
    return Keyword(
        normal(raw["id"]),
        raw["reminder"],
        abilities=raw["abilities"],
        numbered=raw.get("numbered", False),
    )


def try_keyword(raw: Any, symbols: Symbols, may_retry: Callable[[], bool]) -> None:
    """Reads a keyword's abilities with no card. Raises CardError if they suit no type of card."""
    keyword = read_keyword(raw)
    types = sorted(symbols.vocabulary.types.values(), key=lambda each: not each.permanent)
    errors = []
    for card_type in types:
        scope = Scope(CardNotes(keyword.name, keyword.name, card_type.name, []))
        scope.keyword_number = "1" if keyword.numbered else ""
        try:
            for ability in Node(raw, (), scope, symbols)["abilities"].items():
                ability.abilities()
        except shapes.CardError as error:
            errors.append(error)
            if hint_in(error.message).is_local:
                raise
            if not may_retry():
                break
        else:
            return
    raise errors[0]


def read_card(raw: Any, symbols: Symbols) -> tuple[Card, set[str]]:
    """The card, and the keywords that it uses. Raises CardError."""
    card_type = _check_shape(raw, symbols)
    card, notes = _compile(raw, card_type, symbols, set())
    # Only its last words may show that a card's text must begin with its targets.
    text = card.info.text.lower()
    if counted := {slot for said, slots in notes.ranked.items() if said in text for slot in slots}:
        card, notes = _compile(raw, card_type, symbols, counted)
    return card, notes.keywords


def _compile(
    raw: Any, card_type: CardType, symbols: Symbols, listed_first: set[int]
) -> tuple[Card, CardNotes]:
    notes = CardNotes(normal(raw["id"]), raw["name"], card_type.name, [])
    notes.listed_first = listed_first
    node = Node(raw, (), Scope(notes), symbols)
    notes.subtypes = [item.word() for item in node.get("subtypes", []).items()]
    vocabulary = symbols.vocabulary

    info = CardInfo(notes.id, notes.name, notes.type, tuple(notes.subtypes))
    card = vocabulary.new_card(node, info, card_type)
    vocabulary.read_stats(node, card, card_type)
    card.permanent = card_type.permanent
    card.token = node.flag("token")
    keywords = [_Use(item, card_type) for item in node.get("keywords", []).items()]
    card.keywords = frozenset(use.keyword.name for use in keywords)
    for use in keywords:
        if use.keyword.name in notes.numbers:
            use.node.fail("the card has this keyword already")
        notes.numbers[use.keyword.name] = use.number

    played = _read_play(node, card, card_type) if card_type.playable else []
    lines = [use.apply(card) for use in keywords]
    lines += played
    for abilities in vocabulary.implied_abilities(node, card):
        lines.append(_add(card, abilities))
    for item in node.get("abilities", []).items():
        lines.append(_add(card, _working_abilities(item, card)))
    lines += vocabulary.finish_card(node, card)

    card.programs = notes.programs
    card.mentions = notes.mentions
    card.info = replace(
        info,
        keywords=tuple(use.text for use in keywords),
        text="\n".join(line for line in lines if line),
        values=vocabulary.printed_values(card),
    )
    return card, notes


def _check_shape(raw: Any, symbols: Symbols) -> CardType:
    types = symbols.vocabulary.types
    if not isinstance(raw, dict) or not isinstance(raw.get("type"), str):
        every = {key: field.optional() for t in types.values() for key, field in t.fields.items()}
        CARD.plus(every).plus(assembly.FIELDS).check(raw, ())
    if normal(raw["type"]) not in types:
        raise shapes.CardError(("type",), unknown("card type", raw["type"], types))
    card_type = types[normal(raw["type"])]
    shape = shape_of(card_type)
    for key in raw:
        if key not in shape.fields and any(key in shape_of(t).fields for t in types.values()):
            raise shapes.CardError((key,), f'a card of type {card_type.name} cannot have "{key}"')
    shape.check(raw, ())
    return card_type


@cache
def shape_of(card_type: CardType) -> Shape:
    return CARD.plus(card_type.fields).plus(assembly.FIELDS if card_type.playable else {})


def _read_play(node: Node, card: Card, card_type: CardType) -> list[str]:
    vocabulary = node.vocabulary
    program = Program(card.id, "", node.scope.card.locals)
    program.voluntary = True
    costs = vocabulary.play_cost(node, card)
    body = Body(node)
    finish = EnterPlay() if card_type.permanent else DiscardItem()
    body.assemble(program, costs, vocabulary.push_op(), None, finish)
    card.program = program
    program.text = sentence(body.text)
    extra = f"To play this, {listed(costs.texts)}." if costs.texts else ""
    return [costs.restriction, extra, program.text]


def _working_abilities(node: Node, card: Card) -> Abilities:
    abilities = node.abilities()
    if not (card.permanent or abilities.about_itself or abilities.while_discarded):
        node.fail(f"a {spoken(card.info.type)} is never in play, so this ability could never work")
    return abilities


def _add(card: Card, abilities: Abilities) -> str:
    if abilities.about_itself:
        card.own_abilities += abilities.abilities
    elif abilities.while_discarded:
        card.discard_abilities += abilities.abilities
    else:
        card.abilities += abilities.abilities
    return abilities.text


class _Use:
    """One entry of a card's "keywords", such as "prior" or "corrode 2"."""

    def __init__(self, node: Node, card_type: CardType) -> None:
        self.node = node
        keywords = node.symbols.keywords
        word, self.number = node.word(), ""
        if _NOT_A_COUNT.search(node.value):
            node.fail("a keyword's number is a whole number, from 0")
        name, _, last = word.rpartition("_")
        if word not in keywords and name and (last == "x" or last.isdecimal()):
            word, self.number = name, last if last == "x" else str(int(last))
        if word not in keywords:
            node.fail(unknown("keyword", word, keywords))
        self.keyword = keywords[word]
        if self.keyword.numbered != bool(self.number):
            node.fail(f'write it as "{word} 2"' if self.keyword.numbered else "it takes no number")
        if self.number.isdecimal() and int(self.number) > shapes.MAX_NUMBER:
            node.fail(shapes.past_limit())
        if not self.keyword.types & card_type.bit:
            node.fail(f"a card of type {card_type.name} cannot have {spoken(word)}")
        node.scope.card.keywords.add(word)
        self.text = f"{word} {self.number}".strip()

    def apply(self, card: Card) -> str:
        keyword, node = self.keyword, self.node
        if keyword.stat is not None:
            card.print_stat(keyword.stat, 1)
        if self.number == "x" and "x" not in node.scope.names:
            node.fail("this card has no X in its cost")
        scope = node.scope.inner()
        scope.keyword_number = self.number
        for index, raw in enumerate(keyword.abilities):
            ability = Node(raw, (*node.path, keyword.name, index), scope, node.symbols)
            if keyword.on_stack:
                card.stack_abilities.extend(ability.abilities().abilities)
            else:
                _add(card, _working_abilities(ability, card))
        reminder = keyword.reminder.replace("{n}", self.number.upper())
        return f"{spoken(self.text).title()} ({reminder})"
