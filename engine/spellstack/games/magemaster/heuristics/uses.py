"""What a card can do for a journey or a fight, as far as its programs show at a glance."""

from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.abilities.grants import Modify
from spellstack.effects.abilities.reactions import CardReaction
from spellstack.effects.queries.amounts import Constant
from spellstack.effects.queries.selectors import You
from spellstack.effects.syntax.parts import Amount
from spellstack.effects.verbs.damage import Damage, Heal
from spellstack.effects.verbs.replacements import Increase, Prevent
from spellstack.effects.verbs.victory import Ending
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.board.hex_map import TERRAINS
from spellstack.games.magemaster.definitions import MageCard
from spellstack.games.magemaster.effects.places import ChooseHex, Draw, OfTerrain
from spellstack.games.magemaster.effects.player_verbs import Cure, GainOrLose
from spellstack.games.magemaster.mechanics.casting import SpellAmount
from spellstack.games.magemaster.mechanics.movement import PENALTY, SET_OUT
from spellstack.kernel.programs import Op, Program

ANY: Final[i64] = 12  # Stands for an amount with no limit, such as "prevent that penalty".


@final
class Use:
    """A spell's, or that of another card's abilities. What it leaves out, only a trial finds."""

    def __init__(self, card: MageCard, level: i64) -> None:
        """`level` is the spell's X."""
        self.card: Final = card
        self.is_spell: Final = card.type_bit & definitions.SPELLS != 0
        self._unknown: Final[i64] = card.printed(definitions.POWER) or level
        self.damage: i64 = 0
        self.is_aimed = False  # It has a target.
        self.healing: i64 = 0
        self.hurt: i64 = 0  # To its own player.
        self.shelter: Final[dict[str, i64]] = {}  # From each terrain's penalty.
        self.movement: i64 = 0
        self.reach: i64 = 0  # Of a teleport, in hexes.
        self.vitality: i64 = 0
        self.gold: i64 = 0
        self.cures = False
        self.draws = False
        self.ends_game = False
        for program in card.programs.values():
            self.is_aimed |= len(program.targets) > 0
            for op in program.ops:
                self._read(program, op)

    def is_aid(self) -> bool:
        """Whether it can help with a move, or with the penalty after it."""
        return self.healing + self.movement + self.reach + len(self.shelter) > 0

    def _read(self, program: Program, op: Op) -> None:
        if isinstance(op, Damage) and isinstance(op.on, You):
            self.hurt = self._number(op.amount)
        elif isinstance(op, Damage) and (program.voluntary or self.card.slot):
            self.damage = self._number(op.amount)
        elif isinstance(op, Heal):
            self.healing = self._number(op.amount)
        elif isinstance(op, GainOrLose) and isinstance(op.who, You):
            if op.value is definitions.HEALTH and op.sign < 0:
                self.hurt = self._number(op.amount)
            elif op.value is definitions.VITALITY:
                self.vitality = op.sign * self._number(op.amount)
            elif op.value is definitions.GOLD:
                self.gold = op.sign * self._number(op.amount)
        elif isinstance(op, Modify) and isinstance(op.on, You):
            if op.modifiers[0].stat is definitions.MOVEMENT:
                self.movement = self._number(op.amount)
        elif isinstance(op, ChooseHex) and not (op.is_random or op.terrains or program.targets):
            self.reach = self._number(op.within)
        elif isinstance(op, Increase) and op.kind is SET_OUT:
            self.movement = ANY // 2 if op.multiplies else self._number(op.amount)
        elif isinstance(op, (Prevent, Increase)) and op.kind is PENALTY:
            where = cast(CardReaction, program).pattern.narrowing
            named = where.terrains if isinstance(where, OfTerrain) else []
            sign: i64 = 1 if isinstance(op, Prevent) else -1
            for name in named or list(TERRAINS):
                self.shelter[name] = sign * min(self._number(op.amount), TERRAINS[name].penalty)
        self.cures |= isinstance(op, Cure)
        self.draws |= isinstance(op, Draw)
        self.ends_game |= isinstance(op, Ending)

    def _number(self, amount: Amount | None) -> i64:
        if isinstance(amount, SpellAmount):
            amount = amount.plain
        if amount is None:
            return ANY
        return amount.number if isinstance(amount, Constant) else self._unknown


def uses_at(level: i64, cards: list[MageCard]) -> dict[str, list[Use]]:
    """By card, for a caster of a level. After its own, an ingredient has those of its spells."""
    named = {card.id: card for card in cards}
    uses = {c.id: [Use(named[c.casts], c.level) if c.casts else Use(c, level)] for c in cards}
    for card in cards:
        if card.type_bit & definitions.SPELLS and card.ingredient and card.level <= level:
            uses[card.ingredient].append(uses[card.id][0])
    return uses
