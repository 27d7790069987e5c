"""The text notation of steps, such as `settle` and `p1 play slag_bolt at p2 paying iron`.

A step that gets through here is well formed. Whether the rules allow it is for `step_executor.py`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from spellstack.cardfile.catalogue import Entry
from spellstack.effects.abilities.costs import ChooseExtra
from spellstack.effects.abilities.permissions import Permission
from spellstack.effects.abilities.ways import USUAL
from spellstack.effects.queries.targets import ChooseMode
from spellstack.kernel.programs import Program
from spellstack.loading.definition import Definition
from spellstack.staging.object_names import Malformed, ObjectName, seat_named
from spellstack.text import MAX_TEXT, nearest, normal, quoted, unknown, unknown_message

ANSWER_VERBS = ("choose", "order", "discard", "buy", "name", "accept", "decline")
MOVE = "move"  # An answer too, in a game with a board.
BY_NUMBER = "option"
ALIASES = {"cast": "play", "use": "activate", "equip": "activate", "summon": "play"}

# Each clause answers the questions of one kind.
CLAUSES = {
    "at": "target",
    "paying": "pay",
    "for": "gain",
    "x": "x",
    "mode": "mode",
    "dividing": "divide",
    "sacrificing": "sacrifice",
    "discarding": "discard",
    "purging": "purge",
    "moving": "move",
    "revealing": "reveal",
    "quenching": "quench",
    "way": "way",
    "with": "extra",
    "in": "place",
    # These two pick among the options that start a play.
    "ability": "ability",
    "from": "zone",
}
NAMING_CLAUSES = ("target", "sacrifice", "discard", "purge", "move", "reveal", "quench")
KEEP = "keep"  # A target that could be changed.
NOTHING = ("none", "done", "no")

_CLAUSE = re.compile(rf" ({'|'.join(CLAUSES)})(?: ?= ?| )(?=[^ ,])")
_SEVERAL = re.compile(r"([1-9]\d?)_(\w+)")
_NUMBER = re.compile(r"\d{1,7}")
_SPOT = re.compile(r"[\w' -]{1,200}")
_KEYS = ("expect", "illegal", "because", "repeat", "timed")
_WAITS = ("resolve", "settle", "next_turn")
_EXAMPLES = "resolve, settle, next turn, until STEP, p1 pass, p1 play CARD at TARGET"


@dataclass(frozen=True)
class Play:
    seat: int
    verb: str
    words: list[str]  # The card that it starts with, or the answers that it gives.
    clauses: Mapping[str, list[str]]
    starts: bool = False  # It is made at priority, even if its verb is an answer in other games.

    @property
    def is_answer(self) -> bool:
        return self.verb in (*ANSWER_VERBS, MOVE, BY_NUMBER) and not self.starts


@dataclass(frozen=True)
class Wait:
    """All pass: `verb` is "resolve", "settle", "next_turn", or "until" with a step of the turn."""

    verb: str
    until: str = ""


@dataclass(frozen=True)
class Expect:
    expected: Any


@dataclass(frozen=True)
class Illegal:
    play: Play
    because: str = ""


Step = Play | Wait | Expect | Illegal


def _refuse_typo(what: str, word: str, known: tuple[str, ...]) -> None:
    if near := nearest(normal(word[:MAX_TEXT]), known):
        raise Malformed(unknown_message(what, word, known, near))


class Notation:
    """Reads the steps of one game, with its cards."""

    def __init__(self, definition: Definition, players: int, cards: Mapping[str, object]) -> None:
        self.definition = definition
        self.players = players
        self.cards = cards
        self.values = {value.name.rpartition(".")[2] for value in definition.rules.values}

    def step(self, raw: Any) -> Step:
        if isinstance(raw, str):
            return self._wait(normal(raw)) or self._play(raw)
        if isinstance(raw, dict) and list(raw) == ["expect"]:
            return Expect(raw["expect"])
        if isinstance(raw, dict) and raw.keys() - {"because"} == {"illegal"}:
            if not isinstance(raw["illegal"], str) or self._wait(normal(raw["illegal"])):
                raise Malformed('"illegal" takes one play as text, such as "p1 melt iron_bar"')
            because = raw.get("because", "")
            if "because" in raw and not (isinstance(because, str) and because.strip()):
                raise Malformed('"because" takes the id of a card, or some words of the reason')
            return Illegal(self._play(raw["illegal"]), because)
        for key in raw if isinstance(raw, dict) else ():
            if key not in _KEYS:
                _refuse_typo("key", key, _KEYS)
        raise Malformed('a step is text, or has "expect", "illegal", "repeat" or "timed"')

    def _wait(self, word: str) -> Wait | None:
        if word in _WAITS:
            return Wait(word)
        if not word.startswith("until_"):
            return None
        name = word.removeprefix("until_").removesuffix("_step").removesuffix("_phase")
        names = [step.name for step in self.definition.rules.steps]
        if name not in names:
            raise Malformed(unknown("step of the turn", name, names))
        return Wait("until", name)

    def _play(self, text: str) -> Play:
        who, verb, *others = [*text.casefold().split(), "", ""]
        rest = " ".join(others).strip()
        seat = seat_named(who, self.players)
        if seat is None:
            _refuse_typo("step", text, _WAITS)
            raise Malformed(f"cannot read {quoted(text)}: a step is such as {_EXAMPLES}")
        is_own = verb in self.definition.traits.priority_verbs
        verb = verb if is_own else ALIASES.get(verb, verb)
        if verb in ("pass", "concede"):
            if rest:
                raise Malformed(f'"{verb}" takes nothing after it')
            return Play(seat, verb, [], {})
        if verb == BY_NUMBER:
            if not _NUMBER.fullmatch(rest) or not int(rest):
                raise Malformed(f'"{verb}" takes its number, from 1')
            return Play(seat, verb, [rest], {})
        if verb == MOVE and self.definition.traits.pawn_section:
            if not _SPOT.fullmatch(rest):
                raise Malformed(f'"{verb}" takes the name of a place on the map, such as F7')
            return Play(seat, verb, [normal(rest)], {})
        if verb in ANSWER_VERBS and not is_own:
            return self._answer(seat, verb, rest)
        if verb not in self.definition.traits.priority_verbs:
            known = ["pass", "concede", *self.definition.traits.priority_verbs, *ANSWER_VERBS]
            raise Malformed(unknown("verb", verb, known))

        first, *parts = _CLAUSE.split(rest)
        if len(cards := self._words(first)) != 1:
            raise Malformed(f'"{verb}" takes one card')
        if not self.definition.traits.pawn_section or seat_named(cards[0], self.players) is None:
            self._check_card(cards[0])
        clauses: dict[str, list[str]] = {}
        for keyword, listed in zip(parts[::2], parts[1::2], strict=True):
            for word in self._words(listed):
                self._check_clause(keyword, word)
                clauses.setdefault(CLAUSES[keyword], []).append(word)
        return Play(seat, verb, cards, clauses, starts=True)

    def _answer(self, seat: int, verb: str, text: str) -> Play:
        words = self._words(text or {"accept": "yes", "decline": "no"}.get(verb, ""))
        if not words:
            raise Malformed(f'"{verb}" what?')
        for word in words:
            is_plain = word in ("yes", KEEP, *self.values, *self.definition.traits.answer_words)
            if is_plain or _NUMBER.fullmatch(word):
                continue
            if word in self.cards or not self._is_named_by_a_card(word):
                self.check_thing(word)
        return Play(seat, verb, words, {})

    @cached_property
    def _programs(self) -> list[Program]:
        cards = (entry.card for entry in self.cards.values() if isinstance(entry, Entry))
        return [program for card in cards for program in card.programs.values()]

    @cached_property
    def _extras(self) -> set[str]:
        """The names of the costs that a player may choose to pay."""
        ops = (op for program in self._programs for op in program.ops)
        return {name for op in ops if isinstance(op, ChooseExtra) for name in op.names}

    @cached_property
    def _ways(self) -> set[str]:
        labels = {each.label for each in self._programs if isinstance(each, Permission)}
        return {USUAL, "face_down", *labels}

    def _is_way(self, word: str) -> bool:
        """A face, a permission, or the one and then the other."""
        faces = [word.removesuffix(f"_{way}") for way in self._ways]
        return word in self._ways or any(face in self.cards or face in self._ways for face in faces)

    def _is_named_by_a_card(self, word: str) -> bool:
        """As a cost, a way to be played, or a type for `choose_type`."""
        ops = (op for program in self._programs for op in program.ops)
        is_type = any(isinstance(op, ChooseMode) and word in op.words for op in ops)
        return is_type or word in self._extras or self._is_way(word)

    def _check_name(self, what: str, word: str, known: set[str]) -> None:
        """A broken card may be the one that has the name."""
        if word not in known and all(isinstance(entry, Entry) for entry in self.cards.values()):
            raise Malformed(unknown(what, word, known))

    def _words(self, text: str) -> list[str]:
        """A list with commas, in which "2 iron" is iron twice."""
        words: list[str] = []
        for word in [normal(part) for part in text.split(",") if part.strip()]:
            several = _SEVERAL.fullmatch(word)
            words += [several[2]] * int(several[1]) if several else [word]
        return words

    def _check_clause(self, keyword: str, word: str) -> None:
        kind = CLAUSES[keyword]
        if kind in NAMING_CLAUSES:
            self.check_thing(word)
        elif kind == "way":
            if not self._is_way(word):
                self._check_name("way to play", word, self._ways)
        elif kind == "extra":
            self._check_name("cost", word, {*self._extras, "none"})
        elif kind in ("pay", "gain"):
            if word not in self.values:
                raise Malformed(unknown(f"thing to {kind}", word, self.values))
        elif kind == "zone":
            if word not in self.definition.vocabulary.zones:
                raise Malformed(unknown("zone", word, self.definition.vocabulary.zones))
        elif not _NUMBER.fullmatch(word) and (kind, word) != ("mode", "none"):
            raise Malformed(f'"{keyword}" takes a whole number, not {quoted(word)}')

    def check_thing(self, word: str) -> None:
        if word not in NOTHING and seat_named(word, self.players) is None:
            self._check_card(word)

    def _check_card(self, word: str) -> None:
        controller = ObjectName.parse(word, self.cards).controller
        if controller is not None:
            seat_named(f"p{controller + 1}", self.players)
