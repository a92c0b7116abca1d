"""The files that together make one schema."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import TypeVar
from uuid import UUID, uuid4

Item = TypeVar("Item")


@dataclass(frozen=True)
class Peers:
    """Equal only within one build, so that a process may keep what it has parsed of them."""

    paths: tuple[Path, ...] = field(default=(), compare=False)
    _build: UUID | None = None

    @classmethod
    def of(cls, paths: Iterable[Path]) -> "Peers":
        return cls(tuple(paths), uuid4())


def closeness(path: Path, other: Path) -> int:
    """How many parts they share from the start."""
    pairs = zip(path.parts, other.parts, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def nearest(items: Iterable[Item], path_of: Callable[[Item], Path], origin: Path) -> Item | None:
    """A source may hold several schemas, or versions of one, that use the same names."""
    return max(items, key=lambda each: closeness(path_of(each), origin), default=None)
