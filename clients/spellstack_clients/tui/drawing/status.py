"""The parts of the table that every game has: the turn, players, piles and the stack."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from spellstack_clients.sdk import CardView
from spellstack_clients.text.changes import true_name
from spellstack_clients.text.choices import has_begun, item_choices
from spellstack_clients.text.values import counted, group, spoken
from spellstack_clients.tui.drawing.blocks import DIM, Block, Row, Rows, chip, fitted, line, wrapped
from spellstack_clients.tui.scene import Key, Scene

MAX_DEPTH_DRAWN = 60
NARROW = 30  # In less, an item's name and targets may take a third line.
TOP_PLACES = {0: Text("plan", "bold magenta"), 1: Text("next", "bold yellow")}
EMPTY_STACK = "Empty. The last item in resolves first."


def side_style(scene: Scene, seat: int | None) -> str:
    return "bold cyan" if seat == scene.near else "bold magenta"


def turn_line(scene: Scene, width: int) -> Text:
    """Whose turn it is, its steps, and who has priority. The steps give way first."""
    view, active = scene.view, scene.view.active
    left, now, priority = Text("Setting up", "bold"), Text(), Text()
    if view.turn:
        whose = "yours" if active == scene.you else scene.whose(active)
        left = Text.assemble((f"Turn {view.turn} ", "bold"), (whose, side_style(scene, active)))
        now = Text(f"[{spoken(view.step)}]", "bold yellow")
    if view.outcome:
        priority = Text("game over", "bold")
    elif (seat := view.priority) is not None:
        priority = Text.assemble("priority: ", (scene.who(seat), side_style(scene, seat)))
    steps = [now if step == view.step else Text(spoken(step), DIM) for step in scene.game.steps]
    initials = [step if step is now else step[:3] for step in steps]
    for shown in (steps, initials, [now]):
        middle = Text(" ").join(shown)
        if (room := width - left.cell_len - middle.cell_len - priority.cell_len) >= 4:
            break
    return fitted(Text.assemble(left, "  ", middle, " " * max(room - 2, 1), priority), width)


def player(scene: Scene, seat: int, values: Text, pawn: Text | None = None) -> Block:
    key = Key("player", seat)
    title = scene.title(seat).removesuffix(f" {pawn}") if pawn else scene.title(seat)
    name = Text(title, side_style(scene, seat))
    if scene.view.players[seat].out:
        name.append(" (out)")
    elif counters := counted(group(scene.view.players[seat].values, "counters")):
        values = Text.assemble(values, "  ", (", ".join(counters), "italic"))
    return chip(scene.mark(key), *((pawn, " ") if pawn else ()), name, "  ", values, key=key)


def piles(scene: Scene, seat: int | None, always: Sequence[str]) -> list[Block]:
    """Those that are named, and then any others that hold cards."""
    filled = [z.name for z in scene.view.zones if z.seat == seat and z.size and z.name != "play"]
    return [pile(scene, name, seat) for name in dict.fromkeys((*always, *filled))]


def pile(scene: Scene, name: str, seat: int | None) -> Block:
    key, size = Key("zone", seat, name), scene.zone(name, seat).size
    return chip(scene.mark(key), (f"{spoken(name)} ", DIM), str(size), key=key)


def stack(scene: Scene, width: int, _height: int) -> Iterator[Rows]:
    """Above it stands the person's own play, once they have chosen something for it."""
    items, draft = scene.view.stack, scene.view.draft
    drafts = [draft] if draft and has_begun(draft) else []
    if not items and not drafts:
        yield [Row([line((EMPTY_STACK if len(EMPTY_STACK) <= width else "Empty.", DIM))])]
        return
    for text_lines in (2, 1, 0):
        rows = [Row([_item(scene, each, 0, width, 0)]) for each in drafts]
        rows += [
            Row([_item(scene, item, place, width, text_lines)])
            for place, item in enumerate(items[:MAX_DEPTH_DRAWN], 1)
        ]
        if (more := len(items) - MAX_DEPTH_DRAWN) > 0:
            rows.append(Row([line((f"      and {more:,} more", DIM))]))
        yield rows


def _item(scene: Scene, item: CardView, place: int, width: int, text_lines: int) -> Block:
    """`place` counts from 1 at the top of the stack, and is 0 for a draft."""
    key = Key("card", item.id) if place else None
    mark = scene.mark(key)
    order = TOP_PLACES.get(place) or Text(f"{place:>4}", DIM)
    whose = Text(scene.whose(item.controller), side_style(scene, item.controller))
    what = Text.assemble(whose, " ", (item.name, "bold"))
    for words in true_name(item, scene.game.cards):
        what.append(f" ({words})")
    if item.targets:
        what.append(f" → {', '.join(map(scene.name_of, item.targets))}")
    first, *rest = wrapped(what, width - 6, 3 if width < NARROW else 2)
    if chosen := item_choices(item, scene.name_of):
        rest += wrapped(Text(chosen, "yellow"), width - 6, max(text_lines, 1) if place else 2)
    text = item.ability if item.ability is not None else scene.info(item).text
    rest += wrapped(Text(" ".join(text.split()), DIM), width - 6, text_lines) if text else []
    head = Text.assemble(order, " ", (mark.sign, mark.style), first)
    return Block([head, *(Text.assemble(" " * 6, each) for each in rest)], key)
