"""The base layout. It goes by zones, values and options alone, so it can show any game."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from rich.text import Text

from spellstack_clients.sdk import CardInfo, CardView, Option, Question
from spellstack_clients.text.changes import carried_words, tag_words, true_name
from spellstack_clients.text.choices import own_values
from spellstack_clients.text.values import counted, group, groups, named, price, singles, spoken
from spellstack_clients.tui.drawing import numbers, status
from spellstack_clients.tui.drawing.blocks import DIM, Row, Rows, line
from spellstack_clients.tui.drawing.cards import CardRenderer
from spellstack_clients.tui.scene import Key, Scene


class Layout:
    """`far` fills the panel above the stack, and `near` the one below it."""

    name = "any"  # Its classes in the style sheet.
    title = ""
    stats: tuple[str, ...] = ("attack", "health", "life", "defense")  # Shown on a card's block.
    types_with_stats: tuple[str, ...] = ()  # If not all have them.
    spent_tag = ""  # A card that has it is dimmed.
    pins_opponents = False  # `far` starts with a line for each, which never scrolls.
    legend: Sequence[Text] = ()  # What the board's own signs mean.
    pitch_verb = ""  # Gives up a card for resources. It has a key, and is never a default.
    pitch_key = ""
    pitch_limit = ""  # When it is allowed.
    words: ClassVar[dict[str, str]] = {}  # The game's terms, each with its meaning.
    primer: tuple[str, ...] = ()  # How it is played, for the help screen.

    def renderer(self, scene: Scene) -> CardRenderer:
        return CardRenderer(scene, self)

    # The board

    def far(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        shared = status.piles(scene, None, ()) + self.renderer(scene).chips(scene.in_play(None))
        for sides in zip(*(self.side(scene, seat, height) for seat in scene.far), strict=True):
            yield [row for side in sides for row in side] + [Row(shared)]

    def near(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        return self.side(scene, scene.near, height)

    def side(self, scene: Scene, seat: int, height: int) -> Iterator[Rows]:
        """One player and their cards in play."""
        values = scene.view.players[seat].values
        sheet = [status.player(scene, seat, numbers.labelled(singles(values)))]
        for name, members in groups(values).items():
            if name != "counters":  # They stand beside the player's name.
                sheet.append(line((f" {name} ", DIM), numbers.amounts(members, "  ")))
        sheet += status.piles(scene, seat, ())
        renderer, cards = self.renderer(scene), scene.in_play(seat)
        yield [Row(sheet), Row([renderer.box(card, 0) for card in cards])]
        yield [Row(sheet), Row(renderer.chips(cards))]

    def hand(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        """The hands that may be seen: one's own, or in a replay perhaps all."""
        renderer, hands = self.renderer(scene), self.hands(scene)
        if len(hands) == 1:
            yield from renderer.hand(next(iter(hands.values())), width, height)
            return
        names = {s: line((f"{scene.title(s)}:", status.side_style(scene, s))) for s in hands}
        yield [Row([names[seat], *renderer.chips(held)]) for seat, held in hands.items()]

    def hand_title(self, scene: Scene) -> str:
        """Empty, if that panel has nothing to show."""
        titles = [scene.pile_title("hand", seat) for seat in self.hands(scene)]
        return "Hands" if len(titles) > 2 else ", and ".join(titles)

    def hands(self, scene: Scene) -> Mapping[int, Sequence[CardView]]:
        zones = {seat: scene.zone("hand", seat) for seat in (*scene.far, scene.near)}
        return {
            seat: zone.cards
            for seat, zone in zones.items()
            if seat == scene.view.seat or (zone.cards and len(zone.cards) == zone.size)
        }

    # Cards

    def cost(self, info: CardInfo) -> Text:
        if "cost" in info.values:
            return Text(str(info.values["cost"]), "bold blue")
        return numbers.initials(price(info, "cost"))

    def pitch_value(self, info: CardInfo) -> Text:
        return Text()

    def prices(self, info: CardInfo) -> Iterator[Text]:
        """In full, for reading."""
        if "cost" in info.values:
            yield Text(f"Costs {info.values['cost']}")
        for name, members in groups(info.values).items():
            yield Text.assemble(f"{spoken(name).capitalize()}: ", numbers.amounts(members))

    def state(self, scene: Scene, card: CardView) -> list[str]:
        """What has become of a card in play: its tags, counters, numbers and host."""
        printed = scene.info(card).keywords
        words = true_name(card, scene.game.cards) + carried_words(card)
        words += tag_words(tag for tag in card.tags if tag not in (*printed, "token"))
        words += counted(group(card.values, "counters"))
        words += named({n: v for n, v in singles(own_values(card)).items() if n not in self.stats})
        if card.choice_text:  # A mode's words are too long for a card's block.
            words.append(
                f"mode {card.values['mode']}" if "mode" in card.values else card.choice_text
            )
        host = card.host
        if host and not (host.kind == "player" and host.seat == card.controller):
            words.append(f"on {scene.who(host.seat) if host.kind == 'player' else host.name}")
        return words + ([] if card.place is None else [f"at {card.place}"])

    # Places

    def place_of(self, option: Option, question: Question) -> Key | None:
        """The place on the board that an option picks."""
        return None

    def needs_button(self, option: Option, question: Question) -> bool:
        return True

    def about_place(self, scene: Scene, place: int) -> tuple[str, list[Text]]:
        return f"Place {place}", []

    # Teaching

    def pass_label(self, question: Question) -> str:
        return "Let it resolve" if question.view.stack else "Pass"

    def tip(self, question: Question) -> str:
        """One line on what to do now."""
        if question.prompt.kind != "priority":
            return "Pick an answer with ← → and Enter, its number, or a click."
        if question.view.stack:
            return "You may answer with a card marked •. Your answer would resolve first."
        return "Cards marked • can be used: reach one with Tab, and pick it with Enter."
