"""Pieces of Markdown."""


def code(words):
    return ", ".join(f"`{word}`" for word in words)


def table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(
        f"| {' | '.join(map(_escaped, cells))} |\n".replace("|  |", "| |") for cells in lines
    )


def _escaped(cell):
    return cell.replace("|", r"\|")
