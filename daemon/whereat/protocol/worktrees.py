"""Finds the top of the worktree that a path is in, in the same way for the daemon and for its clients."""

import os
from collections.abc import Callable


def is_worktree(folder: str) -> bool:
    """A linked worktree's or a submodule's `.git` is a file. Git passes over a `.git` folder with no HEAD."""
    return os.path.exists(folder + "/.git/HEAD") or os.path.isfile(folder + "/.git")


def top_of(path: str, is_top: Callable[[str], bool] = is_worktree) -> str | None:
    """The nearest top at or above an absolute path."""
    below = ""
    while path != below:
        if is_top(path):
            return path
        path, below = os.path.dirname(path), path
    return None
