"""The random generator inside each state: xoshiro128**.

It has 128 bits, so that an opening hand does not give the seed away, and works on 32-bit words,
which compiled code multiplies without big ints.
"""

from hashlib import blake2b
from struct import unpack
from typing import Final, TypeVar, final

from mypy_extensions import i64, mypyc_attr

T = TypeVar("T")

WORD: Final = 0xFFFFFFFF


@final
@mypyc_attr(acyclic=True)
class Chance:
    def __init__(self, a: i64, b: i64, c: i64, d: i64, fixed: list[i64] | None) -> None:
        self.a = a
        self.b = b
        self.c = c
        self.d = d
        self.fixed = fixed  # Results that a scenario has laid down for the next rolls.

    def copy(self) -> "Chance":
        return Chance(self.a, self.b, self.c, self.d, self.fixed)

    def word(self) -> i64:
        b = self.b
        scaled = (b * 5) & WORD
        result = ((((scaled << 7) & WORD) | (scaled >> 25)) * 9) & WORD
        c = self.c ^ self.a
        d = self.d ^ b
        self.b = b ^ c
        self.a ^= d
        self.c = c ^ ((b << 9) & WORD)
        self.d = ((d << 11) & WORD) | (d >> 21)
        return result

    def below(self, count: i64) -> i64:
        """One of 0 to count - 1, each exactly as likely (Lemire's method)."""
        product = self.word() * count
        if product & WORD < count:
            unfair = (WORD + 1) % count
            while product & WORD < unfair:
                product = self.word() * count
        return product >> 32

    def roll(self, sides: i64) -> i64:
        """A die, coin or pick that the players see: 1 to `sides`."""
        fixed = self.fixed
        if fixed is None:
            return self.below(sides) + 1
        self.fixed = fixed[1:] or None
        return min(fixed[0], sides)

    def shuffle(self, items: list[T]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]


def seeded(seed: int, purpose: bytes) -> Chance:
    """A generator for any int. `purpose` keeps a game and a sample with equal seeds apart."""
    seed_bytes = seed.to_bytes(seed.bit_length() // 8 + 1, "little", signed=True)
    a, b, c, d = unpack("<4I", blake2b(seed_bytes, digest_size=16, person=purpose).digest())
    return Chance(a, b, c, d, None)
