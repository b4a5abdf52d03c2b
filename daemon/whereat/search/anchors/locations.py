"""Finds the files and lines that a query's stack frames, paths and module names mean.

A trace was printed on another machine, perhaps by another version, so its paths are matched by their ends.
The file that shares the most folders with a frame wins. Where little is shared, the file must also define
the frame's function, and a frame inside an installed library must match all of its path there. A line is
believed if it lies in the function that the frame names; if not, the function's name is.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from whereat.analysis.analyze import VALUE, prominence
from whereat.analysis.model import Symbol
from whereat.analysis.roles import role_of
from whereat.search.anchors.anchor import Anchor
from whereat.search.ranking.traces import Frame
from whereat.store.arrays import Mask
from whereat.store.paths import PathTable
from whereat.store.view import View

# Up to where a package's own path starts.
_INSTALLED = re.compile(
    r".*(?:(?:site|dist)-packages|node_modules(?:/@[^/]+)?|/gems|/lib/(?:python|ruby/)[\d.]+|registry/src/[^/]+"
    r"|/rustc/\w+|/pkg/mod/[^/]+(?:/[^/@]+(?=/))?|/(?:local|lib)/go[\d.-]*/src|/usr/include|/vendor(?:/[^/]+)?)/",
    re.I,
)
_PACKAGE_VERSION = re.compile(r"^([^/]+?)[-@]v?\d+\.\d[^/]*")
# A trace of compiled code names a file that was made from one of ours.
_COMPILED = frozenset({"js", "mjs", "cjs", "pyc"})
# More files than this with one name, such as `index.ts`, are not told apart by their symbols.
_MOST_NAMESAKES = 12
_INDEX_FILES = ("__init__", "index", "mod")


class _Match(NamedTuple):
    shared: int  # How many parts the two paths have in common, from their ends.
    is_whole: bool  # Whether that is all of one of them.
    file: int


def of_frames(view: View, frames: Sequence[Frame], project: str) -> list[Anchor]:
    """The frames that are this view's own, in their order. The first has strength 1, the next 1/2."""
    places = dict.fromkeys(filter(None, (_locate(view, frame, project) for frame in frames)))
    return [Anchor(file, line, 1 / depth) for depth, (file, line) in enumerate(places, 1)]


def of_paths(view: View, paths: Iterable[str], allowed: Mask) -> list[Anchor]:
    """The files whose paths end as some that the text has. Files that share one share its strength."""
    anchors = []
    for path in paths:
        matches = [m for m in _matches(view, path) if allowed[m.file] and (m.is_whole or m.shared > 1)]
        anchors += _shared_out(view, matches)
    return anchors


def of_modules(view: View, names: Iterable[str]) -> list[Anchor]:
    """The files that the first two parts or more of dotted names stand for, as in `shop.tax.rate`."""
    anchors, by_stem = [], view.paths.cached(_files_by_stem)
    for name in names:
        parts = name.lower().replace("::", ".").split(".")
        for size in range(len(parts), 1, -1):
            ending = "/" + "/".join(parts[:size])
            files = [
                file for file in by_stem.get(parts[size - 1], ()) if _module(view, file).endswith(ending)
            ]
            if files:
                anchors += _shared_out(view, [_Match(size, True, file) for file in files])
                break
    return anchors


def with_stem(view: View, stem: str) -> list[int]:
    """The files of that name, less their extension and in any case."""
    return list(view.paths.cached(_files_by_stem).get(stem.lower(), ()))


def _shared_out(view: View, matches: list[_Match]) -> list[Anchor]:
    most = max((match.shared for match in matches), default=0)
    files = [match.file for match in matches if match.shared == most and view.present[match.file]]
    return [Anchor(file, 0, 1 / len(files)) for file in files]


def _locate(view: View, frame: Frame, project: str) -> tuple[int, int] | None:
    if not frame.path:
        return _by_name(view, frame.function)
    matches = sorted(
        _own_matches(view, frame.path, project),
        key=lambda match: (-match.shared, role_of(view.path(match.file)), len(view.path(match.file))),
    )
    best = [match for match in matches if match.shared == matches[0].shared][:_MOST_NAMESAKES]
    for match in best if frame.function else ():
        if line := line_in_function(view.symbols(match.file), frame):
            return match.file, line
    sure = [match.file for match in best if match.is_whole or match.shared > 1]
    if sure and (moved := _by_name(view, frame.function)):
        return moved
    if compiled := not sure and _by_source(view, frame, project):
        return compiled
    long_enough = [file for file in sure if frame.line <= len(view.lines(file))]
    return (long_enough[0], frame.line) if long_enough else (sure[0], 0) if sure else None


def _own_matches(view: View, path: str, project: str) -> Iterator[_Match]:
    """As `_matches`, less those of another package that only looks like this one."""
    installed = _INSTALLED.match("/" + path)
    inside = _PACKAGE_VERSION.sub(r"\1", ("/" + path)[installed.end() :]).lower() if installed else ""
    is_this_project = inside.partition("/")[0] == project.lower()
    for match in _matches(view, path):
        is_ours = not installed or is_this_project or match.shared > inside.count("/") > 0
        if is_ours and view.present[match.file]:
            yield match


def _matches(view: View, path: str) -> Iterator[_Match]:
    parts = [part for part in path.lower().split("/") if part not in ("", ".", "..")]
    for file in view.paths.cached(_files_by_stem).get(_stem(parts[-1]), ()) if parts else ():
        own = view.path(file).lower().split("/")
        pairs = list(zip(reversed(own), reversed(parts), strict=False))
        shared = next((count for count, (ours, theirs) in enumerate(pairs) if ours != theirs), len(pairs))
        if shared:
            yield _Match(shared, shared == len(pairs), file)


def line_in_function(symbols: Sequence[Symbol], frame: Frame) -> int:
    """The frame's line if its function holds it, else the line of that function, and 0 if there is none."""
    *around, name = frame.function
    named = [symbol for symbol in symbols if symbol.name.rpartition(".")[2] == name]
    owned = [symbol for symbol in named if around and symbol.container.rpartition(".")[2] == around[-1]]
    if any(symbol.first_line <= frame.line <= symbol.last_line for symbol in owned or named):
        return frame.line
    functions = [symbol.line for symbol in owned or named if prominence(symbol) > VALUE]
    return min(functions, key=lambda line: abs(line - frame.line), default=0)


def _by_name(view: View, function: tuple[str, ...]) -> tuple[int, int] | None:
    """The one definition of a function that is named together with its class or module."""
    if len(function) < 2:
        return None
    owner = function[-2]
    found = [
        located
        for located in view.symbols_named(function[-1])
        if owner == (located.symbol.container.rpartition(".")[2] or _stem(view.path(located.file)))
    ]
    return (found[0].file, found[0].symbol.line) if len({located.file for located in found}) == 1 else None


def _by_source(view: View, frame: Frame, project: str) -> tuple[int, int] | None:
    """The function of a compiled file, such as `dist/cart.js`, in the source of the same name."""
    if not frame.function or frame.path.rpartition(".")[2] not in _COMPILED:
        return None
    if (installed := _INSTALLED.match("/" + frame.path)) and not frame.path[installed.end() - 1 :].startswith(
        project
    ):
        return None
    for file in with_stem(view, _stem(frame.path))[:_MOST_NAMESAKES]:
        if view.present[file] and (
            line := line_in_function(view.symbols(file), Frame("", 0, frame.function))
        ):
            return file, line
    return None


def _module(view: View, file: int) -> str:
    folder, _, name = ("/" + view.path(file).lower()).rpartition("/")
    return folder if _stem(name) in _INDEX_FILES else f"{folder}/{_stem(name)}"


def _stem(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def _files_by_stem(table: PathTable) -> Mapping[str, Sequence[int]]:
    """A file such as `shop/__init__.py` is listed under its folder's name as well."""
    files = defaultdict(list)
    for file, path in enumerate(table.names):
        files[stem := _stem(path).lower()].append(file)
        if stem in _INDEX_FILES and "/" in path:
            files[path.rsplit("/", 2)[-2].lower()].append(file)
    return dict(files)
