"""The lists of words in a game's card language, each word with what it means."""

from spellstack.effects.queries import selectors
from spellstack.effects.syntax.english import sentence, with_article
from spellstack.effects.syntax.parser import Vocabulary
from spellstack.effects.syntax.places import ANYWHERE, places_table


def word_lists(vocabulary: Vocabulary) -> dict[str, dict[str, str]]:
    """The game's own words, by the names that fields give in their `part`."""
    rules, attributes = vocabulary.rules, vocabulary.attributes
    events, keywords = vocabulary.events.items(), vocabulary.keywords.items()
    return {
        "card_type": {name: each.about for name, each in vocabulary.types.items()},
        "kind": {
            name: kind.about or sentence(with_article(kind.noun))
            for name, kind in vocabulary.kinds.items()
        },
        "zone": dict.fromkeys(vocabulary.zones, ""),
        "duration": dict.fromkeys(vocabulary.durations, ""),
        "zone_or_anywhere": dict.fromkeys([*vocabulary.zones, ANYWHERE], ""),
        "ability_zone": dict.fromkeys(places_table(vocabulary.zones), ""),
        "changeable_type": dict.fromkeys(rules.type_names, ""),
        "stat": {name: attributes[name].about for name in vocabulary.stats},
        "resource": dict.fromkeys(vocabulary.resources, ""),
        "loss": dict.fromkeys(vocabulary.losable(), ""),
        "damage_kind": dict.fromkeys(rules.damage_kinds, ""),
        "resister": dict.fromkeys(vocabulary.overcomes, ""),
        "grantable_keyword": {name: each.about for name, each in keywords if each.stat},
        "event": {name: each.about for name, each in events},
        "proposed_event": {name: each.about for name, each in events if each.proposed},
        "remembered_event": {name: each.about for name, each in events if each.is_told},
        "forbidden_event": {name: each.about for name, each in events if each.forbidden},
    }


def selector_words(vocabulary: Vocabulary) -> dict[str, str]:
    notes, known = vocabulary.selector_notes, vocabulary.selectors.items()
    words = {word: notes.get(word, sentence(each.text)) for word, each in known}
    return {**words, "self": selectors.ABOUT_SELF}


def condition_words(vocabulary: Vocabulary) -> dict[str, str]:
    return {word: sentence(each.text) for word, each in vocabulary.conditions.items()}
