"""Table codes and seat tokens: the secrets that give access to a table or a seat."""

import hashlib
import hmac
import secrets

from spellstack.server.errors import ApiError, Reason
from spellstack.server.records import TableSettings

CODE_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # None that is easily taken for another.
CODE_LENGTH = 10
TICKET_LENGTHS = range(32, 129)


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


class Code:
    """A table code as a client gives it. A listed table's code is its public `table` part followed
    by a secret. A private table's has only the first part."""

    def __init__(self, given: str) -> None:
        self.text = given.strip().lower()
        self.table, self._secret = self.text[:CODE_LENGTH], self.text[CODE_LENGTH:]

    def allows_watching(self, settings: TableSettings) -> bool:
        return not self._secret or self.has_secret(settings)

    def has_secret(self, settings: TableSettings) -> bool:
        return hmac.compare_digest(self._secret.encode(), settings.secret.encode())

    def shows_cards(self, settings: TableSettings) -> bool:
        return not settings.has_uploads or self.has_secret(settings)


def new_token(ticket: str = "") -> str:
    """The same ticket gives the same token, so that asking twice for a seat takes only one."""
    if not ticket:
        return secrets.token_hex(16)
    if len(ticket) not in TICKET_LENGTHS:
        least, most = TICKET_LENGTHS[0], TICKET_LENGTHS[-1]
        raise ApiError(Reason.INVALID, f"a ticket must be {least} to {most} random characters")
    return hashlib.sha256(f"ticket {ticket}".encode()).hexdigest()[:32]


def hash_token(token: str) -> bytes:
    """Only the hash is stored, so that a copy of the journal opens no seat."""
    return hashlib.sha256(token.encode()).digest()


def no_table() -> ApiError:
    return ApiError(Reason.UNKNOWN_TABLE, "no table has that code, or its game is over")
