"""Reads what a "grant" gives or a "deny" takes: keywords, abilities, types and subtypes (K30)."""

from typing import Final, final

import msgspec
from mypy_extensions import i64

from spellstack.effects.abilities.keywords import KeywordUse
from spellstack.effects.queries.ability_sorts import SORT, AbilitySort, open_cards
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import spoken, with_article
from spellstack.effects.syntax.names import Name
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import OBJECTS, Abilities, Condition, Things
from spellstack.effects.syntax.shapes import Field
from spellstack.kernel import needs
from spellstack.kernel.alterations import Layer
from spellstack.kernel.definitions import Stat
from spellstack.kernel.hooks import add_hook
from spellstack.kernel.modifiers import Modifier
from spellstack.kernel.objects import EVERY_SUBTYPE
from spellstack.kernel.observer import listed
from spellstack.kernel.programs import WHILE_FACE_DOWN, Ability, Frame
from spellstack.kernel.refs import EVERYONE, NOBODY, PLAY, pile_of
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
    "abilities_of": shapes.THINGS.optional(
        "The printed abilities, the game's keywords aside, of some cards that all can see. "
        "Static abilities that have this key themselves are left out.",
        shapes.AT_LEAST_ONE,
    ),
    "only": SORT.optional('Of those, just the `"activated"` ones, or the triggers of an event.'),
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
        self.models: Things | None = None  # The cards whose abilities it gives,
        self.sort: AbilitySort | None = None  # which of them,
        self.ranks: i64 = NOBODY  # and unless it is static, the local that holds those cards.
        node.register(self)

    def begin(self, world: World, cause: Frame, own: Frame, until: str) -> None:
        """As an effect leaves it on a card, the source of its `own` frame."""
        if self.models is not None:
            own.set(self.ranks, self._model_ranks(world, cause))
        pile = pile_of(own.source)
        if self.outside and pile != PLAY and world.config.pile_observers[pile] == EVERYONE:
            seat, zone = world.get(own.source).controller, world.config.pile_zones[pile].name
            for ability in self.outside:
                if zone in ability.zones and seat != NOBODY:
                    add_hook(world, ability, seat, own.source, cause, until)

    def model_names(self, world: World, own: Frame) -> list[str]:
        ranks = [] if self.models is None else own.slots[self.ranks]
        return [world.config.sorted_cards[rank].name for rank in ranks]

    def _model_ranks(self, world: World, frame: Frame) -> list[i64]:
        models, ranks = self.models, world.config.card_ranks
        objs = [] if models is None else open_cards(world, frame, models)
        return sorted({ranks[obj.card.id] for obj in objs})

    def given(self, world: World, frame: Frame) -> list[Ability]:
        if self.models is None:
            return self.abilities
        found, sort = self.abilities.copy(), self.sort
        for rank in self._model_ranks(world, frame) if self.is_static else frame.slots[self.ranks]:
            printed = world.config.sorted_cards[rank].abilities
            wanted = [each for each in printed if sort is None or sort.takes(each)]
            found += [each for each in wanted if not _borrows(each)]
        return found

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


def _borrows(ability: Ability) -> bool:
    """Such a static ability is never borrowed, or a card could borrow its own without end."""
    if not isinstance(ability, CardLayer):
        return False
    return ability.models is not None or any(_borrows(each) for each in ability.abilities)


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
        self.granted: list[Abilities] = []  # For `fill_layer`.
        self._own: CardLayer | None = None
        self._keywords: list[str] = []
        if keywords is not None:
            self._read_keywords(keywords)
            keywords.means({"keyword": self._keywords} if keywords is node else self._keywords)
        if node.has("type") or node.has("subtype"):
            self._read_types(node)
        if node.has("abilities_of"):
            self._read_models(node)
        elif node.has("only"):
            node["only"].report('"only" goes only with "abilities_of"')

    def own_layer(self) -> CardLayer:
        own = self._own
        if own is None:
            own = self._own = CardLayer(self.node, "abilities", self.loses)
            self.layers.append(own)
        return own

    def read_ability(self, node: Node) -> Abilities:
        inner = for_another(node)
        granted = inner.abilities()
        self.intent = inner.scope.itself.intent
        self.words.append(f'"{granted.text}"')
        return granted

    def fill_layer(self, reaches_outside: bool) -> None:
        """Only a card that gets an ability outside play can use it there."""
        for read in self.granted:
            layer, places = self.own_layer(), set(read.places) - {"play"}
            if places and (not reaches_outside or places <= {"stack", WHILE_FACE_DOWN}):
                self.node.report(
                    'an ability with "while_in" must be granted by an effect, either to a card '
                    'outside play or "until": "end of game", and works in no card on the stack'
                )
            is_own = read.about_itself and reaches_outside
            if is_own:
                modifiers = [each for each in read.abilities if isinstance(each, Modifier)]
                self.node.scope.card.needs.relayed.update([each.channel for each in modifiers])
            if is_own or places:
                layer.outside += read.abilities
            if not is_own and "play" in (read.places or ["play"]):
                layer.abilities += read.abilities

    def _read_models(self, node: Node) -> None:
        layer, models = self.own_layer(), node["abilities_of"].objects()
        sort = layer.sort = AbilitySort(node["only"]) if node.has("only") else None
        layer.models, layer.ranks = models, node.local("models", 0)
        node.scope.card.locals.cards[layer.ranks] = 0
        self.words.append(f"the {'abilities' if sort is None else sort.plural} of {models.text}")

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
                self._keywords.append(word)
            elif self.loses or (word in known and known[word].stat is not None):
                keyword = item.look_up(table, "keyword that can be granted")
                node.scope.card.keywords.add(keyword.name)
                self._add(keyword.name, keyword.stat, keyword.name)
            else:
                self._read_own_keyword(item, list(table))

    def _add(self, name: str, stat: Stat | None, text: str) -> None:
        self.words.append(spoken(text).title())
        self._keywords.append(name)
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
        abilities = use.abilities()
        self.granted += [read for read in abilities if not read.is_global]
        told = self.node.parsed.part("abilities", [])
        told.value = [*told.value, *[entry for read in abilities for entry in read.entries]]

    def _read_types(self, node: Node) -> None:
        vocabulary = node.vocabulary
        layer = CardLayer(node, "types", self.loses)
        self.layers.append(layer)
        for item in node.get("subtype", []).items():
            item.note(notes.SEEKS_SUBTYPE if self.loses else notes.GIVES_SUBTYPE, item.word())
        layer.subtypes = frozenset([item.word() for item in node.get("subtype", []).items()])
        self.types = [spoken(word).title() for word in sorted(layer.subtypes)]
        if EVERY_SUBTYPE in layer.subtypes:
            self.types = []
            self.words.append(spoken(EVERY_SUBTYPE))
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
