"""Warnings of effects that do nothing: for their amount, or for the cards that they are done to."""

from collections.abc import Iterator

from spellstack.cardfile.foreign_words import OUR_WORDS
from spellstack.effects.queries.amounts import Constant
from spellstack.effects.queries.filters import Filter
from spellstack.effects.queries.selectors import Itself
from spellstack.effects.syntax import notes
from spellstack.effects.syntax.english import spoken, with_article
from spellstack.effects.syntax.parser import Form, Node
from spellstack.effects.syntax.parts import PLAYERS, Things
from spellstack.effects.verbs.define import ON_SELF
from spellstack.kernel.definitions import Zone
from spellstack.testing.card_warnings.noted_cards import Finding, NotedCard, NotedCards
from spellstack.text import quoted, words_in


def check(card: NotedCard, cards: NotedCards) -> Iterator[Finding]:
    yield from card[notes.IDLE]
    for node, amount in card[notes.QUANTITY]:
        if isinstance(amount, Constant) and amount.number < 0:
            yield node, "a negative amount does nothing here"
    unaimed = [node for node, form in card[notes.VERB] if _lacks_on(node, form, card)]
    for node in unaimed:
        yield node, f'with no "on" this is done to the card itself, {_never_in_play(card)}'
    told = {(*node.path, "on") for node in unaimed}
    for node, (things, zone) in card[notes.WORKS_IN]:
        if node.path not in told and (reason := _out_of_reach(node, things, zone, card)):
            yield node, f"this works only on cards {_where(zone)}, and {reason}"
    for node, message in _missing_stats(card, cards):
        if node.path not in told:
            yield node, message


def _is_passing(node: Node, card: NotedCard) -> bool:
    """Whether "self" is here a card that resolves and is gone."""
    return not (card.card.permanent or node.scope.granted or node.scope.places)


def _never_in_play(card: NotedCard) -> str:
    return f"but {with_article(spoken(card.card.info.type))} is never in play"


def _lacks_on(node: Node, form: Form, card: NotedCard) -> bool:
    is_default = form.shape is not None and form.shape.fields.get("on") is ON_SELF
    is_aimed = node.has("on") or node.has("who")
    # It may be meant to stay on the card (K32), or for a card that is not being played.
    is_perpetual = "end_of_game" in words_in(node.get("until", "").value)
    may_last = is_perpetual or card.card.kept_counters or node.path[0] == "abilities"
    return is_default and not is_aimed and _is_passing(node, card) and not may_last


def _where(zone: Zone) -> str:
    if zone.shared:
        return "in play" if zone.name == "play" else f"on the {zone.name}"
    return f"in a {zone.name}"


def _out_of_reach(node: Node, things: Things, zone: Zone, card: NotedCard) -> str:
    is_play = zone is node.vocabulary.rules.play_zone
    if isinstance(things, Itself) and is_play and _is_passing(node, card):
        return f"this is the card itself, {_never_in_play(card)}"
    if things.zone is None or things.zone is zone or (is_play and things.holds & PLAYERS):
        return ""
    return f"these are {_where(things.zone)}"


def _missing_stats(card: NotedCard, cards: NotedCards) -> Iterator[Finding]:
    filters = {node.path: wanted for node, wanted in card[notes.FILTER]}
    targets = {name: filters.get(node.path) for node, name in card[notes.NAME]}
    for node, (things, stat) in card[notes.STAT]:
        wanted = things if isinstance(things, Filter) else targets.get(things.name)
        if wanted is not None and not wanted.abilities:
            types, noun = wanted.types, " or ".join(kind.noun for kind in wanted.kinds)
        elif isinstance(things, Itself) and not node.scope.granted and not card.card.mentions:
            types, noun = card.card.type_bit, spoken(card.card.info.type)
        else:
            continue
        if types and not things.holds & PLAYERS and cards.lack(types, stat, card):
            ours = [word for word in OUR_WORDS.get(stat.name, ()) if word in node.vocabulary.stats]
            hint = f'; try "{ours[0]}"' if ours and ours[0] != stat.name else ""
            yield node, f"{with_article(noun)} has no {quoted(stat.name)}{hint}"
