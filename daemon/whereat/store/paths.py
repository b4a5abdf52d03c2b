"""The sorted paths of a view. Views that differ only in contents share one table, and what it caches."""

import bisect
import os
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from whereat.globs import Globs
from whereat.protocol.errors import WhereatError
from whereat.protocol.worktrees import folded, real_path
from whereat.store.arrays import Mask
from whereat.store.freezing import FrozenDict
from whereat.store.memo import Lifetime, Memo


class PathTable(Lifetime):
    def __init__(self, paths: Iterable[str]) -> None:
        super().__init__()
        self.names = names = tuple(sorted(paths))
        self.slots: Mapping[str, int] = FrozenDict(zip(names, range(len(names)), strict=True))
        # The latest values of `View.carried`, of those views with these paths that hold no buffer.
        self.carried = Memo()

    def __len__(self) -> int:
        return len(self.names)

    def under(self, folder: str) -> range:
        """The slots of all files below a folder; `""` is the root."""
        if not folder:
            return range(len(self))
        return range(
            bisect.bisect_left(self.names, folder + "/"), bisect.bisect_left(self.names, folder + "0")
        )

    def respelled(self, path: str) -> str:
        """The file or folder that differs from a path at most in case, or else that path."""
        return path if self.under(path) else self.cached(_by_folded_name).get(folded(path), path)

    def matching(self, globs: Sequence[str]) -> Mask:
        """Which paths the globs select. They read as lines of a .gitignore: `!` takes paths out again."""
        return self.cached(_matching, tuple(globs))


def relative_to(root: str, path: str) -> str:
    """A path that is relative to a root, or absolute inside it by whatever link, as a view would have it."""
    if os.path.isabs(path) and not path.startswith(root + "/"):
        path = os.path.join(real_path(os.path.dirname(path)), os.path.basename(path))
    return os.path.normpath(path).removeprefix(root + "/")


def _by_folded_name(table: PathTable) -> dict[str, str]:
    spellings: dict[str, str] = {}
    for path in table.names:
        while path and (key := folded(path)) not in spellings:
            spellings[key], path = path, path.rpartition("/")[0]
    return spellings


def _matching(table: PathTable, globs: tuple[str, ...]) -> Mask:
    lines = [glob.removeprefix("./") for glob in globs]
    if lines[0].startswith("!"):
        lines.insert(0, "*")
    # As git's pathspecs do, `docs/*` takes in the folders of docs too.
    lines = [line + "*" if line.endswith("/*") else line for line in lines]
    try:
        selected = Globs(lines)
    except ValueError as error:
        raise WhereatError(
            "bad_request",
            f"A glob in `path` is malformed: {error}.",
            "Write globs such as `src/**` or `*.py`.",
        ) from error
    return np.fromiter(map(selected.match, table.names), np.bool_, len(table))
