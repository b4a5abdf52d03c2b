"""The files that usually change together with some others."""

from collections.abc import Callable, Sequence

import numpy as np

from whereat.protocol.exact_names import with_path
from whereat.protocol.requests.graph import Companion
from whereat.store.arrays import Mask
from whereat.store.history import HistoryStore

# A sweep over many files says nothing of which belong together.
_MOST_FILES_IN_A_COMMIT = 20
_LATEST_COMMITS = 50
_FEWEST_TIMES, _LEAST_SHARE = 3, 0.4
_MOST_SOURCES, _MOST_LISTED = 200, 10


def companions(
    store: HistoryStore, ancestors: Mask, sources: Sequence[str], is_wanted: Callable[[str], bool]
) -> list[Companion]:
    """The likeliest first. Each is listed once, with the source that it follows most often."""
    table = store.table
    commits, paths = table.changes
    counts = np.bincount(commits, minlength=len(ancestors))
    is_telling = counts <= _MOST_FILES_IN_A_COMMIT
    is_telling[: len(ancestors)] &= ancestors
    is_telling[len(ancestors) :] = False
    commits, paths = commits[telling := is_telling[commits]], paths[telling]
    found: list[Companion] = []
    for source in [path for path in dict.fromkeys(sources) if path in table.paths.numbers][:_MOST_SOURCES]:
        latest = np.sort(commits[paths == table.paths.numbers[source]])[-_LATEST_COMMITS:]
        is_latest = np.zeros_like(is_telling)
        is_latest[latest] = True
        for other, count in zip(*np.unique(paths[is_latest[commits]], return_counts=True), strict=True):
            if count >= max(_FEWEST_TIMES, _LEAST_SHARE * len(latest)) and is_wanted(
                path := table.paths.names[other]
            ):
                found.append(
                    {
                        **with_path(path),
                        "changed_with": with_path(source),
                        "count": int(count),
                        "total": len(latest),
                    }
                )
    # One more in the divisor puts 19 of 20 before 3 of 3.
    found.sort(key=lambda each: (-each["count"] / (each["total"] + 1), each["path"]))
    best: dict[str, Companion] = {}
    for each in found:
        best.setdefault(each["path"], each)
    return list(best.values())[:_MOST_LISTED]
