"""Where an arrow key leads."""

from collections.abc import Mapping, Sequence

from textual.geometry import Region

from spellstack_clients.tui.scene import Key

KeyRegions = Mapping[Key, Region]


def step(panels: Sequence[KeyRegions], cursor: Key | None, across: int, down: int) -> Key | None:
    """`panels` go down the screen. Left and right follow the order of reading, round one panel."""
    panels = [panel for panel in panels if panel]
    index = next((i for i, panel in enumerate(panels) if cursor in panel), None)
    if index is None or cursor is None:
        return next(iter(panels[-1]), None) if panels else None
    panel = panels[index]
    if across:
        keys = list(panel)
        return keys[(keys.index(cursor) + across) % len(keys)]
    here = panel[cursor]
    onward = {key: there for key, there in panel.items() if (there.y - here.y) * down > 0}
    onward = onward or dict(panels[(index + down) % len(panels)])
    return min(
        onward,
        key=lambda key: (onward[key].y * down, _distance(here, onward[key]), _zigzag(onward[key])),
    )


def _distance(one: Region, other: Region) -> float:
    return abs(one.center[0] - other.center[0])


def _zigzag(region: Region) -> int:
    """Between two hexes that are as near, it leans each way in turn, so that it does not drift."""
    return region.x if region.y // region.height % 2 else -region.x
