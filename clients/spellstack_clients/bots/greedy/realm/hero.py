"""Our character and what lies around it, as one question shows them."""

from collections import defaultdict
from functools import cached_property

from spellstack_clients.bots.greedy.adventure import Adventurer
from spellstack_clients.bots.greedy.realm.routes import Routes, routes_on
from spellstack_clients.sdk import Board, CardInfo, CardView, Question, Spot, Tile

FULL_LIVES = 4
STATS = ("strength", "craft")
ENEMIES = {"enemy": "strength", "spirit": "craft"}  # With what each is fought.
OBJECTS = ("object", "magic_object")
BELONGINGS = (*OBJECTS, "follower")


class Hero(Adventurer):
    def __init__(self, question: Question) -> None:
        super().__init__(question, "character")
        self.lives = self.sheet["lives"]
        self.wounds = max(FULL_LIVES - self.lives, 0)
        self.craft = self.sheet["total_craft"]

    @cached_property
    def forte(self) -> str:
        """The stat that it means to win by."""
        return max(STATS, key=lambda stat: self.sheet[f"total_{stat}"])

    @cached_property
    def belongings(self) -> list[CardInfo]:
        return [self.cards[each.card] for each in self.in_play]

    @cached_property
    def quest(self) -> CardView | None:
        return next(iter(self.held("quest")), None)

    @cached_property
    def burdens(self) -> list[CardInfo]:
        return [card for card in self.belongings if card.type in OBJECTS and not is_talisman(card)]

    @property
    def has_room(self) -> bool:
        return len(self.burdens) < self.sheet["pack"]

    @property
    def board(self) -> Board:
        assert self.view.board
        return self.view.board

    @cached_property
    def spots(self) -> dict[int, Spot]:
        return {spot.place: spot for spot in self.board.spots}

    @cached_property
    def tiles(self) -> dict[int | None, Tile]:
        return {tile.place: tile for tile in self.board.tiles}

    @cached_property
    def routes(self) -> Routes:
        return routes_on(self.board, any("steed" in card.keywords for card in self.belongings))

    @property
    def spot(self) -> Spot:
        return self.spots[self.places[self.seat]]

    @property
    def is_on_side_board(self) -> bool:
        return not self.tiles[self.spot.tile].side

    @cached_property
    def face_up(self) -> dict[int | None, list[CardInfo]]:
        """By the place of their hex, or on a side board of their space."""
        lying = defaultdict(list)
        for each in self.view.zone("play").cards:
            if "face-up" in each.tags:
                lying[each.place].append(self.cards[each.card])
        return dict(lying)

    def lying_at(self, spot: Spot) -> list[CardInfo]:
        return self.face_up.get(spot.tile) or self.face_up.get(spot.place, [])


def is_talisman(card: CardInfo) -> bool:
    return "talisman" in card.keywords
