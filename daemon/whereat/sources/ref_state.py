"""Tells from git's files that a name still means what it did, which spares starting `git` for each query."""

import os
import re

from whereat.sources import stamps

# A name and steps to its ancestors. `main@{yesterday}` and `:/text` depend on more than refs.
_PLAIN = re.compile(r"(?P<name>(?!.*\.\.)\w[^\s@:{~^\0]*)[~^\d]*")
_PLACES = ("{}", "refs/{}", "refs/tags/{}", "refs/heads/{}", "refs/remotes/{}", "refs/remotes/{}/HEAD")
_MOST_FILES = 64
_MOST_BYTES = 1 << 16


def ref_state(git_dir: str, common_dir: str, revision: str) -> tuple[bytes, ...] | None:
    """Differs whenever what the revision names may. None if no files can tell."""
    if not (plain := _PLAIN.fullmatch(revision)):
        return None
    folders, name = dict.fromkeys((git_dir, common_dir)), plain["name"]
    # Each change of a reftable adds a table of a new name to its list. FETCH_HEAD is a file all the same.
    if os.path.isdir(common_dir + "/reftable"):
        return tuple(
            _read(f"{folder}/{file}") for folder in folders for file in ("reftable/tables.list", name)
        )
    state: list[bytes] = []
    names = [place.format(name) for place in _PLACES]
    while names and len(state) < _MOST_FILES:
        ref = names.pop()
        for folder in folders:
            state.append(text := _read(f"{folder}/{ref}"))
            if text.startswith(b"ref:"):
                names.append(os.fsdecode(text[4:].strip()))
    packed = stamps.record(common_dir + "/packed-refs")
    return None if names or stamps.is_recent(packed) else (*state, packed)


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as stream:
            return stream.read(_MOST_BYTES)
    except (OSError, ValueError):
        return b""
