"""What is printed on a card, in the parts that a reader sees. It serves any game."""

from typing import Any

from msgspec import Struct

from spellstack.cardfile.catalogue import Entry
from spellstack.cardfile.metadata import metadata_of
from spellstack.effects.abilities.card_keys import COUNTERS, KEEPS, WAYS
from spellstack.effects.syntax.english import capitalised, spoken
from spellstack.effects.syntax.parser import Vocabulary

COST = "cost"
CUSTOM = "custom"  # A type that its cards' subtypes name.
_ALWAYS_CAPTIONED = {*WAYS, *KEEPS, *COUNTERS}


class CardFace(Struct, frozen=True):
    id: str
    name: str
    game: str
    type: str
    subtypes: tuple[str, ...]
    keywords: tuple[str, ...]
    token: bool
    cost: str  # Such as "2 iron + X any". Empty for a card that is never paid for.
    stats: dict[str, int]
    details: dict[str, str]  # Such as its melt value, or a talent's school.
    text: str  # Its author's own, or else the generated text.
    flavor: str
    generated_text: str
    rarity: str
    number: str
    artist: str
    art: str
    meta: dict[str, Any]
    faces: tuple[str, ...]  # The ids of the other cards that it may be played as.

    @property
    def credits(self) -> list[str]:
        number, artist = self.number and f"No. {self.number}", self.artist and f"Art: {self.artist}"
        rarity = f"Rarity {self.rarity}" if self.rarity.isdecimal() else capitalised(self.rarity)
        return [part for part in (number, rarity, artist) if part]

    @property
    def type_line(self) -> str:
        name, others = self.type, self.subtypes
        if name == CUSTOM and others:
            name, others = others[0], others[1:]
        kind = capitalised(spoken(f"{name} token" if self.token else name))
        subtypes = " ".join(capitalised(spoken(subtype)) for subtype in others)
        return f"{kind} \u2013 {subtypes}" if subtypes else kind


def face_of(entry: Entry, vocabulary: Vocabulary) -> CardFace:
    info, raw = entry.card.info, entry.raw
    stats: dict[str, int] = {}
    groups: dict[str, dict[str, int | str]] = {}
    for name, number in info.values.items():
        group, dot, member = name.partition(".")
        if vocabulary.captioned & {group, name} or (dot and group.startswith("x_")):
            continue
        if dot or name == COST:
            groups.setdefault(group, {})[member] = number
        else:
            stats[name] = number
    captioned = vocabulary.captioned | _ALWAYS_CAPTIONED
    fields = [key for key in vocabulary.types[info.type].fields if key not in captioned]
    for key in fields:  # From the file, since an outside game may not print an X among its values.
        for unit, amount in raw[key].items() if isinstance(raw.get(key), dict) else ():
            if str(amount).strip().upper() == "X":
                groups.setdefault(key, {})[unit] = "X"
    details = {group: _price(members) for group, members in groups.items()}
    details |= {key: spoken(raw[key]) for key in fields if isinstance(raw.get(key), str)}
    for key in fields:
        if isinstance(words := raw.get(key), list) and all(isinstance(w, str) for w in words):
            details[key] = ", ".join(map(spoken, words))
    stats = {name: number for name, number in stats.items() if name not in details}
    is_played = COST in fields and (COST in raw or not entry.card.token)
    cost = details.pop(COST, "0")
    metadata = metadata_of(raw, vocabulary.types[info.type])
    return CardFace(
        info.id,
        info.name,
        vocabulary.rules.name,
        info.type,
        info.subtypes,
        info.keywords,
        entry.card.token,
        cost if is_played else "",
        stats,
        details,
        info.text,
        raw.get("flavor", ""),
        info.rules_text,
        info.rarity,
        info.number,
        info.artist,
        metadata.get("art", ""),
        metadata.get("meta", {}),
        tuple(entry.card.faces),
    )


def _price(amounts: dict[str, int | str]) -> str:
    parts = [f"{amount} {spoken(unit)}".strip() for unit, amount in amounts.items() if amount]
    return " + ".join(parts) or "0"
