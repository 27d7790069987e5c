"""The built-in bots. Each is a module with `choose(question)`, just as a user's bot is."""

# Each with the settings that its `choose` takes, all of them numbers above 0.
BUILT_IN: dict[str, dict[str, type[int | float]]] = {
    "greedy": {},
    "random": {},
    "search": {"iterations": int, "seconds": float},
}
READS_SCORES = "greedy"  # So its client asks the server for them.
LARGEST_SETTING = 10**9


def built_in(bot: str) -> tuple[str, dict[str, float]] | None:
    """The name and settings in a BOT such as "search:iterations=500". Raises ValueError."""
    name, _, given = bot.partition(":")
    if name not in BUILT_IN or bot.endswith(".py"):
        return None
    known, settings = BUILT_IN[name], {}
    for setting in filter(None, given.replace(":", ",").split(",")):
        key, _, text = (part.strip() for part in setting.partition("="))
        if key not in known:
            has = " and ".join(f"{each}=N" for each in known) or "none"
            raise ValueError(f"{name} has no setting {key!r}: it has {has}")
        try:
            settings[key] = known[key](text)
        except ValueError:
            settings[key] = 0
        if not 0 < settings[key] < LARGEST_SETTING:
            kind = "a whole number" if known[key] is int else "a number"
            raise ValueError(f"{key} must be {kind} above 0 and under a billion, not {text!r}")
    return name, settings
