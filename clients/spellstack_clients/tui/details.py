"""The text of the details panel: all that is known of the thing under the cursor."""

from collections import Counter
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace
from rich.text import Text

from spellstack_clients.sdk import CardInfo, CardView
from spellstack_clients.text.changes import SILENCED, as_changed
from spellstack_clients.text.choices import choices, own_values
from spellstack_clients.text.values import both_texts, groups, kind_of, sentence, singles, spoken
from spellstack_clients.tui.drawing import numbers
from spellstack_clients.tui.drawing.blocks import DIM
from spellstack_clients.tui.drawing.cards import hidden_face, text_now
from spellstack_clients.tui.layouts.base import Layout
from spellstack_clients.tui.scene import Key, Scene

# The other words, in tags and in the card language, by which a card may use a term.
FORMS = {
    "quench": ("quenched", "quench_others", "enters_quenched", "taunt"),
    "purge": ("purged", "recall"),
    "attune": ("attuned", "talisman"),
    "trophy": ("trophies",),
}


class Details(NamedTuple):
    title: str
    paragraphs: list[Text]
    brief: Sequence[Text] = ()  # What matters most, for where the whole does not fit.


def details_of(key: Key | None, scene: Scene, layout: Layout) -> Details | None:
    card = scene.card(key)
    if key and key.kind == "printed" and key.name in scene.game.cards:
        card = CardView(0, key.name, scene.game.cards[key.name].name)
    if card:
        return Details(card.name, [*_card(card, scene, layout)], _brief(card, scene, layout))
    if key and key.kind == "player" and key.number is not None:
        return Details(scene.title(key.number), [*filter(None, _player(key.number, scene))])
    if key and key.kind == "zone":
        return Details(scene.pile_title(key.name, key.number), [*_zone(key, scene, layout)])
    if key and key.kind == "place" and key.number is not None:
        return Details(*layout.about_place(scene, key.number))
    return None


def _card(card: CardView, scene: Scene, layout: Layout) -> Iterator[Text]:
    info = scene.info(card)
    if card.targets:
        yield Text(f"Aimed at {', '.join(map(scene.name_of, card.targets))}.")
    if chosen := _chosen(card, scene):
        yield chosen
    if card.ability is not None:
        yield Text(card.ability)
        yield Text(f"It comes from {info.name}:", DIM)
    yield Text(kind_of(info) + " token" * ("token" in card.tags), "italic")
    yield from layout.prices(as_changed(info, card))
    if stats := _stats(card, info, layout.stats):
        yield stats
    if state := layout.state(scene, replace(card, values=own_values(card), choice_text="")):
        yield Text(f"Now: {', '.join(state)}.", "yellow")
    yield from (Text(text, "strike" * (SILENCED in card.tags)) for text in both_texts(info))
    if face := hidden_face(card, scene):
        yield Text(f"Face up, it is {face.name}:", DIM)
        yield from layout.prices(face)
        yield from filter(None, [_stats(CardView(0, face.id, face.name), face, layout.stats)])
        yield from map(Text, both_texts(face))
    yield from _meanings(card, info, scene.game.keywords | layout.words)


def _brief(card: CardView, scene: Scene, layout: Layout) -> list[Text]:
    info = scene.info(card)
    rules = card.ability or text_now(card, scene, attrgetter("rules_text"))  # No room for both.
    prices = Text(". ").join(layout.prices(as_changed(info, card)))
    stats = _stats(card, info, layout.stats)
    return [*filter(None, (_chosen(card, scene), Text(rules), prices, stats))]


def _chosen(card: CardView, scene: Scene) -> Text:
    words = choices(card, scene.name_of)
    return Text(f"{sentence(words)}." if words else "", "yellow")


def _stats(card: CardView, info: CardInfo, first: tuple[str, ...]) -> Text:
    printed = {n: v for n, v in singles(info.values).items() if n != "cost"}
    changed = as_changed(info, card).values
    values = {name: changed[name] for name in printed} | singles(own_values(card))
    texts = []
    for name, value in ({name: values[name] for name in first if name in values} | values).items():
        was = f" (was {printed[name]})" if printed.get(name, value) != value else ""
        texts.append(Text.assemble(f"{spoken(name)} ", (str(value), "bold"), was))
    return Text(", ").join(texts)


def _meanings(card: CardView, info: CardInfo, words: dict[str, str]) -> Iterator[Text]:
    """Of the words that the card uses. Its own keywords have their reminders in its text."""
    own = {keyword.partition(" ")[0] for keyword in info.keywords}
    printed = {name.partition(".")[0] for name in info.values} - {"melt"}  # Nearly all have that.
    used = {info.type, *info.subtypes, *card.tags, *own, *printed, *_words_in(info.abilities)}
    for word, meaning in words.items():
        if word not in own and not used.isdisjoint((word, *FORMS.get(word, ()))):
            yield Text(f"{spoken(word).capitalize()}: {meaning}", DIM)


def _words_in(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        # An ability's key "prior" is not the keyword, which is about playing a card.
        yield from _words_in([[k, value] for k, value in data.items() if value and k != "prior"])
    elif isinstance(data, list):
        for item in data:
            yield from _words_in(item)


def _player(seat: int, scene: Scene) -> Iterator[Text]:
    values = scene.view.players[seat].values
    yield numbers.labelled({name: value for name, value in singles(values).items() if value})
    for name, members in groups(values).items():
        yield Text.assemble(f"{spoken(name)}: ", numbers.amounts(members, ", "))
    sizes = {zone.name: zone.size for zone in scene.view.zones if zone.seat == seat}
    yield numbers.labelled({name: size for name, size in sizes.items() if size}, ", ")
    if cards := scene.in_play(seat):
        yield Text(f"In play: {', '.join(card.name for card in cards)}.")
    if seat < len(scene.game.decks):
        deck = scene.game.decks[seat]
        yield Text(f"{deck.name}. {deck.about}".strip(), DIM)


def _zone(key: Key, scene: Scene, layout: Layout) -> Iterator[Text]:
    zone = scene.zone(key.name, key.number)
    counts = Counter(card.name for card in reversed(zone.cards))
    parts = [name if count == 1 else f"{count} {name}" for name, count in counts.items()]
    if unseen := zone.size - len(zone.cards):
        parts.append(f"{unseen} unseen")
    yield Text(f"{', '.join(parts) or 'Empty'}.")
    if meaning := layout.words.get(key.name):
        yield Text(meaning, DIM)
