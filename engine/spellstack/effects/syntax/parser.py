"""The card parser: a game's `Vocabulary` of `Form`s, and the `Node` of JSON that they read.

A node is read by the vocabulary's forms, and a form reads nodes, so the three stand together.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from dataclasses import field as data_field
from typing import Any, Final, NoReturn, TypeVar, cast, final

from mypy_extensions import mypyc_attr

from spellstack.effects.rules import CardRules
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.diagnostics import ANY_KEY, PLACEHOLDER_WORD, follow_on
from spellstack.effects.syntax.names import RESULT, TARGET, Name
from spellstack.effects.syntax.parsed import Parsed
from spellstack.effects.syntax.parts import (
    BOTH,
    OBJECTS,
    PLAYERS,
    Abilities,
    Amount,
    Attribute,
    Block,
    Condition,
    Costs,
    Effect,
    Effects,
    Things,
)
from spellstack.effects.syntax.places import is_hidden, places_table, places_text
from spellstack.effects.syntax.scope import OPPONENT, Scope
from spellstack.effects.syntax.shapes import CardError, Field, Path, Shape, card_error
from spellstack.effects.syntax.templates import EFFECTS
from spellstack.effects.syntax.words import CardType, EventWord, Keyword, Kind
from spellstack.kernel.choices import Commit
from spellstack.kernel.definitions import Stat, Value, Zone
from spellstack.kernel.objects import Card
from spellstack.kernel.programs import NUMBERS, THINGS, Op, Program
from spellstack.kernel.stack import PushCard
from spellstack.text import MAX_TEXT, Budget, is_typo, normal, quoted, words_in
from spellstack_wire.views import ABILITY_MARK, CardInfo

T = TypeVar("T")

# The categories of form.
VERB: Final = "verb"
SELECTOR: Final = "selector"
FILTER: Final = "filter"
AMOUNT: Final = "amount"
CONDITION: Final = "condition"
ABILITY: Final = "ability"

PLAIN: Final = ""  # The key of the form that reads a category's values when no other does.

_ANY_NAME: Final = "*"  # Among the lost names: there is no telling which they are.
_RESERVED: Final = {
    "self": "it means this card",
    "event": "it means the event that an ability waited for",
    "n": "it means a keyword's number",
}
_COST_NAMES: Final = ("x", "sacrificed", "discarded", "revealed", "moved", "purged", "quenched")
_COST_WORDS: Final = frozenset(["x", "sacrifice", "discard"])  # What declares those.


@final
class Form:
    """One way to write a part: `{"do": key, ...}` for a verb, `{key: ...}` for the others.

    `about` is a line of Markdown. `examples` are JSON, here and in the other words; a game's
    reference shows the first that suits the game. They may use the targets `victim`, a creature,
    and `it`, a spell.
    """

    def __init__(
        self,
        category: str,
        key: str,
        build: Callable[[Node], Any],
        about: str,
        fields: dict[str, Field] | None = None,
        *examples: str,
    ) -> None:
        self.category = category
        self.key = key
        self.build = build
        self.about = about
        self.examples = examples
        self.shape: Shape | None = None if fields is None else Shape(fields)
        # If its key names an event, it has no fixed shape: it has these, and that event's keys.
        self.beside_event: dict[str, Field] = {}

    def fields(self) -> dict[str, Field]:
        return self.beside_event if self.shape is None else self.shape.fields


def one_key(
    category: str, key: str, build: Callable[[Node], Any], field: Field, about: str, *examples: str
) -> Form:
    """A form with no key but its own. Its `examples` are values of that key."""
    whole = [f'{{"{key}": {value}}}' for value in examples]
    return Form(category, key, build, about, {key: field}, *whole)


@mypyc_attr(allow_interpreted_subclasses=True)
class Vocabulary:
    def __init__(self, rules: CardRules, forms: list[Form]) -> None:
        self.rules = rules
        self.forms: dict[str, dict[str, Form]] = {}
        for form in forms:
            self.forms.setdefault(form.category, {})[form.key] = form
        self.zones = {zone.name: zone for zone in rules.zones}
        self.stats = {stat.name: stat for stat in rules.stats if not stat.keyword}
        self.types: dict[str, CardType] = {}
        self.kinds: dict[str, Kind] = {}
        self.selectors: dict[str, Things] = {}
        self.conditions: dict[str, Condition] = {}  # Those that are one word.
        self.attributes: dict[str, Attribute] = {}
        self.resources: dict[str, Value] = {}  # What players can gain and lose.
        self.events: dict[str, EventWord] = {}
        self.keywords: dict[str, Keyword] = {}
        self.durations: dict[str, str] = {}  # What "until" can name.
        self.player_stats: list[Stat] = []
        self.shared_stats: list[Stat] = []  # Those that both players and cards have.
        self.burdens: list[Stat] = []  # Stats of which less is better.
        self.cost: Stat | None = None  # Its modifiers reach a card wherever it is played from.
        self.unpreventable = 0  # The kinds of damage that only an ability that names them reduces.
        self.overcomes: dict[str, str] = {}  # What "even" can name, with its text.
        self.slow_time = "your own main phase"  # When an ability that is not quick can be used.
        self.life_events = {"gain": "heal"}  # The event for when such a verb changes a life.
        self.uses_per_turn = 0  # The limit of an activated ability that states none.
        self.push_op: Commit = PushCard()  # It puts a card on the stack.
        self.singles_out = False  # "opponent" can mean one of several: see `opponents.py`.
        self.captioned: set[str] = set()  # Keys and printed values that a card's text tells too.
        # For schemas and the reference. They describe what the methods below accept.
        self.selector_notes: dict[str, str] = {}  # What each of `selectors` finds.
        self.cost_shape = Shape({})
        self.ability_cost_fields: dict[str, Field] = {}  # Beyond those of any cost.
        self.example_swaps: dict[str, str] = {}  # Text for what a shared example says, if need be.
        self.currency = ""  # What a toll is paid in, if the game has a currency.
        self.bare_cost = ""  # The key of a cost that a plain number stands for, if any.

    def for_players(self, players: int) -> Vocabulary:
        """The one that reads the cards of a game with so many seats. It accepts the same cards."""
        return self

    def selector(self, node: Node, word: str) -> Things:
        return self.selectors[word]

    def implied_targets(self, node: Node) -> dict[str, str]:
        """The targets that a card has because of its other keys, each with its kind."""
        return {}

    def losable(self) -> dict[str, Value]:
        return {**self.resources, self.rules.life.name: self.rules.life}

    def new_card(self, node: Node, info: CardInfo, card_type: CardType) -> Card:
        return Card(info, card_type.bit)

    def read_stats(self, node: Node, card: Card, card_type: CardType) -> None:
        for name, stat in self.stats.items():
            if name in card_type.fields and node.has(name) and stat is not self.cost:
                card.print_stat(stat, node[name].number())

    def printed_values(self, card: Card) -> dict[str, int]:
        return {name: card.printed(stat) for name, stat in self.stats.items() if card.has(stat)}

    def read_cost(self, node: Node, payer: Things) -> Costs:
        """Reads a "cost" that is paid in mid-resolution."""
        raise NotImplementedError

    def read_terms(self, node: Node, has_own_x: bool) -> Costs:
        """Reads a cost that a permission asks. The card's own draft pays its `charges`."""
        raise NotImplementedError

    def play_cost(self, node: Node, card: Card) -> Costs:
        """What it takes to play a card."""
        raise NotImplementedError

    def activation_cost(self, ability: Node) -> Costs:
        """What it takes to use an activated ability."""
        raise NotImplementedError

    def is_quick(self, ability: Node) -> bool:
        """Whether an activated ability can be used whenever its controller has priority."""
        return False

    def implied_abilities(self, node: Node, card: Card) -> list[Abilities]:
        """Abilities that a card has because of its other keys."""
        return []

    def scaled(self, node: Node, amount: Amount) -> Amount:
        """The amount of an effect, under any rule of the game that enlarges such amounts."""
        return amount

    def check_change(self, node: Node, value: Value, who: Things) -> None:
        """May refuse an effect that makes some players gain or lose a resource."""

    def finish_card(self, node: Node, card: Card) -> list[str]:
        """Checks the game's own limits on a card. Returns more lines for its text."""
        return []


@final
@dataclass(eq=False)
class Symbols:
    """What a card can refer to outside itself."""

    vocabulary: Vocabulary
    card_names: dict[str, str]
    card_types: dict[str, str]
    keywords: dict[str, Keyword]
    effects: dict[str, Form] = data_field(default_factory=dict)  # The verbs that authors define.
    quota: Budget = data_field(default_factory=Budget)  # The bytes that writing them out may take.
    notes: list[tuple[str, Node, Any]] | None = None  # Only `cards check` keeps them.


@final
class Node:
    """A place in a card's JSON, with the means to read what is there or say what is wrong.

    What reads a word or a part never raises: after an error it gives a placeholder, so that one
    pass finds all the mistakes. A card that has any is never played.
    """

    def __init__(
        self, value: Any, path: Path, scope: Scope, symbols: Symbols, parsed: Parsed | None = None
    ) -> None:
        self.value = value
        self.parsed = Parsed(value) if parsed is None else parsed
        self.path = path
        self.scope = scope
        self.symbols = symbols
        self.vocabulary = symbols.vocabulary
        self.diagnostics = scope.card.diagnostics

    # Getting about

    def __getitem__(self, key: str) -> Node:
        return self._child(key, self.value[key])

    def _child(self, key: str | int, value: Any) -> Node:
        parsed = self.parsed.part(key, value)
        return Node(value, (*self.path, key), self.scope, self.symbols, parsed)

    def has(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def get(self, key: str, default: Any) -> Node:
        if self.has(key):
            return self[key]
        child = self._child(key, default)
        child.parsed.value = child.parsed.value or default  # An empty one was only for a look.
        return child

    def items(self) -> list[Node]:
        """The entries of a list. Anything else counts as a list of one."""
        if not isinstance(self.value, list):
            self.parsed.is_list = True
            return [self]
        return [self._child(at, item) for at, item in enumerate(self.value)]

    def having(self, value: Any) -> Node:
        """Other JSON to read at this place. Bots are still told what is written here."""
        return Node(value, self.path, self.scope, self.symbols)

    def spelt_out(self, value: Any) -> Node:
        """As `having`, for what the shorthand here stands for. Bots are told that."""
        node = self.having(value)
        self.means(node.parsed)
        return node

    def means(self, value: Any) -> None:
        """Tells bots this JSON in place of what is written here. See `parsed.py`."""
        self.parsed.value, self.parsed.is_rewritten = value, True

    def omit(self, keys: Iterable[str]) -> None:
        """Does not tell bots these keys of a card, since they have been read as an ability."""
        for key in keys:
            self.get(key, None).parsed.is_omitted = True

    def within(self, scope: Scope) -> Node:
        return Node(self.value, self.path, scope, self.symbols, self.parsed)

    def where(self, part: str = "") -> str:
        """The path as saved states name it, such as "effects.0"."""
        text = ".".join([str(key) for key in self.path])
        return f"{text}:{part}" if part else text

    # Checking

    def fail(self, message: str) -> NoReturn:
        """Says what is wrong here, and gives up on the effect or other part that this is in."""
        raise CardError(self.path, message)

    def report(self, message: str) -> None:
        """Says what is wrong here, and reads on."""
        self._add(CardError(self.path, message))

    def reject(self, message: str) -> None:
        """As `report`, for a value that is wrong whatever mistakes stand beside it."""
        self.diagnostics.add(CardError(self.path, message))

    def note(self, topic: str, what: Any) -> None:
        """Notes something about this place, under one of the topics in `notes.py`."""
        noted = self.symbols.notes
        if noted is not None:
            noted.append((topic, self, what))

    def _add(self, error: CardError) -> None:
        self.diagnostics.add(error, self.diagnostics.tainted or self.scope.is_kindless)

    def attempt(self, read: Callable[[Node], T]) -> T | None:
        """Reads this as a part of its own, whose mistakes hide no others. None if it fails."""
        diagnostics = self.diagnostics
        was_tainted, diagnostics.tainted = diagnostics.tainted, False
        try:
            return read(self)
        except CardError as error:
            self._add(error)
            diagnostics.abandon(self.path, self.value)
            return None
        except LookupError:  # A reader may look inside a placeholder, which is empty.
            if not diagnostics.is_flawed(self.path):
                raise
            return None
        finally:
            diagnostics.tainted = was_tainted

    def check(self, shape: Shape) -> None:
        """From here on this node's value has the shape, even if what was written does not."""
        self.value = self.diagnostics.check(shape, self.value, self.path)

    def expect(self, field: Field) -> Node:
        self.value = self.diagnostics.expect(field, self.value, self.path)
        return self

    def one_key_of(self, keys: list[str]) -> str:
        if not any(self.has(key) for key in keys):
            self.correct_keys("key", keys)
        present = [key for key in keys if self.has(key)]
        if len(present) == 1:
            return present[0]
        self.report(f"expected exactly one of the keys: {', '.join(keys)}")
        key = (present or keys)[0]
        others = {other: item for other, item in self.value.items() if other not in keys}
        self.value = {key: self.value.get(key, PLACEHOLDER_WORD), **others}
        self.diagnostics.invalidate((*self.path, key), None)
        return key

    def correct_keys(self, what: str, known: list[str]) -> None:
        self.value = self.diagnostics.correct_keys(self.value, self.path, what, known)

    def is_lost(self) -> bool:
        """Whether this is a name whose declaration is broken, or may be one."""
        if not self.diagnostics.failed or not isinstance(self.value, str):
            return False
        word, lost = normal(self.value).partition(".")[0], self.diagnostics.lost
        if word == "self" or word in self.vocabulary.selectors:
            return False
        if self.scope.is_kindless and (word == "event" or word in _COST_NAMES):
            return True
        return word in lost or (_ANY_NAME in lost and word != "event")

    # Plain values

    def number(self) -> int:
        return cast(int, self.value)

    def flag(self, key: str) -> bool:
        return self.has(key) and self.value[key] is True

    def word(self) -> str:
        value = self.value
        is_word = isinstance(value, str) and 0 < len(value) <= MAX_TEXT  # Quicker than `expect`.
        word = normal(value if is_word else self.expect(shapes.WORD).value)
        corrections = self.diagnostics.corrections
        return corrections.get((self.path, word), word) if corrections else word

    def unknown(self, what: str, word: str, known: Collection[str]) -> str:
        """Reports a word. Returns the one that was surely meant, or else nothing."""
        return self.diagnostics.unknown(self.path, what, word, known)

    def find(self, table: dict[str, T], what: str) -> T | None:
        """The entry for this word, or for the one that it is a typo of."""
        word = self.word()
        if word in table:
            return table[word]
        meant = self.unknown(what, self.value, table)
        if not meant:
            return None
        self.diagnostics.corrections[self.path, word] = meant
        return table[meant]

    def look_up(self, table: dict[str, T], what: str) -> T:
        """As `find`, but the placeholder for an unknown word is the table's first."""
        found = self.find(table, what)
        if found is not None:
            return found
        for word, entry in table.items():
            self.diagnostics.corrections[self.path, normal(self.value)] = word
            return entry
        raise follow_on()

    def card_id(self) -> str:
        """The id of another card, which then goes wherever this one does."""
        self.look_up(self.symbols.card_names, "card")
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

    def name_key(self, word: str) -> str:
        """What the scope calls a name that is written here. Those of a template are its own."""
        owner = self.scope.card.expansions.origin(self.path)[0]
        return word if owner is None else word + owner.suffix

    def names(self) -> dict[str, Name]:
        """The names that can be used here."""
        names = self.scope.names
        if not self.scope.card.expansions.bodies:
            return names
        suffix = self.name_key("")
        visible: dict[str, Name] = {}
        for key, name in names.items():
            word = key.partition(" ")[0]
            if key in (word + suffix, OPPONENT):
                visible[word] = name
        return visible

    def keyword_number(self) -> str:
        """What "n" stands for here, if anything."""
        owner = self.scope.card.expansions.origin(self.path)[0]
        is_in_effect = owner is not None and owner.template.section == EFFECTS
        return "" if is_in_effect else self.scope.keyword_number

    def declare(self, word: str, holds: int, first: str, again: str, origin: str = RESULT) -> Name:
        word = normal(word)
        reason = _RESERVED.get(word, "a dot is what comes before an attribute" * ("." in word))
        if word in self.vocabulary.selectors:
            reason = "it is a selector already"
        if reason:
            message = f"{quoted(word)} cannot be a name: {reason}"
            self.diagnostics.add(card_error(self.path, message, shapes.MALFORMED))
            word = PLACEHOLDER_WORD
        if self.diagnostics.tainted or word == PLACEHOLDER_WORD:  # What it holds is not known.
            self.diagnostics.lost.add(_ANY_NAME if word == PLACEHOLDER_WORD else word)
        name = Name(self.local(word, holds), holds, first, again, origin)
        key = self.name_key(word)
        name.word = self._own_word(word, key, origin)
        if key in self.scope.names and self.scope.names[key].origin == origin:
            self.scope.references.drop(self.scope.names[key])
        self.scope.references.add(name)
        self.scope.names[key] = name
        self.scope.card.names.add(key)
        self.note(notes.NAME, name)
        return name

    def _own_word(self, word: str, key: str, origin: str) -> str:
        """What bots know a name by. One that a template chose must differ from the card's."""
        own = key.replace(" ", "#")
        if own == word:
            return word
        if origin != TARGET and isinstance(self.value, str) and normal(self.value) == word:
            self.means(own)
        elif normal(str(self.path[-1])) == word:
            self.parsed.key = own
        else:  # The language chose it, as it does "x".
            return word
        return own

    def refuse_type(self, word: str, name: Name) -> None:
        if name.is_card:
            self.fail(f'{quoted(word)} is a named card: in a filter, write "card": {quoted(word)}')
        if name.is_type():
            self.fail(f'{quoted(word)} is a type: in a filter, write "chosen_type": {quoted(word)}')

    def refuse_outer_name(self, word: str) -> None:
        """Explains a word that is unknown here because it was named elsewhere on the card."""
        key = self.name_key(word)
        if key in self.scope.card.names and key not in self.scope.names:
            message = (
                f"{quoted(word)} was named in another ability or mode: "
                'all abilities know only what the card\'s own "targets" and "effects" name'
            )
            self.diagnostics.add(card_error(self.path, message, shapes.UNKNOWN_WORD, word))
            self.diagnostics.invalidate(self.path, None)

    def register(self, program: Program) -> None:
        self.scope.card.programs[program.path] = program

    def describe(self, read: Abilities) -> None:
        """Makes this ability an entry for bots, with an id if it can be on the stack."""
        kinds, card = self.vocabulary.forms[ABILITY], self.scope.card
        kind: str = ([key for key in self.value if key in kinds] or [PLAIN])[0]
        self.parsed.tag("type", kind or "activated")
        if kind in (PLAIN, "when"):
            card.ability_ids += 1
            ability_id = f"{card.id}{ABILITY_MARK}{card.ability_ids}"
            self.parsed.tag("id", ability_id)
            for ability in read.abilities:
                ability.ability_id = ability_id
        read.entries = [self.parsed]

    # Parts

    def part(self, category: str) -> Any:
        """Reads this value by the form whose key it has, or else by the plain form."""
        forms = self.vocabulary.forms[category]
        form = forms[self._form_key(category) if isinstance(self.value, dict) else PLAIN]
        if form.shape is not None:
            self.check(form.shape)
        return form.build(self)

    def _form_key(self, category: str) -> str:
        forms = self.vocabulary.forms[category]
        for key in self.value:
            if key in forms and key != PLAIN:
                return cast(str, key)
        known = [key for key in forms if key != PLAIN]
        plain = forms[PLAIN].shape
        # An ability that has none of the kinds' keys is an activated one.
        fields = list(plain.fields) if category == ABILITY and plain is not None else []
        self.correct_keys("key" if fields else category, known + fields)
        for key in known:
            if self.has(key):
                return key
        strays = [key for key in self.value if key not in fields]
        if not fields:
            raise shapes.unknown_word(self.path, category, strays[0] if strays else "", known)
        if strays:
            self.diagnostics.add(shapes.unknown_key(self.path, strays[0], known + fields))
            self.abandon_ability()
        return PLAIN

    def abandon_ability(self) -> NoReturn:
        """Of an ability of unknown kind or event, checks only the keys that any may have."""
        form = self.vocabulary.forms[ABILITY][PLAIN]
        shape = form.shape
        assert shape is not None
        self.correct_keys("key", list(shape.fields))
        self.scope.is_kindless = True
        for key in [key for key in self.value if key not in shape.fields]:
            if isinstance(self.value[key], dict):  # It may be the targets.
                self.diagnostics.abandon((*self.path, key), {ANY_KEY: self.value[key]})
        node = self.having({key: item for key, item in self.value.items() if key in shape.fields})
        node.check(shape)
        form.build(node)
        raise follow_on()

    def _query(self, category: str, field: Field) -> Any:
        """Reads a selector, an amount or a condition. A flaw in it taints what it is a part of."""
        found = None
        if self.is_lost():
            self.diagnostics.invalidate(self.path, None)
        else:
            found = self.attempt(lambda node: node.expect(field).part(category))
        if self.diagnostics.is_flawed(self.path):
            self.diagnostics.tainted = True
        return found

    def things(self, intent: str = "") -> Things:
        things: Things = self._query(SELECTOR, shapes.ANYTHING) or Things("?", BOTH)
        things.mark(intent)
        return things

    def players(self, intent: str = "") -> Things:
        things = self.things(intent)
        if not things.holds & PLAYERS:
            self.reject(f"expected players here, but {quoted(self.value)} is never a player")
        return things

    def objects(self, intent: str = "") -> Things:
        things = self.things(intent)
        if not things.holds & OBJECTS:
            self.reject(f"expected cards here, but {quoted(self.value)} is always a player")
        return things

    def permanents(self, intent: str = "") -> Things:
        """Objects for a verb that works only in play."""
        return self.in_play(self.objects(intent))

    def in_play(self, things: Things) -> Things:
        zone = things.zone
        if zone is not None and zone is not self.vocabulary.rules.play_zone:
            self.reject(f"this works only on cards in play, and these are in the {zone.name}")
        return self.only_in(self.vocabulary.rules.play_zone, things)

    def stack_items(self, intent: str = "") -> Things:
        """Objects for a verb that works only on the stack."""
        return self.only_in(self.vocabulary.rules.stack_zone, self.objects(intent))

    def only_in(self, zone: Zone, things: Things) -> Things:
        """Notes that an effect does nothing to those of them that are cards elsewhere."""
        self.note(notes.WORKS_IN, (things, zone))
        return things

    def amount(self) -> Amount:
        return self._query(AMOUNT, shapes.AMOUNT) or Amount("?")

    def quantity(self) -> Amount:
        """An amount that is not meant to be negative."""
        amount = self.amount()
        self.note(notes.QUANTITY, amount)
        return amount

    def effect_amount(self) -> Amount:
        """An amount that says how much an effect does, as against one that it tests."""
        return self.vocabulary.scaled(self, self.quantity())

    def condition(self) -> Condition:
        return self._query(CONDITION, shapes.CONDITION) or Condition("?")

    def effects(self) -> Effects:
        has_opponent = OPPONENT in self.scope.names
        effects = Effects([item.effect() for item in self.items()])
        if not has_opponent:  # One who is singled out is meant only for the rest of this list.
            self.scope.names.pop(OPPONENT, None)
        return effects

    def effect(self) -> Effect:
        preludes: list[Op] = []
        outer, self.scope.preludes = self.scope.preludes, preludes
        effect = self.attempt(_read_effect) or Effect(self.where(), "?")
        self.scope.preludes = outer
        return Block(effect.text, [*preludes, *effect.ops()]) if preludes else effect

    def abilities(self, is_endless: bool = False) -> Abilities:
        scope = self.scope.inner()
        scope.is_endless = is_endless
        return self.within(scope).attempt(_read_abilities) or Abilities("", [])


def _read_effect(node: Node) -> Effect:
    if not node.has("do"):
        message = '"do" is missing: an effect starts with its verb, as in {"do": "draw"}'
        raise card_error(node.path, message, shapes.MISSING_KEY, "do")
    verbs, own = node.vocabulary.forms[VERB], node.symbols.effects
    if own and (word := node["do"].word()) not in verbs:
        verbs = own if word in own else {**verbs, **own}
    form = node["do"].find(verbs, "verb")
    if form is None:
        raise follow_on()
    assert form.shape is not None
    node.check(form.shape)
    node.scope.card.verbs.add(form.key)
    node.scope.verbs.add(form.key)
    node.note(notes.VERB, form)
    return cast(Effect, form.build(node))


def _read_abilities(node: Node) -> Abilities:
    scope, zones = node.expect(shapes.OBJECT).scope, node.vocabulary.zones
    table = places_table(zones)
    for key in list(node.value):  # It is read before the ability's shape is known.
        if "w" in key and 6 < len(key) < 10 and key != "while_in" and is_typo(key, "while_in"):
            node.correct_keys("key", ["while_in"])
    for item in node.get("while_in", []).expect(shapes.WORDS).items():
        scope.places += item.look_up(table, "zone for an ability")
    scope.where = places_text(scope.places, zones)
    scope.is_hidden = is_hidden(scope.places, zones)
    scope.is_global |= node.flag("global")
    if any(place != "play" for place in scope.places):
        scope.reach_itself_outside()
    read = cast(Abilities, node.part(ABILITY))
    node.describe(read)
    if scope.places:
        _place(node, read)
    if node.flag("global"):
        read.is_global, read.text = True, f"A rule of this game: {read.text}"
        for index, ability in enumerate(read.abilities):
            key = f"{json.dumps(node.value, sort_keys=True)} {index}"
            scope.card.needs.global_abilities[key] = ability
    return read


def _place(node: Node, read: Abilities) -> None:
    scope = node.scope
    if scope.is_global or read.about_itself:
        node["while_in"].report("this ability could never work there")
    for ability in read.abilities:
        ability.zones = scope.places
        if scope.is_hidden:
            if not ability.can_be_hidden:
                node["while_in"].report("a static ability would give a hidden card away")
            scope.card.needs.relayed.add(ability.channel)
            scope.card.needs.hidden.add(ability.channel)
    read.places = scope.places


def declared_names(path: Path, value: Any) -> Iterable[str]:
    """The names that some JSON of a card may declare."""
    names = list(_COST_NAMES) if "cost" in path else []
    if len(path) > 1 and path[-2] == "targets":
        names += words_in(path[-1])
    inside: list[Any] = [(path[-1] if path else None, value)]
    for key, item in inside:
        if key == "cost" or (key == ANY_KEY and not _COST_WORDS.isdisjoint(words_in(item))):
            names += _COST_NAMES
        if key in ("as", "rest", "targets", "optional", "repeatable", "one_of", ANY_KEY):
            names += words_in(list(item) if isinstance(item, dict) else item)
        if key == "targets" and not isinstance(item, dict):
            names.append(_ANY_NAME)
        if isinstance(item, dict):
            inside.extend(item.items())
        elif isinstance(item, list):
            inside.extend(enumerate(item))
    return names
