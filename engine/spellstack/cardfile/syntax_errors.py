"""The usual mistakes in JSON, which the parser knows only as something unexpected."""

import json
import re
from typing import NamedTuple

from spellstack.text import quoted

# A string that is never closed matches too: to fail there and try again is quadratic.
STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'

_COMMENT = "JSON has no comments: remove this one"
_TRAILING_COMMA = "JSON allows no trailing comma: remove this one"
_MISSING_COMMA = "a comma is missing here"
_CUT_SHORT = "the file ends before its JSON does: a closing bracket is missing"
_FENCE = "this fence is Markdown, not JSON: remove its line"
_QUOTES = 'JSON needs straight double quotes (") here'
# Only a text whose end is beyond doubt: what follows its closing quote may follow a JSON string.
_MISQUOTED = (
    r'(?:[\u201c\u201d][^"\u201c\u201d\\\n]*+["\u201c\u201d]'
    r"""|['\u2018\u2019](?:[^"'\u2018\u2019\\\n]|['\u2019](?=\w))*+['\u2018\u2019])"""
    r"(?=[ \t]*+[,:}\]\n])"
)
_TOKEN = re.compile(
    r'(?P<comment>(?://|#).*|/\*(?s:.*?)(?:\*/|\Z))|(?P<fence>```.*)|"(?:[^"\\\n]|\\.)*+"'
    r"|[{}\[\],:]|-?\d[\d.eE+-]*+|true|false|null"
    rf"|(?P<misquoted>{_MISQUOTED})|(?P<other>\S)"
)


class JsonError(NamedTuple):
    offset: int
    message: str


def without_errors(text: str) -> tuple[str, list[JsonError]]:
    """Corrects those that leave no doubt, up to the first thing that does. No offset changes."""
    errors: list[JsonError] = []
    pieces: dict[int, str] = {}
    last, last_end = "[", 0
    for token in _TOKEN.finditer(text):
        if token.lastgroup == "other":
            break
        word = token[0]
        if token.lastgroup == "misquoted":
            errors.append(JsonError(token.start(), _QUOTES))
            word = pieces[token.start()] = f'"{word[1:-1]}"'
        elif token.lastgroup:
            errors.append(JsonError(token.start(), _COMMENT if token["comment"] else _FENCE))
            pieces[token.start()] = " " * len(token[0])
            continue
        if last == "," and word in "}]":
            errors.append(JsonError(last_end - 1, _TRAILING_COMMA))
            pieces[last_end - 1] = " "
        elif last not in "{[,:" and word[0] in '"{[' and token.start() > last_end:
            errors.append(JsonError(last_end, _MISSING_COMMA))
            pieces[last_end] = "," + pieces.get(last_end, " ")[1:]
        last, last_end = word, token.end()
    parts, done = [], 0
    for offset, piece in sorted(pieces.items()):
        parts += [text[done:offset], piece]
        done = offset + len(piece)
    return "".join([*parts, text[done:]]), sorted(errors)


def diagnose(text: str, error: json.JSONDecodeError) -> JsonError:
    rest, before = text[error.pos :], text[: error.pos].rstrip()
    if rest.startswith(("//", "/*", "#")):
        return JsonError(error.pos, _COMMENT)
    if rest.startswith(("'", "\u201c", "\u201d", "\u2018", "\u2019")):
        return JsonError(error.pos, _QUOTES)
    if not rest.strip():
        return JsonError(error.pos, _CUT_SHORT)
    if error.msg.startswith("Unterminated") or rest[0] == "\n":
        return JsonError(error.pos, 'a closing quote (") is missing from this line')
    if "',' delimiter" in error.msg and rest[0] in '"{[':
        return JsonError(len(before), _MISSING_COMMA)
    found = quoted(rest.split(maxsplit=1)[0][:20]) if rest[0].isprintable() else ascii(rest[0])
    reason = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
    return JsonError(error.pos, f"this is not valid JSON: {reason}, at {found}")
