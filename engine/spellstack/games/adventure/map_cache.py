"""What an evaluator works out once for a map and its cards."""

from collections.abc import Callable
from typing import Generic, TypeVar, final

from spellstack.kernel.world import World

T = TypeVar("T")


@final
class MapCache(Generic[T]):
    """Keeps the analysis of the game that was last asked about, since a search stays in one."""

    def __init__(self, make: Callable[[World], T]) -> None:
        self._make = make
        self._latest: dict[object, T] = {}

    def of(self, world: World) -> T:
        analysis = self._latest.get(world.config)
        if analysis is None:
            analysis = self._make(world)
            self._latest = {world.config: analysis}
        return analysis
