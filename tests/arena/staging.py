"""Plans and reports for runs whose games are laid down by hand."""

from collections import Counter
from html.parser import HTMLParser

from spellstack_tools.arena.entrants.arguments import Decks
from spellstack_tools.arena.plan import Entrant, Plan
from spellstack_tools.arena.reports import standings
from spellstack_tools.game_request import GameRequest


def plan_of(*names, pool=(), rounds=2, seed="1", game="astral", players=None, **more):
    decks = Decks(GameRequest(game=game, players=players))
    numbers = tuple(map(decks.number, decks.pool(pool)))
    entrants = tuple(Entrant(name, "random") for name in names)
    more["deck_arguments"] = tuple(decks.arguments)
    return Plan("0", entrants, tuple(decks.setups), numbers, rounds, seed, 1.0, **more)


def report_on(results, plan, *played):
    results.set_plan(plan)
    for each in played:
        results.add(each)
    return standings.report(results)


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = Counter(), set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data
