"""The keys of what each command prints with --json."""

import json
import subprocess
from contextlib import chdir
from functools import cache

from authoring.driving_tools import tool
from support.command import SPELLSTACK, run

SHORT = "--seed 1 --option turn_limit=6"
SWEEP = "--games 2 --workers 1 --against kiln_rush --vary tin_lance.cost=1,2"
TUNING = "--games 30 --workers 1 --against ashen_raid --option life=20"
# Each is a command line, with the exit status that it should have.
CASES = {
    "duel": (f"duel random random {SHORT}", 0),
    "play": (f"play random --plain {SHORT}", 0),
    "replay": ("replay game.json", 0),
    "replay --verify": ("replay changed.json --verify", 1),
    "arena": (f"arena random greedy --local --workers 1 --games 2 --sprt {SHORT}", 0),
    "bot check": ("bot check broken.py --game astral", 1),
    "bench": (
        "bench stack games clone --deck kiln_rush --depth 10 --rounds 1 --seconds 0.001 --profile",
        0,
    ),
    "cards new": ("cards new another", 0),
    "cards check": ("cards check misspelt.json odd.json", 1),
    "cards test": ("cards test failing.json", 1),
    "cards show": ("cards show myset", 0),
    "cards fuzz": ("cards fuzz unplayable.json --games 1 --seed 1", 1),
    "cards playtest": (f"cards playtest myset {SWEEP} --bot random --confirm random {SHORT}", 0),
    "cards scenario": ("cards scenario game.json --turn 2", 0),
    "cards export": ("cards export myset/cards.json", 0),
    "cards import": ("cards import sheet.csv", 0),
    "decks list": ("decks list myset", 0),
    "decks show": ("decks show kiln_rush", 0),
    "decks tune": (f"decks tune poor.json --pool ogre {TUNING}", 0),
    "decks check": ("decks check illegal.txt", 1),
    "games list": ("games list", 0),
    "games check": ("games check astral --games 1", 0),
    "any error": ("duel --game none", 2),
    "serve": None,
    "bot": None,
}
NO_KEYS_OF_THEIR_OWN = {"spellstack cards schema"}
# Their keys are data, such as the ids of cards.
MAPS = {"endings", "options", "sizes", "content", "turns", "details", "sections"}


def write_inputs(folder):
    """Makes the files that the cases name."""
    with chdir(folder):
        tool("cards", "new", "myset")
        tool("cards", "export", "myset/cards.json", "--output", "sheet.csv")
        tool("duel", "random", "random", *SHORT.split(), "--save", "game.json")
    cards = (folder / "myset/cards.json").read_text("utf-8")
    replay = json.loads((folder / "game.json").read_text("utf-8"))
    (folder / "changed.json").write_text(json.dumps(replay | {"digest": "0" * 32}))
    (folder / "misspelt.json").write_text(cards.replace("amount", "amont", 1))
    odd = {"id": "odd", "name": "Odd", "type": "spell", "effects": [{"do": "draw", "amount": -1}]}
    (folder / "odd.json").write_text(json.dumps({"format": 1, "cards": [odd]}))
    never = {"id": "never", "name": "Never", "type": "spell", "cost": {"gold": 9999}}
    (folder / "unplayable.json").write_text(json.dumps({"format": 1, "cards": [never]}))
    failing = {"name": "fails", "steps": [{"expect": {"p1": {"health": 1}}}]}
    (folder / "failing.json").write_text(json.dumps({"format": 1, "scenarios": [failing]}))
    duds = [{"id": f"dud_{n}", "name": f"Dud {n}", "type": "spell", "cost": 99} for n in range(8)]
    ogre = {"id": "ogre", "name": "Ogre", "type": "creature", "attack": 30, "life": 30}
    poor = {"id": "poor", "main": {dud["id"]: 4 for dud in duds}}
    content = {"format": 1, "game": "astral", "cards": [*duds, ogre], "decks": [poor]}
    (folder / "poor.json").write_text(json.dumps(content))
    (folder / "illegal.txt").write_text("40 Slag Bolt\n")
    (folder / "broken.py").write_text("def choose(question):\n    return None\n")


def keys(case, folder):
    if CASES[case] is None:
        return _paths(_served(folder)[case])
    line, status = CASES[case]
    if case == "play":  # It reads standard input.
        return _paths(json.loads(run(*line.split(), "--json", cwd=folder).stdout))
    with chdir(folder):
        done = tool(*line.split(), "--json")
    assert done.status == status, done.err
    return _paths(done.json)


@cache
def _served(folder):
    def start(line):
        command = [*SPELLSTACK, *line.split(), "--json"]
        return subprocess.Popen(command, stdout=subprocess.PIPE, cwd=folder)

    with start("serve --listen 127.0.0.1:0 --log-level error") as server:
        try:
            about = json.loads(server.stdout.readline())
            bot = f"bot random --server {about['address']} --option turn_limit=2"
            with start(bot) as first, start(bot):
                return {"serve": about, "bot": json.load(first.stdout)}
        finally:
            server.terminate()


def _paths(value, path=""):
    if isinstance(value, list):
        return sorted({found for item in value for found in _paths(item, f"{path}[]")})
    if not isinstance(value, dict) or path.rpartition(".")[2] in MAPS:
        return []
    names = {f"{path}.{key}".lstrip("."): inner for key, inner in value.items()}
    return sorted({*names, *(p for name, inner in names.items() for p in _paths(inner, name))})
