"""What each place on the map promises a character: at once, and by the way on from there."""

from functools import lru_cache
from typing import Final, cast, final

from mypy_extensions import i64

from spellstack.effects.abilities.grants import Lasting
from spellstack.effects.queries.selectors import YOU, Local
from spellstack.games.adventure.pawns import place_of
from spellstack.games.realm import definitions
from spellstack.games.realm.board import features, layout, tiles
from spellstack.games.realm.board.tiles import make_place, number_of, tile_of
from spellstack.games.realm.definitions import ENCOUNTERS, ENEMIES, RealmCard, card_of
from spellstack.games.realm.effects import places
from spellstack.games.realm.effects.player_verbs import Win
from spellstack.games.realm.effects.services import Attune
from spellstack.games.realm.heuristics.estimator import NEVER, Estimator
from spellstack.games.realm.heuristics.hero import Hero, percent_to_beat, percent_up_to
from spellstack.games.realm.heuristics.quest import STRIDE, Route, clearings_of
from spellstack.games.realm.mechanics.arrival import gate_of
from spellstack.games.realm.mechanics.decks import face_up_at
from spellstack.games.realm.mechanics.movement import SET_OUT, ForgoRoll
from spellstack.kernel.config import Config
from spellstack.kernel.objects import Obj
from spellstack.kernel.programs import Frame, Op
from spellstack.kernel.refs import value_of

PATIENCE: Final[i64] = 30  # In rounds.


@final
class Outlook(Estimator):
    def __init__(self, hero: Hero) -> None:
        super().__init__(hero)
        self.here: i64 = place_of(hero.world, hero.seat)  # Where the program that it reads is met.
        self._route: Route | None = None
        self._costs: list[i64] = []
        self._stops: dict[int, int] = {}
        self._decks: dict[bool, int] = {}
        self._draws: i64 = 0  # What the clearing adds to the count of a draw,
        self._cards: i64 = 0  # and the worth of the face-up cards that a draw meets.

    def route(self) -> Route:
        if self._route is None:
            self._route = Route(self.hero)
        return self._route

    def cost_from(self, place: i64) -> i64:
        """That of the way that is left, less what the best detour brings."""
        if not self._costs:
            self._costs = [self.hero.per_step * steps for steps in self.route().steps]
            here = self.here
            self._add_detours(False)  # A gate is worth what lies behind it.
            self._add_detours(True)
            self.here = here
        return self._costs[place]

    def _add_detours(self, on_hexes: bool) -> None:
        world, hero, prices, costs = self.world, self.hero, self.prices, self._costs
        goal = "win" if hero.is_attuned else "attune" if hero.talismans else ""
        offers: list[tuple[i64, i64]] = []
        for obj in world.cards(definitions.FEATURES, 0):
            card, self.here = card_of(obj), obj.place
            is_detour = number_of(obj.place) != 0 and not card.draws and goal not in card.verbs
            if is_detour and bool(card.hex) == on_hexes:
                gain = self.of_program(card.meeting, obj.ref) - prices.landing
                offers.append((obj.place, costs[obj.place] - gain))
        for place in {obj.place for obj in world.play if obj.flags & definitions.FACE_UP}:
            if layout.tile_at(world, place).is_hex == on_hexes:
                clearings, lying = clearings_of(world, place), face_up_at(world, place, ENCOUNTERS)
                self.here = min([(costs[at], at) for at in clearings])[1]
                gain = self._after_enemies(lying, self.of_cards(lying)) - prices.visit
                offers += [(at, costs[at] - gain) for at in clearings]
        if hero.is_haunted and on_hexes:  # R22
            offers += [(at, costs[at] - 2 * prices.turn) for at in self.route().paths.bridges]
        self.route().spread(costs, offers, hero.per_step)

    # Ending a move

    def of_stopping(self, place: i64) -> i64:
        if place not in self._stops:
            world, hero, tile = self.world, self.hero, layout.tile_at(self.world, place)
            up = layout.side_index(world, tile_of(place))
            gain = self.of_arriving(place, up, face_up_at(world, place, ENCOUNTERS))
            if tile.is_hex:  # R17
                turned = max(self.of_arriving(place, 1 - up, []) - gain, 0)
                gain += percent_up_to(2, hero.strength + hero.craft) * turned // 100
            if tile.kind != "woods" and features.face_down_on(world, tile_of(place)) is not None:
                gain += self.prices.discovery
            # A whim that grows in a long game, so that no estimate can hold it in one hex.
            rounds = min(world.turn // world.config.players, 3 * PATIENCE) - PATIENCE
            gain += max(rounds, 0) * (((place + 1) * world.turn * 40_503 >> 8) & 7)
            self._stops[place] = gain - self.cost_from(place) - self._danger_at(place)
        return self._stops[place]

    def of_arriving(self, place: i64, side: i64, lying: list[Obj]) -> i64:
        best = self.of_clearing(place, side, lying)
        for rival in self.world.seats_from(self.hero.seat)[1:]:
            if place_of(self.world, rival) == place:
                best = max(best, self.hero.of_attacking(rival))
        return self._after_enemies(lying, best)

    def of_clearing(self, place: i64, side: i64, lying: list[Obj]) -> i64:
        """R18 and R20, with that side of its hex up and those cards in it."""
        self.here = place
        regions = layout.tile_at(self.world, place).sides[side].regions[number_of(place)]
        cards, feature = self.of_cards(lying), features.feature_over(self.world, place)
        self._cards, self._draws = cards, -len(lying)
        if regions & (tiles.GOLD | tiles.PURPLE):
            self._draws += 1
        elif regions & tiles.GRAY:
            self._draws = NEVER
        if feature is not None and features.stands_at(feature, place):
            gain = self.of_program(card_of(feature).meeting, feature.ref)
            return max(gain, cards) if lying and not card_of(feature).draws else gain
        if feature is not None and card_of(feature).elsewhere is not None:
            return self.of_program(card_of(feature).elsewhere, feature.ref)
        return self._of_drawing(1)

    def of_cards(self, lying: list[Obj]) -> i64:
        """Of those that are not enemies. Only one of them can lead elsewhere."""
        total: i64 = 0
        journey: i64 = 0
        for obj in lying:
            card = card_of(obj)
            if card.type_bit & definitions.BELONGINGS:
                total += self.hero.of_finding(obj)
            elif card.gate or "teleport" in card.verbs:
                journey = max(journey, self.of_program(card.meeting, obj.ref))
            elif not card.type_bit & ENEMIES:
                total += self.of_program(card.meeting, obj.ref)
        return total + journey

    def _after_enemies(self, lying: list[Obj], gain: i64) -> i64:
        """Only beating one leads on to the next, and to the rest."""
        for obj in reversed(lying):
            if obj.card.type_bit & ENEMIES:
                chance = percent_to_beat(self.hero.lead_over(card_of(obj)))
                gain = self.of_enemy(card_of(obj), obj.ref) + chance * gain // 100
        return gain

    def _of_drawing(self, count: i64) -> i64:
        hero, prices = self.hero, self.prices
        is_tough = features.terrain_at(self.world, self.here) != tiles.ORDINARY
        if is_tough not in self._decks:
            total = hero.of_a_point * (prices.tough_luck if is_tough else prices.wimpy_luck)
            if not hero.talismans:
                total += hero.of_a_talisman * (prices.tough_find if is_tough else prices.wimpy_find)
            for card, share in _enemies_of(self.world.config)[is_tough]:
                bounty = hero.of_a_point * prices.bounty * _might(card) // 100
                total += share * hero.of_fighting(card, bounty)
            # To shun even the wimpy deck would be to hide for ever, and never grow.
            self._decks[is_tough] = max(total // 100, NEVER if is_tough else prices.trinket)
        return self._cards + max(count + self._draws, 0) * self._decks[is_tough]

    def _danger_at(self, place: i64) -> i64:
        world, own = self.world, tile_of(place)
        total: i64 = 0
        for rival in world.seats_from(self.hero.seat)[1:]:
            tile = tile_of(place_of(world, rival))
            is_near = tile == own or layout.are_adjacent(world, own, tile)
            if is_near and not world.value(rival, definitions.MISSED_TURNS):
                total += max(-self.hero.of_attacking(rival), 0)
        return self.prices.danger * total // 100

    # Being moved

    def of_landing(self, place: i64) -> i64:
        """Over staying here. In a whole hex, a die picks the clearing."""
        costs = [self.cost_from(at) for at in clearings_of(self.world, place)]
        return self.cost_from(self.here) - sum(costs) // len(costs) if costs else 0

    def of_op(self, frame: Frame, op: Op) -> i64:
        world, hero = self.world, self.hero
        if isinstance(op, places.Draw):
            return self._of_drawing(op.amount.value(world, frame)) if op.is_the_draw else 0
        if isinstance(op, Attune) and hero.talismans and not hero.is_attuned:
            saved = self.route().steps[self.here] - self.route().once_attuned[self.here]
            return self.prices.attuning + hero.per_step * saved
        if isinstance(op, ForgoRoll):
            return -STRIDE * hero.per_step - self.prices.trinket
        if isinstance(op, Lasting) and any(isinstance(o, ForgoRoll) for o in op.abilities[0].ops):
            is_second = any(hook.holder == hero.seat for hook in world.hooks[SET_OUT.before])
            return 0 if is_second else self.of_program(op.abilities[0], frame.source)
        if isinstance(op, places.ChooseHex):
            frame.set_one(cast(Local, op.traveller).slot, hero.seat)
            hexes = [make_place(value_of(each), 0) for each in op.options(world, frame)]
            return max([NEVER, *[self.of_landing(each) for each in hexes]])
        if isinstance(op, places.Relocate) and op.who is YOU:
            board = layout.tiles_of(world).side_board(op.board)
            if board >= 0:
                return self.of_landing(layout.clearing_at(world, make_place(board, 0)))
            tile = layout.tile_at(world, self.here)
            return 0 if tile.is_hex else self.of_landing(gate_of(world, tile.kind))
        # Where a failed trial leads is no reason to forgo it: to wait brings nobody nearer.
        if isinstance(op, places.GoToFeature):
            goal = features.revealed(world, op.feature)
            if goal is not None and not any(isinstance(each, Win) for each in frame.program.ops):
                return self.of_landing(layout.hex_of(world, goal.place))
        return super().of_op(frame, op)


def _might(card: RealmCard) -> i64:
    return card.printed(definitions.STRENGTH) + card.printed(definitions.CRAFT)


@lru_cache(maxsize=1)  # A search stays in one game.
def _enemies_of(config: Config) -> list[list[tuple[RealmCard, int]]]:
    """For the wimpy deck and the tough one: five that stand for all, with shares in percent."""
    cards = sorted([cast(RealmCard, card) for card in config.cards.values()], key=_might)
    decks: list[list[tuple[RealmCard, int]]] = []
    for zone in (definitions.WIMPY_DECK, definitions.TOUGH_DECK):
        deck = [card for card in cards for _ in range(card.copies.get(zone.name, 0))]
        foes = [card for card in deck if card.type_bit & ENEMIES]
        likes = [foes[len(foes) * tenth // 10] for tenth in (1, 3, 5, 7, 9) if foes]
        decks.append([(card, 20 * len(foes) // len(deck)) for card in likes])
    return decks
