"""Which files of a language family declare each name, such as a package or a top-level definition.

An index is carried from view to view. It stays the same object until a file declares other names than it
did, so what was derived from it is known to hold for as long as it does.
"""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from whereat.analysis.languages import LANGUAGES
from whereat.store.arrays import Mask
from whereat.store.paths import PathTable
from whereat.store.view import Contents, View

# Gives names from a file's content alone.
NamesOf = Callable[[View, int], Collection[str]]
NameIndex = Mapping[str, tuple[int, ...]]


class _Built(NamedTuple):
    files_by_name: NameIndex
    names_by_file: Mapping[int, Collection[str]]
    contents: Contents


def name_index(view: View, family: str, function: NamesOf) -> NameIndex:
    return view.carried(_build, family, function).files_by_name


def names_of(view: View, file: int, function: NamesOf) -> Collection[str]:
    """A pending file has none."""
    return view.derived(file, function, 0.05) if view.present.item(file) else ()


def _build(view: View, earlier: _Built | None, family: str, function: NamesOf) -> _Built:
    stale = view.paths.cached(_files_of, family)
    if earlier:
        stale = stale & view.changed_since(earlier.contents)
    names = {file: names_of(view, file, function) for file in np.flatnonzero(stale).tolist()}
    if earlier:
        if names.items() <= earlier.names_by_file.items():
            return earlier._replace(contents=view.contents)
        names = {**earlier.names_by_file, **names}
    files: dict[str, list[int]] = {}
    for file, declared in names.items():
        for name in declared:
            files.setdefault(name, []).append(file)
    return _Built({name: tuple(declaring) for name, declaring in files.items()}, names, view.contents)


def _files_of(paths: PathTable, family: str) -> Mask:
    extensions = tuple(
        ending for row in LANGUAGES.values() if row.family == family for ending in row.extensions
    )
    return np.fromiter((path.lower().endswith(extensions) for path in paths.names), np.bool_, len(paths))
