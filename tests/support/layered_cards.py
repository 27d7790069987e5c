"""Cards with other ways to be played, hidden faces, restrictions and layers."""

DRAW = {"do": "draw"}
BODY = {"attack": 2, "health": 2, "defense": 0}
HIT = {"targets": {"t": "any"}, "effects": [{"do": "damage", "on": "t", "amount": 1}]}
PRICE = {"any": 1}
FLYING = {"id": "t_flying", "reminder": "It flies.", "abilities": [{"modify": "defense", "add": 1}]}
ALL = {"all": "creature"}


def card(id, type, **keys):
    body = BODY if type == "creature" else {}
    return {"id": id, "name": id.title(), "type": type, **body, **keys}


def spell(id, *effects, **keys):
    return card(id, "spell", effects=list(effects), **keys)


def affix(id, *abilities):
    return card(id, "affix", abilities=list(abilities))


def extra(name, amount):
    return {"do": "if", "if": name, "then": [{"do": "damage", "on": "t", "amount": amount}]}


CARDS = [
    card("mask", "creature", token=True),
    card(
        "morph",
        "creature",
        cost=PRICE,
        face_down="mask",
        abilities=[{"while_in": "face down", "at_once": True, "cost": PRICE}],
    ),
    card("giant", "creature", faces=["stomp"]),
    card("stomp", "spell", token=True, **HIT),
    card(
        "force",
        "spell",
        cost={"any": 5},
        alternatives=[{"as": "pitched", "cost": {"purge": {"is": "card", "in": "hand"}}}],
        **HIT,
    ),
    spell(
        "burst",
        extra("kicked", 10),
        {"do": "damage", "on": "t", "amount": "kicks"},
        targets={"t": "any"},
        cost={"optional": {"kicked": PRICE}, "repeatable": {"kicks": PRICE}},
    ),
    spell("feast", DRAW, cost={"one_of": {"fed": {"discard": 1}, "bled": {"health": 3}}}),
    spell(
        "chord",
        DRAW,
        cost={"any": 2, "quench_others": {"is": "creature", "up_to": "any", "pays": 1}},
    ),
    spell("rite", DRAW, cost={"reveal": "creature", "move": {"is": "creature", "to": "hand"}}),
    card(
        "command",
        "spell",
        choose=2,
        modes=[HIT, {"effects": [DRAW]}, {"effects": [{"do": "heal", "amount": 2}]}],
    ),
    spell("gift", {"do": "play", "on": {"is": "card", "in": "hand", "of": "you"}, "cost": {}}),
    spell(
        "echo",
        {"do": "copy", "on": "it", "amount": 2, "new_targets": True},
        targets={"it": "spell"},
        keywords=["prior"],
    ),
    spell("glyph", {"do": "create", "card": ["giant", "morph"], "offer": 2, "to": "hand"}),
    spell(
        "bargain",
        {"do": "modify", "stat": "cost", "add": -2, "now": True, "on": {"top": 1}},
        DRAW,
    ),
    card(
        "mage",
        "creature",
        effects=[{"do": "name_card", "as": "banned"}],
        abilities=[{"forbid": "play", "what": {"is": "card", "card": "banned"}}],
    ),
    card(
        "wraith",
        "creature",
        abilities=[
            {"while_in": "hand", "cost": {"discard": "self"}, "effects": [DRAW]},
            {"while_in": "junkyard", "cost": {"purge": "self"}, "effects": [DRAW]},
        ],
    ),
    card("rager", "creature", abilities=[{"require": "attack", "what": "self"}]),
    card("walker", "artifact", counters={"loyalty": 3}),
    affix("shroud", {"forbid": "target", "what": "creature"}),
    affix("peace", {"forbid": "attack"}),
    affix("theft", {"allow": {"is": "spell", "in": "junkyard", "of": "opponent"}}),
    affix(
        "wings",
        {"grant": ["t_flying", "taunt"], "on": ALL},
        {"grant": {"type": "artifact", "subtype": "bird"}, "on": ALL},
        {"deny": {"subtype": "golem"}, "on": ALL},
    ),
    card("anger", "creature", abilities=[{"while_in": "junkyard", "grant": "t_flying", "on": ALL}]),
]
FILE = {"format": 1, "keywords": [FLYING], "cards": CARDS}
