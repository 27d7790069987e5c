"""Random games on the cards and the rules of the first release, and a digest of how each went.

`first_rules.json` is what this module printed when it was run with that release.
"""

import gzip
import json
from hashlib import blake2b
from pathlib import Path

import msgspec

import spellstack

SETUPS = Path(__file__).with_name("first_rules.setups.json.gz")
SEEDS = 3


def setups():
    data = gzip.decompress(SETUPS.read_bytes())
    return msgspec.json.decode(data, type=dict[str, spellstack.Setup])


def course(setup, seed):
    """Each question's seat and number of options, and the last position."""
    state, trail, word = spellstack.restore(setup).new(seed), blake2b(digest_size=8), seed
    while not state.over:
        options = state.options()
        trail.update(f"{state.seat} {len(options)} ".encode())
        word = (word * 6364136223846793005 + 1442695040888963407) % 2**64
        state.apply(options[(word >> 32) % len(options)])
    return f"{trail.hexdigest()} {state.digest()}"


if __name__ == "__main__":
    found = {name: [course(s, seed) for seed in range(SEEDS)] for name, s in setups().items()}
    print(json.dumps(found, indent=1))
