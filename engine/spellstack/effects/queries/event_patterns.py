"""Which events an ability or a question concerns, and the words for them."""

from typing import final

from mypy_extensions import i64

from spellstack.effects.queries.filters import Filter, read_pattern
from spellstack.effects.queries.opponents import are_several
from spellstack.effects.queries.selectors import Itself, part_of
from spellstack.effects.syntax import notes, shapes
from spellstack.effects.syntax.english import controlled_by, possessive
from spellstack.effects.syntax.names import EVENT, Name
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import PLAYERS, Things
from spellstack.effects.syntax.shapes import Field
from spellstack.effects.syntax.words import SUBJECT, TOO_EARLY, EventWord, Narrowing, Role
from spellstack.kernel import needs
from spellstack.kernel.events import Event
from spellstack.kernel.programs import Frame
from spellstack.kernel.refs import NOBODY
from spellstack.kernel.world import World
from spellstack.kernel.zones import DIES, ZONE_CHANGE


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
        self.looks_back: i64 = NOBODY  # The pattern that may name a moved card as it was before.
        self.opponent_part: i64 = NOBODY  # That of one opponent among several.
        self.wording = word.phrase
        self.phrases: dict[str, str] = {}  # For the blanks of a wording.
        self.referred: dict[str, Name] = {}  # What later text calls each part.
        self.brought_in: dict[int, Name] = {}  # The parts that the wording names, by their places.
        self.holding = "control"
        self.are_you: set[str] = set()  # The roles that text calls "you".
        self.given: dict[str, Things] = {}  # The roles that have a key.

    def seen(self, world: World, frame: Frame, event: Event) -> Event | None:
        """The event as an ability sees it; None if it does not fit."""
        for index in range(len(self.parts)):
            if self.patterns[index].describes(world, frame, part_of(event, self.parts[index])):
                continue
            if index != self.looks_back or not self._was(world, frame, event):
                return None
        narrowing = self.narrowing
        return event if narrowing is None else narrowing.narrow(event)

    def _was(self, world: World, frame: Frame, event: Event) -> bool:
        return self.patterns[self.looks_back].includes(world, frame, event.source)

    def read_roles(self, node: Node) -> None:
        word = self.word
        if word.kind is ZONE_CHANGE or word.kind is DIES:
            node.scope.card.needs.features |= needs.MOVES
        self.wording = word.phrase if node.has("by") else word.impersonal or word.phrase
        for name, role in word.roles.items():
            self._read_role(node, name, role)
        if "by" in self.given and isinstance(self.given.get("from"), Filter):
            self.phrases["by_source"] = self.phrases["by_whose"]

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
        is_you = False
        is_early = node.has("before") or node.has("forbid")
        if node.has(name):
            if role.is_late and is_early:
                node[name].note(notes.IDLE, TOO_EARLY)
            is_move = self.word.kind is ZONE_CHANGE
            is_placed = (is_move or name == "card") and node[name].has("in")
            pattern = read_pattern(node[name], anywhere=not is_placed)
            if is_move and role.part == SUBJECT and not isinstance(pattern, (Filter, Itself)):
                self.looks_back = len(self.patterns)
            self.parts.append(role.part)
            self.patterns.append(pattern)
            self.about_itself |= role.part == SUBJECT and isinstance(pattern, Itself)
            if are_several(node, pattern):
                self.opponent_part = role.part
            is_you, is_yours = pattern.is_you, is_yours or pattern.is_yours
            text = pattern.one()
            every = pattern.together()
            self.given[name] = pattern
            is_new = isinstance(pattern, Filter)
            if isinstance(pattern, Filter) and name == "what":
                self.holding = pattern.kinds[0].holding
            if not isinstance(pattern, Filter):
                described = "that opponent" if are_several(node, pattern) else text
                again = described if pattern.holds == PLAYERS else again
            elif again.startswith("that "):
                again = f"that {pattern.kind_noun()}"
        called = Name(NOBODY, role.holds, described, again, EVENT, is_you=is_you, is_yours=is_yours)
        has_left = role.part == SUBJECT and "card" in self.word.roles and not is_early
        called.is_outside = role.is_late or has_left or (name == "what" and self.word.is_per_card)
        self.referred[name] = called
        if is_new:
            place = self.wording.find(f"{{{name}")
            brought_in = self.brought_in
            brought_in[len(self.wording) + len(brought_in) if place < 0 else place] = called
        if is_you or (is_own and name == "by" and not node.has(name)):
            self.are_you.add(name)
        self._add_phrases(name, role, text, every, node.has(name))

    def _add_phrases(self, name: str, role: Role, text: str, every: str, is_given: bool) -> None:
        given = {
            "if": f" {name} {text}",
            "whose": f" {controlled_by(text, self.holding)}",
            "owns": f" {controlled_by(text, 'own')}",
            "source": f" from a source {controlled_by(text)}",
            "cause": f" by {text}",
            "with": f" with {text}",
            "then": f" {text}",
            "all_to": f" to {every}",
            "all_on": f" on {every}",
            "all_from": f" from {every}",
            "all_then": f" {every}",
            "all_cause": f" by {every}",
        }
        is_you = name in self.are_you
        forms = {
            "s": "" if is_you else "s",
            "is": "are" if is_you else "is",
            "was": "were" if is_you else "was",
            "own": "each" if text == role.anyone else possessive(text),
            "next": "the next" if text == role.anyone else f"{possessive(text)} next",
            "all": every,
            **{form: words if is_given else "" for form, words in given.items()},
        }
        forms["of"] = ""
        if text.count(" ") > 2:  # A long owner comes last.
            forms.update({"own": "the", "next": "the next", "of": f" of {text}"})
        self.phrases[name] = text
        self.phrases.update({f"{name}_{form}": words for form, words in forms.items()})

    def text(self, wording: str = "", changed: dict[str, str] | None = None) -> str:
        """In the usual wording, or in another of the event's, with some blanks `changed`."""
        narrowing, phrases = self.narrowing, {**self.phrases, **(changed or {})}
        self._put_holder_first(wording or self.wording, phrases)
        told = "" if narrowing is None else narrowing.role
        detail = "" if narrowing is None else narrowing.wording(self._said(told))
        phrase = " ".join((wording or self.wording).format(detail=detail, **phrases).split())
        # A key that the phrase has no place for still narrows the event, so the text must say it.
        for name in self.given:
            if name != told and f"{{{name}" not in (wording or self.word.phrase):
                phrase += f" ({name}: {self.phrases[name]})"
        return phrase

    def _put_holder_first(self, wording: str, phrases: dict[str, str]) -> None:
        """As in "creatures you control other than the attacker"."""
        what = self.given.get("what")
        if not isinstance(what, Filter):
            return
        for blank in ("what", "what_all"):
            for holder in ("by_whose", "by_owns"):
                if f"{{{blank}}}{{{holder}}}" in wording and phrases[holder]:
                    held = what.with_holder(phrases[holder].strip()).get(phrases[blank])
                    if held is not None:
                        phrases[blank], phrases[holder] = held, ""

    def _said(self, name: str) -> str:
        return self.phrases[name] if name in self.given else ""

    def singulars(self) -> dict[str, str]:
        """The blanks to change, for a wording to speak of any one such event and not of all."""
        pairs = [("all", ""), ("all_then", "_then"), ("all_cause", "_cause")]
        names = self.word.roles
        return {f"{n}_{every}": self.phrases[n + one] for n in names for every, one in pairs}

    def would(self) -> str:
        """Such as "you would draw a card"."""
        forms = {f"{name}_be": "would be" for name in self.word.roles}
        return self.text(self.word.modal, {"aux": "would", "be": "would be", **forms})

    def past_wording(self) -> str:
        word = self.word
        is_passive = word.passive and "by" not in self.given
        return word.passive if is_passive else word.past or f"it has happened that {word.phrase}"

    def never(self) -> str:
        """Such as "no creature was destroyed" and "you did not draw a card"; or else empty."""
        word, wording = self.word, self.past_wording()
        article, _, rest = wording.partition(" ")
        if article in ("a", "an"):
            return self.text(f"no {rest}")
        for name, role in word.roles.items():
            if wording.startswith(f"{{{name}}}"):
                given = self.given.get(name)
                nobody = role.nobody() if given is None else given.none()
                if nobody:
                    return self.text(wording, {name: nobody})
        forms = {f"{name}_be": f"{self.phrases[f'{name}_was']} not" for name in word.roles}
        return word.modal and self.text(word.modal, {"aux": "did not", "be": "were not", **forms})

    def subjects(self, is_plural: bool) -> str:
        """What it has befallen: "spell you played", or "creatures destroyed". Empty if a selector
        says which."""
        wording = self.past_wording()
        for name, role in self.word.roles.items():
            given = self.given.get(name)
            is_named = name == self.word.befalls() and f"{{{name}}}" in wording
            if not is_named or not (given is None or isinstance(given, Filter)):
                continue
            noun = given.noun if isinstance(given, Filter) else role.noun()
            head = self.phrases[f"{name}_all"] if is_plural else noun
            gaps = {name: "", f"{name}_was": "were" if is_plural else "was"}
            for form in ("by_whose", "by_owns"):
                if f"{{{name}}}{{{form}}}" in wording:
                    head, gaps[form] = head + self.phrases[form], ""
            if wording.startswith("{by}") and "by" in self.are_you:
                return f"{head} {self.text(wording, gaps)}"
            if f"{{{name}_was}}" in wording and not self.given.keys() - {name} and _is_bare(given):
                return f"{head} {self.text(wording, {**gaps, f'{name}_was': ''})}"
            return f"{head} that {self.text(wording, gaps)}"
        return ""


def _is_bare(given: Things | None) -> bool:
    """Whether no words follow its noun, to which a participle might seem to belong."""
    if not isinstance(given, Filter):
        return True
    return given.of is None and not any(each.after for each in given.criteria)
