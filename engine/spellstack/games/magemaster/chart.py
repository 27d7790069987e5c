"""The turn of Mage Master (G7, G8). This is the only place where its order is written."""

from transitions import Machine


def turn_machine(kind: type[Machine] = Machine, **settings: object) -> Machine:
    return kind(
        states=["setup", "start", "afflictions", "move", "land", "draw", "fight", "deal", "end"],
        initial="setup",
        transitions=[
            ["next", "setup", "start"],
            ["next", "start", "afflictions"],
            ["next", "afflictions", "move"],
            ["skip", "afflictions", "land"],
            ["next", "move", "land"],
            ["next", "land", "draw"],
            ["next", ["draw", "fight"], "deal"],
            ["fight", ["land", "draw", "fight", "deal"], "fight"],
            ["skip", ["land", "draw", "fight"], "end"],
            ["next", "deal", "end"],
            ["again", "end", "end"],
            ["next", "end", "start"],
        ],
        auto_transitions=False,
        **settings,  # type: ignore[arg-type]
    )
