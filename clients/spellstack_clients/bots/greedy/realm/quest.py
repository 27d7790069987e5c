"""Where to go next: for healing, a Talisman, its attuning, and then the Crypt or the Mines."""

import re
from collections.abc import Iterator

from spellstack_clients.bots.greedy.realm import worth
from spellstack_clients.bots.greedy.realm.clearings import Prospects
from spellstack_clients.bots.greedy.realm.hero import BELONGINGS, STATS, Hero, is_talisman
from spellstack_clients.sdk import CardInfo, Spot

READY = 7  # Three dice come to no more than this one time in six.
WORTH_A_TRIP = 2.5

Places = frozenset[int]


def aims(hero: Hero, prospects: Prospects) -> Iterator[Places]:
    """The best first. Any of them may be empty, or out of reach."""
    if hero.lives == 1:
        cures = [
            c for c in _able_to(hero, "heal") if worth.of_text(hero, c.rules_text) > WORTH_A_TRIP
        ]
        yield _safe(hero, prospects, _features(hero, cures))
    if not hero.sheet["talismans"]:
        yield from _to_a_talisman(hero, prospects)
    elif not hero.sheet["attuned"]:
        yield from _to_features(hero, _able_to(hero, "attune"))
    else:
        for stat in sorted(STATS, key=lambda stat: stat != hero.forte):
            if hero.sheet[f"total_{stat}"] >= READY:
                trial = f"less your {stat.title()}"
                yield from _to_features(
                    hero, [c for c in _able_to(hero, "win") if trial in c.rules_text]
                )
    yield from _to_grow(hero, prospects)


def aims_on_side_board(hero: Hero, prospects: Prospects) -> Iterator[Places]:
    """What is worth a trip there, unless the quest presses; and then the ways out."""
    if hero.lives == 1 or not is_pressed(hero):
        spaces = [spot for spot in hero.board.spots if spot.tile == hero.spot.tile]
        yield frozenset(spot.place for spot in spaces if prospects.at(spot) > WORTH_A_TRIP)
    yield exits(hero)


def exits(hero: Hero) -> Places:
    ids = {card.id for verb in ("leave_board", "teleport") for card in _able_to(hero, verb)}
    spaces = [spot for spot in hero.board.spots if spot.tile == hero.spot.tile]
    return frozenset(spot.place for spot in spaces if spot.feature in ids)


def is_pressed(hero: Hero) -> bool:
    """Whether it has a Talisman to take somewhere."""
    is_ready = hero.sheet[f"total_{hero.forte}"] >= READY
    return hero.sheet["talismans"] > 0 and (is_ready or not hero.sheet["attuned"])


def _to_a_talisman(hero: Hero, prospects: Prospects) -> Iterator[Places]:
    lying = [spot for spot in _on_hexes(hero) if any(map(is_talisman, hero.lying_at(spot)))]
    yield frozenset(spot.place for spot in lying if prospects.at(spot) > WORTH_A_TRIP)
    yield _gates(hero, prospects, worth.TALISMAN / 2)
    if hero.quest is None or can_report(hero):
        yield from _to_features(hero, _able_to(hero, "report"))
    spaces = [hero.cards[spot.feature] for spot in hero.board.spots if spot.feature]
    givers = [card for card in spaces if "get a Talisman" in card.rules_text]
    yield _safe(hero, prospects, _features(hero, givers))


def can_report(hero: Hero) -> bool:
    assert hero.quest
    text = hero.cards[hero.quest.card].rules_text
    if price := gold_owed(hero):
        return hero.gold >= price
    if gift := re.search(r"sacrifice an? ([\w ]+)", text):
        return any(card.type.endswith(gift[1].replace(" ", "_")) for card in hero.belongings)
    return hero.quest.values.get("counters.deed", 0) > 0


def gold_owed(hero: Hero) -> int:
    if hero.quest is None or hero.sheet["talismans"]:
        return 0
    price = re.search(r"pay (\d+) gold", hero.cards[hero.quest.card].rules_text)
    return int(price[1]) if price else 0


def of_a_gold(hero: Hero) -> float:
    is_needed = hero.gold < gold_owed(hero) or (hero.lives == 1 and not hero.gold)
    return WORTH_A_TRIP if is_needed else worth.GOLD


def _to_grow(hero: Hero, prospects: Prospects) -> Iterator[Places]:
    """To what lies face up, or else to a side board. With neither, it wanders and draws."""
    rich = [spot for spot in _on_hexes(hero) if _has_a_boon(hero, hero.lying_at(spot))]
    yield frozenset(spot.place for spot in rich if prospects.at(spot) > WORTH_A_TRIP)
    yield _gates(hero, prospects, 0)


def _gates(hero: Hero, prospects: Prospects, least: float) -> Places:
    """The features that lead to a side board which is worth more than that."""
    gates = [card for card in hero.cards.values() if card.type == "feature" and card.group("gate")]
    return _features(hero, [card for card in gates if prospects.of_side_board(card) > least])


def _on_hexes(hero: Hero) -> list[Spot]:
    return [spot for spot in hero.board.spots if hero.tiles[spot.tile].side]


def _has_a_boon(hero: Hero, cards: list[CardInfo]) -> bool:
    return any(card.type in BELONGINGS or hero.forte.title() in card.rules_text for card in cards)


def _to_features(hero: Hero, cards: list[CardInfo]) -> Iterator[Places]:
    """Where they stand, or else the face-down counters that could be one of them."""
    yield _features(hero, cards)
    kinds = {kind for card in cards for kind in card.group("hex")}
    unknown = {tile.place for tile in hero.board.tiles if tile.face_down and tile.kind in kinds}
    yield frozenset(spot.place for spot in hero.board.spots if spot.tile in unknown)


def _able_to(hero: Hero, verb: str) -> list[CardInfo]:
    key = f"can.{verb}"
    return [card for card in hero.cards.values() if key in card.values and card.type == "feature"]


def _features(hero: Hero, cards: list[CardInfo]) -> Places:
    ids = {card.id for card in cards}
    return frozenset(spot.place for spot in _on_hexes(hero) if spot.feature in ids)


def _safe(hero: Hero, prospects: Prospects, places: Places) -> Places:
    return frozenset(place for place in places if prospects.at(hero.spots[place]) > 0)
