"""Turns what a user asks of a playtest into a plan."""

from collections.abc import Sequence

from msgspec.structs import replace

from spellstack import Deck, SetupError
from spellstack.cardfile.catalogue import Catalogue
from spellstack.loading.setups import choose_decks
from spellstack.testing.card_suite import GameFiles
from spellstack.text import normal
from spellstack_clients.text.terminal import warn
from spellstack_tools.arena.entrants.arguments import EVERY_DECK
from spellstack_tools.authoring.sources import card_id
from spellstack_tools.experiment.numbers import with_changes
from spellstack_tools.experiment.request import ExperimentRequest, cards_in, with_distinct_ids
from spellstack_tools.playtest.hosts import place_for
from spellstack_tools.playtest.plan import Place, PlaytestPlan, Sweep
from spellstack_tools.playtest.sweep import read_number, read_values
from spellstack_tools.runner.bot import DEFAULT_BOT

NONE = "none"
CONFIRMING_BOT = "search:iterations=32"
MOST_CARDS = 1_000  # The fit takes time in proportion to the cube of their number.


class PlaytestRequest(ExperimentRequest, frozen=True):
    paths: list[str]
    card: list[str]
    games: int
    bot: list[str]
    confirm: str | None
    vary: list[str]
    replacement: str | None
    tolerance: float  # In points of score.
    no_suggestions: bool

    def __post_init__(self) -> None:
        if not 0 < self.tolerance < 100:
            raise SetupError("--tolerance is in points of score, above 0 and under 100")
        if len(self.bot) > 2:
            raise SetupError("--bot is given once for both sides, or twice")
        if len(self.vary) > 1:
            raise SetupError("--vary sweeps one number at a time")


def new_plan(game_files: GameFiles, request: PlaytestRequest) -> PlaytestPlan:
    game_files, chosen, opponents, built_in = _decks(game_files, request)
    definition, catalogue, _ = game_files
    sweep = _sweep(request, game_files, chosen) if request.vary else None
    cards = _cards(request, game_files, chosen or game_files.decks(), sweep)
    # A deck with none of the cards would only take time.
    tested = chosen or [d for d in game_files.decks() if not cards or {*cards} & {*cards_in(d)}]
    decks = with_distinct_ids([*tested, *opponents, *built_in])
    lists, names = {deck.id: deck for deck in decks}, iter(deck.id for deck in decks)
    tested_ids, opponent_ids, built_in_ids = (
        tuple(dict.fromkeys(next(names) for _ in some)) for some in (tested, opponents, built_in)
    )
    standard = tested_ids if chosen else built_in_ids
    places, notes = dict[str, Place](), []
    for card in cards:
        homes = [name for name in tested_ids if card in cards_in(lists[name])]
        hosts = [lists[name] for name in dict.fromkeys([*homes, *standard])]
        if place := place_for(catalogue, card, hosts):
            places[card] = place
        else:
            notes.append(f"{card} is not measured, as no deck can hold it.")
    if not (tested or places):
        raise SetupError(" ".join(notes) or "these files have no deck or card to test")
    if sweep and sweep.card not in places:
        raise SetupError(f"no deck can hold {sweep.card}, so --vary would show nothing")
    measured, replacement = (*places,), None
    if request.replacement and places:
        replacement = card_id(request.replacement, [game_files])
        places.setdefault(
            replacement, _place_of_replacement(game_files, replacement, places, decks)
        )
    bots = (request.bot * 2 or [DEFAULT_BOT] * 2)[:2]
    needs_confirming = request.confirm is not None or bots[0].partition(":")[0] != "search"
    if needs_confirming and request.confirm != NONE:
        bots.append(request.confirm or CONFIRMING_BOT)
    return PlaytestPlan(
        **request.plan_fields(definition, catalogue, decks, places, bots),
        lists=lists,
        tested=tested_ids,
        opponents=opponent_ids,
        standard=standard,
        cards=measured,
        replacement=replacement,
        places=places,
        sweep=sweep,
        most_games=request.games,
        tolerance=request.tolerance / 100,
        needs_confirming=needs_confirming,
        suggests=not (request.no_suggestions or sweep),
        notes=tuple(notes),
    )


def _decks(
    game_files: GameFiles, request: PlaytestRequest
) -> tuple[GameFiles, list[Deck], list[Deck], list[Deck]]:
    """The files with the decks' own cards; then the chosen, opposing and built-in decks."""
    built_in = list(game_files.definition.catalogue.decks)
    against = request.against or built_in
    wanted = [*against, *(built_in if request.deck == [EVERY_DECK] else request.deck)]
    files = [*request.paths, *request.cards]
    catalogue, decks = choose_decks(game_files.definition, files, wanted)
    # The others have been printed.
    warn(*(notice for notice in catalogue.notices if notice not in game_files.catalogue.notices))
    return (
        game_files._replace(catalogue=catalogue),
        decks[len(against) :],
        decks[: len(against)],
        [catalogue.decks[deck] for deck in built_in],
    )


def _own_cards(request: PlaytestRequest, game_files: GameFiles) -> list[str]:
    return [each.card.id for each in game_files.cards() if request.paths and not each.card.token]


def _cards(
    request: PlaytestRequest, game_files: GameFiles, decks: list[Deck], sweep: Sweep | None
) -> list[str]:
    words = [word for word in request.card if normal(word) not in (EVERY_DECK, NONE)]
    cards = [card_id(word, [game_files]) for word in words] + ([sweep.card] if sweep else [])
    if EVERY_DECK in map(normal, request.card):
        cards += [card for deck in decks for card in cards_in(deck)]
        cards += _own_cards(request, game_files)
    elif not (request.card or sweep):
        cards = _own_cards(request, game_files)
    if len(cards := [*dict.fromkeys(cards)]) > MOST_CARDS:
        raise SetupError(f"a playtest takes at most {MOST_CARDS:,} cards, not {len(cards):,}")
    return cards


def _sweep(request: PlaytestRequest, game_files: GameFiles, chosen: list[Deck]) -> Sweep:
    name, equals, text = request.vary[0].partition("=")
    word, _, number = name.partition(".")
    if not equals:
        raise SetupError("--vary takes CARD.NUMBER=VALUES, such as tin_lance.cost=1..4")
    catalogue, card = game_files.catalogue, card_id(word, [game_files])
    present, values = read_number(catalogue.cards[card].raw, number), read_values(text)
    for value in values:
        for problem in with_changes(catalogue, (replace(present, value=value),)).problems:
            raise SetupError(f"with {present.name} at {value}, card {card}: {problem.message}")
    if not catalogue.cards[card].card.token:
        return Sweep(present, values, card)
    named = [card_id(w, [game_files]) for w in request.card if normal(w) not in (EVERY_DECK, NONE)]
    held = [*named, *_own_cards(request, game_files), *(c for d in chosen for c in cards_in(d))]
    makers = (each for each in held if _can_bring_in(catalogue, each, card))
    return Sweep(present, values, next(makers, card))


def _can_bring_in(catalogue: Catalogue, card: str, token: str) -> bool:
    return any(entry.card.id == token for entry in catalogue.closure([card]))


def _place_of_replacement(
    game_files: GameFiles, card: str, places: dict[str, Place], decks: Sequence[Deck]
) -> Place:
    """It is tried wherever the cards are that are set against it."""
    own = place_for(game_files.catalogue, card, decks)
    for other, place in places.items():
        fillers = game_files.definition.traits.scenario_deck.get(place.section, {})
        if not ((own and own.section == place.section) or card in fillers):
            raise SetupError(f'{card} cannot replace {other}: it does not go in "{place.section}"')
    hosts = dict.fromkeys(host for place in places.values() for host in place.hosts)
    return replace(place, hosts=(*hosts,))
