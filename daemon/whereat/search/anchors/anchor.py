"""The result that all kinds of exact evidence share."""

from typing import NamedTuple


class Anchor(NamedTuple):
    """A line that a query points at, and how strongly, from 0 to 1. Line 0 stands for the whole file."""

    file: int
    line: int
    strength: float
