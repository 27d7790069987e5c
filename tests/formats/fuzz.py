"""Feeds one reader spoilt files. It must refuse each clearly, or give something that works."""

import argparse
import faulthandler
import resource
import signal
import sys
import time
import traceback
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random

from formats.readers import READERS, RefusedLater
from spellstack.loading.registry import BUILT_IN

PATIENCE = 10  # CPU seconds for one file.
MEMORY = 2 * 2**30
LATER = "refused later"


class Hang(BaseException):
    """Not an Exception, so that nothing takes it for a fault of the file."""


def fuzz(name, seed, folder, games=BUILT_IN):
    """For each file in turn: "refused", "accepted", or the exception and where it was raised.
    That begins with LATER if a saved state made a FormatError of it.

    The first file to fail in each way stays in `folder`, as does one that ends the process.
    """
    reader, seen = READERS[name](), set()
    for number in count():
        chance = Random(f"{seed} {number}")
        game = chance.choice(games)
        path = folder / f"{name}-{game}-{seed}-{number}{reader.suffix}"
        path.write_bytes(reader.mutant(game, chance))
        try:
            verdict = "accepted" if reader.try_out(game, path, Random(0)) else "refused"
        except (Exception, Hang) as error:
            is_late = isinstance(error, RefusedLater)
            verdict = f"{LATER}: {_origin(error.__cause__)}" if is_late else _origin(error)
            if verdict not in seen:
                seen.add(verdict)
                path.with_suffix(".log").write_text(traceback.format_exc(), errors="replace")
                path = None
        if path:
            path.unlink()
        yield verdict


def _origin(error):
    last = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, Hang)]
    return f"{type(error).__name__} in {Path(last.filename).name}:{last.name}"


def _give_up(*_):
    raise Hang


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("--seconds", type=int, default=60, help="of CPU time")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path("findings"), metavar="FOLDER")
    args = parser.parse_args()
    args.keep.mkdir(parents=True, exist_ok=True)
    faulthandler.enable()
    signal.signal(signal.SIGPROF, _give_up)
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    verdicts = Counter()
    for verdict in fuzz(args.reader, args.seed, args.keep):
        verdicts[verdict] += 1
        if (spent := time.process_time()) >= args.seconds:
            break
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        # Compiled code hears no signal, so a hang there has to end the process.
        limit = (int(spent) + 3 * PATIENCE, resource.getrlimit(resource.RLIMIT_CPU)[1])
        resource.setrlimit(resource.RLIMIT_CPU, limit)
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{args.reader}: {verdicts.total()} files in {spent:.0f} CPU seconds")
    for verdict, times in verdicts.most_common():
        print(f"{times:8} {verdict}")
    print(f"{sum(verdicts[each] for each in verdicts if each.startswith(LATER)):8} {LATER}, in all")
    return not all(verdict.startswith(("accepted", "refused")) for verdict in verdicts)


if __name__ == "__main__":
    sys.exit(main())
