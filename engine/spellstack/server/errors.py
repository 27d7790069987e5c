"""The error with which the server refuses a request, and its reasons."""

import logging
from enum import Enum, auto

from spellstack.cardfile.problems import CardFileError
from spellstack.kernel.errors import SpellstackError

log = logging.getLogger(__name__)

MESSAGE_LENGTH = 1_500  # A status travels in a header, and clients refuse long ones.


class Reason(Enum):
    # These match the protocol's RefusalReason.
    UNKNOWN_COMMAND = auto()
    UNKNOWN_TOKEN = auto()
    TAKEN = auto()
    NO_GAME = auto()
    STALE = auto()
    ILLEGAL = auto()
    UNKNOWN_TABLE = auto()
    INVALID = auto()
    LIMIT = auto()
    DAMAGED = auto()
    DROPPED = auto()
    FAULT = auto()
    NO_MORE_GAMES = auto()
    # These only ever end a call.
    NO_KEY = auto()
    FORBIDDEN = auto()
    TOO_SOON = auto()
    UNAVAILABLE = auto()


class ApiError(SpellstackError):
    """A client's command was not carried out, and nothing has changed."""

    def __init__(self, reason: Reason, message: str) -> None:
        encoded = message.encode(errors="replace")
        if len(encoded) > MESSAGE_LENGTH:
            message = encoded[:MESSAGE_LENGTH].decode(errors="ignore") + "..."
        super().__init__(message)
        self.reason = reason

    @classmethod
    def from_exception(cls, error: Exception) -> "ApiError":
        """The error to send to the client whose request raised that exception."""
        if isinstance(error, ApiError):
            return error
        if isinstance(error, CardFileError):  # With room for the line that counts the rest.
            return cls(Reason.INVALID, error.summary(MESSAGE_LENGTH - 50))
        if isinstance(error, SpellstackError):
            return cls(Reason.INVALID, str(error))
        # Its message stays in the log: it might name a hidden card.
        log.error("request failed", exc_info=error)
        return cls(Reason.FAULT, "the server failed on this request; its log says why")
