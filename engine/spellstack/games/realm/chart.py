"""The turn of the Realm (R2, R6). This is the only place where its order is written."""

from transitions import Machine


def turn_machine(kind: type[Machine] = Machine, **settings: object) -> Machine:
    return kind(
        states=["setup", "start", "prepare", "move", "encounter", "meet", "fight", "blows", "end"],
        initial="setup",
        transitions=[
            ["next", "setup", "start"],
            ["next", "start", "prepare"],
            ["skip", "start", "end"],
            ["next", "prepare", "move"],
            ["next", "move", "encounter"],
            ["next", "encounter", "meet"],
            ["again", "meet", "meet"],
            ["fight", "meet", "fight"],
            ["next", "fight", "blows"],
            ["next", "blows", "meet"],
            ["next", "meet", "end"],
            ["again", "end", "end"],
            ["next", "end", "start"],
        ],
        auto_transitions=False,
        **settings,  # type: ignore[arg-type]
    )
