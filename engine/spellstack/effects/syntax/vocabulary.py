"""The words that one game's cards may use. A game fills this in and hands it to the card reader."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import mypyc_attr

from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.kernel.objects import Card
from spellstack.kernel.stack import PushCard

if TYPE_CHECKING:
    from spellstack.effects.abilities.costs import Costs
    from spellstack.effects.rules import CardRules
    from spellstack.effects.syntax.parts import Abilities, Amount, Attribute, Condition, Things
    from spellstack.effects.syntax.reading import Node
    from spellstack.kernel.choices import Commit
    from spellstack.kernel.data import CardInfo
    from spellstack.kernel.events import Event, EventKind
    from spellstack.kernel.terms import Stat, Value, Zone

# The categories of form.
VERB: Final = "verb"
SELECTOR: Final = "selector"
FILTER: Final = "filter"
AMOUNT: Final = "amount"
CONDITION: Final = "condition"
ABILITY: Final = "ability"

# The parts of an event.
SEAT: Final = 0
SUBJECT: Final = 1
SOURCE: Final = 2
TARGET: Final = 3

PLAIN: Final = ""  # The key of the form that reads a category's values when no other does.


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


@final
class CardType:
    def __init__(
        self,
        name: str,
        bit: int,
        fields: dict[str, Field],
        *,
        permanent: bool,
        playable: bool = True,
        about: str = "",
    ) -> None:
        self.about = about
        self.name = name
        self.bit = bit
        self.fields = fields  # Beyond those that every card has.
        self.permanent = permanent
        self.playable = playable


@final
class Kind:
    """A word for a filter. `zone` is where such things are looked for unless the filter says."""

    def __init__(
        self,
        noun: str,
        zone: Zone | None,
        *,
        types: int = 0,
        players: bool = False,
        abilities: str = "",
        plural: str = "",
        untargetable: str = "",
        holding: str = "control",
        about: str = "",
    ) -> None:
        self.about = about
        self.noun = noun
        self.plural = plural or f"{noun}s"
        self.zone = zone
        self.types = types
        self.players = players
        self.abilities = abilities  # Stack items that are no cards: their noun, or "any".
        self.holding = holding  # The verb for what its controller does to it.
        self.untargetable = untargetable  # Why no card may target it.


@mypyc_attr(allow_interpreted_subclasses=True)
class Narrowing:
    """A test that one kind of event adds to a reaction, such as a melt's metal."""

    def __init__(self, text: str) -> None:
        self.text = text

    def narrow(self, event: Event) -> Event | None:
        """The event as the reaction sees it; None if it does not concern it."""
        raise NotImplementedError


@final
class Role:
    """A key of an event: which part it names, what that holds, and the text for any such thing."""

    def __init__(
        self, part: int, holds: int, anyone: str, referred: str, about: str = "", held: bool = False
    ) -> None:
        self.held = held  # The player `by` controls it.
        self.about = about
        self.part = part
        self.holds = holds
        self.anyone = anyone
        self.referred = referred


@final
class EventWord:
    """An event that cards can wait for.

    `phrase` has a field for each role, such as `{by}`, and `{detail}` for what `narrow` reads from
    `fields`. A role's other forms, such as `{by_s}` for a verb's ending, are in `reactions.py`.
    """

    def __init__(
        self,
        kind: EventKind,
        phrase: str,
        roles: dict[str, Role],
        *,
        amount: bool = False,
        proposed: bool = False,
        once_only: bool = False,
        fields: dict[str, Field] | None = None,
        narrow: Callable[[Node], Narrowing] | None = None,
        about: str = "",
        example: str = "",
        impersonal: str = "",
        noun: str = "it",
    ) -> None:
        self.impersonal = impersonal  # A better phrase for an ability that has no "by".
        self.noun = noun  # What `prevent` and `increase` call it.
        self.about = about
        self.example = example  # An ability that waits for it, less its effects.
        self.kind = kind
        self.phrase = phrase
        self.roles = roles
        self.amount = amount
        self.proposed = proposed  # A "before" ability can get at it.
        self.fields = fields or {}
        self.narrow = narrow
        self.once_only = once_only or kind.subject_reacts  # It changes its subject's zone.


@final
class Keyword:
    """A word on a card that stands for a stat, for abilities, or for both.

    In `abilities`, which are JSON as an author writes it, "n" is the keyword's number, and so is
    `{n}` in the reminder.
    """

    def __init__(
        self,
        name: str,
        reminder: str,
        *,
        stat: Stat | None = None,
        abilities: list[dict[str, Any]] | None = None,
        on_stack: bool = False,
        numbered: bool = False,
        types: int = -1,
        about: str = "",
    ) -> None:
        self.about = about or reminder  # For authors, where they need more than players do.
        self.name = name
        self.reminder = reminder
        self.stat = stat
        self.abilities = abilities or []
        self.on_stack = on_stack  # Its abilities work while the card waits on the stack.
        self.numbered = numbered
        self.types = types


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
        self.uses_per_turn = 0  # The limit of an activated ability that states none.
        self.singles_out = False  # "opponent" can mean one of several: see `opponents.py`.
        self.captioned: set[str] = set()  # Keys and printed values that a card's text tells too.
        # For schemas and the reference. They describe what the methods below accept.
        self.selector_notes: dict[str, str] = {}  # What each of `selectors` finds.
        self.cost_shape = Shape({})
        self.ability_cost_fields: dict[str, Field] = {}  # Beyond those of any cost.
        self.example_swaps: dict[str, str] = {}  # Text for what a shared example says, if need be.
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

    def play_cost(self, node: Node, card: Card) -> Costs:
        """What it takes to play a card."""
        raise NotImplementedError

    def activation_cost(self, ability: Node) -> Costs:
        """What it takes to use an activated ability."""
        raise NotImplementedError

    def is_quick(self, ability: Node) -> bool:
        """Whether an activated ability can be used whenever its controller has priority."""
        return False

    def push_op(self) -> Commit:
        """The op that puts a card on the stack."""
        return PushCard()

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
