"""The secrets that open tables and seats."""

import hashlib
import hmac
import secrets

from spellstack.server.errors import Reason, Refused
from spellstack.server.records import Terms

CODE_LETTERS = "23456789abcdefghjkmnpqrstuvwxyz"  # None that is easily taken for another.
CODE_LENGTH = 10
TICKET_LENGTHS = range(32, 129)


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


class Code:
    """As a client gives it. A listed table's is its `table`, which anybody may know, and then a
    secret. A private table's has only the first part."""

    def __init__(self, given: str) -> None:
        self.text = given.strip().lower()
        self.table, self._secret = self.text[:CODE_LENGTH], self.text[CODE_LENGTH:]

    def fits(self, terms: Terms) -> bool:
        """Whether it is good for watching."""
        return not self._secret or self.is_whole(terms)

    def is_whole(self, terms: Terms) -> bool:
        return hmac.compare_digest(self._secret.encode(), terms.secret.encode())

    def shows_cards(self, terms: Terms) -> bool:
        return not terms.has_uploads or self.is_whole(terms)


def new_token(ticket: str = "") -> str:
    """The same ticket gives the same token, so that asking twice for a seat takes only one."""
    if not ticket:
        return secrets.token_hex(16)
    if len(ticket) not in TICKET_LENGTHS:
        least, most = TICKET_LENGTHS[0], TICKET_LENGTHS[-1]
        raise Refused(Reason.INVALID, f"a ticket must be {least} to {most} random characters")
    return hashlib.sha256(f"ticket {ticket}".encode()).hexdigest()[:32]


def key_of(token: str) -> bytes:
    """Only this is kept, so that a copy of the journal opens no seat."""
    return hashlib.sha256(token.encode()).digest()


def no_table() -> Refused:
    return Refused(Reason.UNKNOWN_TABLE, "no table has that code, or its game is over")
