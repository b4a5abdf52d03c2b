"""Asks jedi where each name in the code is defined, and turns that round."""

import contextlib
import functools
import random
import sys
from collections import defaultdict

import jedi
import parso

from tests.benchmarks.oracles import Case, remembered

NAME = f"jedi {jedi.__version__}"
SUFFIXES = (".py",)


class Names:
    """All names in a project's code, by spelling, and its functions and classes."""

    def __init__(self, root, files):
        self.places = defaultdict(list)
        self.aliases = defaultdict(set)
        self.renamings = set()
        # jedi does not look inside a quoted annotation.
        self.quoted = set()
        # Overloads, and a property with its setter, are one symbol: a name in a scope.
        self.symbols = defaultdict(list)
        for file in files:
            leaf = parso.parse(file.read_text("utf-8")).get_first_leaf()
            while leaf:
                if leaf.type == "name":
                    self._add(str(file.relative_to(root)), leaf)
                elif leaf.type == "string" and leaf.line == leaf.end_pos[0] and _is_in_annotation(leaf):
                    columns = range(leaf.column + 1, leaf.end_pos[1] + 1)
                    self.quoted.update((str(file.relative_to(root)), leaf.line, at) for at in columns)
                leaf = leaf.get_next_leaf()

    def _add(self, path, leaf):
        place, parent = (path, leaf.line, leaf.column + 1), leaf.parent
        if parent.type in ("funcdef", "classdef") and parent.name is leaf:
            scope = parent.search_ancestor("funcdef", "classdef", "file_input")
            self.symbols[leaf.value, path, scope.type, scope.start_pos].append(place)
        elif parent.type in ("import_as_name", "dotted_as_name") and parent.children[-1] is leaf:
            self.aliases[parent.children[0].get_last_leaf().value].add(leaf.value)
            self.renamings.add(place)
        else:
            self.places[leaf.value].append(place)


def _is_in_annotation(leaf):
    function = leaf.search_ancestor("funcdef")
    result = function and function.annotation
    return leaf.search_ancestor("tfpdef", "annassign") or (
        result and result.start_pos <= leaf.start_pos < result.end_pos
    )


def cases(root, options):
    files = sorted(root.rglob("*.py"))
    names = Names(root, files)
    defined = defaultdict(list)
    for (name, *_), places in names.symbols.items():
        defined[name].append(places)

    project_first = [str(root / "src"), str(root), *sys.path[1:]]
    project = jedi.Project(root, sys_path=project_first)

    @functools.lru_cache(4)
    def script(path):
        return jedi.Script(path=root / path, project=project)

    def definitions(path, line, column):
        # jedi fails on some code, and such a use is not judged.
        with contextlib.suppress(Exception):
            found = script(path).goto(line, column - 1, follow_imports=True)
            return [
                (str(each.module_path).removeprefix(f"{root}/"), each.line, (each.column or 0) + 1)
                for each in found
            ]
        return []

    drawn = random.Random(options.seed).sample(
        sorted(names.symbols), min(options.symbols, len(names.symbols))
    )
    spellings = {key[0]: {key[0], *names.aliases[key[0]]} for key in drawn}
    wanted = sorted({place for each in spellings.values() for name in each for place in names.places[name]})
    with remembered(options.cache, NAME, files) as known:
        for place in wanted:
            if repr(place) not in known:
                known[repr(place)] = definitions(*place)
        meanings = {place: set(known[repr(place)]) for place in wanted}
    found = []
    for key in drawn:
        name, own = key[0], names.symbols[key]
        places = [place for spelling in spellings[name] for place in names.places[spelling]]
        uses = {place for place in places if meanings[place].intersection(own)}
        unresolved = {place for place in places if not meanings[place]}
        headers = {place for symbol in defined[name] for place in symbol}
        found.append(
            Case(
                name,
                own[0],
                uses,
                unresolved | names.renamings | names.quoted | headers,
                len(defined[name]) > 1,
            )
        )
    return found
