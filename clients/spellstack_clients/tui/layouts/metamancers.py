"""Metamancers: a sheet of metals and talents for each side, then creatures and waiting spells."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from rich.text import Text

from spellstack_clients.sdk import CardInfo, CardView, Question
from spellstack_clients.text.changes import has_type
from spellstack_clients.text.values import group, price
from spellstack_clients.tui.drawing import numbers, status
from spellstack_clients.tui.drawing.blocks import DIM, Block, Row, Rows, line, spaced
from spellstack_clients.tui.drawing.cards import CardRenderer
from spellstack_clients.tui.layouts.base import Layout
from spellstack_clients.tui.scene import Scene

BOXES_FROM = 7  # Lines for one side.
GROUPS = {
    "metamancer": "fixtures",
    "crucible": "fixtures",
    "ember": "fixtures",
    "talent": "talents",
    "active_spell": "waiting",
}


class Side:
    """The blocks of one player, ready to be arranged."""

    def __init__(self, scene: Scene, renderer: CardRenderer, seat: int) -> None:
        self._renderer, self._name = renderer, line((f" {scene.title(seat)}:", "magenta"))
        values = scene.view.players[seat].values
        self._is_out = scene.view.players[seat].out and len(scene.far) > 1  # While others play on.
        xp = numbers.labelled({"xp": values["xp"]})
        vitals = Text.assemble((f"♥ {values['health']}", "bold red"), "  ", xp)
        self.player = status.player(scene, seat, Text() if self._is_out else vitals)
        self.metals = group(values, "metals")
        self.piles = [status.pile(scene, name, seat) for name in ("hand", "deck", "junkyard")]
        if scene.zone("purged", seat).size:  # Cards may be played from there.
            self.piles.append(status.pile(scene, "purged", seat))
        cards = self._cards = defaultdict[str, list[CardView]](list)
        for card in scene.in_play(seat):
            info = scene.info(card)
            is_creature = has_type(card, info, "creature")
            cards["creatures" if is_creature else GROUPS.get(info.type, "others")].append(card)
        creatures, others = renderer.chips(cards["creatures"]), renderer.chips(cards["others"])
        self._bodies = creatures + others
        self._waiting = renderer.labelled("waiting", cards["waiting"])
        talents = renderer.labelled("talents", cards["talents"])
        self.fixed = renderer.chips(cards["fixtures"]) + talents
        self.threats = creatures + self._waiting + others
        # What neither `summary` nor `threats` has.
        self.rest = [] if self._is_out else self.fixed + self.piles[1:]

    def summary(self) -> Row:
        """What fits on one line."""
        metals = Text(" ").join(numbers.initials({name: n}) for name, n in self.metals.items())
        more = [self.piles[0], line(" ", metals or ("no metals", DIM))]
        return Row([self.player] if self._is_out else [self.player, *more])

    def in_full(self, text_lines: int | None) -> Rows:
        """Its cards are boxes with that much text, or with None chips."""
        if self._is_out:
            return [Row([self.player])]
        cards = Row(self._bodies)
        if text_lines is not None:
            bodies = self._cards["creatures"] + self._cards["others"]
            cards = Row([self._renderer.box(card, text_lines) for card in bodies], 0)
        metals = line((" metals ", DIM), numbers.amounts(self.metals, "  ") or "none")
        head = [Row([self.player, *self.piles]), Row([metals])]
        return [*head, Row(self.fixed), cards, Row(self._waiting)]

    def named(self, blocks: list[Block]) -> Row:
        """The player's name takes the place of any labels."""
        return Row([self._name, *(block for block in blocks if block.key)] if blocks else [])


class Metamancers(Layout):
    name = "metamancers"
    title = "Metamancers"
    stats = ("attack", "health", "defense")
    spent_tag = "quenched"
    pins_opponents = True
    pitch_verb, pitch_key = "melt", "m"
    pitch_limit = "The limit: one card in your main phase, one resource in any turn."
    words: ClassVar[dict[str, str]] = {
        "active_spell": "It waits in play after it resolves, until it is spent.",
        "resource": "It can only be melted: one in every turn, an opponent's too.",
        "powder": "You may melt any number of these.",
        "quench": "A quenched card cannot act until it is stoked, as its player's turn begins.",
        "melt": "Give up a card from hand for its metals, which keep from turn to turn.",
        "purge": "Remove a card from the game.",
        "junkyard": "Where melted, spent and destroyed cards go.",
        "talent": "Bought with experience at the end of your turn. You can have five.",
        "aethereal": "Such damage cannot be prevented.",
        "ember": "It adds its abilities to your Crucible, which holds four.",
        "affix": "It stays in play: as an aura on you, or as a curse on an opponent.",
    }
    primer = (
        "Bring each opponent's health to 0.",
        (
            "Cards cost metals, which come from melting cards in your hand. In your main phase "
            "you may melt one card, and in every turn one resource as well. Metals keep."
        ),
        (
            "A cost of 2i+1 is 2 iron and 1 of any metal: g gold, s silver, i iron, c copper, "
            "p platinum."
        ),
        (
            "A creature's numbers are attack/health/defense. Pick one in your main phase to attack "
            "with it. A creature that is attacked strikes back with its defense, and damage stays."
        ),
        (
            "What is played waits on the stack, and the other side may answer it with a Prior "
            "card. When all pass, the top item resolves."
        ),
        "A turn in which you play a card earns 1 experience (xp), which buys talents.",
        "With three or four players, each plays alone, and the last one standing wins.",
    )

    def far(self, scene: Scene, width: int, height: int) -> Iterator[Rows]:
        if len(scene.far) == 1:
            yield from super().far(scene, width, height)
            return
        sides = [Side(scene, self.renderer(scene), seat) for seat in scene.far]
        for text_lines in (3, 0, None):
            yield spaced(side.in_full(text_lines) for side in sides)
        pairs = [[side.summary(), Row(side.threats + side.rest)] for side in sides]
        yield spaced(pairs)
        yield [row for pair in pairs for row in pair]
        # In case it must scroll, every opponent stays in sight, and then what a decision needs.
        yield [
            *(side.summary() for side in sides),
            *(side.named(side.threats) for side in sides),
            *(side.named(side.rest) for side in sides),
        ]

    def side(self, scene: Scene, seat: int, height: int) -> Iterator[Rows]:
        side = Side(scene, self.renderer(scene), seat)
        yield from map(side.in_full, (5, 3, 0, None) if height >= BOXES_FROM else (None,))
        # In case it must scroll, what a decision needs comes first.
        metals = line(" ", numbers.amounts(side.metals, " ") or ("no metals", DIM))
        yield [Row([side.player, metals]), Row([*side.threats, *side.fixed, *side.piles])]

    def hands(self, scene: Scene) -> Mapping[int, Sequence[CardView]]:
        """Several known hands would crowd out the person's own. Their piles show them."""
        hands = super().hands(scene)
        if len(scene.far) > 1 and scene.you == scene.near and scene.you in hands:
            return {scene.near: hands[scene.near]}
        return hands

    def cost(self, info: CardInfo) -> Text:
        if info.type == "resource":
            return Text()
        return super().cost(info) or Text("free")

    def pitch_value(self, info: CardInfo) -> Text:
        melt = group(info.values, "melt")
        return Text.assemble(("melt ", DIM), numbers.initials(melt)) if melt else Text()

    def prices(self, info: CardInfo) -> Iterator[Text]:
        for prefix, lead in (("cost", "Costs "), ("melt", "Melts for ")):
            if members := price(info, prefix):
                yield Text.assemble(lead, numbers.amounts(members))

    def pass_label(self, question: Question) -> str:
        view = question.view
        ends_main = not view.stack and (view.active, view.step) == (question.seat, "main")
        return "End main phase" if ends_main else super().pass_label(question)

    def tip(self, question: Question) -> str:
        view, verbs = question.view, {option.verb for option in question.options}
        if question.prompt.kind == "buy":
            return "Talents stay in play for good. Experience keeps, if you would rather save it."
        if question.prompt.kind != "priority":
            return super().tip(question)
        if view.stack and verbs <= {"pass", "melt"}:
            return "Only a Prior card can answer it. Melting a ◦ card now might pay for one."
        if view.stack:
            return super().tip(question)
        if view.active != question.seat and "melt" in verbs:
            return "You may melt a resource in an opponent's turn too: press m on a ◦ card."
        if "melt" in verbs and not verbs & {"play", "attack"}:
            return "Cards cost metals. To get some, melt a card: choose one, and press m."
        if "attack" in verbs:
            return "Pick a creature marked • to attack with it. Then pick its target."
        both = "To play a • card, press Enter twice. To melt a • or ◦ card, press m."
        return both if "melt" in verbs else ""
