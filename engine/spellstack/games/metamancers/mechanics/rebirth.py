"""Rebirth (M31)."""

from typing import Final, final

from spellstack.effects.rules import DESTROYED, rules_of
from spellstack.games.metamancers.definitions import QUENCHED, REBIRTH, REBORN
from spellstack.kernel.definitions import new_channel
from spellstack.kernel.events import Event, EventKind, record
from spellstack.kernel.hooks import install_hook
from spellstack.kernel.modifiers import stat_of
from spellstack.kernel.programs import Ability, Frame, Locals
from spellstack.kernel.refs import NOBODY, PLAY
from spellstack.kernel.turns import NEXT_TURN, NEXT_TURN_OF
from spellstack.kernel.world import World
from spellstack.kernel.zones import enter_play, move

RETURNED: Final = EventKind("rebirth", "{subject} is reborn.")


@final
class ResetRebirth(Ability):
    """Gives the cards their Rebirth back as the next turn begins: cleanup can still kill them."""

    def expired(self, world: World, frame: Frame) -> None:
        for pile in world.piles:
            for obj in pile:
                if obj.flags & REBORN:
                    world.edit(obj.ref).flags &= ~REBORN


REBIRTH_RESET: Final = ResetRebirth("", "renewal", Locals(), new_channel())


def revive(world: World, event: Event) -> None:
    """Brings back a card that has just left play, if Rebirth says so."""
    remains = world.find(event.target)
    if event.kind is not DESTROYED or remains is None or remains.flags & REBORN:
        return
    last = world.last_known(event.subject)
    if last is None or not stat_of(world, last, REBIRTH):
        return
    owner = remains.owner
    if world.is_out(owner) or not rules_of(world).may_control(world, owner, remains):
        return
    if not world.hooks[REBIRTH_RESET.channel]:
        following = world.seat_after(world.active)
        frame = REBIRTH_RESET.start(following, NOBODY)
        if world.config.revision == 1:
            install_hook(world, REBIRTH_RESET, frame, following, NEXT_TURN_OF[following])
        else:  # That seat may go out first, or another take an extra turn.
            install_hook(world, REBIRTH_RESET, frame, NOBODY, NEXT_TURN)
    reborn = move(world, remains, PLAY)
    reborn.flags |= REBORN
    record(world, Event(RETURNED, reborn.owner, reborn.ref))
    enter_play(world, reborn)
    world.edit(reborn.ref).flags &= ~QUENCHED
