"""A card's text, rarity, number, artist, art and meta: in games, `cards show` and sheets."""

import base64
import json
import os
import pickle
import re

import openpyxl
import pytest

import spellstack
import support.parley  # noqa: F401 (registers the game)
from authoring.driving_tools import tool
from authoring.exporting import Exported, parsed
from cardfile.samples import creature, deck_with, problems, spell, write
from spellstack.cardfile import art
from spellstack.cardfile.metadata import metadata_of
from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.words import CardType
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack_clients.prompt.describe import card_text
from spellstack_tools.authoring.show import listing

# Each is one pixel.
IMAGES = {
    "png": (
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR42mNgAAAAAgAB5Sfe/AAAAABJRU5E"
        "rkJggg=="
    ),
    "jpeg": (
        "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAgGBgcGBQgHBwcJCQgKDBQNDAsLDBkSEw8UHRofHh0aHBwgJC4n"
        "ICIsIxwcKDcpLDAxNDQ0Hyc5PTgyPC4zNDL/wAALCAABAAEBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAACP/E"
        "ABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8AP7//2Q=="
    ),
    "gif": ("R0lGODdhAQABAIEAAAAAAAAAAAAAAAAAACwAAAAAAQABAAAIBAABBAQAOw=="),
    "webp": ("UklGRhoAAABXRUJQVlA4TA4AAAAvAAAAAAcQEf0PRET/Aw=="),
}
PNG = base64.b64decode(IMAGES["png"])
META = {"set": "007", "wave": 2, "foil": True, "Price": 2.5, "sku": 10**14, "log": ["a\nb", None]}
KEYS = {"text": "Zap!\n<b>Zap</b>.", "rarity": "rare", "number": "017", "artist": "Zoë <Ng>"}
KEYS |= {"art": "art/zap.png", "meta": META}


def picture(folder, data=PNG, name="art/zap.png"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_bytes(data)


@pytest.fixture
def mine(tmp_path):
    picture(tmp_path)
    cards = [
        creature(id="plain"),
        creature(number="17a", rarity="Mythic Rare", text="Flying"),
        spell(**KEYS),
        creature(id="ninth", number=9, art="art\\zap.png"),
    ]
    return write(tmp_path, cards=cards, decks=[deck_with("test_zap")])


@pytest.mark.parametrize("game", [*BUILT_IN, "parley"])
def test_every_game_takes_them(tmp_path, game):
    picture(tmp_path)
    entry = next(each for each in find_game(game).catalogue.cards.values() if each.card.info.text)
    file = write(tmp_path, game=game, cards=[entry.raw | KEYS])
    assert tool("cards", "check", file).status == 0
    [card] = tool("cards", "show", file, "--json").json["cards"]
    assert {key: card[key] for key in KEYS} == KEYS
    assert card["generated_text"] == entry.card.info.text


def test_a_key_of_the_games_own_keeps_its_meaning():
    numbered = CardType("tile", 1, {"number": shapes.COUNT}, permanent=True)
    assert metadata_of({"number": 3, "rarity": 1}, numbered) == {"rarity": 1}


def test_a_game_has_them_and_never_opens_the_picture(mine):
    (mine.parent / "art/zap.png").unlink()
    loaded = spellstack.load(decks=[mine, "kiln_rush"])
    for game in (loaded, pickle.loads(pickle.dumps(loaded))):
        info = game.cards["test_zap"]
        assert (info.text, info.rules_text) == (KEYS["text"], "Draw a card.")
        assert (info.rarity, info.number, info.artist) == ("rare", "017", KEYS["artist"])
        assert (game.meta["test_zap"], game.meta["douse"]) == (META, {})
        assert game.cards["douse"].generated_text is None


def test_a_player_who_inspects_a_card_sees_what_it_does(mine):
    info = spellstack.load(decks=[mine, "kiln_rush"]).cards["test_zap"]
    assert card_text(info).endswith("Zap! <b>Zap</b>. Generated text: Draw a card.")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"art": "../zap.png"}, "within the card file's folder"),
        ({"art": "/zap.png"}, "within the card file's folder"),
        ({"art": "C:zap.png"}, "within the card file's folder"),
        ({"art": "zap.svg"}, "PNG, JPEG, GIF or WebP file"),
        ({"art": "art/Zap.jpg"}, 'no file in the card file\'s folder; did you mean "zap.png"?'),
        ({"art": f"{'z' * 300}.png"}, "zzz"),
        ({"art": 3}, "expected text"),
        ({"number": 1.5}, "a whole number, or text in quotes"),
        ({"artist": "a\nb"}, "a line break"),
        ({"text": "\x1b[2J"}, "control character"),
        ({"meta": {"a": ["\x1b"]}}, "control character"),
        ({"meta": {"id": 10**20}}, "put it in quotes"),
        ({"meta": {"a": json.loads("[" * 16 + "]" * 16)}}, "16 levels"),
        ({"meta": []}, "expected an object"),
    ],
)
def test_a_mistake_is_reported_at_its_key(tmp_path, keys, message):
    picture(tmp_path)
    [problem] = problems(tmp_path, cards=[spell(**keys)])
    assert message in problem.message
    assert problem.line
    assert problem.field.startswith(*keys)


def test_meta_counts_towards_a_cards_size(tmp_path):
    [problem] = problems(tmp_path, cards=[spell(meta={"a": "a" * 70_000})])
    assert "64 KiB" in problem.message


@pytest.mark.parametrize("kind", IMAGES)
def test_a_picture_must_be_a_whole_image(tmp_path, kind):
    data, cards = base64.b64decode(IMAGES[kind]), [spell(art=f"zap.{kind}")]
    picture(tmp_path, data, f"zap.{kind}")
    assert not problems(tmp_path, cards=cards)
    for bad, why in [
        (data[:-3], "whole"),
        (b"<p>", "whole"),
        (data.ljust(art.MAX_BYTES + 1), "MiB"),
    ]:
        picture(tmp_path, bad, f"zap.{kind}")
        assert why in problems(tmp_path, cards=cards)[0].message


def test_a_picture_is_no_pipe_and_no_link_out_of_the_folder(tmp_path):
    picture(tmp_path)
    (folder := tmp_path / "set").mkdir()
    (folder / "link.png").symlink_to(tmp_path / "art/zap.png")
    os.mkfifo(folder / "pipe.png")
    link, pipe = problems(folder, cards=[spell(art="link.png"), creature(art="pipe.png")])
    assert "outside" in link.message
    assert "is no file" in pipe.message


def test_copies_need_no_pictures(tmp_path):
    assert not problems(tmp_path, copies=True, cards=[spell(art="zap.png")])


def test_show_gives_both_texts(mine):
    assert tool("cards", "show", mine, "zap").out.splitlines()[2:6] == [
        "  Zap!",
        "  <b>Zap</b>.",
        "  Generated text: Draw a card.",
        "  No. 017 | Rare | Art: Zoë <Ng> | Picture: art/zap.png",
    ]
    assert "Flying\n  Generated text: (none)" in tool("cards", "show", mine).out


@pytest.mark.parametrize(
    ("arguments", "ids"),
    [
        (["--rarity", "RARE"], ["test_zap"]),
        (["--rarity", "rare", "--rarity", "mythic rare"], ["test_newt", "test_zap"]),
        (["--artist", "zoe"], ["test_zap"]),
        (["flying"], ["test_newt"]),
        (["draw"], ["test_zap"]),
        (["--by-number"], ["ninth", "test_zap", "test_newt", "plain"]),
    ],
)
def test_show_finds_and_orders_by_them(mine, arguments, ids):
    cards = tool("cards", "show", mine, *arguments, "--json").json["cards"]
    assert [card["id"] for card in cards] == ids


def test_the_page_embeds_each_picture_once_and_can_be_written_again(mine, monkeypatch):
    page = mine.with_name("print.html")
    large = PNG.ljust(art.MAX_BYTES)
    picture(mine.parent, large)
    for _ in range(2):
        assert tool("cards", "show", mine, "--html", page).status == 0
    html = page.read_text("utf-8")
    [embedded] = re.findall(r"url\(data:image/png;base64,(.*?)\)", html)
    assert base64.b64decode(embedded) == large
    assert html.count('class="art art-0"') == 2
    assert "&lt;b&gt;Zap" in html
    assert "Art: Zoë &lt;Ng&gt;" in html
    assert "Draw a card" not in html
    monkeypatch.setattr(listing, "MAX_ART_BYTES", 100)
    assert "print fewer" in tool("cards", "show", mine, "--html", page).err


def test_no_page_is_written_without_a_picture(mine):
    (mine.parent / "art/zap.png").unlink()
    done = tool("cards", "show", "--deck", mine, "--html", mine.with_name("print.html"))
    assert done.status
    assert re.search(r"cards.json:\d+:\d+: card test_zap, art: ", done.err)
    assert "ninth" not in done.err
    assert not mine.with_name("print.html").exists()


@pytest.mark.parametrize("number", [17, "17", "017", "17a", "1/250", "1.10", "1e5", "no"])
def test_a_sheet_gives_them_back(tmp_path, number):
    meta = META | {"code": number, "long": "a" * 40_000}
    sheet = Exported(tmp_path, cards=[spell(**KEYS | {"number": number, "meta": meta})])
    assert {"text", "rarity", "number", "artist", "art", "meta.set"} <= set(sheet.rows[0])
    assert sheet.rows[1][sheet.rows[0].index("(text)")] == "Draw a card."
    assert sheet.bring_back("--output", tmp_path / "new.json").status == 0
    assert parsed(tmp_path / "new.json") == sheet.before


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    "header",
    [
        "number,rarity,artist,art,text,meta.set_code,meta.price",
        "Collector Number,Rarity,Illustrator,Image,Rules Text,Meta: Set Code,META.Price",
        "#,RARITY,Art by,Art file,Oracle text,meta set code,Meta . price",
        "No.,Card Rarity,Artist Name,Artwork,CardText,Meta.Set Code,meta.price",
    ],
)
def test_a_designers_own_sheet_imports(tmp_path, header, suffix):
    file = write(tmp_path, cards=[spell()])
    cells = ["test_zap", "Test Zap", "017", 3, "1984", "zap.png", "No", "007", 2.5]
    rows, sheet = [["ID", "Name", *header.split(",")], cells], file.with_suffix(suffix)
    if suffix == ".csv":
        sheet.write_text("\n".join(",".join(map(str, row)) for row in rows))
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(sheet)
    assert tool("cards", "import", sheet).status == 0
    keys = {"number": "017", "rarity": 3, "artist": "1984", "art": "zap.png", "text": "No"}
    assert parsed(file)["cards"] == [spell(**keys, meta={"set_code": "007", "price": 2.5})]


def test_a_heading_that_meant_something_else_still_does(tmp_path):
    sheet = Exported(tmp_path, cards=[spell({"do": "draw", "amount": 2})])
    for heading, text in [("(rarity)", "rare"), ("Art", ""), ("Image", ""), ("number 1", "3")]:
        sheet.set(2, heading, text)
    assert sheet.bring_back().status == 0
    assert parsed(sheet.file)["cards"] == [spell({"do": "draw", "amount": 3})]
    sheet.set(2, "illustrator", "Ng")  # As an export would head a game's own key.
    assert 'head it "meta.illustrator"' in sheet.bring_back().out
