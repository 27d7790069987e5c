"""Verbs that do something again and again."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.queries.filters import Filter, read_pattern
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.names import LOOP
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import (
    Amount,
    Block,
    Effect,
    LocalOp,
    StoreAmount,
    StoreThings,
    Things,
)
from spellstack.effects.verbs.define import verb
from spellstack.effects.verbs.jumps import Jump, JumpUnless
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.world import World


@final
class CountDown(LocalOp):
    def __init__(self, path: str, slot: i64, distance: i64) -> None:
        super().__init__(path, slot)
        self.distance = distance

    def run(self, world: World, frame: Frame) -> None:
        left = frame.number(self.slot)
        if left > 0:
            frame.set(self.slot, [left - 1])
        else:
            frame.position += self.distance


@final
class TakeNext(LocalOp):
    def __init__(self, path: str, queue: i64, slot: i64, distance: i64) -> None:
        super().__init__(path, slot)
        self.queue = queue
        self.distance = distance

    def run(self, world: World, frame: Frame) -> None:
        queue = frame.slots[self.queue]
        world.effort += len(queue) >> 2
        frame.set(self.slot, queue[:1])
        if queue:
            frame.set(self.queue, queue[1:])
        else:
            frame.position += self.distance


def loop_over(node: Node, things: Things, slot: i64, body: list[Op]) -> list[Op]:
    """Runs `body` once for each of the things, which it finds in the local `slot`."""
    queue = node.local("queue", things.holds)
    return [
        StoreThings(node.where("each"), queue, things),
        TakeNext(node.where("next"), queue, slot, len(body) + 1),
        *body,
        Jump(node.where("loop"), -len(body) - 2),
    ]


def _for_each(node: Node) -> Effect:
    things = read_pattern(node["of"])
    noun = things.kind_noun() if isinstance(things, Filter) else "one"
    name = node["as"].declare(node["as"].value, things.holds, f"that {noun}", f"that {noun}", LOOP)
    name.is_yours, name.is_own, name.kinds = things.is_yours, things.is_own, things.kind_words
    name.is_outside = things.reaches_outside(node.vocabulary.rules.play_zone)
    effects = node["effects"].effects()
    node.scope.references.close(name)
    ops = loop_over(node, things, name.slot, effects.ops)
    return Block(f"for {things.each()}, {effects.clause}", ops)


def _repeat_while(node: Node) -> Effect:
    effects = node["effects"].effects()
    condition = node["while"].condition()
    again = [
        JumpUnless(node.where(), condition, 1),
        Jump(node.where("loop"), -len(effects.ops) - 2),
    ]
    text = f"{effects.clause}; then, if {condition.text}, repeat this process"
    return Block(text, [*effects.ops, *again])


def _repeat(node: Node) -> Effect:
    if node.one_key_of(["times", "while"]) == "while":
        return _repeat_while(node)
    times = node["times"].effect_amount()
    slot = node.local("left", 0)
    effects = node["effects"].effects()
    body = effects.ops
    ops: list[Op] = [
        StoreAmount(node.where(), slot, times),
        CountDown(node.where("next"), slot, len(body) + 1),
        *body,
        Jump(node.where("loop"), -len(body) - 2),
    ]
    return Block(f"do this {how_often(times)}: {effects.clause}", ops)


def how_often(times: Amount) -> str:
    if times.counted:
        return f"once for each {times.counted}"
    if times.is_phrase() and not times.is_event_amount:
        return f"a number of times equal to {times.text}"
    return {1: "once", 2: "twice"}.get(times.literal or 0, times.many("time", "times"))


_EFFECTS: Final = shapes.EFFECTS.needed("What happens each time.")

FORMS: Final[list[Form]] = [
    verb(
        "repeat",
        _repeat,
        "Does some effects a number of times, or once and then again while a condition holds.",
        {
            "times": shapes.AMOUNT.optional("How many times.", shapes.EXACTLY_ONE),
            "while": shapes.CONDITION.optional(
                "It is tested after each time, and knows what the effects name.", shapes.EXACTLY_ONE
            ),
            "effects": _EFFECTS,
        },
        '{"do": "repeat", "times": 2, "effects": [{"do": "draw"}]}',
    ),
    verb(
        "for_each",
        _for_each,
        "Does some effects once for each thing that a filter or a selector finds.",
        {
            "of": shapes.FILTER_OR_THINGS.needed("The things."),
            "as": shapes.WORD.needed("A name of your choice, by which the effects know each."),
            "effects": _EFFECTS,
        },
        '{"do": "for_each", "of": "creature", "as": "each", '
        '"effects": [{"do": "damage", "on": "each", "amount": "each.attack"}]}',
    ),
]
