"""What a package offers to code outside the repository, which no search here can see the uses of.

In Python and JavaScript that is what its entry files define or pass on: `__init__.py` and `__all__`, and the
files that `package.json` names. In the other languages it is all that is public, in a project that has a
manifest and is no program.
"""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from whereat.analysis.roles import Role
from whereat.graph.documents import json_table
from whereat.graph.edits import exports, identifiers, overriding
from whereat.graph.names import inference, lookup, members
from whereat.graph.names.model import WHOLE_FILE, Definition, TypeScope, type_of
from whereat.graph.names.project import Project
from whereat.store.view import Located

_ENTRY_FIELDS = ("main", "module", "browser", "types", "exports", "bin")
_BUILT = re.compile(r"^(?:\./)?(?:(?:dist|build|lib|out|esm|cjs)/)*")
_LIBRARY_MARK = re.compile(
    r"(?:^|/)(?:pom\.xml|build\.(?:gradle(?:\.kts)?|sbt|zig)|go\.mod|lib\.rs|Package\.swift|composer\.json|mix\.exs"
    r"|[^/]+\.(?:csproj|gemspec|rockspec|cabal|pc\.in)|include/.+|lua/.+)$"
)


def is_private(project: Project, located: Located) -> bool:
    pattern = identifiers.of_language(project.view.language(located.file)).private
    return bool(
        pattern and re.search(pattern, overriding.preamble(project.view, located) + located.symbol.name)
    )


class Api:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._view = project.view

    def has(self, located: Located, definition: Definition) -> bool:
        project, family = self._project, self._project.family(located.file)
        if family not in ("python", "javascript"):
            return not is_private(project, located) and self._is_in_library(located)
        holders = members.declaring_types(project, definition)
        is_member = not self._types.isdisjoint(holders) and not is_private(project, located)
        if is_member or definition in self._declared:
            return True
        if located.symbol.container or located.file not in self._entry_files:
            return False
        return not is_private(project, located) if family == "python" else is_exported(project, located)

    def _is_in_library(self, located: Located) -> bool:
        path, code = self._view.path(located.file), self._project[located.file]
        if code.language.family == "go" and (code.facts.package == "main" or "/internal/" in f"/{path}"):
            return False
        return any(path.startswith(folder) for folder in self._libraries)

    @cached_property
    def _libraries(self) -> set[str]:
        marks = filter(None, map(_LIBRARY_MARK.search, self._view.paths.names))
        return {mark.string[: mark.start() + bool(mark.start())] for mark in marks}

    @cached_property
    def _entry_files(self) -> set[int]:
        """With those that they pass on."""
        project, view = self._project, self._view
        files = [file for file, path in enumerate(view.paths.names) if path.endswith("__init__.py")]
        files += (each for file, path in enumerate(view.paths.names) for each in self._named_by(file, path))
        files = [file for file in dict.fromkeys(files) if view.present[file] and project.parsed(file)]
        for file in files:
            for other in self._passed_on(file):
                if other not in files and project.parsed(other) and not any(exports.listed(project, other)):
                    files.append(other)
        return set(files)

    def _passed_on(self, file: int) -> Iterator[int]:
        """Whole modules: by a wildcard, by `export * as a`, or by `from . import a` in `__init__.py`."""
        project, code = self._project, self._project[file]
        for each in code.facts.imports:
            if each.name == "*" or (not each.name and code.language.family == "javascript"):
                yield from project.imported_files(file, each)
        for start, each in code.import_at.items() if project.path(file).endswith("__init__.py") else ():
            if each.name and code.name(start) == each.name and not each.name.startswith("_"):
                meant = lookup.resolve(project, file, start).definitions
                yield from (other for other, at in meant if at == WHOLE_FILE)

    def _named_by(self, manifest: int, path: str) -> Iterator[int]:
        """A built file stands for the source of its name."""
        folder, _, name = path.rpartition("/")
        if name != "package.json" or not self._view.present[manifest]:
            return
        document = json_table(self._view.text(manifest))
        written = [each for field in _ENTRY_FIELDS for each in _strings(document.get(field))] or ["index"]
        stems = (re.sub(r"(?:\.d)?\.\w+$", "", each) for each in written)
        forms = (
            form for stem in stems for form in (stem, _BUILT.sub("src/", stem, 1), _BUILT.sub("", stem, 1))
        )
        # An entry that only loads a bundle leads to no source, whose top is `src/index` by custom.
        wanted = (posixpath.normpath(posixpath.join(folder, form)) for form in (*forms, "src/index"))
        pattern = re.compile(
            "(?:{})(?:/index)?\\.\\w+".format("|".join(map(re.escape, wanted)).replace(r"\*", ".*"))
        )
        yield from (
            file for file in self._view.paths.under(folder) if pattern.fullmatch(self._view.path(file))
        )

    @cached_property
    def _declared(self) -> set[Definition]:
        """What `__all__` lists, and what the entry files import or export by name."""
        project = self._project
        listing = filter(project.parsed, self._view.files_naming("__all__"))
        meant = [each for file in listing for _, each in exports.listed(project, file)]
        for file in self._entry_files:
            code = project[file]
            meant += (lookup.resolve(project, file, start) for start in code.import_at if code.name(start))
            meant += (
                lookup.of_expression(project, file, span) for each in code.exports.values() for span in each
            )
        return {each for found in meant for each in found.definitions if each.start >= 0}

    @cached_property
    def _types(self) -> set[TypeScope]:
        """The types of what is offered, with all that they inherit from."""
        project = self._project
        offered = set(self._declared)
        for file in self._entry_files:
            code = project[file]
            names = (code.scope(index).name for index in code.children(0))
            offered |= {Definition(file, at) for at in names if at >= 0 and not code.name(at).startswith("_")}
        sources = (each for each in offered if project.role(each.file) == Role.SOURCE)
        bodies = {
            body for each in sources for body in map(type_of, inference.of_definition(project, each)) if body
        }
        return bodies | {above for body in bodies for above in members.ancestors(project, body)}


def is_exported(project: Project, located: Located) -> bool:
    return bool(re.search(r"\bexports?\b", overriding.preamble(project.view, located)))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
