"""Writes a question into an observation, and gives each of its options an action."""

from collections.abc import Sequence
from typing import TypeAlias

from spellstack_clients.learning.buffer import Buffer
from spellstack_clients.learning.layout import EXTRA_ROWS
from spellstack_clients.text.choices import offered_card
from spellstack_wire.views import Option, Thing

Answers: TypeAlias = dict[int, int]  # For each legal action, its option's position, or NEXT_PAGE.
NEXT_PAGE = -1


def write_question(buffer: Buffer, options: Sequence[Option], page: int) -> Answers:
    prompt, actions = buffer.view.prompt, buffer.index.actions
    if prompt is None:
        return {}
    buffer.put(f"question.{prompt.kind}")
    buffer.put("question.drafting", prompt.can_cancel)
    buffer.write_thing(buffer.index.rows["source"], prompt.source)
    if prompt.source is not None and prompt.source.id in buffer.row_of:
        buffer.mark(buffer.row_of[prompt.source.id], "asking")

    answers: Answers = {}
    extras: list[int] = []
    for position, option in enumerate(options):
        if option.targets and option.intent:
            buffer.put(f"question.{option.intent}")
        name, row = _action_for(buffer, option)
        if name not in actions or actions[name] in answers:
            extras.append(position)
            continue
        answers[actions[name]] = position
        if row is not None:
            _write_option(buffer, row, option)

    for offset, position in enumerate(extras[page * EXTRA_ROWS : (page + 1) * EXTRA_ROWS]):
        option, row = options[position], buffer.index.rows["extra.1"] + offset
        if card := offered_card(option):
            buffer.write_printed(row, card)
        else:
            buffer.write_thing(row, _subject(option))
        _write_option(buffer, row, option)
        buffer.mark(row, "present")
        if option.value is not None and option.value.isdecimal():
            buffer.mark(row, "offer.number", int(option.value))
        answers[actions["take extra.1"] + offset] = position
    # Pages do not wrap round, so no policy can turn them for ever.
    pages_left = (len(extras) - 1) // EXTRA_ROWS - page
    if pages_left > 0:
        answers[actions["more"]] = NEXT_PAGE
        buffer.put("question.pages_left", pages_left)
    buffer.put("question.page", page)
    return answers


def _action_for(buffer: Buffer, option: Option) -> tuple[str, int | None]:
    """The name that an option's own action would have, and the row that it concerns."""
    verb, subject = option.verb, _subject(option)
    if offered_card(option):
        return "", None
    if subject is not None and subject.kind == "player":
        return f"pick {buffer.side(subject.seat)}", None
    if not option.targets and verb in buffer.index.spec.answers:
        return f"{verb} {option.value}", None
    if subject is None:
        return verb, None
    row = buffer.row_of.get(subject.id)
    if row is None:
        return "", None
    name = f"{_action_verb(option)} {buffer.index.layout.rows[row]}"
    return f"{name} {option.value}" if verb == "activate" else name, row


def _write_option(buffer: Buffer, row: int, option: Option) -> None:
    buffer.mark(row, f"can.{_action_verb(option)}")
    if option.verb == "attack":  # Its aim never varies, and would hide that of an ability.
        return
    if option.intent:
        buffer.mark(row, f"offer.{option.intent}")
    for thing in option.candidates:
        buffer.mark(row, "offer.mine" if thing.seat == buffer.view.seat else "offer.theirs")


def _subject(option: Option) -> Thing | None:
    return option.targets[0] if option.targets else option.source


def _action_verb(option: Option) -> str:
    return "pick" if option.targets or option.verb in ("order", "buy") else option.verb
