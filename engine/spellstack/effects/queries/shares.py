"""An amount that a player divides among some targets as they choose them."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.pickers import LocalChoice
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import AMOUNT, Form, Node, one_key
from spellstack.effects.syntax.parts import Amount
from spellstack.kernel.observer import Observer, listed
from spellstack.kernel.programs import NO_VALUES, Frame
from spellstack.kernel.refs import NUMBER, make_option, value_of
from spellstack.kernel.world import World
from spellstack_wire.views import Option

MAX_OPTIONS: Final = 1_000


@final
class ChooseShares(LocalChoice):
    """Its local has a number, of at least 1, for each target in another."""

    def __init__(self, node: Node, total: Amount, targets: i64) -> None:
        super().__init__(node.where(), "divide", YOU, node.local("shares", 0))
        self.constrains = False
        self.total = total
        self.targets = targets

    def _left(self, frame: Frame) -> i64:
        return len(frame.slots[self.targets]) - len(frame.slots[self.slot])

    def possible(self, world: World, frame: Frame) -> bool:
        return True

    def needed(self, world: World, frame: Frame) -> bool:
        return self._left(frame) > 0

    def options(self, world: World, frame: Frame) -> list[i64]:
        rest = self.total.value(world, frame) - sum(frame.slots[self.slot])
        if self._left(frame) == 1:
            return [make_option(NUMBER, rest)]
        most = min(rest - self._left(frame) + 1, MAX_OPTIONS)
        return [make_option(NUMBER, share) for share in range(1, most + 1)]

    def answer(self, world: World, frame: Frame, option: i64) -> None:
        frame.add(self.slot, value_of(option))
        frame.repeat()

    def drop(self, frame: Frame, ref: i64) -> None:
        """The share of a target that is no longer legal is lost (K6)."""
        pairs = zip(frame.slots[self.targets], frame.slots[self.slot], strict=False)
        frame.set(self.slot, [share for target, share in pairs if target != ref])

    def share_of(self, frame: Frame, ref: i64) -> i64:
        pairs = zip(frame.slots[self.targets], frame.slots[self.slot], strict=False)
        return sum([share for target, share in pairs if target == ref])

    def shown(self, frame: Frame) -> dict[str, int]:
        shares = enumerate(frame.slots[self.slot], 1)
        return {f"share.{number}": share for number, share in shares} or NO_VALUES

    def announced(self, frame: Frame) -> str:
        shares = [str(share) for share in frame.slots[self.slot]]
        return f"divided {listed(shares)}" if len(frame.slots[self.targets]) > 1 and shares else ""

    def _next(self, frame: Frame) -> i64:
        return frame.slots[self.targets][len(frame.slots[self.slot])]

    def prompt(self, observer: Observer, frame: Frame) -> str:
        return f"How much goes to {observer.label(self._next(frame))}?"

    def explain(self, observer: Observer, frame: Frame, option: i64) -> Option:
        text = f"{value_of(option)} to {observer.label(self._next(frame))}"
        return self.about(observer, frame, text, str(value_of(option)))


@final
class ShareOf(Amount):
    def __init__(self, node: Node) -> None:
        self.things = node["share_of"].things()
        super().__init__("its share")

    def value(self, world: World, frame: Frame) -> i64:
        choices = [op for op in frame.program.payers if isinstance(op, ChooseShares)]
        refs = self.things.select(world, frame)
        return sum([choice.share_of(frame, ref) for choice in choices for ref in refs])


FORMS: Final[list[Form]] = [
    one_key(
        AMOUNT,
        "share_of",
        ShareOf,
        shapes.THINGS,
        "What a target was given of the amount that its `divide` names.",
        '"victim"',
    )
]
