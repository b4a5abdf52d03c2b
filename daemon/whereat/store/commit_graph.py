"""The commits that the history store knows, as arrays by their numbers."""

from collections.abc import Iterable, Sequence

import numpy as np

from whereat.store.arrays import Ints, Mask
from whereat.store.memo import Lifetime, Memo

NO_COMMIT = -1
_TIPS_KEPT = 8


class CommitGraph(Lifetime):
    """Immutable. A parent's number is lower than its child's, and every commit's parents are here."""

    def __init__(self, times: Ints, first_parents: Ints, other_parents: dict[int, list[int]]) -> None:
        super().__init__()
        self.times, self.first_parents, self.other_parents = times, first_parents, other_parents
        self._ancestors = Memo(_TIPS_KEPT)
        # A run is commits with consecutive numbers, each the only parent of the next. Walks take one at once.
        numbers = np.arange(len(times), dtype=np.int32)
        starts_run = first_parents != numbers - 1
        starts_run[list(other_parents)] = True
        self._run_starts = np.maximum.accumulate(np.where(starts_run, numbers, 0))

    @classmethod
    def empty(cls) -> "CommitGraph":
        return cls(np.zeros(0, np.int64), np.zeros(0, np.int32), {})

    def __len__(self) -> int:
        return len(self.times)

    def extended(self, commits: Sequence[tuple[int, Sequence[int]]]) -> "CommitGraph":
        """With more commits after these, each given by its time and its parents."""
        times = np.array([time for time, _ in commits], np.int64)
        firsts = np.array([parents[0] if parents else NO_COMMIT for _, parents in commits], np.int32)
        others = {n: list(parents[1:]) for n, (_, parents) in enumerate(commits, len(self)) if parents[1:]}
        return CommitGraph(
            np.append(self.times, times), np.append(self.first_parents, firsts), self.other_parents | others
        )

    def heads(self) -> list[int]:
        """The commits with no child."""
        is_head = np.ones(len(self) + 1, np.bool_)
        is_head[self.first_parents] = False
        is_head[[parent for parents in self.other_parents.values() for parent in parents]] = False
        return np.flatnonzero(is_head[:-1]).tolist()

    def ancestors(self, tip: int) -> Mask:
        """A commit and all that it descends from."""
        return self._ancestors.get(tip, lambda: self.first_reaching([tip]) > NO_COMMIT)

    def first_reaching(self, tips: Iterable[int]) -> Ints:
        """For each commit, the first of the tips that is it or descends from it, or `NO_COMMIT`."""
        reaching = np.full(len(self), NO_COMMIT, np.int32)
        # By a run's start: one past its last commit that is marked. What is marked has marked ancestors.
        marked_to: dict[int, int] = {}
        for tip in tips:
            left = [tip]
            while left:
                commit = left.pop()
                start = self._run_starts.item(commit)
                if start not in marked_to and (parent := self.first_parents.item(start)) != NO_COMMIT:
                    left += (parent, *self.other_parents.get(start, ()))
                if commit >= (unmarked := marked_to.get(start, start)):
                    reaching[unmarked : commit + 1] = tip
                    marked_to[start] = commit + 1
        return reaching
