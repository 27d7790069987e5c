"""How each game is laid out and taught. To add one, extend `Layout` and list it here."""

from spellstack_clients.tui.layouts.astral import Astral
from spellstack_clients.tui.layouts.base import Layout
from spellstack_clients.tui.layouts.magemaster import MageMaster
from spellstack_clients.tui.layouts.metamancers import Metamancers
from spellstack_clients.tui.layouts.realm import Realm

__all__ = ["LAYOUTS", "Layout", "layout_of"]

LAYOUTS: dict[str, Layout] = {
    "astral": Astral(),
    "magemaster": MageMaster(),
    "metamancers": Metamancers(),
    "realm": Realm(),
}


def layout_of(game: str) -> Layout:
    return LAYOUTS.get(game) or Layout()
