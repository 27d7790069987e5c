"""A keyword where a card uses it: its number, its abilities and its line of text."""

import re
from collections.abc import Callable
from typing import Final, final

from spellstack.effects.syntax import shapes
from spellstack.effects.syntax.diagnostics import follow_on
from spellstack.effects.syntax.english import spoken
from spellstack.effects.syntax.parser import Node
from spellstack.effects.syntax.parts import Abilities
from spellstack.effects.verbs.named import expand, filled_text

_NOT_A_COUNT: Final = re.compile(r"\s-\d|\d[.,]\d")


@final
class KeywordUse:
    """One entry of a list of keywords, such as "prior", "corrode 2" or {"keyword": ...}."""

    def __init__(self, node: Node) -> None:
        self.node = node
        keywords = node.symbols.keywords
        is_object = isinstance(node.value, dict)
        if is_object and not node.has("keyword"):
            node.correct_keys("key", ["keyword"])
        if is_object and not node.has("keyword"):
            node.fail('"keyword" is missing: write it as {"keyword": "name", ...}')
        node = node["keyword"] if is_object else node
        word, number = node.word(), ""
        if _NOT_A_COUNT.search(str(node.value)):
            node.fail("a keyword's number is a whole number, from 0")
        name, _, last = word.rpartition("_")
        if word not in keywords and name and (last == "x" or last.isdecimal()):
            word, number = name, last if last == "x" else str(int(last))
        if word not in keywords and not (word := node.unknown("keyword", word, keywords)):
            raise follow_on()
        self.keyword = keywords[word]
        self.number = number
        if self.keyword.numbered != bool(number):
            node.fail(f'write it as "{word} 2"' if self.keyword.numbered else "it takes no number")
        if number.isdecimal() and int(number) > shapes.MAX_NUMBER:
            node.fail(shapes.PAST_LIMIT)
        self.template = self.keyword.template()
        if is_object:
            self.node.check(self.template.shape("keyword"))
        elif needed := [key for key, field in self.template.fields().items() if field.required]:
            node.fail(f'write it as {{"keyword": "{word}", "{needed[0]}": ...}}')
        node.scope.card.keywords.add(word)
        self.text = f"{word} {number}".strip()

    def abilities(self, read: Callable[[Node], Abilities] | None = None) -> list[Abilities]:
        """Compiles them for the node's scope. `read` is for one who has more to check of each."""
        node = self.node
        if self.number == "x" and "x" not in node.scope.names:
            if not node.having("x").is_lost():
                node.report("this card has no X in its cost")
            node.diagnostics.lost.add("x")
        scope = node.scope.inner()
        scope.keyword_number = self.number
        body = node.within(scope).attempt(lambda use: expand(use, self.template))
        items = [] if body is None else body.items()
        found = [item.abilities() if read is None else read(item) for item in items]
        for ability in [each for abilities in found for each in abilities.abilities]:
            ability.keyword = self.keyword.name
        for entry in [each for abilities in found for each in abilities.entries]:
            entry.tag("keyword", self.keyword.name)
        return found

    def line(self) -> str:
        """As a card that has it says it, with its reminder."""
        number = {} if "n" in self.template.parameters else {"n": self.number.upper()}
        reminder = filled_text(self.node, self.template, number)
        return f"{spoken(self.text).title()} ({reminder})"
