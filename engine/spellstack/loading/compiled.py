"""Whether the engine that is installed is the compiled one, and a word to whoever lacks it."""

import logging
import os
from functools import cache

from spellstack.kernel import loop

COMPILED = not loop.__file__.endswith(".py")


@cache
def warn_if_plain() -> None:
    """Once. An installer hides what the build says, so this is where a user finds out."""
    if not COMPILED and os.environ.get("SPELLSTACK_COMPILE") != "0":
        logging.getLogger("spellstack").warning(
            "Spellstack is running as plain Python, which is several times slower. For the "
            "compiled engine, have a C compiler and Python's headers, and run `make install` or "
            "`pip install .` in its folder. SPELLSTACK_COMPILE=0 hides this note."
        )
