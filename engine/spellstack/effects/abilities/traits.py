"""Reads what a "grant" gives or a "deny" takes: keywords, abilities, types and subtypes (K30)."""

from typing import Final, final

import msgspec
from mypy_extensions import i64

from spellstack.effects.abilities.keywords import KeywordUse
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import spoken, with_article
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import OBJECTS, Condition, Things
from spellstack.effects.syntax.shapes import Field
from spellstack.kernel import needs
from spellstack.kernel.alterations import Layer
from spellstack.kernel.definitions import Stat
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import Ability, Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World
from spellstack.text import normal

ALL_ABILITIES: Final = "all_abilities"
MAX_GRANTED_KEYWORDS: Final = 32  # On one card. Each is compiled anew, and may grant others.

_TYPES: Final[dict[str, Field]] = {
    "type": shapes.WORDS.of("changeable_type").optional("Card types.", shapes.AT_LEAST_ONE),
    "subtype": shapes.WORDS.optional("Subtypes.", shapes.AT_LEAST_ONE),
}
GRANTED: Final[dict[str, Field]] = {
    "keyword": shapes.WORDS_OR_OBJECTS.of("grantable_keyword").optional(
        "Keywords, the game's or your own.", shapes.AT_LEAST_ONE
    ),
    "ability": shapes.OBJECT.of("ability").optional(
        "An ability, in which `self` is the card that gets it.", shapes.AT_LEAST_ONE
    ),
    **_TYPES,
}
DENIED: Final[dict[str, Field]] = {
    "keyword": shapes.WORDS.of("deniable_keyword").optional(
        'Keywords, or `"all abilities"`.', shapes.AT_LEAST_ONE
    ),
    **_TYPES,
}


@final
class CardLayer(Layer):
    def __init__(self, node: Node, part: str, loses: bool) -> None:
        card = node.scope.card
        super().__init__(card.id, node.where(part), card.locals)
        card.needs.features |= needs.LAYERS
        self.loses = loses
        self.is_constant = True
        self.on: Things | None = None
        self.condition: Condition | None = None
        node.register(self)

    def make_static(self, on: Things, condition: Condition | None) -> None:
        self.is_static, self.is_constant = True, False
        self.on, self.condition = on, condition

    def applies(self, world: World, frame: Frame, ref: i64) -> bool:
        on, condition = self.on, self.condition
        if on is None or not on.includes(world, frame, ref):
            return False
        return condition is None or condition.holds(world, frame)


def for_another(node: Node) -> Node:
    """For an ability that some other card will have."""
    scope = node.scope.inner()
    scope.itself = Name(NOBODY, OBJECTS, "this card", "this card")
    scope.granted, scope.is_global = True, False
    return node.within(scope)


@final
class Traits:
    """The keys of `GRANTED` or `DENIED`. The game's keywords are stats, and the rest layers."""

    def __init__(self, node: Node, keywords: Node | None, loses: bool) -> None:
        self.node = node
        self.loses = loses
        self.stats: list[Stat] = []
        self.layers: list[CardLayer] = []
        self.words: list[str] = []  # For the keywords and abilities.
        self.types: list[str] = []  # For the types and subtypes.
        self.intent = ""  # What a granted ability means for its card.
        self._own: CardLayer | None = None
        if keywords is not None:
            self._read_keywords(keywords)
        if node.has("type") or node.has("subtype"):
            self._read_types(node)

    def own_layer(self) -> CardLayer:
        own = self._own
        if own is None:
            own = self._own = CardLayer(self.node, "abilities", self.loses)
            self.layers.append(own)
        return own

    def read_ability(self, node: Node) -> list[Ability]:
        inner = for_another(node)
        granted = inner.abilities()
        self.intent = inner.scope.itself.intent
        self.words.append(f'"{granted.text}"')
        return granted.abilities

    def _read_keywords(self, node: Node) -> None:
        if not node.items():
            node.fail("expected at least one keyword")
        known = node.symbols.keywords
        table = {
            name: keyword
            for name, keyword in known.items()
            if keyword.stat is not None or name not in node.vocabulary.keywords
        }
        for item in node.items():
            word = normal(item.value) if isinstance(item.value, str) else ""
            if self.loses and word == ALL_ABILITIES:
                self.own_layer().loses_all = True
                self.words.append("all abilities")
            elif self.loses or (word in known and known[word].stat is not None):
                keyword = item.look_up(table, "keyword that can be granted")
                node.scope.card.keywords.add(keyword.name)
                self._add(keyword.name, keyword.stat, keyword.name)
            else:
                self._read_own_keyword(item, list(table))

    def _add(self, name: str, stat: Stat | None, text: str) -> None:
        self.words.append(spoken(text).title())
        if stat is None:
            self.own_layer().keywords |= {name}
        else:
            self.stats.append(stat)

    def _read_own_keyword(self, node: Node, grantable: list[str]) -> None:
        use, card = KeywordUse(for_another(node)), node.scope.card
        keyword = use.keyword
        if keyword.name not in grantable:
            node.unknown("keyword that can be granted", keyword.name, grantable)
            return
        card.granted_keywords += 1
        if card.granted_keywords > MAX_GRANTED_KEYWORDS:
            node.fail(f"a card may grant at most {MAX_GRANTED_KEYWORDS} keywords, nested ones too")
        if not use.template.is_closed():  # Or else it is counted as it is filled in.
            size = len(msgspec.json.encode(use.template.body))
            card.expansions.spend(size, node.path, node.symbols.quota)
        self._add(keyword.name, keyword.stat, use.text)
        for read in use.abilities():
            self.own_layer().abilities += [] if read.is_global else read.abilities

    def _read_types(self, node: Node) -> None:
        vocabulary = node.vocabulary
        layer = CardLayer(node, "types", self.loses)
        self.layers.append(layer)
        for item in node.get("subtype", []).items():
            item.note(notes.SEEKS_SUBTYPE if self.loses else notes.GIVES_SUBTYPE, item.word())
        layer.subtypes = frozenset([item.word() for item in node.get("subtype", []).items()])
        self.types = [spoken(word).title() for word in sorted(layer.subtypes)]
        table = {name: vocabulary.types[name] for name in vocabulary.rules.type_names}
        for item in node.get("type", []).items():
            card_type = item.look_up(table, "type that a card can gain or lose")
            layer.types |= card_type.bit
            layer.stats += [s for name, s in vocabulary.stats.items() if name in card_type.fields]
            layer.stats = [stat for stat in layer.stats if stat is not vocabulary.cost]
            self.types.append(spoken(card_type.name))

    def predicate(self, lasting: bool) -> str:
        """Such as "gains Taunt"."""
        clauses: list[str] = []
        if self.types:
            kind = with_article(" ".join(self.types))
            verbs = ("is not", "stops being") if self.loses else ("is also", "also becomes")
            clauses.append(f"{verbs[not lasting]} {kind}")
        if self.words:
            verb = "loses" if self.loses else ("has" if lasting else "gains")
            clauses.append(f"{verb} {listed(self.words)}")
        if not clauses:
            self.node.report(
                f"expected one of the keys: {', '.join(DENIED if self.loses else GRANTED)}"
            )
        return " and ".join(clauses)
