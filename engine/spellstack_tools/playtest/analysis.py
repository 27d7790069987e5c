"""From a playtest's games and verdicts to its findings."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from spellstack.loading.registry import find_game
from spellstack_tools.arena.records import GameResult
from spellstack_tools.arena.tally import Tally, WinRecord
from spellstack_tools.experiment.model import SLOPE
from spellstack_tools.experiment.request import cards_in
from spellstack_tools.experiment.run import Played
from spellstack_tools.experiment.uses import DRAWN, PLAYED
from spellstack_tools.playtest.examples import early_wins, quickest_win
from spellstack_tools.playtest.findings import (
    FORMAT,
    CardFigures,
    DeckFigures,
    Effect,
    Findings,
    Matchup,
    Pair,
    Remedy,
    Value,
)
from spellstack_tools.playtest.measurement import Measurement
from spellstack_tools.playtest.plan import QUICK, STRONG, Question
from spellstack_tools.playtest.study import deck_verdict
from spellstack_tools.playtest.suggestions import Search
from spellstack_tools.playtest.verdicts import HARDLY_UNDRAWN, SELDOM, Judgement


class _Side(NamedTuple):
    played: Played
    side: int

    @property
    def points(self) -> list[float]:
        return [1 - each if self.side else each for each in self.played.points]


class Analysis:
    """`save_replay` is given a name and a game, and gives the file in which it has saved that."""

    def __init__(
        self,
        measurement: Measurement,
        judged: Mapping[Question, Judgement],
        suggestions: Mapping[str, Search],
        save_replay: Callable[[str, GameResult], str],
    ) -> None:
        self._measurement, self._plan = measurement, measurement.plan
        self._judged, self._suggestions, self._save_replay = judged, suggestions, save_replay
        self._listed = defaultdict[str, list[_Side]](list)  # The games of each deck as it is.
        self._holding = defaultdict[Question, list[_Side]](list)  # Those with all a card's copies.
        for sample in (each for each in measurement.samples if each.bot == QUICK):
            if sample.played.pairing.is_unaltered:
                self._listed[sample.played.pairing.decks[0].id].append(_Side(sample.played, 0))
            for side, doses in enumerate(sample.doses):
                for question in (each for each in doses if doses[each] >= 1):
                    self._holding[question].append(_Side(sample.played, side))

    def findings(self) -> Findings:
        plan, samples = self._plan, self._measurement.samples
        decks, cards = list[DeckFigures](), list[CardFigures]()
        for name in plan.tested:
            deck, sides = plan.lists[name], self._listed[name]
            figures = self._deck(name, sides)
            decks.append(replace(figures, verdict=deck_verdict(figures, plan.tolerance)))
            for card in sorted({*cards_in(deck)}):
                copies = sum(held.get(card, 0) for held in deck.sections.values())
                cards.append(self._card(card, name, copies, sides))
        in_decks = {each.card for each in cards}
        for card in (each for each in plan.cards if each not in in_decks):
            name, sides = f"decks with {card}", self._holding[Question((card,))]
            decks.append(self._deck(name, sides))
            cards.append(self._card(card, name, plan.places[card].copies, sides))
        usual = [side.played for sides in self._listed.values() for side in sides]
        first_player, turns = Tally(par=1 / plan.seats), Counter[int]()
        for played in usual or [sample.played for sample in samples]:
            first_player.add_for_the_starter(played.games)
            turns.update(game.turns for game in played.games)
        too_strong = {q for q, found in self._judged.items() if found.verdict == "too strong"}
        endings = Counter(game.outcome.reason for each in samples for game in each.played.games)
        return Findings(
            playtest=FORMAT,
            engine=plan.engine,
            game=plan.game,
            seed=plan.seed,
            bots=[entrant.bot for entrant in plan.entrants[:STRONG]],
            confirming_bot=plan.entrants[STRONG].bot if plan.has_strong_bot else None,
            games=2 * len(samples),
            confirming_games=2 * sum(sample.bot == STRONG for sample in samples),
            tolerance=plan.tolerance,
            decks=decks,
            cards=cards,
            pairs=[*self._pairs()],
            early_wins=early_wins(samples, too_strong, self._save_replay),
            varied=plan.sweep.present.name if plan.sweep else None,
            values=[*self._values(cards)],
            first_player=first_player.record(WinRecord),
            mean_turns=round(sum(t * n for t, n in turns.items()) / turns.total(), 2),
            turns=dict(sorted(turns.items())),
            endings=dict(endings.most_common()),
            notes=[*plan.notes],
        )

    def _deck(self, name: str, sides: Sequence[_Side]) -> DeckFigures:
        against = defaultdict[str, list[_Side]](list)
        for each in sides:
            against[each.played.pairing.decks[1 - each.side].id].append(each)
        matchups = [_tally(some).record(Matchup, opponent=deck) for deck, some in against.items()]
        return _tally(sides).record(DeckFigures, deck=name, matchups=matchups, verdict=None)

    def _card(self, card: str, deck: str, copies: int, sides: Sequence[_Side]) -> CardFigures:
        plan, info, uses = self._plan, self._measurement.cards[card].card, Counter[str]()
        for each in sides:
            for game in each.played.uses:
                uses.update(game[each.side].get(card, {}))
        games, definition = max(2 * len(sides), 1), find_game(plan.game)
        is_seldom = info.program is not None and uses[PLAYED] < SELDOM * uses[DRAWN]
        if not uses[DRAWN] and sides:
            held = sides[0].played.pairing.decks[sides[0].side].sections
            is_optional = not any(card in held[s] and definition.deck_sections[s] for s in held)
            is_seldom = is_optional and uses[PLAYED] < HARDLY_UNDRAWN * games
        words = [DRAWN, PLAYED, *definition.traits.consuming_events.values()]
        judgement = self._judged.get(Question((card,)))
        return CardFigures(
            card=card,
            name=info.name,
            deck=deck,
            copies=copies,
            cost=info.least_cost,
            uses={word: round(uses[word] / games, 3) for word in words},
            seldom_played=is_seldom,
            measured=judgement and self._effect(judgement, card),
            hosts=plan.places[card].hosts if judgement else (),
            suggestions=[*self._remedies(card)],
        )

    def _effect(self, judgement: Judgement, card: str) -> Effect:
        verdict, reason, effect, bot, about, _ = judgement
        middle, low, high = (
            round(SLOPE * x, 6) for x in (effect.value, effect.low(), effect.high())
        )
        partner = next((each for each in about.cards if each != card), None)
        name = self._plan.entrants[bot].bot
        return Effect(middle, low, high, verdict, reason, name, about.host or None, partner)

    def _remedies(self, card: str) -> Iterator[Remedy]:
        search = self._suggestions.get(card)
        for number in search.tried if search else ():
            best = search and search.best
            if best and (change := best.about.change) and change.path == number.path:
                yield Remedy(number.name, number.value, change.value, self._effect(best, card))
            else:
                yield Remedy(number.name, number.value, None, None)

    def _pairs(self) -> Iterator[Pair]:
        found = {j.about: j for j in self._judged.values() if j.reason == "pair"}
        for pair, judgement in found.items():
            if judgement.verdict == "too strong":
                game = quickest_win(self._measurement.samples, pair)
                replay = self._save_replay("-".join(["pair", *pair.cards]), game) if game else None
                yield Pair(pair.cards, self._effect(judgement, pair.cards[0]), replay)

    def _values(self, cards: Sequence[CardFigures]) -> Iterator[Value]:
        if not (sweep := self._plan.sweep):
            return
        for deck in (each.deck for each in cards if each.card == sweep.card):
            for value in sweep.values:
                is_present = value == sweep.present.value
                change = None if is_present else replace(sweep.present, value=value)
                sides = self._holding[question := Question((sweep.card,), "", change)]
                if deck in self._plan.tested:
                    sides = [s for s in sides if s.played.pairing.decks[s.side].id == deck]
                    sides = self._listed[deck] if is_present else sides
                measured = self._effect(self._judged[question], sweep.card)
                yield _tally(sides).record(
                    Value, deck=deck, value=value, is_present=is_present, measured=measured
                )


def _tally(sides: Iterable[_Side]) -> Tally:
    tally = Tally()
    for each in sides:
        tally.add(each.points)
    return tally
