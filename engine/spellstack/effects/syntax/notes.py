"""What a card's readers note for the warnings of `cards check`: the topics of `Node.note`."""

from typing import Final

# With a word.
GIVES_COUNTER: Final = "gives counter"
IDLE: Final = "idle"  # Why what stands here can never do anything.
USES_COUNTER: Final = "uses counter"  # An empty word is every counter.
GIVES_SUBTYPE: Final = "gives subtype"
SEEKS_SUBTYPE: Final = "seeks subtype"

# With a compiled part.
FILTER: Final = "filter"
BOUNDS: Final = "bounds"
NAME: Final = "name"
QUANTITY: Final = "quantity"  # An amount that counts as 0 if it is less.
VERB: Final = "verb"  # Its `Form`.
WORKS_IN: Final = "works in"  # Some things, and the only zone in which an effect reaches cards.
STAT: Final = "stat"  # Some things, and a stat of theirs that is read or changed.
