"""Decides from the games so far what can be said of a card, or which games are still needed."""

import math
from collections import Counter
from typing import Literal, NamedTuple

from spellstack_tools.experiment.model import SLOPE, Z_95, Estimate
from spellstack_tools.experiment.uses import DRAWN, PLAYED
from spellstack_tools.playtest.measurement import (
    GAMES,
    GAMES_ACTIVATED,
    GAMES_PLAYED,
    USED,
    Measurement,
)
from spellstack_tools.playtest.plan import QUICK, STRONG, Question

Z_EARLY = 2.4  # For stopping early. We look many times, so it takes more evidence.
FIRST_GAMES = 32  # No verdict rests on fewer, from either bot.
CAREFUL_GAMES = 96  # For a card that seems weak, or that the quick bot may well have misplayed.
FEW_CARDS = 3
STRONG_SHARE = 3  # The strong bot plays at most a third as many games.
Z_DOUBT = 1.3  # The strong bot plays on while its figure is that much the higher.
Z_PICKED = 3.3  # For a host or a pair, which was picked from many.
Z_MORE_USE = 2.5
HARDLY, SELDOM = 0.15, 0.2  # Uses for each copy drawn.
HARDLY_UNDRAWN = 0.05  # Plays in a game, of a card that is bought or fetched.

Verdict = Literal["too strong", "too weak", "fair", "unsure", "unused"]
Reason = Literal["effect", "host", "pair", "hardly played", "misplayed", "unconfirmed"]


class Judgement(NamedTuple):
    verdict: Verdict
    reason: Reason
    effect: Estimate
    bot: int  # The one whose games gave that effect.
    about: Question  # For the reasons "host" and "pair", it names them.
    needs: int | None = None  # The bot that is to play more. If there is one, the rest may change.


def judge_card(measurement: Measurement, question: Question) -> Judgement:
    found = _judged(measurement, question)
    if found.verdict == "fair" and found.needs is None and found.effect.low() <= 0:
        bots = [bot for bot in (QUICK, STRONG) if measurement.games[question, bot]]
        if all(is_hardly_used(measurement, question, bot, SELDOM) for bot in bots):
            return found._replace(verdict="unused")  # Of course it changed little.
    return found


def _judged(measurement: Measurement, question: Question) -> Judgement:
    plan, games = measurement.plan, measurement.games[question, QUICK]
    quick, is_last = measurement.effect(question, QUICK), games >= plan.most_games
    found = Judgement(_verdict(measurement, quick, is_last), "effect", quick, QUICK, question)
    is_idle = is_hardly_used(measurement, question, QUICK)
    if is_idle and quick.high() <= margin(measurement) and quick.low() <= 0:
        is_drawn = _total(measurement, question, QUICK)[DRAWN] > 0
        found = found._replace(verdict="too weak" if is_drawn else "unused", reason="hardly played")
    # A useless card costs its deck little, so to stop sooner would pick out runs of bad luck.
    fewest = CAREFUL_GAMES if found.verdict == "too weak" else FIRST_GAMES
    if not is_last and (games < fewest or found.verdict == "unsure"):
        found = found._replace(verdict="unsure", needs=QUICK)
    if found.verdict == "too strong" or not plan.needs_confirming:
        return found
    if plan.has_strong_bot:
        # It has its say early, since more games of a bot that misplays the card would be wasted.
        is_too_soon = games < 2 * FIRST_GAMES or quick.value > margin(measurement)
        return found if found.needs == QUICK and is_too_soon else _confirmed(measurement, found)
    if found.reason == "hardly played":
        return found._replace(verdict="unused")
    if found.verdict == "unsure":
        return found
    return found._replace(verdict="unsure", reason="unconfirmed")


def _confirmed(measurement: Measurement, found: Judgement) -> Judgement:
    """The quick bot's verdict stands, unless the strong one gets more out of the card."""
    question, quick = found.about, found.effect
    games, most = measurement.games[question, STRONG], most_games(measurement, STRONG)
    strong, is_last = measurement.effect(question, STRONG), games >= most
    by_strong = Judgement(
        _verdict(measurement, strong, is_last), "misplayed", strong, STRONG, question
    )
    if by_strong.verdict == "too strong" and games >= min(FIRST_GAMES, most):
        return by_strong
    # With few cards, few choices are the strong bot's, so it can afford more games.
    first = max(
        CAREFUL_GAMES * FEW_CARDS // max(len(measurement.plan.cards), FEW_CARDS), FIRST_GAMES
    )
    if games < min(first, most):
        return found._replace(needs=STRONG)
    z = Z_95 if is_last else Z_DOUBT
    is_doubted = strong.value - quick.value > z * math.hypot(strong.error, quick.error)
    is_delicate = _is_used_more(measurement, question)
    if found.reason == "hardly played":
        is_doubted = strong.low() > 0 or not is_hardly_used(measurement, question, STRONG)
    elif found.verdict == "too weak":
        is_doubted, is_delicate = is_doubted or strong.value > 0, True
    if not is_last and (is_doubted or (is_delicate and games < CAREFUL_GAMES)):
        return found._replace(needs=STRONG)
    return by_strong if is_doubted else found


def judge_suspect(measurement: Measurement, suspect: Question) -> Judgement | None:
    """None once it is cleared."""
    bot = measurement.suspects[suspect]
    games, most = measurement.games[suspect, bot], most_games(measurement, bot)
    whole, excess = measurement.effect(suspect, bot), measurement.excess(suspect, bot)
    found = Judgement("unsure", "host" if suspect.host else "pair", whole, bot, suspect)
    is_clear = whole.low(Z_PICKED) > margin(measurement) and games >= min(FIRST_GAMES, most)
    if suspect.host:
        pairs = [q for q in measurement.suspects if not q.host and suspect.parts[0] in q.parts]
        may_be_a_pair = any(measurement.excess(q, bot).value > margin(measurement) for q in pairs)
        is_clear = is_clear and (games >= most or not may_be_a_pair)
    else:
        is_clear = is_clear and excess.low(Z_EARLY) > 0
        is_clear = is_clear and not any(_may_act_alone(measurement, p, bot) for p in suspect.parts)
    if is_clear:
        return found._replace(verdict="too strong")
    # The games that raised the suspicion count too, so it takes new ones to clear it.
    is_unlikely = whole.low(0.5) < margin(measurement) or excess.high(1) < 2 * margin(measurement)
    if is_unlikely and (games >= min(FIRST_GAMES, most) or excess.high(1) < 0):
        return None
    return found._replace(needs=None if games >= most else bot)


def _may_act_alone(measurement: Measurement, card: Question, bot: int) -> bool:
    """Whether it may yet prove too strong without any partner."""
    is_open = measurement.games[card, bot] < most_games(measurement, bot)
    return is_open and measurement.effect(card, bot).value > margin(measurement)


def margin(measurement: Measurement) -> float:
    """The tolerance, in log-odds."""
    return measurement.plan.tolerance / SLOPE


def most_games(measurement: Measurement, bot: int) -> int:
    most = measurement.plan.most_games
    return most if bot == QUICK else min(max(most // STRONG_SHARE, FIRST_GAMES), most)


def _verdict(measurement: Measurement, effect: Estimate, is_last: bool) -> Verdict:
    z, most = Z_95 if is_last else Z_EARLY, margin(measurement)
    if effect.low(z) > most:
        return "too strong"
    if effect.high(z) < -most:
        return "too weak"
    return "fair" if -most <= effect.low(z) and effect.high(z) <= most else "unsure"


def is_hardly_used(
    measurement: Measurement, question: Question, bot: int, share: float = HARDLY
) -> bool:
    """In any host: a card may need what only one of them has."""
    card, total = question.cards[0], _total(measurement, question, bot)
    if not total[DRAWN]:
        plan = measurement.plan
        is_required = plan.catalogue.deck_sections[plan.places[card].section]
        return not is_required and total[PLAYED] < HARDLY_UNDRAWN * total[GAMES]
    hosts = measurement.uses(question, bot).values()
    has_a_home = any(uses[USED] > 2 * share * uses[DRAWN] + 3 for uses in hosts)
    can_be_played = measurement.cards[card].card.program is not None
    return can_be_played and total[USED] < share * total[DRAWN] and not has_a_home


def _is_used_more(measurement: Measurement, question: Question) -> bool:
    """By the strong bot than by the quick one."""
    quick, strong = (_total(measurement, question, bot) for bot in (QUICK, STRONG))
    if not (quick[GAMES] and strong[GAMES]):
        return False
    for use in (GAMES_PLAYED, GAMES_ACTIVATED):
        share = (quick[use] + strong[use]) / (quick[GAMES] + strong[GAMES])
        error = math.sqrt(share * (1 - share) * (1 / quick[GAMES] + 1 / strong[GAMES]))
        if strong[use] / strong[GAMES] - quick[use] / quick[GAMES] > Z_MORE_USE * error:
            return True
    return False


def _total(measurement: Measurement, question: Question, bot: int) -> Counter[str]:
    return sum(measurement.uses(question, bot).values(), Counter())
