"""Each game's words: those that card files and decks hold, and those that bots look for."""

from hashlib import sha256

from spellstack.cardfile import compiler, files
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.staging import spec
from spellstack.testing.scenarios import notation
from spellstack_clients import learning
from spellstack_tools.authoring.schema.glossary import word_lists


def surface():
    found = {
        "card file": [*files.SHAPE.fields],
        "card": [*compiler.CARD.fields],
        "scenario": [*spec.SHAPE.fields],
        "scenario step": [*notation.CLAUSES, *notation.ALIASES, *notation.ANSWER_VERBS],
    }
    for game in BUILT_IN:
        definition = find_game(game)
        lists = _language(definition.vocabulary) | _rules(definition) | _contents(definition)
        found |= {f"{game}: {name}": [*words] for name, words in lists.items()}
    for game in ("metamancers", "astral"):
        layout = learning.env(game).layout
        meanings = "\n".join([*layout.features, *layout.actions]).encode()
        found[f"{game}: hash of the learning layout"] = [sha256(meanings).hexdigest()]
    return found


def _language(vocabulary):
    forms = {
        category: [
            f"{key}.{field}".strip(".")
            for key, form in forms.items()
            for field in ["", *form.fields()]
        ]
        for category, forms in vocabulary.forms.items()
    }
    events, types = vocabulary.events.items(), vocabulary.types.items()
    return {
        **word_lists(vocabulary),
        **{f"{category} forms": words for category, words in forms.items()},
        "selectors": vocabulary.selectors,
        "conditions": vocabulary.conditions,
        "cost keys": vocabulary.cost_shape.fields,
        "event keys": [f"{n}.{key}" for n, event in events for key in event.roles | event.fields],
        "type keys": [f"{name}.{key}" for name, each in types for key in each.fields],
    }


def _rules(definition):
    rules = definition.rules
    return {
        "seats": map(str, rules.players),
        "options": [setting.name for setting in rules.settings],
        "steps": [step.name for step in rules.steps],
        "view zones": [zone.name for zone in rules.zones],
        "view values": [each.name for each in (*rules.values, *rules.stats)],
        "view tags": rules.flags,
        "event kinds": {kind.name for kind in rules.events.values()},
        "option verbs": (*definition.traits.priority_verbs, *definition.traits.answer_words),
    }


def _contents(definition):
    catalogue = definition.catalogue
    return {
        "cards": catalogue.cards,
        "decks": catalogue.decks,
        "deck sections": definition.deck_sections,
        "components": definition.components,
    }
