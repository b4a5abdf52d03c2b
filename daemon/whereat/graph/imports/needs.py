"""The files that one file depends on: those that it imports, and those that it may use with no import.

Each import is resolved to files; of a package with many, only those that define a name that the file uses are
kept. Where files see each other with no import, as in a Go or Java package, a bare name that exactly one
visible file defines is an implied dependency on that file.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import MENTIONED, Import
from whereat.analysis.roles import Role
from whereat.graph.imports.declarations import Mention, declared_modules, mentions, top_names
from whereat.graph.imports.mentions import mentioned
from whereat.graph.imports.name_index import NameIndex, name_index, names_of
from whereat.graph.imports.resolver import Resolver
from whereat.graph.imports.tree import folder_of
from whereat.store import roles
from whereat.store.view import View


class Need(NamedTuple):
    """A dependency on the file `target`, and where the source first shows it."""

    target: int
    line: int
    column: int
    is_implied: bool  # There is no import, only a name of the target, or one that it defines.


def indexes_read(view: View, resolver: Resolver, language: str) -> list[NameIndex]:
    """All that `needs` reads of the code of other files, for a file of this language."""
    functions = list(resolver.reads)
    if _sees_without_import(resolver, language):
        functions.append(top_names)
        if LANGUAGES[language].visibility == "package":
            functions.append(declared_modules)
    return [name_index(view, resolver.family, function) for function in functions]


def _sees_without_import(resolver: Resolver, language: str) -> bool:
    return LANGUAGES[language].visibility != "file" and not resolver.imports_all_it_uses


def needs(view: View, resolver: Resolver, file: int, imports: Sequence[Import]) -> list[Need]:
    """One for each file that is needed."""
    by_name = _sees_without_import(resolver, view.language(file))
    used = mentions(view, file) if by_name else {}
    definers = name_index(view, resolver.family, top_names) if by_name else {}
    defining = {other for name in used for other in definers.get(name, ())}
    found: dict[int, Need] = {}
    for imported in (each for each in imports if each.name != MENTIONED):
        targets = resolver.needs(view, file, imported)
        if by_name and len(targets) > 1:
            # Of a package with many files, only those whose names are used; one stands for it if none is.
            targets = tuple(sorted(defining.intersection(targets))) or (
                () if imported.name == "*" else targets[:1]
            )
        for target in targets:
            found.setdefault(target, Need(target, imported.line, imported.column, False))
    for path in resolver.paths_used(view, file):
        for target in resolver.needs(view, file, path)[:1]:
            found.setdefault(target, Need(target, path.line, path.column, False))
    for need in _implied(view, definers, file, used) if by_name else ():
        found.setdefault(need.target, need)
    for mention in (each for each in imports if each.name == MENTIONED):
        for target in mentioned(view, resolver, file, mention):
            found.setdefault(target, Need(target, mention.line, mention.column, True))
    found.pop(file, None)
    return list(found.values())


def _implied(view: View, definers: NameIndex, file: int, used: dict[str, Mention]) -> Iterator[Need]:
    for name, mention in used.items():
        if mention.is_bare:
            seen = list(islice((o for o in definers.get(name, ()) if _sees(view, file, o)), 2))
            if len(seen) == 1:
                yield Need(seen[0], mention.line, mention.column, True)


def _sees(view: View, file: int, other: int) -> bool:
    path, other_path = view.path(file), view.path(other)
    match LANGUAGES[view.language(file)].visibility:
        case "folder":
            near = folder_of(path) == folder_of(other_path)
        case "package":
            near = {*names_of(view, file, declared_modules)} == {*names_of(view, other, declared_modules)}
        case _:
            near = True
    role = roles.of_files(view)
    return near and bool(role[other] != Role.TEST or role[file] == Role.TEST)
