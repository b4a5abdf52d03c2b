"""Which files are tests that can be run, and which of them a change reaches.

A test file is one that its path marks as a test, less the fixtures and support beside it. The tests that a
change reaches are the test files and inline tests among the nodes of its walk, nearest first. If there are
none, files that are named after the changed ones stand in, as `name_only`.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.roles import Role, role_of
from whereat.graph.imports.declarations import qualified
from whereat.graph.imports.tree import nearest
from whereat.graph.nodes import id_of, node_hit, symbol_of
from whereat.graph.walk import Node, Reached, Site
from whereat.protocol.requests.graph import TestHit
from whereat.store import roles
from whereat.store.paths import PathTable
from whereat.store.view import View

_MARK = re.compile(r"^test[_-]|[._-](?:tests?|spec)$|(?<=[a-z0-9])(?:Tests?|Spec|Suite)$")
_INLINE_TESTS = {"test", "tests"}
_LEAST_NAMED_SHARE = 0.2
_MOST_NAMES = 50


class _Way(NamedTuple):
    via: tuple[Node, ...]
    certainty: str
    site: Site | None
    node: Node


def is_test(view: View, node: Node) -> bool:
    """Whether it is in a file that a test runner takes, or in a `tests` module of a source file."""
    if node.file in view.paths.cached(_suites):
        return True
    symbol = symbol_of(view, node)
    return bool(
        symbol and (symbol.kind == "test" or not _INLINE_TESTS.isdisjoint(symbol.container.split(".")))
    )


def _suites(paths: PathTable) -> frozenset[int]:
    """Where most tests are named as tests, the other files beside them are fixtures and support."""
    extensions = {extension for row in LANGUAGES.values() for extension in row.extensions}
    by_extension: dict[str, list[int]] = {}
    for file in np.flatnonzero(roles.of_paths(paths) == Role.TEST).tolist():
        by_extension.setdefault("." + paths.names[file].rpartition(".")[2], []).append(file)
    found: set[int] = set()
    for extension in extensions & by_extension.keys():
        names = {file: paths.names[file].rpartition("/")[2] for file in by_extension[extension]}
        files = [file for file, name in names.items() if name not in ("conftest.py", "__init__.py")]
        named = [file for file in files if role_of(names[file]) == Role.TEST]
        found.update(named if len(named) >= _LEAST_NAMED_SHARE * len(files) else files)
    return frozenset(found)


def tests_reached(view: View, seeds: Sequence[Node], reached: Iterable[Reached]) -> list[TestHit]:
    """One hit for each file, nearest first. If none is reached, those named after the seeds' files."""
    ways = [_Way((), "resolved", None, seed) for seed in seeds]
    ways += [_Way(each.via, each.step.certainty, each.step.site, each.step.end) for each in reached]
    by_file: dict[int, list[_Way]] = {}
    for way in ways:
        if is_test(view, way.node):
            by_file.setdefault(way.node.file, []).append(way)
    namesakes = _namesakes(view, seeds)
    if not by_file:
        by_file = {file: [_Way((seed,), "name_only", None, Node(file))] for file, seed in namesakes.items()}

    def distance(file: int) -> tuple[int, bool, int, int]:
        depth = len(by_file[file][0].via)
        return depth, file not in namesakes, -sum(len(way.via) == depth for way in by_file[file]), file

    return [_hit(view, by_file[file]) for file in sorted(by_file, key=distance)]


def _namesakes(view: View, seeds: Sequence[Node]) -> dict[int, Node]:
    """`test_tax.py`, `tax.spec.ts` or `TaxTest.java` for a seed in `tax`."""
    by_subject: dict[str, list[str]] = {}
    for file in view.paths.cached(_suites):
        if view.present[file]:
            by_subject.setdefault(_MARK.sub("", _stem(view.path(file))), []).append(view.path(file))
    found: dict[int, Node] = {}
    for seed in {seed.file: seed for seed in reversed(seeds)}.values():
        path = view.path(seed.file)
        if view.language(seed.file) in LANGUAGES and (test := nearest(by_subject.get(_stem(path), ()), path)):
            found.setdefault(view.paths.slots[test], seed)
    return found


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _hit(view: View, ways: list[_Way]) -> TestHit:
    first = ways[0]
    symbols = filter(None, (symbol_of(view, way.node) for way in ways))
    return {
        **node_hit(view, Node(first.node.file), first.site),
        "depth": len(first.via),
        "certainty": first.certainty,
        "via": [id_of(view, node) for node in first.via],
        "names": list(dict.fromkeys(map(qualified, symbols)))[:_MOST_NAMES],
    }
