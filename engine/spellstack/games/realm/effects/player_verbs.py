"""The verbs of the Realm that change what a character is and holds."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import is_, possessive, told_to, with_article
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, HELP, Amount, Effect
from spellstack.effects.verbs.counters import (
    amended_change,
    announce_change,
    change_value,
    gain_or_lose,
)
from spellstack.effects.verbs.define import HOW_MANY, WHO, verb
from spellstack.effects.verbs.removal import Spend
from spellstack.games.adventure.value_checks import card_named, from_to
from spellstack.games.realm import definitions
from spellstack.games.realm.definitions import (
    ALIGNMENTS,
    FACES,
    GOLD,
    LIVES,
    OWN_CRAFT,
    OWN_STRENGTH,
)
from spellstack.games.realm.mechanics import inventory, spells
from spellstack.games.realm.mechanics.arrival import interrupt_encounter
from spellstack.games.realm.mechanics.combat import take_gold
from spellstack.games.realm.mechanics.dice import log_event
from spellstack.games.realm.mechanics.lives import GAINED, add_lives, lose_lives
from spellstack.games.realm.mechanics.players import character_of, is_alive
from spellstack.kernel.endings import WON
from spellstack.kernel.events import EventKind, happens
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY, seat_name
from spellstack.kernel.world import World

ENSLAVED: Final = EventKind("enslave", "{seat} is enslaved until a move roll of {amount} or more.")
CONVERTED: Final = EventKind("become", "{seat} becomes {word}.")

RESOURCES: Final = {value.name: value for value in (GOLD, OWN_STRENGTH, OWN_CRAFT)}
_GIVABLE: Final = definitions.BELONGINGS | definitions.QUEST
_PLURALS: Final = {"life": "lives", "spell": "spells"}
_SINGULARS: Final = {plural: word for word, plural in _PLURALS.items()}
_GOODS: Final = {word: word for word in [*RESOURCES, *_PLURALS]} | _SINGULARS
_STEALABLE: Final = {word: what for word, what in _GOODS.items() if what in ("gold", "spell")}


def quantity(amount: Amount, what: str) -> str:
    if what in _PLURALS:
        return amount.many(what, _PLURALS[what])
    return amount.of(what if what == "gold" else what.capitalize())


@final
class GainOrLose(Effect):
    def __init__(self, node: Node) -> None:
        word = node["do"].word()
        self.gains = word == "gain"
        self.who = node.get("who", "you").players(HELP if self.gains else HARM)
        self.what = node["what"].look_up(_GOODS, "thing to gain or lose")
        node["what"].means(_PLURALS.get(self.what, self.what))
        self.amount = node.get("amount", 1).effect_amount()
        text = f"{told_to(self.who.text, word)} {quantity(self.amount, self.what)}"
        is_blind = self.what == "spell" and not self.gains
        super().__init__(node.where(), f"{text} at random" if is_blind else text)

    def run(self, world: World, frame: Frame) -> None:
        count = self.amount.value(world, frame)
        for seat in self.who.seats(world, frame):
            if count > 0 and is_alive(world, seat):
                if self.gains:
                    self.gain(world, frame, seat, count)
                else:
                    self.lose(world, frame, seat, count)

    def gain(self, world: World, frame: Frame, seat: i64, count: i64) -> None:
        if self.what == "life":
            count = amended_change(world, seat, LIVES, count, frame.source)
            add_lives(world, GAINED, seat, count, frame.source)
            announce_change(world, seat, LIVES, count, frame.source)
        elif self.what == "spell":
            spells.gain_spells(world, seat, count)
        else:
            gain_or_lose(world, seat, RESOURCES[self.what], count, frame.source)

    def lose(self, world: World, frame: Frame, seat: i64, count: i64) -> None:
        if self.what == "life":
            taker = frame.controller
            lose_lives(world, seat, count, NOBODY if taker == seat else taker, frame.source, "")
        elif self.what == "spell":
            spells.lose_spells(world, seat, count)
        elif self.what == "gold":
            gain_or_lose(world, seat, GOLD, -count, frame.source)
        else:
            value = RESOURCES[self.what]
            count = -amended_change(world, seat, value, -count, frame.source)
            lost = max(min(count, world.value(seat, value) - 1), 0)
            change_value(world, seat, value, -lost, frame.source)
            announce_change(world, seat, value, -lost, frame.source)
            world.suspect_all()


@final
class Give(Effect):
    def __init__(self, node: Node) -> None:
        self.card = card_named(node["card"], _GIVABLE, "object, follower or quest")
        self.who = node.get("who", "you").players(HELP)
        name = with_article(node.symbols.card_names[self.card])
        super().__init__(node.where(), f"{told_to(self.who.text, 'get')} {name}")

    def run(self, world: World, frame: Frame) -> None:
        card = world.config.cards[self.card]
        for seat in self.who.seats(world, frame):
            if card.type_bit & _GIVABLE and is_alive(world, seat):
                inventory.give(world, card, seat)


@final
class Steal(Effect):
    def __init__(self, node: Node) -> None:
        self.what = node["what"].look_up(_STEALABLE, "thing to steal")
        node["what"].means(_PLURALS.get(self.what, self.what))
        self.amount = node.get("amount", 1).effect_amount()
        self.victims = node["from"].players(HARM)
        loot = quantity(self.amount, self.what) + (" at random" if self.what == "spell" else "")
        super().__init__(node.where(), f"steal {loot} from {self.victims.text}")

    def run(self, world: World, frame: Frame) -> None:
        count, thief = self.amount.value(world, frame), frame.controller
        for seat in self.victims.seats(world, frame):
            if self.what == "gold":
                take_gold(world, thief, seat, count)
            elif seat != thief:
                spells.lose_spells(world, seat, count, thief)


@final
class Enslave(Effect):
    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players(HARM)
        self.roll: i64 = from_to(node["until"], 2, FACES)
        rolls = str(FACES) if self.roll == FACES else f"{self.roll} to {FACES}"
        text = f"{is_(self.who.text)} enslaved until a move roll of {rolls}"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        for seat in self.who.seats(world, frame):
            world.set_value(seat, definitions.ENSLAVED, self.roll)
            log_event(world, ENSLAVED, seat, self.roll, "")
            interrupt_encounter(world, seat)


@final
class Become(Effect):
    def __init__(self, node: Node) -> None:
        self.who = node.get("who", "you").players()
        self.alignment: i64 = node["alignment"].look_up(ALIGNMENTS, "alignment")
        self.word = node["alignment"].word()
        super().__init__(node.where(), f"{told_to(self.who.text, 'become')} {self.word}")

    def run(self, world: World, frame: Frame) -> None:
        for seat in self.who.seats(world, frame):
            if world.value(seat, definitions.ALIGNMENT) != self.alignment:
                world.set_value(seat, definitions.ALIGNMENT, self.alignment)
                world.suspect_all()
                log_event(world, CONVERTED, seat, self.alignment, self.word)


@final
class Win(Effect):
    def __init__(self, node: Node) -> None:
        super().__init__(node.where(), "you win the game")
        self.name = node.scope.card.name

    def run(self, world: World, frame: Frame) -> None:
        seat = frame.controller
        character = character_of(world, seat)
        if character is not None and happens(world, WON, seat, seat, frame.source):
            hero = f"{possessive(seat_name(seat))} {character.card.name}"
            world.finish(seat, "quest", f"{hero} came through the {self.name}")


def _spend(node: Node) -> Effect:
    spend = Spend(node)
    if node.scope.card.type != "active_spell":
        spend.text = f"discard {node.scope.itself.first}"
    return spend


_GOOD: Final = shapes.WORD.of(tuple(_GOODS)).needed("Which.")
_CHANGE: Final = {"what": _GOOD, "amount": HOW_MANY, "who": WHO}

FORMS: Final[list[Form]] = [
    verb(
        "gain",
        GainOrLose,
        "Players gain gold, Strength, Craft, lives (even past 4) or spells (if they have room).",
        _CHANGE,
        '{"do": "gain", "what": "craft"}',
    ),
    verb(
        "lose",
        GainOrLose,
        "The opposite of `gain`. Strength and Craft stop at 1, and spells are lost at random.",
        _CHANGE,
        '{"do": "lose", "what": "lives", "amount": 2}',
    ),
    verb(
        "give",
        Give,
        "Players get a new copy of an object, a follower or a quest.",
        {"card": shapes.WORD.needed("Its id."), "who": WHO},
        '{"do": "give", "card": "talisman"}',
    ),
    verb(
        "steal",
        Steal,
        "You steal gold or random spells from other players.",
        {
            "what": shapes.WORD.of(tuple(_STEALABLE)).needed("Which."),
            "from": shapes.THINGS.needed("Which players."),
            "amount": HOW_MANY,
        },
        '{"do": "steal", "what": "gold", "from": "opponent"}',
    ),
    verb(
        "enslave",
        Enslave,
        "Players do nothing in their turns until their move roll is high enough.",
        {"until": shapes.COUNT.needed("The least roll that frees them."), "who": WHO},
        '{"do": "enslave", "until": 4}',
    ),
    verb(
        "become",
        Become,
        "Players change their alignment.",
        {"alignment": shapes.WORD.of(tuple(ALIGNMENTS)).needed("The new one."), "who": WHO},
        '{"do": "become", "alignment": "evil"}',
    ),
    verb("spend", _spend, "Discards this card from play, its work done.", {}, '{"do": "spend"}'),
    verb("win", Win, "You win the game.", {}, '{"do": "win"}'),
]
