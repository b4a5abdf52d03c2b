"""Finds the top of the worktree that a path is in, in the same way for the daemon and for its clients."""

import os
import unicodedata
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


def folded(path: str) -> str:
    """The same for all the spellings that open one file where case and the form of accents are ignored."""
    return path.lower() if path.isascii() else unicodedata.normalize("NFC", path.casefold())


def real_path(path: str) -> str:
    """As `os.path.realpath`, and spelled as on disk where the file system would take other spellings too."""
    spelled = ""
    for name in filter(None, os.path.realpath(path).split("/")):
        other = name.swapcase()
        if not name.isascii() or (other != name and os.access(f"{spelled}/{other}", os.F_OK)):
            name = _as_listed(spelled, name)
        spelled += "/" + name
    return spelled or "/"


def _as_listed(folder: str, name: str) -> str:
    try:
        names = os.listdir(folder or "/")
    except OSError:
        return name
    if name in names or not os.path.lexists(f"{folder}/{name}"):
        return name
    return next((other for other in names if folded(other) == folded(name)), name)
