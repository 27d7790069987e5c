"""Which events an ability or a question concerns, and the words for them."""

from typing import final

from mypy_extensions import i64

from spellstack.effects.queries.filters import Filter, read_pattern
from spellstack.effects.queries.opponents import are_several
from spellstack.effects.queries.selectors import Itself, part_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import controlled_by, possessive
from spellstack.effects.syntax.names import EVENT, Name
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import PLAYERS, Things
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.syntax.words import SUBJECT, EventWord, Narrowing, Role
from spellstack.kernel.events import Event
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World


def event_fields(word: EventWord) -> dict[str, Field]:
    roles = {key: shapes.FILTER_OR_THINGS.optional(role.about) for key, role in word.roles.items()}
    return {**roles, **word.fields}


@final
class EventPattern:
    """The keys of one event, such as `by` and `what`."""

    def __init__(self, word: EventWord) -> None:
        self.word = word
        self.parts: list[i64] = []
        self.patterns: list[Things] = []
        self.narrowing: Narrowing | None = None
        self.about_itself = False
        self.opponent_part: i64 = NOBODY  # That of one opponent among several.
        self.wording = word.phrase
        self.phrases: dict[str, str] = {}  # For the blanks of a wording.
        self.referred: dict[str, Name] = {}  # What later text calls each part.
        self.brought_in: dict[int, Name] = {}  # The parts that the wording names, by their places.
        self.holding = "control"

    def seen(self, world: World, frame: Frame, event: Event) -> Event | None:
        """The event as an ability sees it; None if it does not fit."""
        for index in range(len(self.parts)):
            if not self.patterns[index].describes(world, frame, part_of(event, self.parts[index])):
                return None
        narrowing = self.narrowing
        return event if narrowing is None else narrowing.narrow(event)

    def read_roles(self, node: Node) -> None:
        word = self.word
        self.wording = word.phrase if node.has("by") else word.impersonal or word.phrase
        for name, role in word.roles.items():
            self._read_role(node, name, role)

    def read_narrowing(self, node: Node) -> None:
        if self.word.narrow is not None:
            self.narrowing = self.word.narrow(node)

    def _read_role(self, node: Node, name: str, role: Role) -> None:
        phrase = self.word.phrase
        is_own = node.get("what", "").value == "self" and "{what}" in phrase.partition("{by}")[2]
        text = "you" if is_own and name == "by" else role.anyone
        every = "players" if role.holds == PLAYERS else role.everyone
        again = role.referred
        described = f"the {again.removeprefix('that ')} in that event"
        is_new = text == role.anyone and f"{{{name}}}" in self.wording
        is_held = role.held or f"{{{name}}}{{by_whose}}" in phrase
        is_yours = is_held and node.get("by", "").value == "you"
        if node.has(name):
            pattern = read_pattern(node[name], anywhere=True)
            self.parts.append(role.part)
            self.patterns.append(pattern)
            self.about_itself |= role.part == SUBJECT and isinstance(pattern, Itself)
            if are_several(node, pattern):
                self.opponent_part = role.part
            is_yours = is_yours or pattern.is_yours
            text = pattern.one()
            every = pattern.plural if isinstance(pattern, Filter) else pattern.text
            every = "your opponents" if every == "each opponent" else every
            is_new = isinstance(pattern, Filter)
            if isinstance(pattern, Filter) and name == "what":
                self.holding = pattern.kinds[0].holding
            if not isinstance(pattern, Filter):
                described = text.replace("an opponent", "that opponent")
                again = described if pattern.holds == PLAYERS else again
            elif again.startswith("that "):
                again = f"that {pattern.kind_noun()}"
        called = Name(NOBODY, role.holds, described, again, EVENT, is_yours=is_yours)
        self.referred[name] = called
        if is_new:
            place = self.wording.find(f"{{{name}")
            brought_in = self.brought_in
            brought_in[len(self.wording) + len(brought_in) if place < 0 else place] = called
        self._add_phrases(name, role, text, every, node.has(name))

    def _add_phrases(self, name: str, role: Role, text: str, every: str, is_given: bool) -> None:
        given = {
            "if": f" {name} {text}",
            "whose": f" {controlled_by(text, self.holding)}",
            "source": f" from a source {controlled_by(text)}",
            "cause": f" by {text}",
            "with": f" with {text}",
            "for": f" for {text}",
            "then": f" {text}",
            "all_then": f" {every}",
            "all_cause": f" by {every}",
        }
        forms = {
            "s": "" if text == "you" else "s",
            "is": "are" if text == "you" else "is",
            "was": "were" if text == "you" else "was",
            "own": "each" if text == role.anyone else possessive(text),
            "all": every,
            **{form: words if is_given else "" for form, words in given.items()},
        }
        self.phrases[name] = text
        self.phrases.update({f"{name}_{form}": words for form, words in forms.items()})

    def text(self, node: Node, wording: str = "") -> str:
        """In the usual wording, or in another of the event's."""
        narrowing = self.narrowing
        detail = "" if narrowing is None else narrowing.text
        phrase = (wording or self.wording).format(detail=detail, **self.phrases)
        # A key that the phrase has no place for still narrows the event, so the text must say it.
        for name in self.word.roles:
            if node.has(name) and f"{{{name}" not in (wording or self.word.phrase):
                phrase += f" ({name}: {self.phrases[name]})"
        return phrase
