"""Rewrites the generated pages of the manual, and each game's JSON Schema."""

from docs.reference import FOLDER, GENERATORS, ROOT, regenerated
from spellstack.loading.registry import BUILT_IN, find_game
from spellstack_tools.authoring.schema import schema_text

texts = {FOLDER / page: regenerated(page) for page in GENERATORS}
for game in BUILT_IN:
    texts[ROOT / "cards" / game / f"{game}.schema.json"] = schema_text(find_game(game))
for path, text in texts.items():
    if text != path.read_text("utf-8"):
        path.write_text(text, "utf-8", newline="\n")
        print(f"Wrote {path.resolve().relative_to(ROOT.resolve())}")
