"""The parts of the table that every game has: the turn, players, piles and the stack."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from spellstack_clients.sdk import CardView
from spellstack_clients.text.values import spoken
from spellstack_clients.tui.drawing.blocks import DIM, Block, Row, Rows, chip, fitted, line, wrapped
from spellstack_clients.tui.scene import Key, Scene

MAX_DEPTH_DRAWN = 60
NARROW = 30  # In less, an item's name and targets may take a third line.
EMPTY_STACK = "Empty. The last item in resolves first."


def side_style(scene: Scene, seat: int | None) -> str:
    return "bold cyan" if seat == scene.near else "bold magenta"


def turn_line(scene: Scene, width: int) -> Text:
    """Whose turn it is, its steps, and who has priority. The steps give way first."""
    view = scene.view
    turn = Text.assemble((f"Turn {view.turn} ", "bold"), _whose(scene)) if view.turn else None
    priority = Text("game over", "bold") if view.outcome else Text()
    if view.priority is not None and not view.outcome:
        priority = Text.assemble(
            "priority: ", (scene.who(view.priority), side_style(scene, view.priority))
        )
    left = turn or Text("Setting up", "bold")
    now = Text(f"[{spoken(view.step)}]", "bold yellow") if turn else Text()
    steps = [now if step == view.step else Text(spoken(step), DIM) for step in scene.game.steps]
    initials = [step if step is now else step[:3] for step in steps]
    for shown in (steps, initials, [now]):
        middle = Text(" ").join(shown)
        if (room := width - left.cell_len - middle.cell_len - priority.cell_len) >= 4:
            break
    return fitted(Text.assemble(left, "  ", middle, " " * max(room - 2, 1), priority), width)


def _whose(scene: Scene) -> Text:
    active = scene.view.active
    word = "yours" if active == scene.you else scene.whose(active)
    return Text(word, side_style(scene, active))


def player(scene: Scene, seat: int, values: Text, pawn: Text | None = None) -> Block:
    key = Key("player", seat)
    title = scene.title(seat).removesuffix(f" {pawn}") if pawn else scene.title(seat)
    name = Text(title, side_style(scene, seat))
    if scene.view.players[seat].out:
        name.append(" (out)")
    return chip(
        scene.mark(key), Text.assemble(pawn, " ", name) if pawn else name, "  ", values, key=key
    )


def piles(scene: Scene, seat: int | None, always: Sequence[str], more: bool = True) -> list[Block]:
    """Those that are named, and with `more` any others that hold cards."""
    zones = [scene.zone(name, seat) for name in always]
    if more:
        zones += [
            zone
            for zone in scene.view.zones
            if zone.seat == seat and zone.size and zone.name not in (*always, "play")
        ]
    return [pile(scene, zone.name, seat) for zone in zones]


def pile(scene: Scene, name: str, seat: int | None) -> Block:
    key = Key("zone", seat, name)
    return chip(
        scene.mark(key), (f"{spoken(name)} ", DIM), str(scene.zone(name, seat).size), key=key
    )


def stack(scene: Scene, width: int, _height: int) -> Iterator[Rows]:
    items = scene.view.stack
    if not items:
        yield [Row([line((EMPTY_STACK if len(EMPTY_STACK) <= width else "Empty.", DIM))])]
        return
    for text_lines in (2, 1, 0):
        rows = [
            Row([_item(scene, item, place, width, text_lines)])
            for place, item in enumerate(items[:MAX_DEPTH_DRAWN], 1)
        ]
        if (more := len(items) - MAX_DEPTH_DRAWN) > 0:
            rows.append(Row([line((f"      and {more:,} more", DIM))]))
        yield rows


def _item(scene: Scene, item: CardView, place: int, width: int, text_lines: int) -> Block:
    key = Key("card", item.id)
    mark = scene.mark(key)
    order = Text("next", "bold yellow") if place == 1 else Text(f"{place:>4}", DIM)
    whose = Text(scene.whose(item.controller), side_style(scene, item.controller))
    what = Text.assemble(whose, " ", (item.name, "bold"))
    if item.targets:
        what.append(f" → {', '.join(map(scene.name_of, item.targets))}")
    first, *rest = wrapped(what, width - 6, 3 if width < NARROW else 2)
    text = item.ability if item.ability is not None else scene.info(item).text
    rest += wrapped(Text(" ".join(text.split()), DIM), width - 6, text_lines) if text else []
    head = Text.assemble(order, " ", (mark.sign, mark.style), first)
    return Block([head, *(Text.assemble(" " * 6, each) for each in rest)], key)
