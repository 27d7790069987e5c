"""`python -m spellstack_tools.authoring.reference`: rewrites the generated files of a checkout."""

import sys
from pathlib import Path

from spellstack.loading.registry import BUILT_IN, find_game
from spellstack_tools.authoring.reference import refreshed
from spellstack_tools.authoring.schema import schema_text

PAGE = Path("docs/card-language.md")


def main() -> None:
    if not PAGE.is_file():
        sys.exit(f"There is no {PAGE} here: run this at the top of a checkout.")
    games = [find_game(name) for name in BUILT_IN]
    texts = {PAGE: refreshed(PAGE.read_text("utf-8"), games)}
    for game in games:
        texts[Path("cards", game.name, f"{game.name}.schema.json")] = schema_text(game)
    for path, text in texts.items():
        path.write_text(text, "utf-8", newline="\n")
        print(f"Wrote {path}")


if __name__ == "__main__":
    main()
