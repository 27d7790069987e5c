"""Seeded games written down: as digests to compare builds, and as text for people."""

import json
from pathlib import Path

import msgspec

import spellstack
from spellstack.loading.registry import BUILT_IN
from spellstack.testing.conformance import with_random_decks
from support import parley

GAMES = [*BUILT_IN, parley.GAME.name]
GOLDEN = Path(__file__).parents[1] / "conformance" / "golden"
# A whole adventure is too long to read.
OPTIONS = {"magemaster": {"short": True, "turn_limit": 60}, "realm": {"turn_limit": 80}}
SEED = 1
DIGEST_EVERY = 20


def choices(state):
    """Picks options by a generator of its own, since Python's may change between releases."""
    word = SEED
    while not state.over:
        word = (word * 6364136223846793005 + 1442695040888963407) % 2**64
        options = state.options()
        # Passing less often than chance would makes for a shorter and livelier game.
        if word >> 62 and state.option(options[0]).verb == "pass":
            options = options[1:]
        yield options[(word >> 32) % len(options)]


def digests():
    """What some games, a sample of each and a playout of that come to."""
    found = {}
    for name in GAMES:
        for seed in range(4):
            options = OPTIONS.get(name)
            game = spellstack.load(name, options=options)
            game = with_random_decks(name, seed, options=options) if seed else game
            state = game.new(seed, record=True)
            trail = found[f"{name} {seed}"] = []
            for number, option in enumerate(choices(state)):
                if number % DIGEST_EVERY == 0:
                    sample = state.determinize(state.seat, -(2**70) + number)
                    if number == DIGEST_EVERY:
                        sample.playout(seed)
                    seen = [state.view(state.seat), state.take_events()]
                    trail.append([state.digest(), sample.digest(), repr(seen)])
                state.apply(option)
            trail.append(state.digest())
    return found


def print_digests():
    print(json.dumps({"compiled": spellstack.COMPILED, "digests": digests()}))


def playthrough(name):
    """The game in `golden/NAME.setup.json`, as one who sees every secret would tell it."""
    setup = msgspec.json.decode((GOLDEN / f"{name}.setup.json").read_bytes(), type=spellstack.Setup)
    state = spellstack.restore(setup).new(SEED, record=True)
    lines = [f"{name}, seed {SEED}: {' against '.join(deck.id for deck in setup.decks)}", ""]
    lines += _events(state)
    for number, option in enumerate(choices(state)):
        if number % DIGEST_EVERY == 0:
            lines.append(f"# digest {state.digest()}")
        prompt = state.view(state.seat).prompt.text
        lines.append(f"p{state.seat + 1}? {prompt} -> {state.describe(option)}")
        lines[-1] += f" (of {len(state.options())})"
        state.apply(option)
        lines += _events(state)
    return "\n".join([*lines, f"# digest {state.digest()}", ""])


def _events(state):
    """Passes are left out: they are most of the events, and the digests vouch for them."""
    events = [record.full for record in state.take_events() if record.full.kind != "pass"]
    return [f"{'  ' * (2 + event.depth)}{event.text}" for event in events]


def regenerate(repin=False):
    """Rewrites the playthroughs. A game is pinned if it has no set-up yet, or with `repin`."""
    for name in GAMES:
        pinned = GOLDEN / f"{name}.setup.json"
        if repin or not pinned.exists():
            setup = spellstack.load(name, options=OPTIONS.get(name)).setup
            pinned.write_text(_one_entry_a_line(setup), "utf-8")
        (GOLDEN / f"{name}.txt").write_text(playthrough(name), "utf-8", newline="\n")


def _one_entry_a_line(setup):
    fields = []
    for key, value in msgspec.to_builtins(setup).items():
        text = json.dumps(value)
        if isinstance(value, tuple | list):
            text = "[\n" + ",\n".join(f"    {json.dumps(entry)}" for entry in value) + "\n  ]"
        fields.append(f'  "{key}": {text}')
    return "{\n" + ",\n".join(fields) + "\n}\n"


if __name__ == "__main__":
    import sys

    regenerate(repin="--repin" in sys.argv)
