"""Finds the worktree, bare repository or collection that a path is in."""

import os
from collections.abc import Container

from whereat.protocol.errors import WhereatError
from whereat.protocol.worktrees import is_worktree, real_path, top_of


def find_root(path: str, collections: Container[str]) -> str:
    """The nearest top at or above a path, with links resolved, and spelled as on disk."""
    if not os.path.isabs(path) or "\0" in path:
        raise WhereatError("bad_request", f"`root` is not an absolute path: {path}", "Give an absolute path.")
    # A worktree that was removed must not be taken for the repository around it.
    if not os.path.exists(path):
        raise WhereatError("not_found", f"{path} does not exist.", "Give a path inside a git repository.")
    if top := top_of(real_path(path), lambda folder: folder in collections or is_repository(folder)):
        return top
    raise WhereatError(
        "not_a_repository",
        f"{path} is not in a git repository or a collection.",
        "Go to a repository, or add a plain folder with `whereat collection add FOLDER`.",
    )


def is_repository(folder: str) -> bool:
    if is_worktree(folder):
        return True
    bare = os.path.isfile(folder + "/HEAD") and os.path.isdir(folder + "/objects")
    return bare and "/.git/" not in folder + "/" and os.path.isdir(folder + "/refs")


def identity(root: str) -> tuple[int, ...]:
    """Changes when the folder, or the repository in it, is replaced by another."""
    marks: list[int] = []
    for path in (root, root + "/.git"):
        try:
            found = os.stat(path)
            # Git rewrites a `.git` file when it moves a worktree's repository.
            marks += (
                found.st_dev,
                found.st_ino,
                found.st_mode,
                0 if os.path.isdir(path) else found.st_mtime_ns,
            )
        except OSError:
            marks.append(0)
    return tuple(marks)


def is_broad(root: str) -> bool:
    return root in ("/", real_path(os.path.expanduser("~")))
