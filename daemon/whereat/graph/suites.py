"""Which files are tests that can be run, what their tests are called, and what they are named after.

A test file is one that its path marks as a test, less the fixtures and support beside it. Whatever a
file is called, a function with a test's attribute is a test, and so is a titled block in a folder of tests.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.roles import Role, role_of
from whereat.graph import traits
from whereat.graph.imports.tree import folder_of, nearest
from whereat.graph.nodes import symbol_of
from whereat.graph.references import Certainty
from whereat.graph.symbol_graph import SymbolGraph
from whereat.graph.traits import Trait
from whereat.graph.walk import IMPORT, Node, as_steps
from whereat.store import roles
from whereat.store.arrays import Ints, Mask
from whereat.store.paths import PathTable
from whereat.store.view import View

_MARK = re.compile(r"^test[_-]|[._-](?:tests?|spec)$|(?<=[a-z0-9])(?:Tests?|Spec|Suite)$")
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")
_TEST_NAME = re.compile(r"(?:^|\.)(?:[tT]est|Fuzz|Example)[^.]*$|Tests?(?:Case)?$")
# Where a test is a call with a title and a block, as in jest, vitest or RSpec.
_TITLED = ("javascript", "typescript", "tsx", "ruby", "lua")
_TITLED_TEST = re.compile(r"""^[ \t]*(?:it|test|specify)(?:\.\w+)*(?:[ (]\s*["'`]|(?<=each)[(`])""", re.M)
# The title of `test.each(TABLE)(…)` follows the table, which may have begun on an earlier line.
_TITLE = re.compile(
    r"""\s*(?:(?:it|test|specify)(?:\.\w+)*(?:\(.*?\)(?=\())??|(?:\]\)|`)(?=\())"""
    r"""[ (]\s*(["'`])((?:\\.|[^\\\n])*?)\1"""
)
# The files whose definitions a runner gives to all the tests below them, with no import.
_SHARED_FIXTURES = "conftest.py"
_LEAST_NAMED_SHARE = 0.2


class Namesake(NamedTuple):
    """A test file is named after a target."""

    target: Node
    strength: int  # 2 for the symbol's whole name, and 1 for a word of it or for its file's name.


def is_test(view: View, node: Node) -> bool:
    """Whether it is in a file that a test runner takes or in a `tests` module, or is marked as a test."""
    if _are_suites(view, np.array([node.file]))[0]:
        return True
    symbol = symbol_of(view, node)
    return bool(
        symbol and (traits.is_in_test_module(symbol) or traits.is_marked_test(view, node.file, symbol))
    )


def are_tests(graph: SymbolGraph, nodes: Ints) -> Mask:
    in_suite = _are_suites(graph.view, graph.numbering.files(nodes))
    return in_suite | graph.traits(nodes).have(Trait.IN_TEST_MODULE | Trait.MARKED_TEST)


def _are_suites(view: View, files: Ints) -> Mask:
    """By their paths, or by the titled tests in what would pass for support, as in `__tests__/tax.js`."""
    are: Mask = view.paths.cached(_suites)[files]
    support = set(files[view.paths.cached(_support_with_titles)[files]].tolist())
    if titled := [file for file in support if view.derived(file, _has_titled_test, 0)]:
        return are | np.isin(files, titled)
    return are


def _support_with_titles(paths: PathTable) -> Mask:
    """The other files in folders of tests, in the languages whose tests have titles."""
    are: Mask = (roles.of_paths(paths) == Role.TEST) & ~paths.cached(_suites)
    extensions = tuple(extension for name in _TITLED for extension in LANGUAGES[name].extensions)
    are[are] = [paths.names[file].endswith(extensions) for file in np.flatnonzero(are).tolist()]
    return are


def _has_titled_test(view: View, file: int) -> bool:
    return bool(_TITLED_TEST.search(view.text(file)))


def _suites(paths: PathTable) -> Mask:
    """Where most tests are named as tests, the other files beside them are fixtures and support."""
    rows = (row for row in LANGUAGES.values() if row.container != "template" or row.template.is_component)
    extensions = {extension for row in rows for extension in row.extensions}
    by_extension: dict[str, list[int]] = {}
    for file in np.flatnonzero(roles.of_paths(paths) == Role.TEST).tolist():
        by_extension.setdefault("." + paths.names[file].rpartition(".")[2], []).append(file)
    is_suite = np.zeros(len(paths), np.bool_)
    for extension in extensions & by_extension.keys():
        names = {file: paths.names[file].rpartition("/")[2] for file in by_extension[extension]}
        files = [file for file, name in names.items() if name not in (_SHARED_FIXTURES, "__init__.py")]
        named = [file for file in files if role_of(names[file]) == Role.TEST]
        is_suite[named if len(named) >= _LEAST_NAMED_SHARE * len(files) else files] = True
    return is_suite


def sharing_fixtures(graph: SymbolGraph, files: Ints) -> Ints:
    """A step from each file of shared fixtures among some nodes to each test file below it."""
    view, rows = graph.view, []
    for node, file in zip(files.tolist(), graph.numbering.files(files).tolist(), strict=True):
        if view.path(file).rpartition("/")[2] == _SHARED_FIXTURES:
            is_suite = view.paths.cached(_suites) & view.present
            below = (test for test in view.paths.under(folder_of(view.path(file))) if is_suite[test])
            rows += [
                (node, graph.numbering.number(Node(test)), IMPORT, Certainty.LIKELY, 0, 0, 0)
                for test in below
            ]
    return as_steps(rows)


def namesakes(view: View, targets: Sequence[Node]) -> dict[int, Namesake]:
    """`test_tax.py`, `tax.spec.ts` or `TaxTest.java`, for a target that is in `tax` or is called `tax`."""
    by_subject, found = view.paths.cached(_by_subject), dict[int, Namesake]()
    for target in targets:
        path = view.path(target.file)
        for subject, strength in _subjects(view, target) if view.language(target.file) in LANGUAGES else ():
            tests = [each for each in by_subject.get(_folded(subject), ()) if view.file(each) is not None]
            for test in _likeliest(tests, path):
                if strength > found.get(file := view.paths.slots[test], Namesake(target, 0)).strength:
                    found[file] = Namesake(target, strength)
    return found


def _subjects(view: View, target: Node) -> Iterator[tuple[str, int]]:
    stem = _stem(view.path(target.file).removesuffix("/__init__.py"))
    yield stem, 1
    if symbol := symbol_of(view, target):
        outermost = (symbol.container or symbol.name).partition(".")[0]
        yield outermost, 2
        if not symbol.container:
            # A word that the file's name has too, as `filter` in `filters.py`, singles no symbol out.
            yield from ((word, 1) for word in _WORD.findall(outermost) if word.lower() not in stem.lower())


def _likeliest(tests: Sequence[str], path: str) -> list[str]:
    """Of several test files with one name, those whose folders have most words that the path holds."""
    own = _folded(path)
    shared = {
        test: sum(word.lower() in own for word in set(_WORD.findall(folder_of(test))) - {"test", "tests"})
        for test in tests
    }
    most = max(shared.values(), default=0)
    best = nearest((test for test in tests if shared[test] == most), path)
    return [best] if best else []


def _by_subject(paths: PathTable) -> Mapping[str, Sequence[str]]:
    by_subject: dict[str, list[str]] = {}
    for file in np.flatnonzero(paths.cached(_suites)).tolist():
        by_subject.setdefault(_folded(_MARK.sub("", _stem(paths.names[file]))), []).append(paths.names[file])
    return by_subject


def _stem(path: str) -> str:
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def _folded(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()


def test_names(graph: SymbolGraph, file: int, nodes: Sequence[int], lines: Iterable[int]) -> list[str]:
    """The tests among some nodes of a file, and the titles of those around some lines outside any symbol.

    Where no symbol is named or marked as a test, all are given.
    """
    own, are_marked = (
        graph.names(file, nodes),
        graph.traits(np.array(nodes, np.int32)).have(Trait.MARKED_TEST),
    )
    names, marked = list(dict.fromkeys(filter(None, own))), set(compress(own, are_marked.tolist()))
    tests = [name for name in names if name in marked or _TEST_NAME.search(name)]
    with_tests_listed = {name.rpartition(".")[0] for name in tests}
    tests = [name for name in tests if name not in with_tests_listed]
    lines = lines if graph.view.language(file) in _TITLED else ()
    titles = (_title_around(graph.view.lines(file), line) for line in sorted(set(lines)))
    return list(dict.fromkeys([*tests, *filter(None, titles)])) or names


def _title_around(lines: Sequence[str], line: int) -> str:
    indent = len(lines[line - 1]) + 1
    for number in range(line - 1, -1, -1):
        text = lines[number]
        if text.strip() and (own := len(text) - len(text.lstrip())) < indent:
            if title := _TITLE.match("\n".join(lines[number : number + 2])):
                return title[2]
            if not (indent := own):
                break
    return ""
