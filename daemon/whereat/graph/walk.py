"""A breadth-first walk over files and symbols that remembers how it came to each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

# A number, so that a file sorts before its symbols.
WHOLE_FILE = -1
_CERTAINTIES = ("name_only", "likely", "resolved")


class Node(NamedTuple):
    """A symbol, by its place among its file's symbols; or a whole file."""

    file: int
    ordinal: int = WHOLE_FILE

    @property
    def is_file(self) -> bool:
        return self.ordinal == WHOLE_FILE


class Site(NamedTuple):
    file: int
    line: int
    column: int


class Step(NamedTuple):
    """A way from one node to another, and the place in the code that shows it."""

    start: Node
    end: Node
    relation: str
    certainty: str
    site: Site


@dataclass
class Reached:
    step: Step  # With the certainty of the weakest step on the way.
    via: tuple[Node, ...]  # From a seed to the step's start.
    also_via: dict[Node, None] = field(default_factory=dict)  # The other nodes that lead here, in order.

    @property
    def depth(self) -> int:
        return len(self.via)


Steps = Callable[[Sequence[Node]], Iterable[Step]]


def walk(seeds: Iterable[Node], steps: Steps, depth: int) -> list[Reached]:
    """All that is within `depth` steps of the seeds, nearest first. `steps` is given one level at a time."""
    paths: dict[Node, tuple[Node, ...]] = {seed: (seed,) for seed in seeds}
    reached: dict[Node, Reached] = {}
    level = list(paths)
    for _ in range(depth):
        following = []
        for step in steps(level):
            if step.end not in paths:
                before = reached[step.start].step.certainty if step.start in reached else step.certainty
                weakest = min(before, step.certainty, key=_CERTAINTIES.index)
                reached[step.end] = Reached(step._replace(certainty=weakest), paths[step.start])
                paths[step.end] = (*paths[step.start], step.end)
                following.append(step.end)
            elif step.end in reached and step.start not in (step.end, reached[step.end].step.start):
                reached[step.end].also_via[step.start] = None
        level = following
    return list(reached.values())
