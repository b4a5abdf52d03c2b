"""Finds a component by its name. That is the name of its file, so no analysis has it as a symbol."""

from collections.abc import Mapping, Sequence

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Symbol
from whereat.graph.walk import WHOLE_FILE
from whereat.store.paths import PathTable
from whereat.store.view import Located, View

_EXTENSIONS = tuple(
    each for row in LANGUAGES.values() if row.template.is_component for each in row.extensions
)


def components_named(view: View, name: str) -> list[Located]:
    """`HeatGauge` and `heat-gauge` are one name."""
    files = view.paths.cached(_by_name).get(_folded(name), ())
    return [_whole(view, file) for file in files if view.present.item(file)]


def _whole(view: View, file: int) -> Located:
    lines = view.lines(file) or [""]
    symbol = Symbol(_stem(view.path(file)), "module", "", 1, 1, 1, len(lines), "", "")
    return Located(file, WHOLE_FILE, symbol, lines[0])


def _by_name(paths: PathTable) -> Mapping[str, Sequence[int]]:
    found: dict[str, list[int]] = {}
    for file, path in enumerate(paths.names):
        if path.endswith(_EXTENSIONS):
            found.setdefault(_folded(_stem(path)), []).append(file)
    return found


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _folded(name: str) -> str:
    """With the first letter's case kept, as `index` is a word and `Index` a component."""
    return "".join(word[:1].upper() + word[1:] for word in name.split("-")) if "-" in name else name
