"""Plays a random game one move at a time, and notes which parts of which cards do anything."""

from collections import Counter, deque
from collections.abc import Collection
from random import Random
from typing import NamedTuple, cast

from spellstack.effects.queries.amounts import Constant
from spellstack.effects.rules import CardRules
from spellstack.effects.syntax.parts import Amount, Things
from spellstack.effects.verbs.pools import CardSource
from spellstack.game import Game, definition_of
from spellstack.kernel.alterations import face_up_card
from spellstack.kernel.loop import answer, move
from spellstack.kernel.modifiers import ADD, Modifier
from spellstack.kernel.objects import FACE_DOWN, Card
from spellstack.kernel.programs import Ability, Frame, Op
from spellstack.kernel.refs import NOBODY, serial_of
from spellstack.state import State, world_of

USING = ("play", "activate", "read")  # The verbs that put a card to work.
RECENT = 400
RARELY = 0.01


class Part(NamedTuple):
    """A card's program, or with `op` one effect in it."""

    card: str
    path: str
    op: str = ""


def other_faces(card: Card) -> dict[str, Part]:
    """The part for playing a card as each of its faces, or as its cover."""
    parts = {face: Part(card.id, f"faces.{at}") for at, face in enumerate(card.faces)}
    return parts | ({card.cover: Part(card.id, "face_down")} if card.cover else {})


def ran_away(state: State) -> bool:
    """Whether K17 ended it."""
    is_at_limit = state.outcome is not None and state.outcome.reason == "limit"
    return is_at_limit and world_of(state).limit_met != "turn_limit"


class Trace:
    """Options that use a card of `focus` are `weight` times as likely as the others."""

    def __init__(self, game: Game, seed: int, focus: Collection[str], weight: float) -> None:
        self.game, self.seed = game, seed
        self.answers: list[int] = []
        self.ran = Counter[Part]()
        self.present: set[str] = (
            set()
        )  # The cards that were in play, and tokens that were anywhere.
        self.plays = Counter[str]()  # Whatever the face.
        self.obstacles = Counter[tuple[str, str]]()  # A card in hand, and why it stayed there.
        self.recent: deque[str] = deque(maxlen=RECENT)  # The cards at work, op by op.
        self.fault: Exception | None = None
        self.met_play_limit = False
        self._focus, self._weight, self._chance = focus, weight, Random(seed)
        self._main_step = definition_of(game).main_step
        self._noted: set[Ability] = set()
        try:
            self._play()
            self._credit_equal_rules()
        except Exception as error:
            self.fault = error

    @property
    def went_well(self) -> bool:
        return not (self.fault or self.met_play_limit or ran_away(self.state))

    def _play(self) -> None:
        state = self.state = self.game.new(self.seed)
        world = self._world = world_of(state)
        world.noted, always_ask = self._noted, world.config.always_ask
        self._seeks_token = any(
            world.config.cards[c].token for c in self._focus if c in world.config.cards
        )
        while world.outcome is None:
            seat = world.priority
            if seat != NOBODY and world.value(seat, world.rules.plays) >= world.config.play_limit:
                self.met_play_limit = True
                return
            if world.asked == NOBODY:
                if world.frames and world.lookahead is None:  # Or the move is made in a copy.
                    self._record_op(world.frames[-1])
                move(world, always_ask)
            elif always_ask or len(world.options) > 1:
                self._scan_board()
                self.answers.append(self._choose())
                answer(world, self.answers[-1])
            else:
                answer(world, world.options[0])

    def _credit_equal_rules(self) -> None:
        """Of equal global abilities only one is in force, and it works for them all."""
        self.ran.update(Part(ability.card, ability.path) for ability in self._noted)
        config = self._world.config
        for card in config.sorted_cards:
            for key, own in card.needs.global_abilities.items():
                rule = config.needs.global_abilities[key]
                if rule is own:
                    continue
                ops = {one.path: other.path for one, other in zip(rule.ops, own.ops, strict=False)}
                for theirs, ours in {**ops, "": ""}.items():
                    if count := self.ran[Part(rule.card, rule.path, theirs)]:
                        self.ran[Part(own.card, own.path, ours)] = count

    def _choose(self) -> int:
        state, options = self.state, self.state.options()
        if self._world.frames:
            return self._chance.choice(options)
        meanings = [state.option(option) for option in options]
        world = self._world
        covered = {serial_of(o.ref): face_up_card(o).id for o in world.play if o.flags & FACE_DOWN}
        used = [
            covered.get(each.source.id or 0, each.card)
            if each.verb in USING and each.source
            else None
            for each in meanings
        ]
        if world.step.name == self._main_step and state.seat == world.active and not world.stack:
            hand = world.cards(cast(CardRules, world.rules).hand, world.active)
            for card in [obj.card.id for obj in hand if obj.card.id in self._focus]:
                self.obstacles[card, state.why_not(card) or ""] += card not in used
        weights = [self._weight if card in self._focus else 1 for card in used]
        if self.seed % 2:  # Or a card that can discard itself at any time is gone before its turn.
            for at, each in enumerate(meanings):
                if each.verb == "activate" and each.source and each.source.zone == "hand":
                    weights[at] = RARELY
        return self._chance.choices(options, weights)[0]

    def _record_op(self, frame: Frame) -> None:
        program, position = frame.program, frame.position
        if not program.card or position < program.commit:
            return
        self.recent.append(program.card)
        self.ran[Part(program.card, program.path)] += 1
        if position < len(program.ops) and self._has_work(op := program.ops[position], frame):
            self.ran[Part(program.card, program.path, op.path)] += 1
        if position == program.commit:
            self._record_play(frame)
            if frame.terms is not None:  # Where chance chose for it, it has run no op.
                self.ran[Part(frame.terms.program.card, frame.terms.program.path)] += 1
            for ability in self._world.config.cards[program.card].own_abilities:
                if isinstance(ability, Modifier):
                    self._record_modifier(ability, frame, [frame.source])
        if program.card in self._focus:
            self._scan_board()

    def _record_play(self, frame: Frame) -> None:
        obj = self._world.find(frame.source)
        if obj is not None and not frame.program.path:
            card = face_up_card(obj)
            self.plays[card.id] += 1
            if part := other_faces(card).get(frame.program.card):
                self.ran[part] += 1

    def _has_work(self, op: Op, frame: Frame) -> bool:
        """Verbs keep what they act on, and by how much, under the names that authors write."""
        on, amount = getattr(op, "on", None), getattr(op, "amount", None)
        self._world.effort = 0
        if isinstance(on, Things) and not on.select(self._world, frame):
            return False
        source = getattr(op, "source", None)
        if isinstance(source, CardSource) and source.pool is not None:
            return bool(source.candidates(self._world, frame))
        is_worked_out = isinstance(amount, Amount) and not isinstance(amount, Constant)
        return not (is_worked_out and cast(Amount, amount).value(self._world, frame) == 0)

    def _scan_board(self) -> None:
        world = self._world
        self.present.update(obj.card.id for obj in world.play)
        if self._seeks_token:
            self.present.update(o.card.id for pile in world.piles for o in pile if o.card.token)
        for hook in [hook for stat in world.rules.stats for hook in world.hooks[stat.channel]]:
            ability = hook.ability
            if isinstance(ability, Modifier) and Part(ability.card, ability.path) not in self.ran:
                refs = [obj.ref for pile in world.piles for obj in pile if obj.known]
                self._record_modifier(ability, hook.frame, [*range(world.config.players), *refs])

    def _record_modifier(self, modifier: Modifier, frame: Frame, refs: list[int]) -> None:
        world = self._world
        world.effort = 0  # Our looking must not count as the game's work.
        for ref in refs:
            world.reading_of = ref  # Its amount may speak of the `affected` card.
            if (
                modifier.applies(world, frame, ref)
                and modifier.holds(world, frame)
                and (modifier.layer != ADD or modifier.operand(world, frame))
            ):
                self.ran[Part(modifier.card, modifier.path)] += 1
                break
        world.reading_of = NOBODY
