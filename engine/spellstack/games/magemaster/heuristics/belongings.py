"""What a player's cards are worth to them, and so what to buy, wear and discard."""

from typing import Final

from mypy_extensions import i64

from spellstack.ai.card_judge import URGENT
from spellstack.ai.weights import Features, FittedJudge
from spellstack.games.magemaster import definitions
from spellstack.games.magemaster.board.hex_map import VOLCANO
from spellstack.games.magemaster.definitions import EQUIPPED, FAMILIAR, MageCard, card_of
from spellstack.games.magemaster.heuristics.quest import BELT, Quest
from spellstack.games.magemaster.heuristics.routes import FAR, TURN
from spellstack.games.magemaster.mechanics import players
from spellstack.kernel.objects import Obj
from spellstack.kernel.world import World

AMPLE_GOLD: Final[i64] = 1_200  # Beyond what the quest needs.
AMPLE: Final[i64] = 6  # Of a supply's damage, reach or uses.
TRIFLE: Final[i64] = 20  # The worth of a use that only a trial can weigh.
PENALTIES_AHEAD: Final[dict[str, i64]] = {VOLCANO.name: 4, "desert": 1, "swamp": 1}  # On a tour.


class Appraiser(FittedJudge):
    def __init__(self, features: Features) -> None:
        super().__init__(features)
        self.needed_gold: i64 = 110  # The worth of 100 gold that the quest needs,
        self.spare_gold: i64 = 70  # of 100 more,
        self.attack: i64 = 110  # of each point of attack,
        self.defence: i64 = 120  # of defence,
        self.shelter: i64 = 40  # that gear takes off a penalty,
        self.shot: i64 = 32  # of damage in a supply,
        self.salve: i64 = 22  # of health that a supply gives or saves,
        self.reach: i64 = 55  # and of a teleport's reach,
        self.affliction: i64 = 300  # and of a cure.
        self.thrift: i64 = 45  # The percent of its worth that a supply must bring to a move.
        self.tuned = ["needed_gold", "spare_gold", "attack", "defence", "shelter", "shot"]
        self.tuned += ["salve", "reach", "affliction", "thrift"]

    def greed(self, quest: Quest, gold: i64) -> i64:
        """The worth of 100 gold, to one who has so much."""
        if gold < quest.owed:
            return self.needed_gold
        return self.spare_gold if gold < quest.owed + AMPLE_GOLD else 0

    def card_worth(self, world: World, obj: Obj) -> i64:
        card = card_of(obj)
        if not card.type_bit & definitions.BELONGINGS or world.is_out(max(obj.controller, 0)):
            return self.affliction
        quest = Quest(world, max(obj.controller, 0))
        if obj in players.tools_of(world, quest.seat) or obj is players.belt_of(world, quest.seat):
            return FAR * (1 + players.shards_on(world, obj))
        return self.keeping(quest, obj)

    def keeping(self, quest: Quest, obj: Obj) -> i64:
        if card_of(obj).slot and not obj.flags & EQUIPPED:
            return max(self.wearing(quest, card_of(obj)), 0) // 2
        return self.each(quest, card_of(obj)) * min(obj.counters.get(definitions.USE, 1), AMPLE)

    def each(self, quest: Quest, card: MageCard) -> i64:
        """Of gear or a familiar, or of each use of a supply."""
        if card.type_bit == definitions.MAGIC_ITEM and quest.rank == definitions.WIZARD:
            return TRIFLE  # G20
        if card.slot or card.type_bit == FAMILIAR:
            use = quest.uses[card.id][0]
            total = self.attack * (min(card.printed(definitions.ATTACK), 4) + use.damage)
            total += self.defence * card.printed(definitions.DEFENCE)
            total += TURN * (use.healing + use.movement) + TRIFLE * len(card.programs) // 2
            for terrain, stops in PENALTIES_AHEAD.items():
                total += self.shelter * stops * use.shelter.get(terrain, 0)
            return -FAR if card.printed(definitions.MOVEMENT) < 0 else total
        most: i64 = 0
        thirds = 1 if quest.tasks & BELT else min(quest.volcanoes + 1, 3)  # Of its worth on a tour.
        for use in quest.uses[card.id]:
            health = max(use.healing, use.shelter.get(VOLCANO.name, 0)) + use.movement - use.hurt
            aid = self.salve * health + self.reach * min(use.reach, AMPLE) + TURN * use.vitality
            worth = aid * thirds // 3 + self.shot * min(use.damage, AMPLE)
            most = max(most, worth, TRIFLE if use.card.programs else 0)
        return most

    def wearing(self, quest: Quest, card: MageCard) -> i64:
        """Over what it would replace."""
        for obj in quest.held:
            is_worn = obj.flags & EQUIPPED != 0 and card_of(obj).slot == card.slot
            is_rival = is_worn and (card.slot not in ("ring", "amulet") or obj.card is card)
            if is_rival or obj.card.type_bit == card.type_bit == FAMILIAR:
                return self.each(quest, card) - self.each(quest, card_of(obj))
        return self.each(quest, card)

    def buying(self, world: World, quest: Quest, card: MageCard) -> i64:
        left = quest.gold - card.price
        if left < 0 or card in quest.needs:
            return URGENT if left >= 0 and quest.gold >= quest.due else 0
        cost = card.price * max(self.greed(quest, left), TRIFLE) // 100
        if left < quest.due and quest.tasks & BELT:
            cost *= 2  # No shard can be had until it is earned again.
        if card.slot or card.type_bit == FAMILIAR:
            return self.wearing(quest, card) - cost
        worth = self.each(quest, card) * max(card.uses, 1)
        if quest.uses[card.id][0].vitality > 0 and quest.is_lame(world):
            worth += FAR
        is_item = card.type_bit & definitions.ITEMS != 0
        stat = definitions.PACK if is_item else definitions.POUCH
        room, copies = players.stat_of_player(world, quest.seat, stat), 0
        for obj in quest.held if worth > cost else []:
            copies += int(obj.card is card)
            other = card_of(obj)
            is_alike = other.type_bit & (definitions.ITEMS if is_item else card.type_bit) != 0
            if is_alike and not obj.flags & EQUIPPED:
                is_kept = (
                    other.is_tool or other.is_belt or 2 * self.keeping(quest, obj) > worth // 2
                )
                room -= int(is_kept)
        return worth * AMPLE // (AMPLE + copies) - cost if room > 0 else 0

    def curing(self, world: World, quest: Quest) -> i64:
        """Of resting on an oasis. An affliction that has its own cure may go by itself."""
        if quest.afflictions and quest.is_lame(world):
            return FAR
        lasting = [obj for obj in quest.afflictions if not quest.uses[obj.card.id][0].cures]
        return len(lasting) * (self.affliction - TURN)

    def errands(self, world: World, quest: Quest) -> list[tuple[i64, i64]]:
        """The places that would repay a call, and by how much."""
        cure = self.curing(world, quest)
        errands = [(at, cure) for at in quest.tour.routes.oases]
        for shop in world.cards(definitions.LOCATIONS, 0):
            best: i64 = 0
            for ware in quest.analysis.wares[shop.card.id]:
                if ware.price <= quest.gold and ware not in quest.needs:
                    best = max(best, self.buying(world, quest, ware))
            errands.append((shop.place, best))
        return [errand for errand in errands if errand[1] > 0]
