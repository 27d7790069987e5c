"""Asks a person each question, and runs the commands that they may type instead of a number."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from spellstack_clients.prompt import describe, magemaster, realm
from spellstack_clients.sdk import (
    CANCEL,
    CONCEDE,
    Board,
    CardInfo,
    CardView,
    Client,
    ClientError,
    Event,
    Option,
    Question,
    Result,
    Sight,
)
from spellstack_clients.sdk.live import LiveClient
from spellstack_clients.text.auto_pass import MUST_ACT, AutoPasser, Until, must_act, pass_option
from spellstack_clients.text.narration import DEPARTURES, Role, narrated
from spellstack_clients.text.stops import stops_of
from spellstack_clients.text.terminal import BOLD, say

HELP = """\
Type the number of an option, or one of these words:
  board       every side, your hand and the stack
  hand        the text of each card in your hand
  card NAME   the text of a card; part of its name is enough
  why NAME    why a card in your hand or piles cannot be played now
  look ZONE   the cards in a pile, or with no ZONE the piles' names
  pass        pass once
  skip        pass until your next main phase, or until an opponent adds to the stack
  back        take back a play that is not complete
  concede     give up the game; quit and the end of input do too
An empty line repeats the options. Ctrl-C leaves the game, and keeps it."""
FULL = "You will be asked whenever you could act. Type full again to end that."
NOT_FULL = "You will be asked as usual."
OUT = "You are out, and the others play on. Wait for the result, or leave with Ctrl-C."


class MapDescriber(Protocol):
    """A module that describes one game's map."""

    HELP: str

    def position(self, question: Question, board: Board) -> Iterator[str]: ...

    def landmarks(self, question: Question, board: Board) -> Iterator[str]: ...

    def surroundings(self, question: Question, board: Board, name: str) -> Iterator[str]: ...


# By name, as they read values that another game with a map would lack.
MAPS: dict[str, MapDescriber] = {"magemaster": magemaster, "realm": realm}


class NumberedPrompt:
    """`on_seat` gets the seat's token and the table's code, before the first answer."""

    def __init__(self, client: Client, on_seat: Callable[[str, str], None]) -> None:
        self._client = client
        self._on_seat = on_seat
        self.is_out = False  # Of a game that the others play on.
        self._auto_pass: AutoPasser | None = None
        self._stops_everywhere = False
        self._last_shown: list[str] = []

    def play(self) -> Result:
        """Plays the client's game to its end."""
        if isinstance(sys.stdin, io.TextIOWrapper) and not sys.stdin.closed:
            sys.stdin.reconfigure(errors="replace")
        say("Answer with a number. Type help for the other things that you can do.")
        pending: list[Event] = []
        for count, notice in enumerate(self._client):
            if not (count or isinstance(notice, Result)):
                self._on_seat(self._client.token(notice.handle), self._client.code(notice.handle))
            # A live seat that returns is sent a long recap, of which one round is enough.
            is_recap = not count and isinstance(self._client, LiveClient)
            since = notice.view.turn - len(notice.view.players) if is_recap else 0
            pending += [event for event in notice.events if event.turn >= since]
            if isinstance(notice, Sight) and not notice.view.me.out:
                continue
            events, pending = pending, []
            _say_events(event for event in events if not self.is_out or event.kind in DEPARTURES)
            if isinstance(notice, Result):
                return notice
            if isinstance(notice, Question):
                self._client.answer(notice, self._skip(notice, events) or self._ask(notice))
            elif not self.is_out:
                self.is_out = True
                say(OUT, BOLD)
            sys.stdout.flush()
        raise ClientError("the server ended the game without a result")

    def _skip(self, question: Question, events: list[Event]) -> Option | None:
        """The pass that `skip` asked for, or that nobody need ask for, if there is one."""
        if self._auto_pass:
            self._auto_pass.observe(events, question.seat)
        if must_act(question):
            self._auto_pass = None
            return None
        if len(question.options) == 1 and question.game.options.get("always_ask"):
            return question.options[0]
        passing = pass_option(question)
        if not (self._auto_pass and passing):
            is_quiet = stops_of(question).is_quiet(question) and not self._stops_everywhere
            return passing if is_quiet else None
        # An item that has come and gone is no reason to stop.
        self._auto_pass.until = Until.SOMETHING_HAPPENS
        if not (option := self._auto_pass.reply(question)):
            self._auto_pass = None
        return option

    def _ask(self, question: Question) -> Option:
        self._show_position(question)
        _show_options(question)
        numbered = {str(number): option for number, option in enumerate(question.options, 1)}
        numbered |= {o.value.lower(): o for o in question.options if o.verb == "move" and o.value}
        while True:
            line = _read_line(f"Your choice, 1 to {len(question.options)}: ")
            if line is None:
                return CONCEDE
            choice = numbered.get(line.rstrip(".").lower()) or self._run_command(line, question)
            if choice:
                return choice

    def _show_position(self, question: Question) -> None:
        """Says only what has changed: a screen reader cannot skim."""
        say()
        if not question.prompt.can_cancel:
            lines = _position(question)
            _say_all(line for line in lines if line not in self._last_shown)
            self._last_shown = lines
            _say_all(describe.stack(question.view))
        _say_all(describe.draft(question.view))

    def _run_command(self, line: str, question: Question) -> Option | None:
        """Runs a typed command. Some are answers, and the rest only show something."""
        view, board = question.view, describe.map_of(question)
        describer = MAPS.get(question.game.name)
        match line.lower().split():
            case []:
                _show_options(question)
            case ["help" | "?"]:
                _say_all(HELP.splitlines() + (describer.HELP.splitlines() if describer else []))
            case ["map"] if describer and board:
                _say_all(describer.landmarks(question, board))
            case ["map", *words] if describer and board:
                _say_all(describer.surroundings(question, board, " ".join(words)))
            case ["board"]:
                _say_all([describe.turn_line(view), *_position(question), *describe.stack(view)])
                _say_all(describe.draft(view))
            case ["hand"] if _has_hands(question):
                say(describe.hand(view))
                _say_cards(question.cards[c] for c in dict.fromkeys(c.card for c in view.hand))
            case ["hand"]:
                _say_cards(question.cards[card] for card in _at_hand(question, ("play",)))
            case ["card", *words] if words:
                if not (cards := _cards_named(words, question)):
                    say(f"No card in this game has '{' '.join(words)}' in its name.")
                _say_cards(cards)
            case ["why", *words] if words:
                _say_all(self._why_not(words, question))
            case ["look", *words]:
                zones = ", ".join(dict.fromkeys(zone.name for zone in view.zones))
                piles = [*describe.piles(view, "_".join(words))]
                _say_all(piles or [f"Look at one of: {zones}."])
            case ["back"] if question.prompt.can_cancel:
                return CANCEL
            case ["back"]:
                say("There is no incomplete play to take back.")
            case ["pass" | "skip" as word]:
                if not (option := pass_option(question)):
                    say(MUST_ACT if must_act(question) else "This question cannot be passed.")
                elif word == "skip":
                    self._auto_pass = AutoPasser()
                return option
            case ["full"]:
                self._stops_everywhere = not self._stops_everywhere
                say(FULL if self._stops_everywhere else NOT_FULL)
            case ["concede" | "quit"]:
                return CONCEDE
            case _:
                say(f"Type a number from 1 to {len(question.options)}, or help.")
        return None

    def _why_not(self, words: list[str], question: Question) -> Iterator[str]:
        piles = ("deck", "purged", "junkyard", "graveyard", "hand")
        zones = piles if _has_hands(question) else ("spellbook", "wares", "locations", "play")
        held = _at_hand(question, zones)
        named = [held[card.id] for card in _cards_named(words, question) if card.id in held]
        if not named:
            yield f"No card in your hand has '{' '.join(words)}' in its name."
        for card in named:
            yield f"{card.name}: {self._client.why_not(question, card) or 'it can be played now'}."


def _position(question: Question) -> list[str]:
    board, describer = describe.map_of(question), MAPS.get(question.game.name)
    if describer and board:
        return list(describer.position(question, board))
    return [*describe.board(question.view, board), describe.hand(question.view)]


def _has_hands(question: Question) -> bool:
    return any(zone.name == "hand" for zone in question.view.zones)


def _at_hand(question: Question, zones: tuple[str, ...]) -> dict[str, CardView]:
    """By id, the cards in some zones that are the player's or nobody's. The last zone's win."""
    cards = [c for name in zones for z in question.view.zones if z.name == name for c in z.cards]
    return {card.card: card for card in cards if card.controller in (question.seat, None)}


def _say_events(events: Iterable[Event]) -> None:
    for event, role in narrated(events):
        if event.kind == "turn":
            say()
        say(event.text + (" It resolves." if role is Role.UNANSWERED else ""))


def _show_options(question: Question) -> None:
    say(question.prompt.text + (" Or type back." if question.prompt.can_cancel else ""), BOLD)
    if must_act(question):
        say(MUST_ACT)
    for number, option in enumerate(question.options, 1):
        say(f"  {number}. {describe.option_text(option, question)}")


def _read_line(prompt: str) -> str | None:
    """None at the end of input."""
    say(prompt, end="")
    sys.stdout.flush()
    line = sys.stdin.readline() if sys.stdin else ""
    if not line or not sys.stdin.isatty():
        say(line.strip() if line else "(end of input)")  # Nobody else echoes a pipe.
    return line.strip() if line else None


def _cards_named(words: list[str], question: Question) -> list[CardInfo]:
    """The card of that name or id, or else all whose names hold it."""
    name = " ".join(words)
    cards = question.cards.values()
    found = [card for card in cards if name in (card.id, card.name.lower())]
    return found or [card for card in cards if name in card.name.lower()]


def _say_cards(cards: Iterable[CardInfo]) -> None:
    _say_all(f"{card.name}. {describe.card_text(card)}" for card in cards)


def _say_all(lines: Iterable[str]) -> None:
    for line in lines:
        say(line)
