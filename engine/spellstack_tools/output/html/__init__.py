"""HTML pages that need no other file, no network and no script. Their templates are here."""

from pathlib import Path

from spellstack_wire.text import printable


def render(template: str, **values: object) -> str:
    """Every value is escaped, so that users' text stays text."""
    import jinja2  # Only a command that writes a page pays for loading it.

    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["percent"] = lambda share, places=1: f"{share:.{places}%}"
    return printable(pages.get_template(template).render(values))
