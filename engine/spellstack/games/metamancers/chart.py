"""The turn of Metamancers (M2, M4 to M10). This is the only place where its order is written."""

from transitions import Machine


def turn_machine(kind: type[Machine] = Machine, **settings: object) -> Machine:
    return kind(
        states=["setup", "stoke", "draw", "main", "end", "experience", "cleanup"],
        initial="setup",
        transitions=[
            ["next", "setup", "stoke"],
            ["next", "stoke", "draw"],
            ["next", "draw", "main"],
            ["next", "main", "end"],
            ["next", "end", "experience"],
            ["next", "experience", "cleanup"],
            ["again", "cleanup", "cleanup"],
            ["next", "cleanup", "stoke"],
            ["end_turn", ["stoke", "draw", "main", "end"], "experience"],
            ["end_turn", "cleanup", "cleanup"],
        ],
        auto_transitions=False,
        **settings,  # type: ignore[arg-type]
    )
