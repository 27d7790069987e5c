"""A player's loss of life, whether damage or the verb `lose` causes it."""

from typing import Final, final

from mypy_extensions import i64

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.words import EventWord, Narrowing, player_role
from spellstack.kernel import needs
from spellstack.kernel.events import Event, EventKind, amended_amount, notify
from spellstack.kernel.world import World

LIFE_LOSS: Final = EventKind("life_loss", "")  # Its `word` is BY_DAMAGE, or else empty.
BY_DAMAGE: Final = "damage"


def amended_life_loss(world: World, seat: i64, source: i64, amount: i64, cause: str) -> i64:
    """What cards leave of a loss."""
    return amended_amount(world, Event(LIFE_LOSS, seat, seat, source, amount, word=cause))


def announce_life_loss(world: World, seat: i64, source: i64, amount: i64, cause: str) -> None:
    """Once it has been taken, so that an ability's "if" sees what is left."""
    if amount > 0:
        notify(world, Event(LIFE_LOSS, seat, seat, source, amount, word=cause))


@final
class OfCause(Narrowing):
    def __init__(self, node: Node) -> None:
        super().__init__("")
        node.scope.card.needs.features |= needs.LIFE_LOSSES
        self.damage: bool | None = node["damage"].value if node.has("damage") else None
        if self.damage is not None:
            self.text = " to damage" if self.damage else " other than to damage"

    def narrow(self, event: Event) -> Event | None:
        return event if self.damage is None or self.damage == (event.word == BY_DAMAGE) else None


def life_loss_word(life: str) -> EventWord:
    return EventWord(
        LIFE_LOSS,
        f"{{by}} lose{{by_s}} {life}{{detail}}",
        {"by": player_role("Who does.")},
        amount=True,
        proposed=True,
        is_sudden=True,
        fields={"damage": shapes.FLAG.optional("Only a loss to damage, or only another.")},
        narrow=OfCause,
        noun="that loss",
        modal=f"{{by}} {{aux}} lose {life}{{detail}}",
        total=f"the total {life} lost{{by_all_cause}}{{detail}}",
        past=f"{{by}} lost {life}{{detail}}",
        forbidden=f"{{by_all}} cannot lose {life}{{detail}}",
        about=f"A player loses {life}, to damage or to the verb `lose`, but not as a cost. "
        "The damage is still dealt in full, whatever becomes of the loss.",
        example=f'{{"when": "lose {life}", "by": "you"}}',
    )
