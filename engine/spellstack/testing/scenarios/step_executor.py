"""Makes one play of a scenario, which may stand for several options in a row."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import filterfalse
from typing import NamedTuple

from spellstack.effects.abilities.card_costs import CardCost
from spellstack.effects.abilities.costs import ChooseExtra
from spellstack.effects.abilities.ways import USUAL, ChooseWay, OfferPlay, way_name, ways
from spellstack.effects.queries.targets import ChooseTargets
from spellstack.effects.verbs.stack import ChooseNewTargets
from spellstack.kernel.refs import PASS, seat_name, serial_of, value_of
from spellstack.kernel.restrictions import draft_forbidder, why_forbidden
from spellstack.staging.object_names import Malformed, ObjectName, seat_named, thing_named
from spellstack.state import State
from spellstack.testing.scenarios.notation import BY_NUMBER, NAMING_CLAUSES, NOTHING, Play
from spellstack.testing.scenarios.option_matcher import ORDER, PRIORITY, OptionMatcher

# Questions that put things in order, and so never ask for the last.
_RANKINGS = (ORDER, "top", "bottom")
_PLAYING = ("play", "cast")


class Forbidden(Exception):
    """A well-formed step that the rules do not allow."""

    def __init__(self, refusal: str, reason: str | None = None) -> None:
        super().__init__(f"{refusal}: {reason}" if reason else refusal)
        self.reason = reason or refusal


class Taken(NamedTuple):
    option: int
    forced: bool  # It was the only one.


class StepExecutor(OptionMatcher):
    def __init__(self, state: State, known_cards: Mapping[str, object]) -> None:
        super().__init__(state, known_cards)
        # What is left of each seat's "order": targets are asked for between the triggers.
        self.orders: dict[int | None, list[str]] = {}
        self.moves: list[Taken | None] = []  # Every answer so far, and None for a concession.

    def fork(self) -> "StepExecutor":
        """One on a copy of the game, for trying a play out."""
        return StepExecutor(self.state.clone(), self.known_cards)

    def take_first(self) -> None:
        """Takes the only option, or puts the oldest trigger on the stack."""
        self._apply(self.state.options()[0])

    def pass_priority(self) -> None:
        world = self.world
        if PASS not in world.options:
            reason = world.rules.why_not_pass(world, world.asked)
            raise Forbidden(f"{seat_name(world.asked)} cannot pass", reason)
        self._apply(PASS)

    def take_default(self) -> bool:
        """Plays a card as usual, or leaves an optional cost unpaid, if that is what is asked."""
        choice, word = self.choice(), None
        if isinstance(choice, ChooseWay):
            word = USUAL
        elif isinstance(choice, ChooseExtra) and choice.how != "one_of":
            word = "no" if choice.how == "optional" else "0"
        elif isinstance(choice, CardCost) and self.is_drafting():
            word = "none"
        number = None if word is None else self.find(word)
        if number is not None:
            self._apply(number)
        return number is not None

    def is_offered_play(self, play: Play) -> bool:
        """Whether it plays a card, and an effect is letting its player do that."""
        is_offer = isinstance(self.choice(), OfferPlay) and self.state.seat == play.seat
        return is_offer and play.verb in _PLAYING

    def make(self, play: Play) -> None:
        self._check_present(play)
        if self.state.over:
            raise Forbidden("the game is over")
        if play.verb == "concede":
            self.state.concede(play.seat)
            self.moves.append(None)
        elif play.verb == BY_NUMBER:
            self._take_by_number(play)
        elif play.verb == ORDER:
            self._order(play)
        elif play.is_answer:
            self._answer(play)
        elif self.is_offered_play(play):
            self._play(play, self.find(play.words[0]))
        elif self.state.seat != play.seat or self.question() != PRIORITY:
            raise Forbidden(f"{seat_name(play.seat)} does not have priority")
        elif play.verb == "pass":
            self.pass_priority()
        else:
            self._play(play, self.starting(play))

    def answers(self, play: Play) -> bool:
        """Whether a play begins with an answer to the open question."""
        if self.is_offered_play(play):
            return self.find(play.words[0]) is not None
        if not play.is_answer or self.state.seat != play.seat or not self.is_choosing():
            return False
        if play.verb == BY_NUMBER:
            return True
        if self.find(play.words[0]) is None:
            return False
        if self.question() != ORDER:
            return play.verb != ORDER
        return play.verb == ORDER or not self._answers_a_trigger(play)

    def follow_order(self) -> bool:
        """Answers from an earlier "order", if it has more to say."""
        words = self.orders.get(self.state.seat)
        if not words or self.question() != ORDER:
            return False
        self._pick(words.pop(0))
        return True

    def _take_by_number(self, play: Play) -> None:
        options = self.state.options()
        if self.state.seat != play.seat:
            raise Forbidden(f"{seat_name(play.seat)} is not being asked")
        if int(play.words[0]) > len(options):
            raise Forbidden(f"the last option is number {len(options)}")
        self._apply(options[int(play.words[0]) - 1])

    def _apply(self, option: int) -> None:
        self.moves.append(Taken(option, len(self.world.options) == 1))
        self.state.apply(option)

    def _answers_a_trigger(self, play: Play) -> bool:
        """Whether a play chooses a target or a mode once the triggers are left in their order."""
        trial = self.fork()
        while trial.question() == ORDER:
            trial.take_first()
        return trial.answers(play)

    def _check_present(self, play: Play) -> None:
        names = [] if play.is_answer else list(play.words)
        names += [word for kind in NAMING_CLAUSES for word in play.clauses.get(kind, [])]
        for word in names:
            if word in NOTHING or seat_named(word, self.world.config.players) is not None:
                continue
            if not ObjectName.parse(word, self.known_cards).first(self.world):
                raise Forbidden(f"there is no {word} in the game")

    # A play, at priority or by an effect's leave

    def _play(self, play: Play, start: int | None) -> None:
        refusal = f"{seat_name(play.seat)} cannot {play.verb} {play.words[0]}"
        if start is None:
            raise Forbidden(refusal, self._why_not(play))
        clauses = {k: words for k, words in play.clauses.items() if k not in ("ability", "zone")}
        way = "_".join(clauses.pop("way", []))
        if way and play.verb not in _PLAYING:
            raise Malformed('only a card that is played has a "way"')
        if way and way not in (open_ways := self._ways(start)):
            raise Forbidden(f"{refusal} in the way {way}", f"its ways are {', '.join(open_ways)}")
        self._apply(start)
        if way and isinstance(self.choice(), ChooseWay):
            self._pick(way)
        self._complete(play.seat, clauses)

    def _why_not(self, play: Play) -> str | None:
        is_seat = seat_named(play.words[0], self.world.config.players) is not None
        if is_seat or play.verb == "melt" or self.is_choosing():
            return None
        name = ObjectName.parse(play.words[0], self.known_cards)
        if name.ordinal or name.sort:
            own = name if name.controller is not None else replace(name, controller=play.seat)
            if obj := own.first(self.world):
                return self.state.why_not(serial_of(obj.ref))
        return self.state.why_not(name.card)

    def _ways(self, start: int) -> list[str]:
        """Those of the card that an option plays. If it has only one, nobody is asked."""
        world, offer = self.world, self.choice()
        obj = world.find(value_of(start))
        if obj is None or not world.config.permits:
            return [USUAL]
        given = offer.given(world.frames[-1]) if isinstance(offer, OfferPlay) else None
        drafts = ways(world, world.asked, obj, given)
        return [way_name(world, obj, draft, given is not None) for draft in drafts]

    def _complete(self, seat: int, clauses: dict[str, list[str]]) -> None:
        payment = Counter(clauses.get("pay", []))
        if payment:
            clauses["pay"] = self._choosable(seat, clauses, payment)
        paid = self._draft(seat, clauses)
        # A payment is not asked for where it makes no difference, but it must still be so.
        if not self.is_drafting():
            for word in payment - paid:
                raise Forbidden(f"it cannot be paid with {payment[word]} {word}")

    def _choosable(
        self, seat: int, clauses: dict[str, list[str]], payment: Counter[str]
    ) -> list[str]:
        """A payment less what the cost names anyway, so that a step may give either."""
        chosen = payment
        while True:
            words = list(chosen.elements())
            paid = self.fork()._draft(seat, {**clauses, "pay": words})
            fewer = chosen - (paid - payment)
            if paid >= payment or fewer == chosen:
                return words
            chosen = fewer

    def _draft(self, seat: int, clauses: Mapping[str, list[str]]) -> Counter[str]:
        """Answers a draft's questions as far as the clauses go. Returns what was paid."""
        before = self._values(seat)
        left = {kind: words.copy() for kind, words in clauses.items()}
        while self.is_drafting():
            kind, choice = self.question(), self.choice()
            words = left.get(kind)
            if words is not None and isinstance(choice, ChooseExtra):
                self._pay_extra(choice, words)
            elif words and self._is_for_the_next(words[0]):
                self._pick("done")
            elif words:
                self._pick(words.pop(0))
            elif words is not None and self.find("done") is not None:
                self._pick("done")
            elif words is not None and isinstance(choice, CardCost) and choice.up_to:
                raise Forbidden(f"it is not enough to {choice.verb} {', '.join(clauses[kind])}")
            elif len(self.state.options()) == 1:
                self.take_first()
            elif not (any(left.values()) and self.take_default()):
                break
        for kind, words in left.items():
            if not words or kind == "pay" or (kind != "target" and words == ["none"]):
                continue
            if self.is_drafting():
                raise Malformed(f"it asks for its {self.question()} first, and the step gives none")
            if len(words) < len(clauses[kind]):
                raise Forbidden(f"{words[0]} is one {kind} too many")
            raise Malformed(f"nothing asked for the {kind} {', '.join(words)}")
        return before - self._values(seat)

    def _pay_extra(self, choice: ChooseExtra, words: list[str]) -> None:
        """Takes the names that it asks about out of `words`."""
        named = [word for word in words if word in choice.names]
        if choice.how == "one_of" and not named:
            raise Malformed(f'"with" must have one of these: {", ".join(choice.names)}')
        used = named if choice.how == "repeatable" else named[:1]
        answers = {"optional": "yes" if used else "no", "repeatable": str(len(used))}
        number = self.find(answers.get(choice.how) or used[0])
        if number is None:
            raise Forbidden(f"it cannot be paid for with {', '.join(used) or 'none'}")
        for word in used:
            words.remove(word)
        self._apply(number)

    def _is_for_the_next(self, word: str) -> bool:
        """Whether a word is no choice for this "up to", but is one for the target after it."""
        if self.find(word) is not None or self.find("done") is None:
            return False
        trial = self.fork()
        trial._pick("done")
        return trial.is_drafting() and trial.find(word) is not None

    def _values(self, seat: int) -> Counter[str]:
        values = self.world.rules.values
        return Counter({v.name.rpartition(".")[2]: self.world.value(seat, v) for v in values})

    # Answers

    def _order(self, play: Play) -> None:
        if self.state.seat != play.seat or self.question() != ORDER:
            raise Forbidden(f"{seat_name(play.seat)} is not being asked to order triggers")
        waiting = {self.state.option(number).card for number in self.state.options()}
        for word in filterfalse(str.isdecimal, play.words):
            if ObjectName.parse(word, self.known_cards).card not in waiting:
                raise Forbidden(f"{word} has no trigger to order")
        self._pick(play.words[0])
        self.orders[play.seat] = play.words[1:]

    def _answer(self, play: Play) -> None:
        if self.state.seat != play.seat or not self.is_choosing():
            raise Forbidden(f"{seat_name(play.seat)} is not being asked to choose")
        asking, ranks = self.asking(), self.question() in _RANKINGS
        *firsts, last = play.words
        for word in firsts:
            self._pick(word, play.seat)
        is_implied = ranks and firsts and not self.answers(replace(play, words=[last]))
        if not is_implied:
            self._pick(last, play.seat)
        # A step that stops short of "up to" means no more.
        goes_on = self.asking() == asking and not isinstance(self.choice(), ChooseNewTargets)
        if last not in NOTHING and goes_on and self.find("done") is not None:
            self._pick("done")

    def _pick(self, word: str, seat: int | None = None) -> None:
        if not self.is_choosing() or seat not in (None, self.state.seat):
            raise Forbidden(f"{word} is one answer too many")
        number = self.find(word)
        if number is None:
            raise Forbidden(f"{word} is not among the options", self._why_no_target(word))
        self._apply(number)

    def _why_no_target(self, word: str) -> str | None:
        world = self.world
        if not world.config.restricts or not isinstance(self.choice(), ChooseTargets):
            return None
        try:
            ref = thing_named(world, word, self.known_cards)
        except Malformed:
            return None
        hook = draft_forbidder(world, world.frames[-1], ref)
        return hook and why_forbidden(world, hook)
