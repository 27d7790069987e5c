"""The Realm: the tiles as they were laid, and each character's sheet and belongings."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar

from rich.text import Text

from spellstack_clients import sdk
from spellstack_clients.sdk import CardInfo, CardView, Option, Question
from spellstack_clients.tui.drawing import numbers
from spellstack_clients.tui.drawing.tilemap import PATH_SIGNS, TERRAIN_SIGNS, Face, TileMap
from spellstack_clients.tui.drawing.tiles import DIM, Rows, Tile, line
from spellstack_clients.tui.layouts.adventure import Adventure, legend
from spellstack_clients.tui.scene import Key, Scene

KINDS = {"woods": "green", "mountain": "", "cave": "yellow", "valley": "cyan"}
ALIGNMENTS = {1: "good", 0: "neutral", -1: "evil"}
GROUPS = {
    "enemy": "facing",
    "spirit": "facing",
    "object": "objects",
    "magic_object": "objects",
    "follower": "followers",
    "active_spell": "waiting",
}
ENEMY, CARDS = ("!", "bold red"), ("*", "bold yellow")
PATHS = {
    "": "",
    "bridge": " by a bridge",
    "hidden": " by a hidden path",
    "secret": " by a secret passage",
}


class Realm(Adventure):
    name = "adventure realm"
    title = "The Realm"
    stats = ("strength", "craft")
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
        "On a large map, a number on a tile's border is the clearing whose road leaves that way.",
    )

    def far(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        if not scene.view.board:
            return iter([[]])
        # Whoever matters most is on top.
        seats = sorted(
            range(scene.game.players), key=lambda s: (s == scene.you, s == scene.view.active)
        )
        pawns = {c.place: self.pawn(scene, s) for s in seats if (c := _character(scene, s))}
        return TileMap(scene, partial(_face, scene), pawns).arrange(width, height)

    def legend(self) -> list[Text]:
        signs = {name: (sign, "") for name, sign in (TERRAIN_SIGNS | PATH_SIGNS).items()}
        signs["path"] = signs.pop("")
        return legend(
            {"enemy": ENEMY, "cards": CARDS, "turned": ("+", ""), "unseen": ("?", "")} | signs
        )

    # Sheets

    def vitals(self, scene: Scene, seat: int) -> Text:
        return Text(f"♥ {scene.view.players[seat].values['lives']}", "bold red")

    def sheet(self, scene: Scene, seat: int) -> list[Tile]:
        values = scene.view.players[seat].values
        shown = {"Strength": values["total_strength"], "Craft": values["total_craft"]}
        shown |= {n: values[n] for n in ("trophies", "missed_turns") if values[n]}
        words = [ALIGNMENTS[values["alignment"]]]
        words += [name for name in ("attuned", "enslaved", "cursed") if values[name]]
        return [
            self.badge(scene, seat, self.vitals(scene, seat)),
            line(" ", numbers.labelled(shown | {"gold": values["gold"]})),
            line(" ", ", ".join(words)),
        ]

    def belongings(self, scene: Scene, seat: int) -> list[Tile]:
        painter, hand = self.painter(scene), scene.zone("hand", seat)
        groups: dict[str, list[CardView]] = {"facing": [], "spells": [*hand.cards], "character": []}
        for card in scene.in_play(seat):
            kind = scene.info(card).type
            groups.setdefault(GROUPS.get(kind, kind), []).append(card)
        tiles = painter.chips(groups.pop("character"))
        for name, cards in groups.items():
            tiles += self.labelled_row(f"{numbers.spoken(name)}:", painter.chips(cards))
        if unseen := hand.size - len(hand.cards):
            tiles.append(line((" unseen spells ", DIM), str(unseen)))
        return tiles

    # Cards

    def stats_of(self, info: CardInfo) -> tuple[str, ...]:
        return self.stats if GROUPS.get(info.type) == "facing" else ()

    def state(self, scene: Scene, card: CardView) -> list[str]:
        counters = numbers.group(card.values, "counters")
        words = [f"{count} {numbers.spoken(name)}" for name, count in counters.items()]
        if card.host and "talisman" in scene.info(card).keywords:
            words.append(f"attuned to {scene.name_of(card.host)}")
        elif card.host and card.host.seat != card.controller:
            words.append(f"on {scene.name_of(card.host)}")
        return words

    def prices(self, info: CardInfo) -> Iterator[Text]:
        yield from map(Text, numbers.group(info.values, "alignment"))

    # Places

    def place_of(self, option: Option, question: Question) -> Key | None:
        board = question.view.board
        if not board or option.verb not in ("move", "teleport"):
            return None
        places: tuple[sdk.Spot | sdk.Tile, ...] = (*board.spots, *board.tiles)
        return next(
            (Key("place", each.place) for each in places if each.name == option.value), None
        )

    def is_landmark(self, option: Option, question: Question) -> bool:
        return True

    def about_place(self, scene: Scene, place: int) -> tuple[str, list[Text]]:
        board = scene.view.board
        assert board
        spots = {spot.place: spot for spot in board.spots}
        spot = spots.get(place)
        tile = next(tile for tile in board.tiles if tile.place == (spot.tile if spot else place))
        texts = []
        if feature := scene.game.cards.get(spot.feature if spot else tile.feature):
            texts.append(Text.assemble((f"{feature.name}: ", "bold"), feature.text))
        elif tile.face_down:
            texts.append(Text(f"It has a face-down {tile.kind} counter."))
        for card in scene.zone("play").cards:
            if card.place in (place, tile.place):
                whose = f" ({scene.who(card.controller)})" if card.controller is not None else ""
                power = self.painter(scene).stats(card)
                texts.append(Text.assemble(f"Here: {card.name}{whose} ", power))
        if not spot:
            return tile.name, [Text(f"{tile.kind.capitalize()}, {tile.side} side up."), *texts]
        ways = ", ".join(_way(spot, spots[path.to], path.kind) for path in spot.paths)
        texts.append(Text(f"It leads to {ways or 'nowhere'}."))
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


def _character(scene: Scene, seat: int) -> CardView | None:
    return next(
        (card for card in scene.in_play(seat) if scene.info(card).type == "character"), None
    )


def _face(scene: Scene, tile: sdk.Tile) -> Face:
    lying = [scene.info(card).type for card in scene.zone("play").cards if card.place == tile.place]
    note = Text(*(ENEMY if "facing" in map(GROUPS.get, lying) else CARDS)) if lying else Text()
    if tile.side == "enchanted":
        note = Text.assemble(note, "+")
    feature = Text(f"? {tile.kind}" if tile.face_down else "", DIM)
    if info := scene.game.cards.get(tile.feature):
        feature = Text(info.name, "bold")
    return Face(KINDS.get(tile.kind, ""), feature, note)


def _way(spot: sdk.Spot, beyond: sdk.Spot, kind: str) -> str:
    return f"{beyond.number if beyond.tile == spot.tile else beyond.name}{PATHS.get(kind, '')}"


def _next_goal(question: Question) -> str:
    values = question.view.me.values
    if values["attuned"]:
        return "the Crypt with high Strength, or the Mines with high Craft"
    if values["talismans"]:
        return "attune your Talisman at the Temple or the Castle"
    return "grow stronger, explore, and find a Talisman"
