"""Prints what the project needs, so that pip can install that without building the project.

Each argument adds an extra, or "build" for what the build needs.
"""

import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

SETTINGS = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
PROJECT = SETTINGS["project"]
GROUPS = PROJECT["optional-dependencies"] | {"build": SETTINGS["build-system"]["requires"]}


def needs(groups: Iterable[str]) -> Iterator[str]:
    for requirement in (each for group in groups for each in GROUPS[group]):
        name, _, extras = requirement.removesuffix("]").partition("[")
        yield from needs(extras.split(",")) if name == PROJECT["name"] else [requirement]


if __name__ == "__main__":
    print(*PROJECT["dependencies"], *needs(sys.argv[1:]), sep="\n")
