"""The tables of card-language.md: those of `cards schema --reference`, for all games at once."""

from spellstack.loading.registry import BUILT_IN, find_game
from spellstack_tools.authoring.reference.markdown import markdown
from spellstack_tools.authoring.reference.tables import TABLES


def parts():
    games = [find_game(name) for name in BUILT_IN]
    return {name: markdown(table, games) for name, table in TABLES.items()}
