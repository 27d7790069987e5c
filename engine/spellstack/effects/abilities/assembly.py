"""Puts a card's or an ability's parts together as one program.

mode, X, targets, costs | commit | resolve, effects, finish
the draft               | pushes | what the stack item does
"""

from typing import Final, final

from spellstack.effects.queries.pickers import LocalChoice
from spellstack.effects.queries.selectors import YOU
from spellstack.effects.queries.targets import (
    ChooseMode,
    ChooseModes,
    ChooseTargets,
    Resolve,
    read_targets,
    unmentioned,
)
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.english import one_sentence, sentences
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Condition, Costs
from spellstack.effects.syntax.shapes import Field, Shape
from spellstack.effects.verbs.jumps import switch
from spellstack.kernel.choices import Choice, Commit, set_ops
from spellstack.kernel.programs import Op, Program

_TARGETS: Final = shapes.OBJECT.of("targets").optional(
    "A name of your choice and a filter for each target. They are chosen in this order."
)
_EFFECTS: Final = shapes.EFFECTS.needed("What happens as it resolves, in order.")

MODE: Final = Shape({"targets": _TARGETS, "effects": _EFFECTS})

FIELDS: Final[dict[str, Field]] = {
    "targets": _TARGETS,
    "modes": shapes.OBJECTS.of("mode").optional("Two or more, of which the player picks one."),
    "choose": shapes.AMOUNT.of("mode_count").optional(
        "How many different modes they pick: an amount, or `at_least` and `at_most`."
    ),
    "effects": _EFFECTS.optional(),
}


@final
class Body:
    """The keys "targets", "modes" and "effects". Read it after the costs, which may name X."""

    def __init__(self, node: Node) -> None:
        scope = node.scope
        self.node = node
        scope.uses_names = False
        self.targets: list[ChooseTargets] = read_targets(node)
        self.needs_lookahead = scope.uses_names
        self.mode: LocalChoice | None = None
        if node.has("choose") and not node.has("modes"):
            node["choose"].report('"choose" goes only with "modes"')
        self.ops: list[Op] = []
        effects = node.get("effects", []).effects()
        modes = self._read_modes(node["modes"]) if node.has("modes") else ""
        self.ops.extend(effects.ops)
        card_type = node.vocabulary.types.get(scope.card.type)
        has_host = not node.path and card_type is not None and card_type.stays_on_target
        opening = [*unmentioned(self.targets, has_host), modes]
        self.text = sentences([*opening, effects.text])
        self.clause = one_sentence([*opening, effects.clause if effects.ops else ""])

    def _read_modes(self, node: Node) -> str:
        if len(node.value) < 2:
            node.reject("expected two or more modes")
        slot, count = node.local("mode", 0), "one"
        choice: ChooseMode | ChooseModes = ChooseMode(node.where(), slot, YOU, is_drafted=True)
        if self.node.has("choose"):
            choice = ChooseModes(self.node["choose"], slot)
            count = choice.how_many()
            node.scope.card.locals.ranges[slot] = len(node.value) + 1
        branches: list[list[Op]] = []
        for mode in node.items():
            mode.check(MODE)
            names, references = node.scope.names.copy(), node.scope.references.copy()
            targets = read_targets(mode, choice.slot, len(branches) + 1)
            effects = mode["effects"].effects()
            branches.append(effects.ops)
            choice.texts.append(", then ".join([*unmentioned(targets), effects.clause]))
            self.targets.extend(targets)
            node.scope.names, node.scope.references = names, references
        self.mode = choice
        self.ops = switch(node.where(), choice.slot, branches)
        return f"choose {count}: {'; or '.join(choice.texts)}"

    def assemble(
        self,
        program: Program,
        costs: Costs,
        commit: Commit,
        condition: Condition | None,
        finish: Op | None,
    ) -> None:
        """With nothing to `finish`, it is an ability that does not use the stack."""
        mode = self.mode
        modes: list[Choice] = [] if mode is None else [mode]
        # How many modes are chosen may depend on what is paid.
        draft = costs.early + modes if isinstance(mode, ChooseModes) else modes + costs.early
        shares = [target.shares for target in self.targets if target.shares is not None]
        draft += [*self.targets, *shares, *costs.late]
        rest = self.ops if finish is None else [Resolve(self.targets, condition), *self.ops, finish]
        set_ops(program, draft, commit, rest)
        program.verbs = frozenset(self.node.scope.verbs)
        program.targets = [target.slot for target in self.targets]
        program.drafted = program.targets + ([] if mode is None else [mode.slot])
        program.drafted += [each.slot for each in shares]
        # Nobody checks a trigger's draft before it starts, so it must look ahead by itself.
        several = len(draft) > 1 or any(target.count.literal != 1 for target in self.targets)
        unchecked = several and not program.voluntary
        opens_early = mode is not None or bool(costs.early) or costs.looks_ahead
        program.needs_lookahead = self.needs_lookahead or unchecked or opens_early
        for target in self.targets:
            target.constrains = self.needs_lookahead or not program.voluntary or mode is not None
        program.reads = self.node.scope.reads
        program.reads_locals = sorted(set(self.node.scope.slots_read))
        self.node.register(program)
