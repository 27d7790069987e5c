"""Gives each of the games that a process plays at once a `random` module of its own."""

import os
import random
from collections.abc import Callable


class ModuleRandom:
    """Makes the functions of the `random` module draw from whatever `generator` gives."""

    def __init__(self) -> None:
        first = random.Random()
        self.generator: Callable[[], random.Random] = lambda: first
        for name in random.__all__:
            if isinstance(getattr(getattr(random, name), "__self__", None), random.Random):
                setattr(random, name, self._forward(name))
        os.register_at_fork(after_in_child=random.seed)  # As the module itself does.

    def _forward(self, name: str) -> Callable[..., object]:
        def call(*args: object, **keywords: object) -> object:
            return getattr(self.generator(), name)(*args, **keywords)

        call.__module__, call.__name__, call.__qualname__ = "random", name, name  # For pickle.
        return call
