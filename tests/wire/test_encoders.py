"""The encoders that name each field by hand drop none, even after a message or struct gains one."""

import pytest
from msgspec import to_builtins
from msgspec.structs import asdict, replace

import spellstack
from spellstack.replay.event_log import EventLog
from spellstack.server.grpc.notices import UpdateEncoder, encode_joined
from spellstack.server.grpc.revealed_cards import Revealer
from spellstack.server.updates import Update
from spellstack_wire import updates, views
from spellstack_wire.codec.answers import encode_answer
from spellstack_wire.v1 import game_pb2, play_pb2

GAME = spellstack.load()
FIRST, SECOND, THIRD = list(GAME.cards)[:3]
CARD = views.CardView(1, FIRST, "A card")
ITEM = replace(CARD, chosen=(views.Thing("card", "", card=SECOND),))
ITEM = replace(ITEM, about=(views.Thing("card", "", card=THIRD),))
VIEW = views.View(
    *("game", 1, 2, "step", 1, 1, (views.PlayerView(1, {"life": 1}, True),)),
    *((views.ZoneView("hand", 1, 2, (CARD,)),), (ITEM,), views.Prompt("kind", "text")),
    *(views.Outcome(1, "reason"), views.Board("map", "hex", 1, 1, ()), CARD),
)


def unset(message):
    return {*message.DESCRIPTOR.fields_by_name} - {field.name for field, _ in message.ListFields()}


def sent(encoder, view, log=None):
    update = Update(log or EventLog(), None, 1, 2)
    update.show_end(view)
    update.number, update.options = 3, (views.Option("pass", "Pass"),)
    update.seconds, update.names, update.scores = 1.5, ("ann",), [-(10**9)]
    [notice] = play_pb2.PlayResponse.FromString(encoder.notice(update)).notices
    return notice.update


def test_an_update_has_every_field_of_its_messages_and_structs():
    log, encoder = EventLog(), UpdateEncoder(1, True, Revealer(GAME))
    for _ in range(2):
        log.add(0, views.Event("pass", "", 1), None, ())
    update = sent(encoder, VIEW, log)
    assert all([*asdict(VIEW).values(), *asdict(VIEW.zones[0]).values()])
    assert update.view == game_pb2.View(**to_builtins(VIEW))
    assert [*map(unset, (update.question, update.view, update.view.zones[0]))] == [set()] * 3
    assert (unset(update), update.question.scores) == ({"delta"}, [-(10**9)])
    assert {card.id for card in update.cards} == {FIRST, SECOND, THIRD}


def test_a_delta_lacks_only_the_zones_and_the_map_that_are_the_same():
    encoder = UpdateEncoder(1, True)
    sent(encoder, VIEW)
    delta = sent(encoder, VIEW)
    assert (delta.delta, unset(delta.view)) == (True, {"zones", "board"})
    other = replace(VIEW, zones=(views.ZoneView("hand", 1, 3),), board=replace(VIEW.board, rows=2))
    assert sent(encoder, other).view == game_pb2.View(**to_builtins(other))


def test_the_empty_view_of_a_fault_is_no_delta():
    encoder, empty = UpdateEncoder(1, True), replace(VIEW, players=(), zones=(), board=None)
    sent(encoder, VIEW)
    last = sent(encoder, empty)
    assert (last.delta, last.view) == (False, game_pb2.View(**to_builtins(empty)))


def test_a_client_has_a_place_for_every_field_of_an_update():
    structs = vars(views) | vars(updates)
    messages = [*game_pb2.DESCRIPTOR.message_types_by_name.values()]
    for message in [*messages, play_pb2.Update.DESCRIPTOR, play_pb2.Question.DESCRIPTOR]:
        if message.name not in ("DeckSection", "Keyword"):  # These become dicts.
            assert {*structs[message.name].__struct_fields__} == {*message.fields_by_name}


@pytest.mark.parametrize("number", [1, 300, 2**32 - 1])
def test_an_answer_has_every_field(number):
    encoded = encode_answer(number, number - 1 or 2, 3, number)
    [command] = play_pb2.PlayRequest.FromString(encoded).commands
    answer = {"question": number - 1 or 2, "option": 3, "microseconds": number}
    assert command == play_pb2.Command(handle=number, answer=answer)
    assert unset(command.answer) == {"note"}  # The library encodes an answer that has one.


def test_a_very_long_thought_does_not_become_a_short_one():
    [command] = play_pb2.PlayRequest.FromString(encode_answer(0, 1, 0, 2**32 + 5)).commands
    assert command.answer.microseconds == 2**32 - 1


def test_a_command_and_a_notice_have_nothing_but_a_handle_and_a_body():
    for message in (play_pb2.Command, play_pb2.Notice):
        assert [f.name for f in message.DESCRIPTOR.fields if not f.containing_oneof] == ["handle"]
    joined = play_pb2.Joined(game="x" * 20_000)
    response = play_pb2.PlayResponse.FromString(encode_joined(7, joined.SerializeToString()))
    assert response == play_pb2.PlayResponse(notices=[{"handle": 7, "joined": joined}])
