"""How long work reports its progress, without knowing who shows it."""

from collections.abc import Callable
from typing import TypeAlias

#: Called with the name of the stage, the steps done and the steps in all (0 if unknown).
Progress: TypeAlias = Callable[[str, int, int], None]


def silent(stage: str, done: int, total: int) -> None:
    """The progress that nobody watches."""
