"""A progress bar with the time left. It shows only on a terminal, and is gone at the end."""

from typing import Any

from tqdm import tqdm


def progress_bar(total: int, unit: str, done: int = 0, left: str = "left") -> "tqdm[Any]":
    counts = f"{{n:,}} of {{total:,}} {unit}, {{remaining}} {left}{{postfix}}"
    return tqdm(
        total=total,
        initial=done,
        bar_format="{percentage:3.0f}% |{bar}| " + counts,
        smoothing=0.01,
        leave=False,
        dynamic_ncols=True,
        disable=None,
    )
