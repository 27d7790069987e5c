"""Hex geometry, against slow and plain ways of working it out."""

import math
from itertools import combinations
from random import Random

import pytest

import spellstack
from spellstack.game import config_of
from spellstack.games.adventure.hexes import HOLE, Grid

COLUMNS, ROWS = 7, 6


def random_grid(seed, costs=(1, 1, 2, 4, 6)):
    chance = Random(seed)
    size = range(COLUMNS * ROWS)
    return Grid(
        COLUMNS, [chance.choice(costs) for _ in size], [chance.random() < 0.7 for _ in size]
    )


def centre(at):
    row, column = divmod(at, COLUMNS)
    return column + row % 2 / 2, row * math.sqrt(3) / 2


def test_neighbours_are_the_hexes_that_touch():
    grid = random_grid(0, costs=(1, 1, 1, HOLE))
    for at in grid.hexes:
        near = [o for o in grid.hexes if math.isclose(math.dist(centre(at), centre(o)), 1)]
        assert grid.neighbours[at] == near


def test_distance_counts_steps():
    grid = random_grid(0, costs=(1,))
    for one, other in combinations(grid.hexes, 2):
        assert grid.distance(one, other) == grid.path_costs(one).costs[other]


@pytest.mark.rule("G10")
@pytest.mark.parametrize("seed", range(3))
def test_a_route_is_the_cheapest(seed):
    grid = random_grid(seed, costs=(1, 2, 4, 6, HOLE))
    start = grid.hexes[seed]
    best = {start: 0}
    for _ in grid.hexes:
        for at, cost in list(best.items()):
            for other in grid.neighbours[at]:
                best[other] = min(best.get(other, math.inf), cost + grid.costs[other])
    routes = grid.path_costs(start)
    assert {at: routes.costs[at] for at in routes.order} == best
    assert [routes.costs[at] for at in routes.order] == sorted(best.values())


def crossed(one, other):
    """For many points along a line, the hex that each is in, or the two whose edge it is on."""
    (x, y), (far_x, far_y) = centre(one), centre(other)
    points = 211  # A prime, so that none falls on a corner.
    centres = [centre(at) for at in range(COLUMNS * ROWS)]
    for step in range(1, points):
        point = x + (far_x - x) * step / points, y + (far_y - y) * step / points
        gaps = [math.dist(each, point) for each in centres]
        least = min(gaps)
        yield frozenset(at for at, gap in enumerate(gaps) if gap < least + 1e-9)


@pytest.mark.rule("G21")
def test_sight_needs_a_clear_line():
    grids = [random_grid(seed) for seed in range(8)]
    inner = [at for at in grids[0].hexes if 0 < at % COLUMNS < COLUMNS - 1]
    for one, other in combinations(inner, 2):
        between = [hexes for hexes in set(crossed(one, other)) if not hexes & {one, other}]
        for grid in grids:
            is_clear = all(any(grid.clear[at] for at in hexes) for hexes in between)
            assert grid.in_sight(one, other) == grid.in_sight(other, one) == is_clear, (one, other)


@pytest.mark.rule("G1", "G10", "G13", "G22")
def test_the_built_in_map_has_all_that_the_rules_list():
    game = spellstack.load("magemaster")
    features = [spot.feature for spot in game.board.spots]
    counts = {name: features.count(name) for name in ("town", "volcano", "oasis", "site")}
    assert counts == {"town": 4, "volcano": 5, "oasis": 1, "site": 12}
    assert {spot.region for spot in game.board.spots} == {0, 1, 2, 3, 4, 5}
    assert {s.terrain for s in game.board.spots if not s.region} == {"water", "bridge"}
    locations = game.new(0).view().zone("locations").cards
    keys = {key for card in locations for key in game.cards[card.card].values}
    assert {f"role.{role}" for role in ("oasis", "school", "stone", "orb", "tomb")} <= keys


def test_each_town_is_as_far_from_a_shop_and_the_volcanoes():
    atlas = config_of(spellstack.load("magemaster")).components["map"]

    def journeys(town):
        costs = atlas.grid.path_costs(town).costs
        return sorted(costs[at] for at in atlas.volcanoes), min(costs[at] for at in atlas.sites)

    assert all(journeys(town) == journeys(atlas.towns[0]) for town in atlas.towns)
