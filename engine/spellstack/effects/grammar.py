"""The part of the card language that every game starts from."""

from dataclasses import replace
from typing import Final

from spellstack.effects.abilities import (
    actions,
    grants,
    permissions,
    reactions,
    restrictions,
    static_control,
    statics,
    ways,
)
from spellstack.effects.queries import amounts, attributes, conditions, history, selectors, shares
from spellstack.effects.syntax.english import with_article
from spellstack.effects.syntax.parser import Form, Vocabulary
from spellstack.effects.syntax.words import EventWord, Kind, player_role
from spellstack.effects.verbs import (
    branches,
    cards,
    control,
    counters,
    damage,
    durations,
    forms,
    life,
    loops,
    moves,
    picks,
    pools,
    removal,
    replacements,
    stack,
    tokens,
    triggers,
    turns,
    victory,
)
from spellstack.kernel.events import EventKind
from spellstack.kernel.programs import Program
from spellstack.kernel.turns import Step

FORMS: Final[list[Form]] = [
    *selectors.FORMS,
    *amounts.FORMS,
    *conditions.FORMS,
    *history.FORMS,
    *shares.FORMS,
    *static_control.FORMS,
    *reactions.FORMS,
    *statics.FORMS,
    *restrictions.FORMS,
    *permissions.FORMS,
    *actions.FORMS,
    *damage.FORMS,
    *replacements.FORMS,
    *removal.FORMS,
    *cards.FORMS,
    *moves.FORMS,
    *tokens.FORMS,
    *stack.FORMS,
    *triggers.FORMS,
    *counters.FORMS,
    *grants.FORMS,
    *control.FORMS,
    *forms.FORMS,
    *ways.FORMS,
    *picks.FORMS,
    *pools.FORMS,
    *branches.FORMS,
    *loops.FORMS,
    *turns.FORMS,
    *victory.FORMS,
]

EVENTS: Final[dict[str, EventWord]] = {
    **damage.EVENTS,
    **removal.EVENTS,
    **cards.EVENTS,
    **moves.EVENTS,
    **stack.EVENTS,
    **counters.EVENTS,
    **tokens.EVENTS,
    **control.EVENTS,
    **forms.EVENTS,
    **picks.EVENTS,
    **turns.EVENTS,
    **victory.EVENTS,
}


def event_kinds() -> list[EventKind]:
    """The shared events that a saved frame can hold."""
    return [life.LIFE_LOSS, *[word.kind for word in EVENTS.values()]]


def programs() -> list[Program]:
    """The shared programs that a saved frame can run."""
    return [ways.CHOOSING_WAY]


def step_word(step: Step) -> EventWord:
    by = player_role("Whose turn it is.")
    return EventWord(
        step.began,
        f"the beginning of {{by_own}} {step.title}{{by_of}}",
        {"by": by},
        next_time=f"the beginning of {{by_next}} {step.title}{{by_of}}",
        past=f"{{by_own}} {step.title}{{by_of}} began",
        passive=f"{with_article(step.title)} began",
        modal=f"{{by_own}} {step.title}{{by_of}} {{aux}} begin",
        about=f"A player's {step.title} begins.",
    )


def skippable_step_word(step: Step) -> EventWord:
    """For a step that the rules can do without (K34)."""
    return replace(
        step_word(step),
        proposed=True,
        is_sudden=True,
        noun="that step",
        modal=f"{{by_own}} {step.title}{{by_of}} {{aux}} begin",
        forbidden=f"{{by_own}} {step.title}{{by_of}} is skipped",
        about=f"A player's {step.title} begins. One that is forbidden or prevented is skipped.",
    )


def add_shared_words(vocabulary: Vocabulary) -> None:
    rules = vocabulary.rules
    vocabulary.selectors.update(selectors.WORDS)
    vocabulary.conditions.update(conditions.WORDS)
    vocabulary.selector_notes.update(selectors.NOTES)
    vocabulary.attributes.update(attributes.shared_attributes(rules))
    vocabulary.events.update(EVENTS)
    vocabulary.durations.update(durations.DURATIONS)
    vocabulary.kinds["player"] = Kind("player", None, players=True)
    vocabulary.kinds["opponent"] = Kind(
        "opponent", None, players=True, about="A player who is not you."
    )
    stack_zone = rules.stack_zone
    vocabulary.kinds["ability"] = Kind(
        "ability",
        stack_zone,
        abilities="ability",
        plural="abilities",
        about="An activated ability.",
    )
    vocabulary.kinds["trigger"] = Kind("trigger", stack_zone, abilities="trigger")
    vocabulary.kinds["item"] = Kind(
        "item", stack_zone, types=-1, abilities="any", about="Anything on the stack but this item."
    )
