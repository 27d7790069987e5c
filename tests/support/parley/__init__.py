"""Parley: a tiny game for 3 to 8 seats, written as an outside package would write it.

It is never compiled, and it keeps the kernel honest about games that are not duels. Each player
has 8 health and draws a card a turn, or loses 2 health if there is none. Cards cost nothing. A
spell can be played with any priority, an ally in one's own main phase. The last one left wins.
"""

from pathlib import Path

from transitions import Machine

from spellstack import gamekit as kit
from spellstack.gamekit import draw

LIFE = kit.Value("health")
HEALTH = kit.Stat("health")
TIRED = kit.EventKind("tire", "{seat} tires, and loses {amount} health.")


def tire(world, seat, amount):
    world.add_value(seat, LIFE, -amount)
    world.suspect(seat)
    kit.emit(world, kit.Event(TIRED, seat, amount=amount))


def draw_or_tire(world, seat):
    if world.cards(DECK, seat):
        draw(world, seat)
    else:
        tire(world, seat, 2)


class Tire(kit.Effect):
    def __init__(self, node):
        self.who = node["who"].players(kit.HARM)
        super().__init__(node.where(), f"tire {self.who.text}")

    def run(self, world, frame):
        for seat in self.who.seats(world, frame):
            tire(world, seat, 1)


CHART = Machine(
    states=["deal", "draw", "main", "end"],
    initial="deal",
    transitions=[
        ["next", ["deal", "end"], "draw"],
        ["next", "draw", "main"],
        ["next", "main", "end"],
        ["again", "end", "end"],
    ],
    auto_transitions=False,
)
MAIN = kit.Step("main", "main phase", kit.ALWAYS)
STEPS = [
    kit.Step("deal", "deal", kit.NEVER, [kit.Deal(4)]),
    kit.Step("draw", "draw step", kit.NEVER, [kit.Do("draw", draw_or_tire)], begins_turn=True),
    MAIN,
    kit.Step("end", "end step", kit.IF_TRIGGERED, [kit.EndEffects()]),
]


class Parley(kit.SimpleRules):
    """It changes nothing, and is here for tests to break."""


RULES = Parley(
    "parley",
    players=range(3, 9),
    steps=kit.link_steps(CHART, STEPS),
    life=LIFE,
    starting_life=8,
    toughness=HEALTH,
    events=[TIRED],
    turn_limit=400,
)
DECK, HAND = RULES.deck, RULES.hand
TYPES = [
    kit.TypeOfCard("spell"),
    kit.TypeOfCard("ally", permanent=True, stats=[HEALTH], plural="allies"),
]
VERBS = [kit.verb("tire", Tire, "Players lose 1 health.", {"who": kit.THINGS})]


def check_deck(sections):
    return [] if len(sections["main"]) >= 10 else [("main", "a deck has at least 10 cards")]


GAME = kit.Definition(
    kit.SimpleLanguage(RULES, TYPES, VERBS),
    Path(__file__).parent,
    default_decks=("brawlers", "schemers", "spies"),
    check_deck=check_deck,
)
kit.register(GAME)
