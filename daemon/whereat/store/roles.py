"""The `Role` of each file, by slot. An index keeps them, as judging all paths would hold up a restart."""

import hashlib
import os

import numpy as np

from whereat.analysis.roles import role_of
from whereat.protocol import VERSION
from whereat.store.arrays import Ints
from whereat.store.paths import PathTable
from whereat.store.view import View

# The digest of the paths, and then a byte for each.
_NOTE = "roles"
_FEWEST_KEPT = 2000
_UNJUDGED = -1


def of_paths(paths: PathTable) -> Ints:
    return paths.cached(_judged)


def of_files(view: View) -> Ints:
    note = view.about.notes.get(_NOTE)
    if note and note.startswith(digest := view.paths.cached(_digest)):
        return np.frombuffer(note, np.int8, offset=len(digest))
    return of_paths(view.paths)


def of_some(paths: PathTable, files: Ints) -> Ints:
    """For a query that meets few of the paths: judging all those of a large repository takes a second."""
    return paths.cached(_JudgedOnUse).of(files)


class _JudgedOnUse:
    def __init__(self, paths: PathTable) -> None:
        self._names = paths.names
        self._roles = np.full(len(paths), _UNJUDGED, np.int8)

    def of(self, files: Ints) -> Ints:
        for file in set(files[self._roles[files] == _UNJUDGED].tolist()):
            self._roles[file] = role_of(self._names[file])
        return self._roles[files]


def keep(view: View) -> None:
    if len(view.paths) >= _FEWEST_KEPT and not view.about.pending_files:
        view.keep_note(_NOTE, view.paths.cached(_digest) + of_files(view).tobytes())


def _judged(paths: PathTable) -> Ints:
    return np.fromiter(map(role_of, paths.names), np.int8, len(paths))


def _digest(paths: PathTable) -> bytes:
    """Another release may have other rules."""
    return hashlib.sha256(os.fsencode("\0".join([VERSION, *paths.names]))).digest()
