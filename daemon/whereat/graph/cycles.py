"""Groups of files that import each other, each with its shortest cycle.

The groups are the strongly connected components of the file graph, found by Kosaraju's two passes. Imports
inside functions are then taken out, unless they are asked for, and the components are found again. A
breadth-first search from each of a component's files gives its shortest cycle.
"""

from collections import deque
from collections.abc import Collection, Iterable
from typing import NamedTuple

from whereat.graph.file_graph import IS_IMPLIED, Check, Edge, file_graph
from whereat.store.view import View

_FUNCTIONS = ("function", "method", "constructor", "property")
_MOST_STARTS = 50


class Component(NamedTuple):
    """A strongly connected component: files of which each reaches every other."""

    files: list[int]
    cycle: list[Edge]  # Its shortest.


def import_cycles(
    view: View, through: Collection[int], include_deferred: bool, check: Check
) -> list[Component]:
    """The groups with a file of `through`, largest first. A deferred import is one inside a function."""
    edges = file_graph(view, check).edges
    groups = components(map(Edge._make, edges[edges[:, IS_IMPLIED] == 0].tolist()))
    if not include_deferred:
        inside = (edge for group in groups for out in group.values() for edge in out)
        groups = components(edge for edge in inside if not _is_deferred(view, edge))
    found = []
    for group in groups:
        check()
        if starts := [file for file in sorted(group) if file in through][:_MOST_STARTS]:
            found.append(Component(sorted(group), min((_shortest(group, file) for file in starts), key=len)))
    return sorted(found, key=lambda component: (-len(component.files), component.files))


def _is_deferred(view: View, edge: Edge) -> bool:
    symbols = view.symbols(edge.source)
    return any(s.kind in _FUNCTIONS and s.first_line <= edge.line <= s.last_line for s in symbols)


def components(edges: Iterable[Edge]) -> list[dict[int, list[Edge]]]:
    """The strongly connected components of several files, with the edges inside each (Kosaraju)."""
    out: dict[int, list[Edge]] = {}
    back: dict[int, list[int]] = {}
    for edge in edges:
        out.setdefault(edge.source, []).append(edge)
        back.setdefault(edge.target, []).append(edge.source)
    groups, placed = [], set[int]()
    for start in reversed(_finishing_order(out)):
        if start in placed:
            continue
        members = [start]
        placed.add(start)
        for member in members:
            reached = [source for source in back.get(member, ()) if source not in placed]
            placed.update(reached)
            members += reached
        if len(members) > 1:
            inside = set(members)
            groups.append({file: [edge for edge in out[file] if edge.target in inside] for file in members})
    return groups


def _finishing_order(out: dict[int, list[Edge]]) -> list[int]:
    order, seen = [], set[int]()
    stack = [(file, False) for file in out]
    while stack:
        file, is_finished = stack.pop()
        if is_finished:
            order.append(file)
        elif file not in seen:
            seen.add(file)
            stack.append((file, True))
            stack += [(edge.target, False) for edge in out.get(file, ())]
    return order


def _shortest(group: dict[int, list[Edge]], start: int) -> list[Edge]:
    came_by: dict[int, Edge] = {}
    queue = deque([start])
    while start not in came_by:
        for edge in group[queue.popleft()]:
            if edge.target not in came_by:
                came_by[edge.target] = edge
                queue.append(edge.target)
    cycle = [came_by[start]]
    while cycle[-1].source != start:
        cycle.append(came_by[cycle[-1].source])
    return cycle[::-1]
