"""The duels as PettingZoo environments, and trained policies as bots. See docs/learning.md."""

try:
    from spellstack_clients.learning.environment import env, raw_env
    from spellstack_clients.learning.layout import Layout
    from spellstack_clients.learning.policies import bot
except ModuleNotFoundError as error:
    if (error.name or "").partition(".")[0] not in ("gymnasium", "numpy", "pettingzoo"):
        raise
    raise ModuleNotFoundError(
        f"spellstack_clients.learning needs {error.name}, which comes with the learning extra: "
        'run pip install ".[learning]" in the Spellstack checkout',
        name=error.name,
    ) from None

__all__ = ["Layout", "bot", "env", "raw_env"]
