"""Setting up the Realm. The laying is judged from the tile file, with a geometry of its own."""

import json
import re
from collections import Counter, defaultdict

import pytest

import spellstack
from spellstack.game import config_of
from spellstack.games.realm import GAME, definitions
from spellstack.games.realm.board import tile_placement
from spellstack.games.realm.mechanics.lives import lose_lives
from spellstack.games.realm.parsing import scenario_map
from spellstack.kernel.chance import seeded
from spellstack.kernel.refs import NOBODY
from spellstack.state import world_of

TILE_FILE = next((GAME.folder / "maps").glob("*.json"))
HEXES = json.loads(TILE_FILE.read_text("utf-8"))["components"]["tiles"]["hexes"]
# Clockwise, as steps in axial coordinates.
STEPS = {"NE": (1, -1), "E": (1, 0), "SE": (0, 1), "SW": (-1, 1), "W": (-1, 0), "NW": (0, -1)}
DWELLINGS = {"chapel", "city", "graveyard", "tavern", "village"}


def laid(seed, game=None):
    """A new game, once everyone has a character."""
    state = (game or spellstack.load("realm")).new(seed)
    for _ in range(state.game.players):
        state.apply(state.options()[0])
    return state


def printed_paths(side):
    for key in ("paths", "bridges", "hidden", "secret"):
        yield from (sorted(path.split("-")) for path in side.get(key, "").split())


def tile_set_errors(lies):
    """The paths of a laying, as pairs of clearings. It fails on a road that meets a blank side."""
    lying, roads, paths = {}, {}, set()
    for tile in HEXES:
        letter, row, twist, side = re.split(r"(\d) twist (\d) ", lies[tile["name"]])
        here = (ord(letter) - ord("A") - (int(row) - 1) // 2, int(row) - 1)
        assert lying.setdefault(here, tile["name"]) == tile["name"], "two tiles in one place"
        for one, other in printed_paths(tile[side]):
            if other in STEPS:
                step = [*STEPS.values()][([*STEPS].index(other) + int(twist)) % 6]
                roads[here, (here[0] + step[0], here[1] + step[1])] = f"{tile['name']} {one}"
            else:
                paths.add(frozenset([f"{tile['name']} {one}", f"{tile['name']} {other}"]))
    for (here, there), clearing in roads.items():
        if there in lying:
            assert (there, here) in roads, f"the road from {clearing} meets a blank side"
            paths.add(frozenset([clearing, roads[there, here]]))
    return paths


def cut_off(paths):
    """The clearings that have no path to the Border Lands."""
    around = defaultdict(set)
    for path in paths:
        for end in path:
            around[end] |= path
    reached, frontier = set(), {"Border Lands 1"}
    while frontier:
        reached |= frontier
        frontier = set().union(*(around[clearing] for clearing in frontier)) - reached
    return {f"{tile['name']} {n}" for tile in HEXES for n in tile["clearings"]} - reached


def counters(state):
    """The id of each hex's counter, face up or down."""
    world = world_of(state)
    piles = [
        world.cards(zone, 0) for zone in (definitions.FEATURES, *definitions.COUNTERS.values())
    ]
    on_hexes = [obj for pile in piles for obj in pile if obj.place // 16 < len(HEXES)]
    dealt = {HEXES[obj.place // 16]["name"]: obj.card.id for obj in on_hexes}
    assert len(dealt) == len(on_hexes), "a hex has two counters"
    return dealt


@pytest.mark.rule("R8", "R9")
def test_a_thousand_layings_are_legal_connected_and_winnable():
    game, maps = spellstack.load("realm"), set()
    for seed in range(1000):
        state = laid(seed, game)
        lies = scenario_map.describe(world_of(state))
        # This covers both paths of High Pass and Ledges, and wherever a feature may stand.
        assert cut_off(tile_set_errors(lies)) == set(), seed
        dealt = counters(state)
        assert all(f"hex.{t['kind']}" in game.cards[dealt[t["name"]]].values for t in HEXES), seed
        assert {"warlocks_cave", "temple", "castle", "crypt", "mines"} <= set(dealt.values()), seed
        maps.add(tuple(lies.values()))
    assert len(maps) == 1000


def test_the_survey_finds_a_twisted_tile_and_a_path_that_is_not_joined():
    lies = scenario_map.describe(world_of(laid(0)))
    with pytest.raises(AssertionError, match="blank side"):
        tile_set_errors({name: re.sub(r"twist \d", "twist 0", lie) for name, lie in lies.items()})
    inside = {path for path in tile_set_errors(lies) if {"Ledges 3", "Ledges 5"}.isdisjoint(path)}
    assert "Ledges 6" in cut_off(inside)


@pytest.mark.rule("R8")
@pytest.mark.parametrize("seed", range(3))
def test_the_view_shows_the_map_as_it_lies_after_tiles_are_turned_over(seed):
    state = laid(seed, spellstack.load("realm", options={"turn_limit": 30}))
    before = state.view().board
    state.playout(seed)
    board, lies = state.view().board, scenario_map.describe(world_of(state))
    names = {spot.place: spot.name for spot in board.spots if spot.place // 16 < len(HEXES)}
    spots = [spot for spot in board.spots if spot.place in names]
    shown = {frozenset([spot.name, names[path.to]]) for spot in spots for path in spot.paths}
    assert shown == tile_set_errors(lies)
    assert [tile.side for tile in board.tiles] != [tile.side for tile in before.tiles]
    for tile in board.tiles[: len(HEXES)]:
        assert re.fullmatch(
            f"{'ABCDEF'[tile.column]}{tile.row + 1} .* {tile.side}", lies[tile.name]
        )


@pytest.mark.rule("R8")
def test_a_laying_that_cannot_be_finished_is_dealt_again():
    tiles = config_of(spellstack.load("realm")).components["tiles"]
    seed = next(
        seed for seed in range(1000) if not tile_placement.try_layout(tiles, seeded(seed, b"test"))
    )
    assert tile_placement.lay_tiles(tiles, seeded(seed, b"test")) not in ([], tiles.example)


@pytest.mark.rule("R9", "R10")
def test_valleys_start_enchanted_with_their_dwellings_and_the_rest_green_and_face_down():
    state = laid(1)
    board = state.view(0).board
    tiles = Counter((t.kind, t.side, t.face_down, bool(t.feature)) for t in board.tiles if t.laid)
    assert tiles == {
        ("cave", "green", True, False): 4,
        ("woods", "green", True, False): 6,
        ("mountain", "green", True, False): 5,
        ("valley", "enchanted", False, True): 5,
    }
    assert next(tile.kind for tile in board.tiles if tile.name == "High Pass") == "mountain"
    homes = [s for s in board.spots if "dwelling" in s.tags and s.feature != "town_gate"]
    dwellings = {(s.feature, s.number, s.tags) for s in homes}
    assert dwellings == {(name, 5, ("gray", "dwelling")) for name in DWELLINGS}
    assert Counter(counters(state).values())["forest"] == 2


@pytest.mark.rule("R9", "K24", "K26")
def test_face_down_counters_are_unseen_and_a_sample_deals_them_afresh_within_their_kinds():
    state = laid(1)
    secret = set(counters(state).values()) - DWELLINGS
    assert not [card for card in secret if f"'{card}'" in repr(state.view(state.seat))]
    temples = set()
    for seed in range(40):
        sample = state.determinize(state.seat, seed)
        assert sample.view(state.seat) == state.view(state.seat)
        temples |= {name for name, card in counters(sample).items() if card == "temple"}
    assert temples == {tile["name"] for tile in HEXES if tile["kind"] == "mountain"}


@pytest.mark.rule("R12")
def test_with_lamb_the_chapel_is_revealed_in_the_woods_in_place_of_a_forest():
    game, bare = spellstack.load("realm", options={"lamb": True}), set()
    for seed in range(30):
        state = laid(seed, game)
        tiles = state.view().board.tiles
        assert [tile.kind for tile in tiles if tile.feature == "chapel"] == ["woods"]
        assert Counter(counters(state).values())["forest"] == 1
        (valley,) = [tile for tile in tiles if tile.kind == "valley" and not tile.feature]
        assert not valley.face_down
        bare.add(valley.name)
    assert len(bare) == 5


@pytest.mark.rule("R7")
def test_each_player_takes_one_of_three_tough_characters_or_any_wimp():
    game = spellstack.load("realm", players=6)
    tough = {card.id for card in game.cards.values() if "copies.tough_characters" in card.values}
    wimps = {card.id for card in game.cards.values() if "copies.wimps" in card.values}
    state, taken = game.new(2), set()
    dealt = state.view().zone("dealt").cards
    assert len({card.card for card in dealt}) == 18
    for turn in range(6):
        offered = {state.option(option).card: option for option in state.options()}
        assert len(offered.keys() & tough) == 3
        assert offered.keys() & tough == {c.card for c in dealt if c.controller == state.seat}
        assert offered.keys() - tough == wimps - taken
        card = min(offered.keys() & (wimps if turn % 2 else tough))
        assert card not in taken
        taken.add(card)
        state.apply(offered[card])
    view = state.view()
    pawns = [card for card in view.zone("play").cards if card.card in taken]
    assert sorted(pawn.controller for pawn in pawns) == list(range(6))
    assert view.zone("dealt").size == 0


@pytest.mark.rule("R7", "R8")
def test_the_tiles_are_laid_only_once_everyone_has_chosen():
    state = spellstack.load("realm", players=3).new(1)
    for _ in range(3):
        assert not any(tile.laid or tile.feature for tile in state.view().board.tiles)
        state = state.game.loads(state.dumps())
        state.apply(state.options()[0])
    assert sum(tile.laid for tile in state.view().board.tiles) == len(HEXES)


@pytest.mark.rule("R7", "K19")
def test_a_player_who_concedes_over_their_characters_leaves_the_others_theirs():
    state = spellstack.load("realm", players=3).new(1)
    dealt = state.view().zone("dealt").cards
    state.concede(state.seat)
    for _ in range(2):
        own = [card.card for card in dealt if card.controller == state.seat]
        assert [state.option(option).card for option in state.options()[:3]] == own
        state.apply(state.options()[0])
    assert (state.turn, state.view().zone("dealt").size) == (1, 0)


@pytest.mark.rule("R24", "R43", "R44")
def test_the_default_game_has_all_three_side_boards_each_in_its_region():
    board = laid(1).view().board
    kinds = {tile.place: tile.kind for tile in board.tiles if not tile.laid}
    tags = {(kinds[s.tile], *s.tags[:1]) for s in board.spots if s.tile in kinds}
    assert tags == {("city", "gray"), ("dungeon", "purple"), ("timescape",)}


@pytest.mark.rule("R38")
def test_clients_are_told_that_the_desert_is_no_cave(tmp_path):
    given = {"features": [{"card": "oasis", "place": "Echo Hollow"}]}
    raw = {"format": 1, "game": "realm", "scenarios": [{"name": "it", "given": given}]}
    (path := tmp_path / "it.json").write_text(json.dumps(raw))
    board = spellstack.load("realm").from_scenario(path, "it").view().board
    spots = [(s.terrain, s.cost) for s in board.spots if s.name.startswith("Echo Hollow")]
    assert spots == [("ordinary", 1)] * 5 + [("cave", 3)]


@pytest.mark.rule("R1", "R7")
def test_a_tough_character_who_dies_goes_back_among_those_that_are_dealt():
    state = laid(1)
    lose_lives(world_of(state), 0, 99, NOBODY, NOBODY, "")
    while state.option(state.options()[0]).verb != "character":
        state.apply(state.options()[0])
    view = state.view()
    assert (view.zone("dealt").size, view.zone("tough_characters").size) == (3, 14)


@pytest.mark.rule("R1", "R7")
def test_a_wimp_who_dies_can_be_taken_again():
    state = spellstack.load("realm").new(1)
    seat, wimp = state.seat, state.option(state.options()[-1]).card
    for _ in range(2):
        state.apply(state.options()[-1])
    lose_lives(world_of(state), seat, 99, NOBODY, NOBODY, "")
    while state.option(state.options()[0]).verb != "character":
        state.apply(state.options()[0])
    assert wimp in {state.option(option).card for option in state.options()}
