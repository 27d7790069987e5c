"""Maps a question's options to the things on the screen. Options are known by their indexes."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace
from rich.text import Text

from spellstack_clients.sdk import Option, Question
from spellstack_clients.text.auto_pass import must_act
from spellstack_clients.text.choices import offered_card
from spellstack_clients.text.stops import stops_of
from spellstack_clients.text.values import sentence
from spellstack_clients.tui.drawing.blocks import HOTKEY, Block, Row, Rows, action, wrapped
from spellstack_clients.tui.layouts import Layout
from spellstack_clients.tui.scene import Key, Mark, Scene

VISIBLE_ZONES = ("hand", "play", "stack")
PASS = Key("action", name="pass")
BACK = Key("action", name="back")
LONG_PASSES = (
    action("u", "Pass until something happens", "pass('SOMETHING_HAPPENS')"),
    action("e", "End the turn", "pass('TURN_ENDS')"),
)
DIGITS = "123456789"


def option_index(key: Key | None) -> int | None:
    return key.number if key and key.kind == "option" else None


class Menu:
    """`question` must be sanitized. To pitch a card is to give it up for resources."""

    def __init__(self, question: Question, layout: Layout) -> None:
        self.question = question
        self.picked: Key | None = None  # The card whose own options are listed.
        self.hint: int | None = None
        self._layout = layout
        self._options = question.options
        self.is_priority = question.prompt.kind == "priority"
        self._by_key: dict[Key, list[int]] = defaultdict(list)
        for index in range(len(self._options)):
            for key in self._with_copies(self.key_of(index)):
                self._by_key[key].append(index)

    def key_of(self, index: int) -> Key | None:
        """The thing that a person would point at to take that option."""
        option = self._options[index]
        if place := self._layout.place_of(option, self.question):
            return place
        if option.targets and not (self.is_priority and option.source):
            return Key.of(option.targets[0])
        return None if option.source == self.question.prompt.source else Key.of(option.source)

    def _with_copies(self, key: Key | None) -> list[Key]:
        """Cards of a kind in a hand or a pile are offered as one."""
        for zone in self.question.view.zones:
            for card in zone.cards if zone.name != "play" else ():
                if Key("card", card.id) == key and card.place is None:
                    copies = (c for c in zone.cards if replace(c, id=card.id) == card)
                    return [Key("card", copy.id) for copy in copies]
        return [key] if key else []

    def linked_to(self, key: Key | None) -> Key | None:
        """The thing that an option's button stands for."""
        return None if (index := option_index(key)) is None else self.key_of(index)

    def subject_of(self, key: Key | None) -> Key | None:
        """The thing whose details are shown while the cursor is there."""
        if (index := option_index(key)) is None:
            return key
        if card := offered_card(self._options[index]):
            return Key("printed", name=card)
        source = self._options[index].source or self.question.prompt.source
        return self.key_of(index) or Key.of(source)

    def options_of(self, key: Key | None) -> list[int]:
        """With pitching last."""
        return sorted(self._by_key.get(key, []) if key else [], key=self.is_pitch)

    def is_pitch(self, index: int) -> bool:
        return self.is_priority and self._options[index].verb == self._layout.pitch_verb

    def acts_at_once(self, key: Key) -> bool:
        """Whether picking a thing takes its first option. A card in hand lists them first, so
        that no slip plays it, and only its own key or button pitches it."""
        first, *others = self.options_of(key)
        if self.is_pitch(first):
            return False
        if key == self.picked:
            return all(map(self.is_pitch, others))
        source = self._options[first].source
        return not others and not (self.is_priority and source and source.zone == "hand")

    def initial_cursor(self, last: Key | None) -> Key:
        """Where the cursor starts: where an Enter too many costs no card and no turn."""
        view, listed = self.question.view, self.listed()
        if self.picked:
            return next((Key("option", i) for i in listed if not self.is_pitch(i)), BACK)
        if not self.is_priority and len(listed) < len(self._options):
            return next(key for key in self._by_key if key.kind == "place")
        if not self.is_priority:
            return Key("option", next(iter(listed)))
        if view.stack or view.active != self.question.seat:
            return PASS
        marks = self.marks()
        hand_first = sorted(view.zones, key=lambda zone: zone.name != "hand")
        cards = [Key("card", c.id) for z in hand_first if z.name in VISIBLE_ZONES for c in z.cards]
        lit = sorted(filter(marks.get, cards), key=lambda key: marks[key] is not Mark.READY)
        if last and last in lit:
            return last
        return next(iter([*lit, *(Key("option", index) for index in listed)]), PASS)

    def _backfires(self, index: int) -> bool:
        """Whether it can only harm the person's own side, or help another."""
        option = self._options[index]
        things = option.targets or option.candidates
        sides = {thing.seat == self.question.seat for thing in things}
        return sides == {option.intent == "harm"} and bool(option.intent)

    def marks(self) -> dict[Key, Mark]:
        marks: dict[Key, Mark] = {}
        if busy := self.picked or Key.of(self.question.prompt.source):
            marks[busy] = Mark.BUSY
        for key, indexes in self._by_key.items() if not self.picked else ():
            lit = Mark.PITCH if all(map(self.is_pitch, indexes)) else Mark.READY
            marks[key] = lit if self.is_priority else Mark.TARGET
        for zone in self.question.view.zones:
            lit_cards = (marks.get(Key("card", card.id)) for card in zone.cards)
            if zone.name not in VISIBLE_ZONES and (mark := next(filter(None, lit_cards), None)):
                marks[Key("zone", zone.seat, zone.name)] = mark
        if self.hint is not None and (hinted := self.key_of(self.hint)):
            marks[hinted] = Mark.HINT
        return marks

    def listed(self) -> dict[int, str]:
        """The options that get a button, each with its key, or with none."""
        if self.picked:
            indexes = self.options_of(self.picked)
        else:
            indexes = [i for i, option in enumerate(self._options) if self._needs_button(option)]
            indexes.sort(key=self._backfires)
        values = [self._options[index].value or "" for index in indexes]
        are_digits = all(len(value) == 1 and value.isdecimal() for value in values)
        if are_digits and len(set(values)) == len(values) and not self.is_priority:
            return dict(zip(indexes, values, strict=True))  # So that 3 is slot 3, or X = 3.
        pitch_key = self._layout.pitch_key
        return {
            i: pitch_key if self.is_pitch(i) else DIGITS[n : n + 1] for n, i in enumerate(indexes)
        }

    def _needs_button(self, option: Option) -> bool:
        if not self._layout.needs_button(option, self.question):
            return False
        if not self.is_priority:
            return True
        source = option.source
        if source and source.zone == "hand":  # Another's is not drawn.
            return source.seat != self.question.seat
        return option.verb != "pass" and not (source and source.zone in VISIBLE_ZONES)

    def arrange(self, scene: Scene, width: int, _height: int) -> Iterator[Rows]:
        blocks = [self._button(scene, i, hotkey, width) for i, hotkey in self.listed().items()]
        if self.picked or self.question.prompt.can_cancel:
            blocks.append(action("esc", "Back" if self.picked else "Take it back", BACK.name))
        elif self.is_priority and not must_act(self.question):
            is_hinted = self.hint is not None and self._options[self.hint].verb == "pass"
            label = f"{Mark.HINT.sign} " * is_hinted + self._layout.pass_label(self.question)
            blocks.insert(0, action("space", label, PASS.name))
            if stops_of(self.question).other_steps != ():
                blocks += LONG_PASSES
        yield [Row(blocks, 3)]

    def _button(self, scene: Scene, index: int, hotkey: str, width: int) -> Block:
        option = self._options[index]
        text = "done: none" if (option.verb, option.text) == ("done", "none") else option.text
        label = scene.say(sentence(text))
        if self.picked and self._backfires(index):
            label += " (at your own side!)" if option.intent == "harm" else " (for the other side!)"
        star = (f"{Mark.HINT.sign} ", Mark.HINT.style) if index == self.hint else ""
        whole = Text.assemble((hotkey or "·", HOTKEY), " ", star, label)
        return Block(wrapped(whole, width - 1), Key("option", index))
