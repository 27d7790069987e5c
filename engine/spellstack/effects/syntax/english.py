"""Small helpers for rules text."""


def spoken(word: str) -> str:
    return word.replace("_", " ")


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    if not text:
        return ""
    return capitalised(text if text.endswith((".", '."')) else f"{text}.")


def sentences(clauses: list[str]) -> str:
    """Clauses as sentences, but for the first capital and the last full stop."""
    said = [clause for clause in clauses if clause]
    text = " ".join([sentence(clause) for clause in said]).removesuffix(".")
    return said[0][:1] + text[1:] if said else ""


def one_sentence(clauses: list[str]) -> str:
    """Clauses that hang on one "if" or "for each", and so must stay in one sentence."""
    said = [clause for clause in clauses if clause]
    closed = [f"({clause})" if _runs_on(clause) else clause for clause in said[:-1]]
    return ", then ".join([*closed, *said[-1:]]) or "do nothing"


def _runs_on(clause: str) -> bool:
    """Whether what follows a clause would be taken for a part of it."""
    openings = ("if ", "for each ", "at the ", "you may ", "until ", "from now on", "for the rest")
    return clause.startswith(openings) or any(
        mark in clause for mark in (": ", "; ", " the next time ")
    )


def number_word(text: str) -> str:
    words = {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five"}
    return words.get(text, text)


def is_participle(word: str) -> bool:
    """Whether a word that an author chose can follow "it was", as "kicked" can."""
    return len(word) > 3 and word.endswith("ed") and not word.endswith("eed")


def with_article(noun: str) -> str:
    if noun.startswith("other "):
        return f"an{noun}"
    vowel = noun[:1].lower() in "aeiou" and not noun.lower().startswith(
        ("unic", "uniq", "unit", "eu")
    )
    return f"an {noun}" if vowel or noun.lower().startswith(("hour", "heir")) else f"a {noun}"


def counted(number: int, noun: str) -> str:
    """Such as "a charge counter" and "2 charge counters"."""
    return with_article(noun) if number == 1 else f"{number} {noun}s"


def ordinal(number: int) -> str:
    words = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
    if number <= len(words):
        return words[number - 1]
    endings = {} if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def possessive(text: str) -> str:
    return {"you": "your", "it": "its", "them": "their"}.get(text, f"{text}'s")


def belonging_to(owner: str, noun: str) -> str:
    """Such as "your deck". A long owner comes last: "the cost of target spell you control"."""
    if owner.count(" ") > 2 or owner.endswith((" control", " have", " face")):
        return f"the {noun} of {owner}"
    return f"{possessive(owner)} {noun}"


def controlled_by(player: str, verb: str = "control") -> str:
    if player in ("you", "they"):
        return f"{player} {verb}"
    return f"{'' if player.startswith('that ') else 'that '}{player} {third_person(verb)}"


def third_person(verb: str) -> str:
    if verb == "may":
        return verb
    if verb == "have":
        return "has"
    if verb.endswith("y") and verb[-2:-1] not in "aeiou":
        return f"{verb[:-1]}ies"
    return f"{verb}es" if verb.endswith(("ch", "sh", "s", "o")) else f"{verb}s"


def past_tense(verb: str) -> str:
    return f"{verb.removesuffix('e')}ed"


def does(subject: str, verb: str) -> str:
    """Such as "you gain" and "the opponent gains"."""
    return f"you {verb}" if subject == "you" else f"{subject} {third_person(verb)}"


def is_(subject: str) -> str:
    return "you are" if subject == "you" else f"{subject} is"


def told_to(subject: str, verb: str) -> str:
    """Such as "draw" and "the opponent draws"."""
    return verb if subject == "you" else does(subject, verb)


def for_another(clause: str) -> str:
    """A clause that someone else will read, who must not take its orders as meant for them."""
    orders = ("draw", "discard", "create", "choose", "search", "gain", "sacrifice", "look", "deal")
    return f"you {clause}" if clause.partition(" ")[0] in orders else clause
