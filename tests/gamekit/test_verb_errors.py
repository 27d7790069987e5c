"""A verb from the kit is read strictly: it meets no placeholder, and may catch what it raises."""

import json

import pytest

import spellstack
from spellstack import gamekit as kit
from spellstack.loading import registry


class Paint(kit.Effect):
    def __init__(self, node):
        self.colour = ["red", "blue"].index(node["colour"].word())
        if self.colour == 1:
            raise kit.CardError(["name"], "no blue")
        try:
            self.on = node["on"].objects()
        except kit.CardError:
            self.on = node["on"].players()
        super().__init__(node.where(), f"paint {self.on.text}")


@pytest.fixture
def load(tmp_path, monkeypatch):
    steps = kit.usual_turn(hand=1)
    rules = kit.SimpleRules(
        "paints", players=range(2, 3), steps=steps, life=kit.Value("life"), starting_life=5
    )
    fields = {"colour": kit.WORD.needed("Which."), "on": kit.THINGS.needed("Whom or what.")}
    verbs = [kit.verb("paint", Paint, "Paints.", fields)]
    language = kit.SimpleLanguage(rules, [kit.TypeOfCard("trick")], verbs=verbs)
    monkeypatch.setattr(registry, "_known", dict(registry._known))
    kit.register(kit.Definition(language, folder=tmp_path, default_decks=("pots",)))
    for folder in ("sets", "decks"):
        (tmp_path / folder).mkdir()

    def load(colour, on):
        effect = {"do": "paint", "colour": colour, "on": on}
        card = {"id": "pot", "name": "Pot", "type": "trick", "effects": [effect]}
        deck = {"id": "pots", "main": {"pot": 5}}
        for file, content in [("sets", {"cards": [card]}), ("decks", {"decks": [deck]})]:
            text = json.dumps({"format": 1, "game": "paints", **content})
            (tmp_path / file / "all.json").write_text(text)
        return spellstack.load("paints")

    return load


def test_it_may_catch_an_error_and_read_the_value_in_another_way(load):
    assert load("red", "you").cards["pot"].text == "Paint you."


@pytest.mark.parametrize(("colour", "complaint"), [(3, "expected a word"), ("blue", "no blue")])
def test_its_mistakes_are_errors_of_the_card(load, colour, complaint):
    with pytest.raises(spellstack.CardFileError, match=complaint):
        load(colour, "you")
