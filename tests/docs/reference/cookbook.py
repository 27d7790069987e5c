"""The body of cookbook.md, read off the built-in cards whose `meta` names a mechanic."""

import re

from docs.reference.markdown import table
from spellstack.effects.syntax.templates import EFFECTS, KEYWORDS
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.text import normal
from spellstack_tools.output.json_writer import pretty

TOPICS = [
    *["Restrictions", "Costs", "Other ways to play", "Combat", "The stack", "Replacements"],
    *["Copies and changes", "Hidden cards", "Cards and decks", "Counters and memory"],
    "Turns and winning",
]
# These keys of a card say nothing about its mechanic.
INCIDENTAL = {"name", "melt", "attack", "health", "defense", "life", "school", "level", "xp"}
INCIDENTAL |= {"flavor", "text", "rarity", "number", "artist", "art", "meta"}
NOUNS = {KEYWORDS: "keyword", EFFECTS: "named effect"}


def parts():
    topics = {topic: {} for topic in TOPICS}
    recipes = [
        (entry.raw["meta"], entry, catalogue)
        for catalogue in (find_game(name).catalogue for name in BUILT_IN)
        for entry in catalogue.cards.values()
        if "mechanic" in entry.raw.get("meta", {})
    ]
    for meta, *card in sorted(recipes, key=lambda recipe: recipe[0]["mechanic"].casefold()):
        topics.setdefault(meta["topic"], {}).setdefault(meta["mechanic"], []).append(card)
    topics = {topic: mechanics for topic, mechanics in topics.items() if mechanics}
    index = [(_link(topic), " · ".join(map(_link, names))) for topic, names in topics.items()]
    blocks, homes = [table(["topic", "mechanics"], index).rstrip()], _homes(topics)
    for topic, mechanics in topics.items():
        blocks.append(f"## {topic}")
        for mechanic, cards in mechanics.items():
            blocks.append(f"### {mechanic}")
            for entry, catalogue in cards:
                blocks += _recipe(entry, catalogue, homes)
    return {"recipes": "\n\n".join(blocks) + "\n"}


def _link(heading):
    anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    return f"[{heading}](#{anchor})"


def _homes(topics):
    """The card under which each keyword and named effect is shown: the first whose mechanic is
    named after it, or else the first that uses it."""
    users = {}
    for mechanics in topics.values():
        for entry, catalogue in (card for cards in mechanics.values() for card in cards):
            for section, name in entry.templates:
                users.setdefault((catalogue.vocabulary.rules.name, section, name), []).append(entry)
    return {
        key: min(entries, key=lambda entry: key[2] not in normal(entry.raw["meta"]["mechanic"]))
        for key, entries in users.items()
    }


def _recipe(entry, catalogue, homes):
    meta, game = entry.raw["meta"], catalogue.vocabulary.rules.name
    where = "" if game == BUILT_IN[0] else f" This card is for `{game}`."
    blocks = [f"Known from {meta['known_from'].partition(':')[0]}. {meta['how']}{where}"]
    for each in [entry, *(catalogue.cards[face] for face in entry.card.faces)]:
        lines = [f"**{each.card.name}**", *each.card.info.rules_text.splitlines()]
        blocks += ["> " + "<br>\n> ".join(lines), _json(_essentials(each.raw))]
    for section, name in sorted(entry.templates):
        raw, home = catalogue.templates[section].get(name), homes[game, section, name]
        if raw and home is not entry:
            there = _link(home.raw["meta"]["mechanic"])
            blocks.append(f"The {NOUNS[section]} `{name}` is defined under {there}.")
        elif raw:
            body = {key: value for key, value in raw.items() if key not in ("reminder", "text")}
            blocks += [f"The {NOUNS[section]} `{name}` is:", _json(body)]
    return blocks


def _essentials(raw):
    return {key: value for key, value in raw.items() if key not in INCIDENTAL}


def _json(value):
    """Laid out as it would be in a card file."""
    lines = pretty({"cards": [value]}).splitlines()[2:-2]
    return "\n".join(["```json", *(line.removeprefix("    ") for line in lines), "```"])
