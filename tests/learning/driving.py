"""Ways to set up and play environments."""

import json

from spellstack_clients import learning

MATCHES = [
    ("metamancers", ["kiln_rush", "quicksilver_wards"]),
    ("metamancers", ["aether_ascent", "cold_verdict"]),
    ("metamancers", ["gilded_host", "sparkworks"]),
    ("astral", ["wildwood", "starfall"]),
    ("astral", ["ashen_raid", "gravetide"]),
]
GAMES = ["metamancers", "astral"]
BEAM = {
    "id": "beam",
    "name": "Beam",
    "type": "spell",
    "cost": {"mana": "x"},
    "effects": [{"do": "damage", "on": "opponent", "amount": "x"}],
}


def legal(observation):
    return observation["action_mask"].nonzero()[0].tolist()


def questions(env, chooser):
    """Plays at random to the end, and yields each observation before it is answered."""
    while not env.terminations["player_0"] and not env.truncations["player_0"]:
        observation = env.observe(env.agent_selection)
        yield observation
        env.step(chooser.choice(legal(observation)))


def same(one, other):
    return all((one[key] == other[key]).all() for key in ("observation", "action_mask"))


def features(env, agent=None):
    """Those that are not 0, by name."""
    numbers = env.observe(agent or env.agent_selection)["observation"]
    return {env.layout.features[at]: float(numbers[at]) for at in numbers.nonzero()[0]}


def actions(env):
    return [env.layout.actions[action] for action in legal(env.observe(env.agent_selection))]


def act(env, *names):
    for name in names:
        env.step(env.layout.actions.index(name))


def card_file(folder, game, **sections):
    path = folder / "cards.json"
    path.write_text(json.dumps({"format": 1, "game": game, **sections}))
    return path


def staged(folder, game, given, cards=(), **arguments):
    """An environment at a scenario's position."""
    scenario = {"name": "here", "given": given, "steps": ["p1 pass"]}
    path = card_file(folder, game, cards=cards, scenarios=[scenario])
    env = learning.raw_env(game, **arguments)
    env.reset(options={"state": env.game.from_scenario(path, "here")})
    return env
