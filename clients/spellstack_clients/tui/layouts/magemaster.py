"""Mage Master: the hex map, and each player's sheet and belongings."""

from collections.abc import Iterator
from typing import ClassVar

from rich.text import Text

from spellstack_clients.sdk import CardInfo, CardView, GameInfo, Option, Question, Spot
from spellstack_clients.text.magemaster import RANKS, wares
from spellstack_clients.text.values import both_texts, group, spoken, tallies
from spellstack_clients.tui.drawing import numbers, status
from spellstack_clients.tui.drawing.blocks import DIM, Block, Rows, line
from spellstack_clients.tui.drawing.hexmap import HexStyle, hex_map
from spellstack_clients.tui.layouts.adventure import Adventure, legend_of
from spellstack_clients.tui.scene import Key, Scene

GROUNDS = {
    "road": ("·", ""),
    "forest": ("♣", "green"),
    "swamp": ('"', "cyan"),
    "desert": (":", "yellow"),
    "water": ("~", "blue"),
    "mountain": ("^", "bold"),
    "pass": ("n", ""),
    "bridge": ("=", ""),
}
LANDMARKS = {
    "town": ("⌂", "bold"),
    "volcano": ("V", "bold red"),
    "oasis": ("+", "bold green"),
    "shop": ("$", "bold yellow"),
    "belts": ("B", "bold yellow"),
    "stone": ("S", "bold magenta"),
    "school": ("L", "bold magenta"),
    "orb": ("O", "bold magenta"),
    "tomb": ("T", "bold magenta"),
    "site": ("?", "bold yellow"),
}
NAMES = {"site": "other"}
CARRIED = ("item", "magic_item", "scroll")
GROUPS = {
    "creature": "facing",
    "ingredient": "pouch",
    "familiar": "familiar",
    "affliction": "afflicted",
    "active_spell": "waiting",
}
TOOLS = 3


class MageMaster(Adventure):
    title = "Mage Master"
    stats = ("attack", "toughness")
    types_with_stats = ("creature",)
    legend = legend_of({NAMES.get(n, n): sign for n, sign in (GROUNDS | LANDMARKS).items()})
    words: ClassVar[dict[str, str]] = {
        "vitality": "The most health that you can have.",
        "ingredient": "Casting a spell uses up its ingredient.",
        "magic_item": "A Wizard can hold one, but gets nothing from it.",
        "scroll": "It casts its spell once, anywhere on the map, whatever your level.",
        "active_spell": "It waits after it resolves, until it is spent.",
        "affliction": "It stays until it is cured, as at an oasis.",
    }
    primer = (
        "Become a Mage and open the Tomb, or be the last alive.",
        (
            "Move or rest. You move 1 point for every 2 health, and draw a card where "
            "you stop. Swamp, desert, water and volcanoes cost health."
        ),
        (
            "Buy the three Magic Tools ($), and give them up at the Stone (S) to be a Sorcerer. "
            "Buy a belt (B), and take a shard from each volcano (V). Bring it and new Tools "
            "to the Orb (O) to be a Mage. Then end a move on the Tomb (T)."
        ),
        (
            "In a fight you lose a creature's attack less your defence, and deal yours. It dies "
            "when that adds up to its toughness. 0 health knocks you out, and less kills."
        ),
        "Items work at any time. Press f to be asked in every step, in the others' turns too.",
    )

    def far(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        assert scene.game.board
        roles = {c.place: _role(c, scene.game) for c in scene.zone("locations").cards}

        def style_of(spot: Spot) -> HexStyle:
            role = roles.get(spot.place, spot.feature)
            pawns = Text().join(
                self.pawn(scene, card.controller)
                for card in _standing(scene, spot.place)
                if card.controller is not None and scene.info(card).type == "adventurer"
            )
            if role not in LANDMARKS:
                return HexStyle(Text(*GROUNDS.get(spot.terrain, ("?", ""))), Text(), pawns)
            label = "" if role == "site" else role
            return HexStyle(Text(" "), Text(*LANDMARKS[role]), pawns, label)

        yield hex_map(scene, scene.game.board, style_of, width, height)

    # Sheets

    def vitals(self, scene: Scene, seat: int) -> Text:
        values = scene.view.players[seat].values
        return Text(f"♥ {values['health']}/{values['vitality']}", "bold red")

    def sheet(self, scene: Scene, seat: int) -> list[Block]:
        values = scene.view.players[seat].values
        rank = f"  {RANKS[values['rank']]} {values['level']}"
        shown = {name: values[name] for name in ("attack", "defence")}
        shown |= {"move": values["movement"], "gold": values["gold"]}
        shown |= tallies(values)
        blocks = [self.badge(scene, seat, Text.assemble(self.vitals(scene, seat), rank))]
        blocks += [line(" ", numbers.labelled({name: value})) for name, value in shown.items()]
        return blocks + [line((" knocked out", "bold red"))] * values["knocked_out"]

    def inventory(self, scene: Scene, seat: int) -> list[Block]:
        values, renderer = scene.view.players[seat].values, self.renderer(scene)
        groups: dict[str, list[CardView]] = {"facing": [], "worn": [], "pack": []}
        for card in scene.in_play(seat):
            if (kind := scene.info(card).type) in CARRIED:
                groups["worn" if "equipped" in card.tags else "pack"].append(card)
            elif kind != "adventurer":
                groups.setdefault(GROUPS.get(kind, kind), []).append(card)
        blocks = []
        for name, cards in groups.items():
            room = f" {len(cards)}/{values[name]}" if name in ("pack", "pouch") else ""
            blocks += renderer.labelled(name + room, cards)
        if seat == scene.you:
            blocks.append(status.pile(scene, "spellbook", None))
        return blocks

    # Cards

    def state(self, scene: Scene, card: CardView) -> list[str]:
        values, info = card.values, scene.info(card)
        words = [f"power {values['power']}"] if values.get("power") else []
        if uses := values.get("counters.use", 0) * (info.values.get("uses", 0) > 1):
            words.append(f"{uses} left")
        if shards := [name.upper() for name in group(values, "counters") if name != "use"]:
            words.append(" ".join(shards))
        if card.host and card.host.seat != card.controller:
            words.append(f"on {scene.name_of(card.host)}")
        return words

    def prices(self, info: CardInfo) -> Iterator[Text]:
        for prefix, lead in (("sold_at", "Sold at"), ("found", "Found on")):
            if names := group(info.values, prefix):
                yield Text(f"{lead}: {', '.join(map(spoken, names))}", DIM)

    # Places

    def place_of(self, option: Option, question: Question) -> Key | None:
        return Key("place", spot.place) if (spot := _destination(option, question)) else None

    def needs_button(self, option: Option, question: Question) -> bool:
        """Most destinations are picked on the map alone."""
        spot = _destination(option, question)
        return not spot or spot.feature in LANDMARKS or option is question.options[0]

    def about_place(self, scene: Scene, place: int) -> tuple[str, list[Text]]:
        assert scene.game.board
        spot = next(spot for spot in scene.game.board.spots if spot.place == place)
        toll = f", and {spot.penalty} health to stop here" if spot.penalty else ""
        title, texts = spot.terrain, [Text(f"It takes {spot.cost}M to enter{toll}.")]
        for card in _standing(scene, place):
            info = scene.info(card)
            name = scene.title(card.controller) if info.type == "adventurer" else card.name
            texts.append(Text(f"Here: {name}"))
        for card in scene.zone("locations").cards:
            if card.place == place:
                title = card.name
                texts += [Text(text) for text in both_texts(scene.info(card))]
                sold = [f"{w.name} {w.values.get('price', 0)}" for w in wares(card, scene.game)]
                texts += [Text(f"It sells: {', '.join(sold)}.")] if sold else []
        return f"{spot.name}: {title}", texts

    # Teaching

    def pass_label(self, question: Question) -> str:
        view = question.view
        if view.stack:
            return super().pass_label(question)
        if view.me.values["rival"] or view.step == "fight":
            return "Fight on"
        return "End the turn" if view.step == "deal" and view.active == question.seat else "Go on"

    def tip(self, question: Question) -> str:
        kind, view = question.prompt.kind, question.view
        if kind == "plan":
            return f"Next: {_next_goal(question)}. Resting heals 2."
        if kind == "move":
            return "Pick a hex marked ▸, with the arrows and Enter or with a click."
        if kind == "priority" and not view.stack:
            return "Pick a numbered deed, or a • item to equip or use it."
        return super().tip(question)


def _destination(option: Option, question: Question) -> Spot | None:
    spots = question.game.board.spots if question.game.board and option.verb == "move" else ()
    return next((spot for spot in spots if spot.name == option.value), None)


def _standing(scene: Scene, place: int) -> list[CardView]:
    return [card for card in scene.zone("play").cards if card.place == place]


def _role(location: CardView, game: GameInfo) -> str:
    keywords = {keyword for ware in wares(location, game) for keyword in ware.keywords}
    shop = "belts" if "shard_belt" in keywords else "shop" if wares(location, game) else "site"
    return next(iter(group(game.cards[location.card].values, "role")), shop)


def _next_goal(question: Question) -> str:
    assert question.game.board
    values = question.view.me.values
    held = [question.cards[card.card] for card in question.view.in_play(question.seat)]
    tools = len({info.id for info in held if "magic_tool" in info.keywords})
    volcanoes = sum(spot.feature == "volcano" for spot in question.game.board.spots)
    if values["rank"] == len(RANKS) - 1:
        return "end a move on the Tomb (T)"
    if values["rank"] and not any("shard_belt" in info.keywords for info in held):
        return "buy a shard belt (B)"
    if values["rank"] and values["shards"] < volcanoes:
        return f"take the volcanoes' shards (V), {values['shards']} of {volcanoes}"
    if tools < TOOLS:
        return f"buy the Magic Tools at a shop ($), {tools} of {TOOLS}"
    return "visit the Orb (O)" if values["rank"] else "visit the Stone (S)"
