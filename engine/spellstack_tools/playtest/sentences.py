"""What a playtest has found, in words."""

import shlex
from collections import defaultdict
from collections.abc import Iterator

from spellstack.kernel.observer import listed
from spellstack_clients.text.terminal import many
from spellstack_tools.arena.reports.text import score_range
from spellstack_tools.playtest.findings import CardFigures, Effect, Findings, Remedy

UNUSUAL = {"limit": "ended by a limit", "forfeit": "were forfeited", "fault": "broke the engine"}
MOST_FAIR = 5  # Cards that get a sentence each.
GRAVITY = ("too strong", "too weak", "unsure", "unused", "fair")


def points(share: float) -> str:
    return f"{round(100 * share, 1) + 0.0:+.1f}"


def effect_range(effect: Effect) -> str:
    return f"{points(effect.effect_low)} to {points(effect.effect_high)}"


def label(effect: Effect) -> str:
    if effect.reason == "unconfirmed":
        return "unconfirmed"
    where = f" in {effect.host}" if effect.reason == "host" else ""
    return effect.verdict + (f" with {effect.partner}" if effect.partner else where)


def measured_cards(found: Findings) -> list[CardFigures]:
    """Each once, and the gravest first."""
    cards = {card.card: (card, card.measured) for card in found.cards if card.measured}
    ranked = sorted(cards.values(), key=lambda c: (GRAVITY.index(c[1].verdict), -c[1].effect))
    return [card for card, _ in ranked]


def explanation(found: Findings) -> str:
    return (
        "Uses are for each game. A card's effect is what a full set of its copies adds to a deck's "
        f"score in an even match, in points; within {100 * found.tolerance:g} either way is fair."
    )


def unfair_decks(found: Findings) -> Iterator[str]:
    for deck in found.decks:
        if deck.verdict in ("too strong", "too weak"):
            yield (
                f"The deck {deck.deck} is {deck.verdict}: it scores {deck.score:.1%} "
                f"({score_range(deck)}) when {found.bots[0]} plays it."
            )


def early_wins(found: Findings) -> Iterator[str]:
    names = {card.card: card.name for card in found.cards}
    for each in found.early_wins:
        cards = f" with {listed([names.get(card, card) for card in each.cards])}" * bool(each.cards)
        yield (
            f"In {many(each.games, 'game')}, a player won by their second turn{cards}. "
            f"To see {each.deck} win in turn {each.turn}: {_watch(each.replay)}"
        )


def verdicts(found: Findings) -> Iterator[str]:
    names = {card.card: card.name for card in found.cards}
    for pair in found.pairs:
        both = listed([names[card] for card in pair.cards])
        replay = f" To see them win: {_watch(pair.replay)}" if pair.replay else ""
        yield f"{both} are too strong together: {_size(pair.measured)}.{replay}"
    cards = measured_cards(found)
    fair = [card for card in cards if card.measured and card.measured.verdict == "fair"]
    for card in cards[: -len(fair)] if len(fair) > MOST_FAIR else cards:
        effect = card.measured
        if effect and not (effect.partner and effect.verdict == "too strong"):
            yield f"{card.name} {_verdict(found, effect, names)}{_suggestion(card)}"
    if len(fair) > MOST_FAIR:
        yield f"{len(fair):,} of the {len(cards):,} cards are fair."
    by_verdict = defaultdict[str, dict[str, None]](dict)
    for each in found.values:
        if each.measured:
            by_verdict[each.measured.verdict][str(each.value)] = None
    if by_verdict:
        summary = "; ".join(f"{verdict} at {', '.join(at)}" for verdict, at in by_verdict.items())
        yield f"{found.varied}: {summary}."


def facts(found: Findings) -> Iterator[str]:
    yield from found.notes
    if (first := found.first_player).games:
        yield f"The first player scores {first.score:.1%} ({score_range(first)})."
    span = f"from {min(found.turns)} to {max(found.turns)}"
    yield f"A game lasts {found.mean_turns:.1f} turns on average, {span}."


def warnings(found: Findings) -> Iterator[str]:
    for reason, what in UNUSUAL.items():
        if games := found.endings.get(reason):
            yield f"Of these games, {games:,} {what}."


def _verdict(found: Findings, effect: Effect, names: dict[str, str]) -> str:
    size, bot = _size(effect), found.bots[0]
    if effect.verdict == "unused":
        return f"cannot be judged, as the bots seldom play it. Its effect is {size}."
    if effect.reason == "hardly played":
        bots = f"{bot} and {found.confirming_bot} hardly play" if found.confirming_bot else ""
        return f"is too weak: {bots or f'{bot} hardly plays'} it, and its effect is {size}."
    if effect.reason == "unconfirmed":
        return f"is not known to be fair or weak: {size}, but no stronger bot has checked {bot}."
    where = f" in {effect.host}" if effect.reason == "host" else ""
    if effect.host and not where:
        size += f", and most of all in {effect.host}"
    if effect.partner:
        where = f" with {names.get(effect.partner, effect.partner)}"
    if effect.bot != bot:
        where += f" when {effect.bot} plays it"
    if effect.verdict != "unsure":
        return f"is {effect.verdict}{where}: {size}."
    may_be_weak = effect.effect_low < -found.tolerance
    finding = "may be too weak" if may_be_weak else "may be too strong"
    if may_be_weak == (effect.effect_high > found.tolerance):
        finding = "cannot be judged yet"
    return f"{finding}{where}: {size}. Try more --games."


def _suggestion(card: CardFigures) -> str:
    for each in card.suggestions:
        if each.measured:
            but = f", though it still broke {host}" if (host := each.measured.host) else ""
            return f" Try {change(card, each)}, which gave {_size(each.measured)}{but}."
    numbers = " or ".join(each.number.removeprefix(f"{card.card}.") for each in card.suggestions)
    return numbers and f" No value that was tried for {numbers} seemed fair."


def change(card: CardFigures, remedy: Remedy) -> str:
    number = remedy.number.removeprefix(f"{card.card}.")
    return f"{number} {remedy.value} instead of {remedy.present}"


def _size(effect: Effect) -> str:
    return f"{points(effect.effect)} points ({effect_range(effect)})"


def _watch(replay: str) -> str:
    return shlex.join(["spellstack", "replay", replay])
