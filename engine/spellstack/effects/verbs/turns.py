"""The verbs that give, take and end turns (K34), and the events that a turn and a check are."""

from typing import Final, final

from spellstack.effects.syntax.english import told_to
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import HARM, HELP, Effect
from spellstack.effects.syntax.words import EventWord, Narrowing, player_role
from spellstack.effects.verbs.define import HOW_MANY, WHO, bare_verb, verb
from spellstack.kernel.events import STATE, Event, EventKind, record
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.turns import (
    END_TURN,
    EXTRA_TURN,
    MISSED_TURN,
    TURN,
    change_turn_order,
    cut_turn_short,
)
from spellstack.kernel.world import World

GAINED_TURN: Final = EventKind("extra_turn", "{seat} will take an extra turn.")
LOST_TURN: Final = EventKind("delay", "{seat} will miss a turn.")
ENDED_TURN: Final = EventKind("end_turn", "{source} ends the turn.")


@final
class ChangeTurns(Effect):
    def __init__(self, node: Node) -> None:
        self.gains = node["do"].word() == "extra_turn"
        self.who = node.get("who", "you").players(HELP if self.gains else HARM)
        self.amount = node.get("amount", 1).effect_amount()
        text = f"{told_to(self.who.text, 'miss')} {self.amount.many('turn', 'turns')}"
        if self.gains:
            turns = self.amount.many("extra turn", "extra turns")
            text = f"{told_to(self.who.text, 'take')} {turns} after this one"
        super().__init__(node.where(), text)

    def run(self, world: World, frame: Frame) -> None:
        count = min(self.amount.value(world, frame), world.config.turn_limit)
        for seat in self.who.seats(world, frame):
            for _ in range(count):
                if not world.spend_effort(1):
                    return
                change_turn_order(world, seat, EXTRA_TURN if self.gains else MISSED_TURN)
                kind = GAINED_TURN if self.gains else LOST_TURN
                record(world, Event(kind, seat, NOBODY, frame.source))


@final
class EndTurn(Effect):
    def __init__(self, node: Node) -> None:
        if not any(END_TURN in step.exits for step in node.vocabulary.rules.steps):
            node["do"].report(f'the chart of this game has no transition "{END_TURN}"')
        super().__init__(node.where(), "end the turn")

    def run(self, world: World, frame: Frame) -> None:
        if cut_turn_short(world):
            record(world, Event(ENDED_TURN, frame.controller, NOBODY, frame.source))


@final
class FirstTurn(Narrowing):
    def __init__(self, node: Node) -> None:
        super().__init__("")

    def narrow(self, event: Event) -> Event | None:
        return event if event.amount == 1 else None


EVENTS: Final[dict[str, EventWord]] = {
    "game_start": EventWord(
        TURN,
        "the beginning of the game",
        {},
        narrow=FirstTurn,
        next_time="the beginning of the game",
        about="The first turn begins. With `while_in`, it finds a card in an opening hand.",
        example='{"as": "game start"}',
    ),
    "turn": EventWord(
        TURN,
        "the beginning of {by_own} turn{by_of}",
        {"by": player_role("Whose turn it is.")},
        amount=True,
        next_time="the beginning of {by_next} turn{by_of}",
        modal="{by} {aux} begin a turn",
        past="{by} began a turn",
        about="A turn begins, before its first step. The amount is its number.",
        example='{"as": "turn", "by": "you"}',
    ),
    "state": EventWord(
        STATE,
        "",
        {},
        about="Any moment at which its `if` holds. A trigger waits until the last has resolved.",
        example='{"when": "state", "if": {"amount": {"count": "creature"}, "at_least": 3}}',
    ),
}

_FIELDS: Final = {"who": WHO, "amount": HOW_MANY}
FORMS: Final[list[Form]] = [
    verb(
        "extra_turn",
        ChangeTurns,
        "Players take extra turns after this one, the latest first.",
        _FIELDS,
        '{"do": "extra_turn"}',
    ),
    verb(
        "miss_turn",
        ChangeTurns,
        "Players miss their next turns.",
        _FIELDS,
        '{"do": "miss_turn", "who": "opponent"}',
    ),
    bare_verb(
        "end_turn",
        EndTurn,
        "Ends the turn once this effect is done. What is on the stack leaves it unresolved, and "
        "the remaining steps are skipped, up to and including the end step.",
    ),
]
