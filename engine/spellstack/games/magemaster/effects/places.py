"""The words of Mage Master's cards that concern the map."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import told_to, with_article
from spellstack.effects.syntax.parser import CONDITION, SELECTOR, Form, Node
from spellstack.effects.syntax.parts import Amount, Effect, Things
from spellstack.effects.syntax.words import Narrowing
from spellstack.effects.verbs.define import WHO, verb
from spellstack.games.adventure.pawns import place_of
from spellstack.games.adventure.queries import Near, PlayerCondition
from spellstack.games.adventure.verbs import ChooseLanding, Travellers
from spellstack.games.magemaster.board.hex_map import TERRAINS, map_of
from spellstack.games.magemaster.definitions import DECKS, LANDS
from spellstack.games.magemaster.mechanics import decks, movement
from spellstack.games.magemaster.mechanics.players import occupied
from spellstack.kernel.definitions import Zone
from spellstack.kernel.events import Event
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, NUMBER, make_option, value_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option

TERRAIN: Final = shapes.WORDS.of(tuple(TERRAINS))


def _terrains(node: Node) -> list[str]:
    return [item.look_up(TERRAINS, "terrain").name for item in node.items()]


def _a_hex(terrains: list[str]) -> str:
    return with_article(f"{listed(terrains, 'or')} hex".strip())


def _hexes(amount: Amount) -> str:
    return "1 hex" if amount.literal == 1 else amount.of("hexes")


@final
class ChooseHex(ChooseLanding):
    def __init__(self, node: Node, traveller: Things) -> None:
        super().__init__(node, "move", traveller)
        self.terrains = _terrains(node.get("to", []))
        self.within: Amount | None = node["within"].effect_amount() if node.has("within") else None
        self.is_random = node.flag("random")

    def options(self, world: World, frame: Frame) -> list[i64]:
        hex_map, start = map_of(world), place_of(world, self.traveller.first(world, frame))
        found: list[i64] = []
        if start == NOBODY:
            return found
        within, taken = self.within, occupied(world)
        reach = len(hex_map.names) if within is None else within.value(world, frame)
        world.effort += len(hex_map.names)
        for place in hex_map.grid.hexes:
            suits = not self.terrains or hex_map.terrain[place].name in self.terrains
            if suits and place not in taken and hex_map.grid.distance(start, place) <= reach:
                found.append(make_option(NUMBER, place))
        return found

    def run(self, world: World, frame: Frame) -> None:
        if not self.is_random:
            super().run(world, frame)
            return
        options = self.options(world, frame)
        if options:
            self.answer(world, frame, options[world.chance.roll(len(options)) - 1])

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        seat = self.traveller.first(world, frame)
        movement.relocate(world, seat, value_of(option))
        decks.draw_where_they_stand(world, seat)  # G14

    def prompt(self, observer: Observer, frame: Frame) -> str:
        who = observer.name(self.traveller.first(observer.world, frame))
        return f"Choose where {observer.name(frame.source, observer.seat)} moves {who}."

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        world, place = observer.world, value_of(option)
        text = f"move to {movement.hex_text(world, place)}"
        return self.landing(observer, frame, text, map_of(world).names[place])


def _teleport(node: Node) -> Effect:
    travellers = Travellers(node)
    landing = ChooseHex(node, travellers.one)
    noun = f"{listed(landing.terrains, 'or')} hex".strip()
    where = f"a random {noun}" if landing.is_random else f"{with_article(noun)} of your choice"
    if landing.within is not None:
        where += f" within {_hexes(landing.within)}"
    return travellers.sent(node, "move", where, landing)


@final
class Vortex(Effect):
    def __init__(self, node: Node) -> None:
        text = "the special locations change places at random, each with whoever is on it"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        movement.shuffle_locations(world)


@final
class Draw(Effect):
    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players()
        self.deck: Zone | None = node["from"].look_up(DECKS, "deck") if node.has("from") else None
        noun = node.get("from", "land").word()
        super().__init__(node.where(), f"{told_to(self.who.text, 'draw')} a {noun} card")

    def run(self, world: World, frame: Frame) -> None:
        deck = self.deck
        for seat in self.who.seats(world, frame):
            if deck is None:
                decks.draw_where_they_stand(world, seat)
            else:
                decks.draw(world, seat, deck)


def _near(node: Node) -> Things:
    within = node["within"].amount()
    return Near(node, within, f"within {_hexes(within)} of you")


@final
class OnTerrain(PlayerCondition):
    def __init__(self, node: Node) -> None:
        super().__init__(node, "at", f"on {_a_hex(_terrains(node['at']))}")

    def fits(self, world: World, seat: i64, word: str) -> bool:
        return map_of(world).terrain[place_of(world, seat)].name == word


@final
class OfTerrain(Narrowing):
    def __init__(self, node: Node) -> None:
        self.terrains = _terrains(node.get("terrain", []))
        super().__init__(listed(self.terrains, "or") or "land")

    def narrow(self, event: Event) -> Event | None:
        return event if not self.terrains or event.word in self.terrains else None


def of_hex(node: Node) -> Narrowing:
    """The same test, worded as "a swamp hex"."""
    narrowing = OfTerrain(node)
    narrowing.text = _a_hex(narrowing.terrains)
    return narrowing


FORMS: Final = [
    verb(
        "teleport",
        _teleport,
        "Moves players to a free hex, where they draw a land card. They pay no penalty for it.",
        {
            "who": WHO,
            "to": TERRAIN.optional("Its terrain; any by default."),
            "within": shapes.AMOUNT.optional("How many hexes away it may be."),
            "random": shapes.FLAG.optional("Chance picks the hex, and not you."),
        },
        '{"do": "teleport", "to": "forest", "within": 4}',
    ),
    verb("vortex", Vortex, "Shuffles the special locations.", {}, '{"do": "vortex"}'),
    verb(
        "draw",
        Draw,
        "Players who face no creature draw a land card.",
        {
            "who": WHO,
            "from": shapes.WORD.of(tuple(LANDS)).optional("The deck; their hex's by default."),
        },
        '{"do": "draw", "from": "forest"}',
    ),
    Form(
        SELECTOR,
        "near",
        _near,
        "What a filter finds `within` so many hexes of you.",
        {"near": shapes.FILTER, "within": shapes.AMOUNT.needed("How many hexes.")},
        '{"near": "opponent", "within": 3}',
    ),
    Form(
        CONDITION,
        "at",
        OnTerrain,
        "You are, or one of `who` is, on such a hex.",
        {"at": TERRAIN, "who": WHO},
        '{"at": ["road", "forest"]}',
    ),
]
