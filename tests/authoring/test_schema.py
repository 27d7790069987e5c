"""A game's JSON Schema accepts what the engine does, and refuses the usual mistakes."""

import json
from functools import cache
from pathlib import Path

import jsonschema_rs
import pytest
from jsonschema import Draft7Validator

import support.parley  # noqa: F401
from spellstack.cardfile.files import find_files
from spellstack.effects.syntax.shapes import Shape
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack.testing.card_suite import Suite
from spellstack_tools.authoring.reference import reference_for
from spellstack_tools.authoring.reference.examples import first_valid_example
from spellstack_tools.authoring.reference.tables import TABLES
from spellstack_tools.authoring.schema import schema_for, schema_text
from spellstack_tools.cli.main import main

ROOT = Path(__file__).parents[2]
GAMES = [*BUILT_IN, "parley"]
FOLDERS = [ROOT / "cards", ROOT / "tests" / "language", ROOT / "tests" / "rules"]


@cache
def validator(game):
    return Draft7Validator(schema_for(find_game(game)))


@cache
def quick_validator(game):
    return jsonschema_rs.Draft7Validator(schema_for(find_game(game)))


def faults(value, game="metamancers"):
    """The other validator says best what is wrong, but takes long to find that nothing is."""
    if quick_validator(game).is_valid(value):
        return []
    return [f"{error.json_path}: {error.message}" for error in validator(game).iter_errors(value)]


def engine_faults(value, folder):
    (folder / "cards.json").write_text(json.dumps(value))
    return Suite([folder]).all_problems()


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from objects_in(inner)


def file_of(**sections):
    return {"format": 1, **{name: [entry] for name, entry in sections.items()}}


def spell(**keys):
    return file_of(cards={"id": "zap", "name": "Zap", "type": "spell", **keys})


def doing(**effect):
    return spell(effects=[effect])


def having(ability):
    return file_of(cards={"id": "orb", "name": "Orb", "type": "artifact", "abilities": [ability]})


def scenario(**keys):
    return file_of(scenarios={"name": "a test", **keys})


DRAW = [{"do": "draw"}]


@pytest.mark.parametrize("game", GAMES)
def test_it_is_a_sound_schema(game):
    schema = schema_for(find_game(game))
    parts = schema["$defs"]
    # This draft's metaschema looks for parts under their older name.
    Draft7Validator.check_schema({**schema, "definitions": parts})
    used = {each["$ref"] for each in objects_in(schema) if "$ref" in each}
    assert used <= {f"#/$defs/{name}" for name in parts}


@pytest.mark.parametrize("game", BUILT_IN)
def test_the_committed_schema_is_current(game):
    committed = (ROOT / "cards" / game / f"{game}.schema.json").read_text("utf-8")
    # The order of some keys depends on the release of msgspec.
    is_current = json.loads(committed) == json.loads(schema_text(find_game(game)))
    assert is_current, "run: make generate"


@pytest.mark.parametrize("game", BUILT_IN)
def test_every_key_has_a_description_of_its_own(game, monkeypatch):
    monkeypatch.setattr("spellstack_tools.authoring.schema.writer.sentence", lambda expected: "")
    keys = [
        (key, about)
        for each in objects_in(schema_for(find_game(game)))
        if each.get("type") == "object" or "additionalProperties" in each
        for key, about in each.get("properties", {}).items()
    ]
    assert len(keys) > 300
    assert {key for key, about in keys if about is not True and not about["description"]} == set()


@pytest.mark.parametrize("path", find_files(FOLDERS), ids=lambda path: path.name)
def test_it_accepts_the_projects_files(path):
    value = json.loads(path.read_text("utf-8"))
    assert faults(value, value.get("game", BUILT_IN[0])) == []


def test_it_accepts_the_files_of_a_game_from_outside():
    for path in find_files([find_game("parley").folder]):
        assert faults(json.loads(path.read_text("utf-8")), "parley") == []
    assert faults(doing(do="tire", who="you"), "parley") == []
    assert faults(doing(do="tire"), "parley") != []
    assert faults(doing(do="tire", who="you")) != []


@pytest.mark.parametrize("game", GAMES)
def test_it_accepts_every_example_of_the_reference(game):
    definition = find_game(game)
    rows = [(table.place, row) for table in TABLES.values() for row in table.rows(definition)]
    examples = [first_valid_example(definition, place, row.examples) for place, row in rows]
    cards = [example.card for example in examples if example]
    assert len(cards) > 80
    assert faults({"format": 1, "cards": cards}, game) == []


def test_it_knows_every_key_that_a_scenario_is_checked_for(monkeypatch, tmp_path):
    """Some shapes are made as a scenario is read, so the schema cannot be derived from them."""
    keys, check = set(), Shape.accepts
    monkeypatch.setattr(Shape, "accepts", lambda *args: keys.update(args[0].fields) or check(*args))
    steps = [{"timed": [{"repeat": 1, "steps": [{"expect": {"p1": {"hand": 1}}}]}]}]
    given = {"p1": {"hand": [{"card": "blank"}], "metals": {}}}
    assert engine_faults(scenario(given=given, steps=steps), tmp_path) == []
    schema = schema_for(find_game("metamancers"))
    assert (
        keys - {key for each in objects_in(schema) for key in each.get("properties", ())} == set()
    )


OWN_KEYWORD = {"id": "lucky", "reminder": "Draw {n}.", "numbered": True}
OWN_KEYWORD["abilities"] = [{"when": "end step", "effects": [{"do": "draw", "amount": "n"}]}]

UNUSUAL = {
    "any letter case": doing(do=" Add Counters", counter="Rust", on={"all": "Active-Spell"}),
    "a type, an event and a metal": having({"as": "MELT", "metal": "Iron", "effects": DRAW}),
    "a duration": doing(do="modify", stat=["Attack"], add=1, until="End of turn"),
    "an event that ends it": having(
        {"effects": [{"do": "grant", "keyword": "taunt", "until": {"when": "Draw", "by": "you"}}]}
    ),
    "a name as a condition": spell(
        cost={"optional": {"kicked": {"any": 1}}},
        effects=[{"do": "if", "if": "kicked", "then": DRAW}],
    ),
    "a granted keyword of one's own": {**having({"grant": "lucky 2"}), "keywords": [OWN_KEYWORD]},
    "wide letters": doing(do="\uff44raw"),
    "3.0 for 3": spell(cost={"any": 2.0, "iron": "X"}, effects=[{"do": "draw", "amount": 3.0}]),
    "an id in another script": spell(id="火の玉", type="Spell", effects=DRAW),
    "counters in a filter": doing(
        do="destroy", on={"all": "card", "with": {"Counters.rust": {"equals": 1}}}
    ),
    "an own keyword": {**spell(type="ember", keywords="Lucky 2"), "keywords": [OWN_KEYWORD]},
    "a link to the schema": {
        "$schema": "metamancers.schema.json",
        "format": 1.0,
        "game": "METAMANCERS",
    },
    "a formula": scenario(parameters={"n": 2}, given={"p1": {"health": "=n * 3"}}),
}


@pytest.mark.parametrize("name", UNUSUAL)
def test_it_accepts_what_the_engine_does(name, tmp_path):
    assert engine_faults(UNUSUAL[name], tmp_path) == []
    assert faults(UNUSUAL[name]) == []


MISTAKES = [
    ({"cards": []}, "'format' is a required"),
    ({"format": 1, "card": []}, "'card' was unexpected"),
    (spell(type="spel"), ".type: 'spel'"),
    (spell(id="9 lives"), ".id: '9 lives'"),
    (spell(attack=1), "'attack' was unexpected"),
    (spell(type="creature", attack=1, health=1), "'defense' is a required"),
    (spell(cost={"irn": 1}), "'irn' was unexpected"),
    (spell(cost={"iron": "two"}), ".iron: 'two'"),
    (spell(cost={"quench": True}), "'quench' was unexpected"),
    (spell(melt={"iron": "x"}), "is not of type 'integer'"),
    (spell(targets={"foe": "creture"}), ".foe: 'creture'"),
    (spell(targets={"foe": {"of": "you"}}), "'is' is a required"),
    (spell(targets={"foe": {"is": "card", "in": "attic"}}), ".in: 'attic'"),
    (spell(targets={"foe": {"is": "card", "with": {"atack": {"equals": 1}}}}), "'atack'"),
    (spell(effects={"do": "draw"}), "is not of type 'array'"),
    (doing(amount=1), "'do' is a required"),
    (doing(do="drow"), ".do: 'drow'"),
    (doing(do="Draw", amont=1), "'amont' was unexpected"),
    (doing(do="damage", on="you"), "'amount' is a required"),
    (doing(do="damage", on="you", amount=1, kind="acid"), ".kind: 'acid'"),
    (doing(do="draw", amount="3"), ".amount: '3'"),
    (doing(do="draw", amount=1.5), ".amount: 1.5"),
    (doing(do="draw", amount=2_000_000), "greater than the maximum"),
    (doing(do="draw", amount={"plus": [1]}), "is too short"),
    (doing(do="draw", amount={"cuont": "creature"}), "'cuont' is not one of"),
    (doing(do="destroy", on={"is": "creature"}), "'is' is not one of"),
    (doing(do="modify", stat="attack", add=1, set=2), "is valid under each of"),
    (doing(do="one_of", options=[DRAW, [{"do": "drow"}]]), "options[1][0].do"),
    (having({"when": "destoyed", "effects": DRAW}), ".when: 'destoyed'"),
    (having({"wen": "destroyed", "effects": DRAW}), "'wen' was unexpected"),
    (having({"when": "draw", "at": "self", "effects": DRAW}), "'at'"),
    (having({"before": "play", "effects": DRAW}), ".before: 'play'"),
    (having({"when": "defeat", "effects": DRAW}), ".when: 'defeat'"),
    (having({"forbid": "resolve"}), ".forbid: 'resolve'"),
    (having({"forbid": "draw", "whom": "you"}), "'whom'"),
    (having({"forbid": "draw", "effects": DRAW}), "False schema does not allow"),
    (having({"while_in": "attic", "effects": DRAW}), ".while_in: 'attic'"),
    (having({"deny": {"ability": {}, "type": "creature"}}), "'ability' was unexpected"),
    (doing(do="draw", amount={"happened": "play", "during": "ever"}), ".during: 'ever'"),
    (doing(do="modify", stat="attack", add=1, until={"by": "you"}), "'when' is a required"),
    (spell(cost={"optional": {"kicked": {"tin": 1}}}), "'tin' was unexpected"),
    (spell(cost={"sacrifice": {"is": "creature", "cont": 2}}), "'cont' was unexpected"),
    (spell(cost={"move": {"is": "creature"}}), "'to' is a required"),
    (spell(alternatives=[{"from": "loft"}]), ".from: 'loft'"),
    (having({"as": "draw"}), "'effects' is a required"),
    (having({"grant": "prior"}), ".grant: 'prior'"),
    (file_of(decks={"id": "mine", "main": {}, "crucible": "x"}), "'metamancer' is a required"),
    (scenario(given={"p1": {"hnad": []}}), "'hnad' was unexpected"),
    (scenario(steps=[{"repeat": 2}]), "'steps' is a dependency"),
]


@pytest.mark.parametrize(("value", "told"), MISTAKES, ids=[told for _, told in MISTAKES])
def test_a_mistake_gets_one_error(value, told, tmp_path):
    assert engine_faults(value, tmp_path) != []
    [fault] = faults(value)
    assert told in fault


def test_the_command_prints_or_saves_it(tmp_path, capsys):
    assert main(["cards", "schema", "--game", "Astral", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == schema_for(find_game("astral"))
    assert main(["cards", "schema", "--output", str(file := tmp_path / "my.schema.json")]) == 0
    assert json.loads(file.read_text("utf-8")) == schema_for(find_game("metamancers"))


def test_the_command_prints_a_games_own_reference(capsys):
    assert main(["cards", "schema", "--game", "parley", "--reference"]) == 0
    page = capsys.readouterr().out
    assert "| `tire` | **`who`** | Players lose 1 health. |" in page
    assert '`{"do": "search", "for": "ally", "up_to": 2}`' in page
    assert "quench" not in page
    assert main(["cards", "schema", "--reference", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed == {"reference": reference_for(find_game("metamancers"))}


@pytest.mark.parametrize(
    ("flags", "told"),
    [(["--game", "astrl"], 'did you mean "astral"?'), (["--output", "."], "cannot save to .")],
)
def test_the_command_refuses_unusable_arguments(flags, told, capsys):
    assert main(["cards", "schema", *flags]) == 2
    assert told in capsys.readouterr().err
