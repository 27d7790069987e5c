"""The Realm: the tiles as they were laid, and each character's sheet and belongings."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from rich.text import Text

from spellstack_clients.sdk import CardInfo, CardView, Option, Question, Spot, Tile
from spellstack_clients.text import realm
from spellstack_clients.text.values import both_texts, counted, group, spoken, tallies
from spellstack_clients.tui.drawing import numbers
from spellstack_clients.tui.drawing.blocks import DIM, Block, Rows, line
from spellstack_clients.tui.drawing.tilemap import PATH_SIGNS, TERRAIN_SIGNS, TileMap, TileStyle
from spellstack_clients.tui.layouts.adventure import Adventure, legend_of
from spellstack_clients.tui.scene import Key, Scene

KINDS = {"woods": "green", "mountain": "", "cave": "yellow", "valley": "cyan"}
GROUPS = {
    "enemy": "facing",
    "spirit": "facing",
    "object": "objects",
    "magic_object": "objects",
    "follower": "followers",
    "active_spell": "waiting",
}
SIDE_BOARD = "A side board. Ending your turn on one earns you one extra turn."
ENEMY, CARDS = ("!", "bold red"), ("*", "bold yellow")


class Realm(Adventure):
    name = "adventure realm"
    title = "The Realm"
    stats = ("strength", "craft")
    types_with_stats = ("enemy", "spirit")
    legend = legend_of(
        {"enemy": ENEMY, "cards": CARDS, "turned": ("+", ""), "unseen": ("?", "")}
        | {spoken(name): (sign, "") for name, sign in (TERRAIN_SIGNS | PATH_SIGNS).items() if name}
        | {"path": (PATH_SIGNS[""], "")}
    )
    pawns = "ABCDEFGH"  # Digits are clearings.
    words: ClassVar[dict[str, str]] = {
        "attune": "Make a Talisman yours, at the Temple or the Castle.",
        "trophy": "The Strength of enemies that you have killed. 7 buy 1 Strength.",
        "dwelling": "You may always stop here.",
        "spirit": "It is fought with Craft.",
    }
    primer = (
        "Attune a Talisman, and prove yourself at the Crypt or the Mines.",
        "Roll, move from clearing to clearing, and meet what is there. A mountain takes 2 steps.",
        "Ending a move in a hex reveals its counter (?). The Warlock gives Talismans for quests.",
        "In a fight each side adds a die to Strength, or Craft against a spirit. The lower loses.",
        "Attune it at the Temple or the Castle.",
        "You win by rolling three dice at or under Strength at the Crypt, or Craft at the Mines.",
        "The City and some cards lead to side boards. Ending your turn on one earns an extra turn.",
        "On a large map, a number on a tile's border is the clearing whose road leaves that way.",
    )

    def far(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        if not (view := scene.view).board:
            return iter([[]])
        # Whoever matters most is on top.
        seats = sorted(range(scene.game.players), key=lambda s: (s == scene.you, s == view.active))
        places = {s: card.place for s in seats if (card := realm.character(view, scene.game, s))}
        pawns = {place: self.pawn(scene, seat) for seat, place in places.items()}
        focus = places.get(view.active)
        return TileMap(scene, partial(_tile_style, scene), pawns, focus or 0).arrange(width, height)

    # Sheets

    def vitals(self, scene: Scene, seat: int) -> Text:
        return Text(f"♥ {scene.view.players[seat].values['lives']}", "bold red")

    def sheet(self, scene: Scene, seat: int) -> list[Block]:
        values = scene.view.players[seat].values
        shown = {"Strength": values["total_strength"], "Craft": values["total_craft"]}
        shown |= tallies(values)
        return [
            self.badge(scene, seat, self.vitals(scene, seat)),
            line(" ", numbers.labelled(shown | {"gold": values["gold"]})),
            line(" ", ", ".join(realm.conditions(values))),
        ]

    def inventory(self, scene: Scene, seat: int) -> list[Block]:
        renderer, hand = self.renderer(scene), scene.zone("hand", seat)
        groups: dict[str, list[CardView]] = {"facing": [], "spells": [*hand.cards], "character": []}
        for card in scene.in_play(seat):
            kind = scene.info(card).type
            groups.setdefault(GROUPS.get(kind, kind), []).append(card)
        blocks = renderer.chips(groups.pop("character"))
        for name, cards in groups.items():
            blocks += renderer.labelled(spoken(name), cards)
        if unseen := hand.size - len(hand.cards):
            blocks.append(line((" unseen spells ", DIM), str(unseen)))
        return blocks

    # Cards

    def state(self, scene: Scene, card: CardView) -> list[str]:
        words = counted(group(card.values, "counters"))
        if card.host and "talisman" in scene.info(card).keywords:
            words.append(f"attuned to {scene.name_of(card.host)}")
        elif card.host and card.host.seat != card.controller:
            words.append(f"on {scene.name_of(card.host)}")
        return words

    def prices(self, info: CardInfo) -> Iterator[Text]:
        yield from map(Text, group(info.values, "alignment"))

    # Places

    def place_of(self, option: Option, question: Question) -> Key | None:
        board = question.view.board
        if not board or option.verb not in ("move", "teleport"):
            return None
        places: tuple[Spot | Tile, ...] = (*board.spots, *board.tiles)
        return next((Key("place", at.place) for at in places if at.name == option.value), None)

    def about_place(self, scene: Scene, place: int) -> tuple[str, list[Text]]:
        board = scene.view.board
        assert board
        spot = next((spot for spot in board.spots if spot.place == place), None)
        tile = next(tile for tile in board.tiles if tile.place == (spot.tile if spot else place))
        texts = []
        if feature := scene.game.cards.get(spot.feature if spot else tile.feature):
            texts.append(
                Text.assemble((f"{feature.name}: ", "bold"), "\n".join(both_texts(feature)))
            )
        elif tile.face_down:
            texts.append(Text(f"It has a face-down {tile.kind} counter."))
        for card in scene.zone("play").cards:
            if card.place in (place, tile.place):
                whose = f" ({scene.who(card.controller)})" if card.controller is not None else ""
                power = self.renderer(scene).stats(card)
                texts.append(Text.assemble(f"Here: {card.name}{whose} ", power))
        if not spot:
            about = f"{tile.kind.capitalize()}, {tile.side} side up." if tile.side else SIDE_BOARD
            return tile.name, [Text(about), *texts]
        texts.append(Text(f"It leads to {realm.ways_from(spot, board)}."))
        nature = ", ".join((spot.terrain, *spot.tags)).capitalize()
        texts.append(Text(f"{nature}. It costs {spot.cost} to enter.", DIM))
        return spot.name, texts

    # Teaching

    def pass_label(self, question: Question) -> str:
        view = question.view
        if view.stack:
            return super().pass_label(question)
        if view.step == "fight":
            return "Let the dice be rolled"
        return "Roll to move" if view.active == question.seat else "Let them move"

    def tip(self, question: Question) -> str:
        if question.prompt.kind == "move":
            return f"Your aim: {_next_goal(question)}."
        if question.prompt.kind == "priority" and not question.view.stack:
            return "Now is the time for a spell or an object marked •."
        return super().tip(question)


def _tile_style(scene: Scene, tile: Tile | Spot) -> TileStyle:
    """Of a tile, or of a space of a side board."""
    here = [card for card in scene.zone("play").cards if card.place == tile.place]
    lying = [scene.info(card).type for card in here if "face-up" in card.tags]
    note = Text(*(ENEMY if "facing" in map(GROUPS.get, lying) else CARDS)) if lying else Text()
    info = scene.game.cards.get(tile.feature)
    feature = Text(info.name, "bold") if info else Text("", DIM)
    if isinstance(tile, Spot):
        return TileStyle("", feature, note)
    if tile.side == "enchanted":
        note = Text.assemble(note, "+")
    if tile.face_down:
        feature = Text(f"? {tile.kind}", DIM)
    return TileStyle(KINDS.get(tile.kind, ""), feature, note)


def _next_goal(question: Question) -> str:
    values = question.view.me.values
    if values["attuned"]:
        return "the Crypt with high Strength, or the Mines with high Craft"
    if values["talismans"]:
        return "attune your Talisman at the Temple or the Castle"
    return "grow stronger, explore, and find a Talisman"
