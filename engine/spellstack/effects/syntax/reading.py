"""A place in a card's JSON, with the means to read what is there or to say what is wrong."""

from __future__ import annotations

from typing import Any, NoReturn, TypeVar, cast, final

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.namesakes import RESULT
from spellstack.effects.syntax.parts import (
    OBJECTS,
    PLAYERS,
    Abilities,
    Amount,
    Block,
    Condition,
    Effect,
    Effects,
    Things,
)
from spellstack.effects.syntax.scope import OPPONENT, Name, Scope
from spellstack.effects.syntax.shapes import CardError, Field, Shape, normal, quoted, unknown
from spellstack.effects.syntax.vocabulary import (
    ABILITY,
    AMOUNT,
    CONDITION,
    PLAIN,
    SELECTOR,
    VERB,
    Form,
    Vocabulary,
)
from spellstack.kernel.programs import NUMBERS, THINGS, Op, Program

T = TypeVar("T")


@final
class Node:
    def __init__(self, value: Any, path: tuple[str | int, ...], scope: Scope) -> None:
        self.value = value
        self.path = path
        self.scope = scope
        self.vocabulary: Vocabulary = scope.library.vocabulary

    # Getting about

    def __getitem__(self, key: str) -> Node:
        return Node(self.value[key], (*self.path, key), self.scope)

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def get(self, key: str, default: Any) -> Node:
        return Node(self.value[key] if self.has(key) else default, (*self.path, key), self.scope)

    def items(self) -> list[Node]:
        """The entries of a list. Anything else counts as a list of one."""
        if not isinstance(self.value, list):
            return [self]
        return [Node(item, (*self.path, at), self.scope) for at, item in enumerate(self.value)]

    def having(self, value: Any) -> Node:
        """Other JSON at this place: what some shorthand here stands for."""
        return Node(value, self.path, self.scope)

    def within(self, scope: Scope) -> Node:
        return Node(self.value, self.path, scope)

    def where(self, part: str = "") -> str:
        """The path as saved states name it, such as "effects.0"."""
        text = ".".join([str(key) for key in self.path])
        return f"{text}:{part}" if part else text

    # Checking

    def fail(self, message: str) -> NoReturn:
        raise CardError(self.path, message)

    def check(self, shape: Shape) -> None:
        shape.check(self.value, self.path)

    def expect(self, field: Field) -> Node:
        if not shapes.fits(field, self.value):
            raise shapes.mismatch(field, self.value, self.path)
        return self

    def one_key_of(self, keys: list[str]) -> str:
        present = [key for key in keys if self.has(key)]
        if len(present) != 1:
            self.fail(f"expected exactly one of the keys: {', '.join(keys)}")
        return present[0]

    # Plain values

    def number(self) -> int:
        return cast(int, self.value)

    def flag(self, key: str) -> bool:
        return self.has(key) and self.value[key] is True

    def word(self) -> str:
        return normal(self.expect(shapes.WORD).value)

    def look_up(self, table: dict[str, T], what: str) -> T:
        word = self.word()
        if word not in table:
            self.fail(unknown(what, self.value, table))
        return table[word]

    def card_id(self) -> str:
        """The id of another card, which then goes wherever this one does."""
        self.look_up(self.scope.library.card_names, "card")
        self.scope.card.mentions.append(self.word())
        return self.word()

    # Locals and programs

    def local(self, part: str, holds: int) -> int:
        return self.scope.card.locals.add(self.where(part), THINGS if holds else NUMBERS)

    def unused(self, part: str) -> str:
        """A name for a local of a place that is read more than once. Saves must tell them apart."""
        while self.where(part) in self.scope.card.locals.names:
            part += "+"
        return part

    def declare(self, word: str, holds: int, first: str, again: str, origin: str = RESULT) -> Name:
        word = normal(word)
        if word in self.vocabulary.selectors or word in ("self", "event", "n") or "." in word:
            self.fail(f"{quoted(word)} cannot be a name: it has a meaning already, or a dot")
        name = Name(self.local(word, holds), holds, first, again, origin)
        if word in self.scope.names and self.scope.names[word].origin == origin:
            self.scope.namesakes.drop(self.scope.names[word])
        self.scope.namesakes.add(name)
        self.scope.names[word] = name
        self.scope.card.names.add(word)
        return name

    def refuse_type(self, word: str) -> None:
        if self.scope.names[word].is_type():
            self.fail(f'{quoted(word)} is a type: in a filter, write "chosen_type": {quoted(word)}')

    def refuse_lost_name(self, word: str) -> None:
        """Explains a word that is unknown here because it was named elsewhere on the card."""
        if word in self.scope.card.names and word not in self.scope.names:
            self.fail(
                f"{quoted(word)} was named in another ability or mode: "
                'all abilities know only what the card\'s own "targets" and "effects" name'
            )

    def register(self, program: Program) -> None:
        self.scope.card.programs[program.path] = program

    # Parts

    def part(self, category: str) -> Any:
        """Reads this value by the form whose key it has, or else by the plain form."""
        forms = self.vocabulary.forms[category]
        key = PLAIN
        if isinstance(self.value, dict):
            keys = [key for key in self.value if key in forms and key != PLAIN]
            if keys:
                key = keys[0]
            elif category != ABILITY:
                known = [key for key in forms if key != PLAIN]
                self.fail(unknown(category, next(iter(self.value), ""), known))
            else:
                self._suspect_typo(forms)
        form = forms[key]
        if form.shape is not None:
            self.check(form.shape)
        return form.build(self)

    def _suspect_typo(self, forms: dict[str, Form]) -> None:
        """An ability with no known kind is an activated one, or else its kind is mistyped."""
        shape = forms[PLAIN].shape
        assert shape is not None
        known = [key for key in forms if key != PLAIN] + list(shape.fields)
        for key in self.value:
            if key not in known:
                self[key].fail(unknown("key", key, known))

    def things(self, intent: str = "") -> Things:
        things = cast(Things, self.part(SELECTOR))
        things.mark(intent)
        return things

    def players(self, intent: str = "") -> Things:
        things = self.things(intent)
        if not things.holds & PLAYERS:
            self.fail(f"expected players here, but {quoted(self.value)} is never a player")
        return things

    def objects(self, intent: str = "") -> Things:
        things = self.things(intent)
        if not things.holds & OBJECTS:
            self.fail(f"expected cards here, but {quoted(self.value)} is always a player")
        return things

    def permanents(self, intent: str = "") -> Things:
        """Objects for a verb that works only in play."""
        return self.in_play(self.objects(intent))

    def in_play(self, things: Things) -> Things:
        zone = things.zone
        if zone is not None and zone is not self.vocabulary.rules.play_zone:
            self.fail(f"this works only on cards in play, and these are in the {zone.name}")
        return things

    def amount(self) -> Amount:
        return cast(Amount, self.expect(shapes.AMOUNT).part(AMOUNT))

    def effect_amount(self) -> Amount:
        """An amount that says how much an effect does, as against one that it tests."""
        return self.vocabulary.scaled(self, self.amount())

    def condition(self) -> Condition:
        return cast(Condition, self.expect(shapes.CONDITION).part(CONDITION))

    def effects(self) -> Effects:
        has_opponent = OPPONENT in self.scope.names
        effects = Effects([item.effect() for item in self.items()])
        if not has_opponent:  # One who is singled out is meant only for the rest of this list.
            self.scope.names.pop(OPPONENT, None)
        return effects

    def effect(self) -> Effect:
        if not self.has("do"):
            self.fail('"do" is missing: an effect starts with its verb, as in {"do": "draw"}')
        form = self["do"].look_up(self.vocabulary.forms[VERB], "verb")
        assert form.shape is not None
        self.check(form.shape)
        self.scope.card.verbs.add(form.key)
        preludes: list[Op] = []
        outer, self.scope.preludes = self.scope.preludes, preludes
        effect = cast(Effect, form.build(self))
        self.scope.preludes = outer
        return Block(effect.text, [*preludes, *effect.ops()]) if preludes else effect

    def abilities(self) -> Abilities:
        node = self.expect(shapes.OBJECT).within(self.scope.inner())
        read = cast(Abilities, node.part(ABILITY))
        if self.has("while_in"):
            pile = self.vocabulary.rules.discard.name
            self["while_in"].look_up({pile: pile}, "zone for an ability")
            if self.scope.granted or read.about_itself:
                self["while_in"].fail("this ability could never work there")
            read.while_discarded = True
            read.text = f"While {self.scope.itself.first} is in your {pile}: {read.text}"
        return read
