"""The names that a Python module lists in `__all__`, which are strings that stand for definitions."""

import re
from collections.abc import Iterator

from whereat.graph.names import lookup
from whereat.graph.names.model import Resolution
from whereat.graph.names.project import Project
from whereat.store.view import View

_LIST = re.compile(r"^[ \t]*__all__\b[^\n\[(]*(?:\[str\][^\n\[(]*)?[\[(](?:#.*|[^\])#])*", re.M)
_ENTRY = re.compile(r"""#.*|["'](\w+)["']""")


def listed(project: Project, file: int, only: str = "") -> Iterator[tuple[int, Resolution]]:
    """The place of each name in a file's `__all__`, and what it means."""
    for start, name in project.view.derived(file, _entries, 0.05) if project.family(file) == "python" else ():
        if name == (only or name):
            end = project[file].scope(0).end - 1
            yield start, lookup.in_scope(project, file, max(start, end), name)


def listed_names(project: Project, file: int) -> set[str]:
    return {name for _, name in project.view.derived(file, _entries, 0.05)}


def _entries(view: View, file: int) -> list[tuple[int, str]]:
    text = view.text(file)
    entries = (each for found in _LIST.finditer(text) for each in _ENTRY.finditer(text, *found.span()))
    return [(each.start(1), each[1]) for each in entries if each[1]]
