"""A submodule, as one view of its parent has it."""

from collections.abc import Iterable
from typing import NamedTuple

from whereat.protocol.reasons import Reason


class Submodule(NamedTuple):
    path: str  # From the root, also for a submodule of a submodule.
    absence: Reason | None = None  # Why its files are not searched.
    git_dir: str = ""  # Of the repository that they come from.
    commit: str | None = None  # What a revision records. A worktree has the files on disk instead.

    def holds(self, path: str) -> bool:
        return path.startswith(self.path + "/")


def submodule_of(path: str, submodules: Iterable[Submodule]) -> Submodule | None:
    """The innermost one that a path is in."""
    return max((each for each in submodules if each.holds(path)), key=lambda each: each.path, default=None)
