"""The turn of Astral Masters (A3, A9, A12). This is the only place where its order is written."""

from transitions import Machine


def turn_machine(kind: type[Machine] = Machine, **settings: object) -> Machine:
    return kind(
        states=["setup", "start", "main", "attack", "end", "cleanup"],
        initial="setup",
        transitions=[
            ["next", "setup", "start"],
            ["next", "start", "main"],
            ["next", "main", "attack"],
            ["again", "attack", "attack"],
            ["next", "attack", "end"],
            ["next", "end", "cleanup"],
            ["again", "cleanup", "cleanup"],
            ["next", "cleanup", "start"],
            ["end_turn", ["start", "main", "attack", "end", "cleanup"], "cleanup"],
        ],
        auto_transitions=False,
        **settings,  # type: ignore[arg-type]
    )
