"""A `Project` whose imports lead on into installed packages."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum

from whereat.analysis.model import MENTIONED, Import
from whereat.analysis.roles import Role
from whereat.graph import imports
from whereat.graph.imports.rust import modules_around
from whereat.graph.installed.ecosystem import Importer, PackageFile
from whereat.graph.installed.extended_view import ExtendedView
from whereat.graph.installed.finder import Finder
from whereat.graph.installed.python import module_name
from whereat.graph.names.code import code_of
from whereat.graph.names.project import Project
from whereat.store.hits import located_at
from whereat.store.view import Located, View

# Resolution knows by name what these do with types and values, which their source does not show.
_KNOWN_BY_NAME = frozenset(
    {"abc", "collections", "contextlib", "copy", "dataclasses", "enum", "functools", "typing", "weakref"}
    | {"typing_extensions"}
)
_AMBIENT_MODULE = re.compile(r"""\s*(?:declare module (["'])[^"']+\1|(?:declare )?global)\s*\{""")


class Reading(Enum):
    """Which files stand for a module, and how far resolution looks."""

    SOURCE = "source"
    STUBS = "stubs"
    ALL_SOURCE = "all source"  # Also Python's modules that are known by name, and JavaScript's globals.

    @classmethod
    def showing(cls, file: PackageFile | None) -> "Reading":
        """The first in which imports lead to a file."""
        if file and file.package.name.startswith("@types/"):
            return cls.ALL_SOURCE
        if file is None or file.package.ecosystem != "pypi":
            return cls.SOURCE
        if file.path.endswith(".pyi"):
            return cls.STUBS
        return cls.ALL_SOURCE if module_name(file.path).partition(".")[0] in _KNOWN_BY_NAME else cls.SOURCE


class ExtendedProject(Project):
    has_stored_uses = False

    def __init__(self, view: ExtendedView, finder: Finder, reading: Reading = Reading.SOURCE) -> None:
        super().__init__(view)
        self.extended, self._finder, self._reading = view, finder, reading
        # The other readings in which an import that was followed would have led elsewhere.
        self.alternatives: set[Reading] = set()
        # The imports that led nowhere, by their module.
        self.unfound: dict[str, int] = {}
        self._imported: dict[tuple[int, str], tuple[int, ...]] = {}

    def role(self, file: int) -> Role:
        return Role.SOURCE if file in self.extended.added else super().role(file)

    def module_scopes(self, file: int) -> tuple[int, ...]:
        is_declaration = file in self.extended.added and self.path(file).endswith(".d.ts")
        return (0, *self.extended.derived(file, _ambient_modules, 0)) if is_declaration else (0,)

    def imported_files(self, file: int, statement: Import) -> tuple[int, ...]:
        if file not in self.extended.added and (own := imports.resolve(self.extended.base, file, statement)):
            return own
        if statement.name == MENTIONED or self.family(file) not in self._finder.by_family:
            return ()
        # In Rust, what a path means depends on the modules around it.
        if (key := (file, statement.module)) not in self._imported or self.family(file) == "rust":
            self._imported[key] = self.extended.add(self._installed(file, statement))
        return self._imported[key]

    def declaring_globally(self, file: int, name: str) -> tuple[int, ...]:
        if self.family(file) != "javascript":
            return ()
        if self._reading is not Reading.ALL_SOURCE:
            self.alternatives.add(Reading.ALL_SOURCE)
            return ()
        found = self.extended.add(self._finder.node.declaring_globally(self.importer(file).project, name))
        return tuple(each for each in found if self.parsed(each))

    def symbols(self, name: str) -> list[Located]:
        """With those of the packages' files that have been reached."""
        view = self.extended
        for package in {file.package for file in view.added.values()}:
            view.add(self._finder.ecosystems[package.ecosystem].defining(package, name))
        places = ((file, view.derived(file, _ordinals, 0.2).get(name, ())) for file in view.added)
        return super().symbols(name) + [located_at(view, file, at) for file, some in places for at in some]

    def importer(self, file: int, statement: Import | None = None) -> Importer:
        path = self.path(file)
        if source := self.extended.added.get(file):
            inline = modules_around(self.view, file, statement) if statement and path.endswith(".rs") else ()
            return Importer(source.package.project, path, source, inline)
        return Importer(self._finder.folder_of(path), f"{self._finder.top}/{path}")

    def _installed(self, file: int, statement: Import) -> list[PackageFile]:
        importer = self.importer(file, statement)
        if self.family(file) != "python":
            found = self._finder.by_family[self.family(file)].imported(importer, statement.module)
        else:
            name = self._finder.python.absolute_name(importer, statement.module)
            top = statement._replace(module=name.partition(".")[0], name="")
            # An installed copy of the repository's own package must not stand in for a module that is gone.
            if not name or (not importer.source and imports.resolve(self.extended.base, file, top)):
                return []
            found = self._python_module(importer.project, name)
        if not found:
            self.unfound[statement.module] = file
        return found

    def _python_module(self, project: str, name: str) -> list[PackageFile]:
        if name.partition(".")[0] in _KNOWN_BY_NAME and self._reading is not Reading.ALL_SOURCE:
            self.alternatives.add(Reading.ALL_SOURCE)
            return []
        found = self._finder.python.module(project, name, self._reading is Reading.STUBS)
        if found and found.package.metadata and self._finder.python.module(project, name, True) != found:
            self.alternatives.add(Reading.STUBS)
        return [found] if found else []


def _ordinals(view: View, file: int) -> Mapping[str, Sequence[int]]:
    found: dict[str, list[int]] = {}
    for ordinal, symbol in enumerate(view.symbols(file)):
        found.setdefault(symbol.name, []).append(ordinal)
    return found


def _ambient_modules(view: View, file: int) -> Sequence[int]:
    """The scopes of a file's `declare module "name" { … }` and `declare global { … }`."""
    code = code_of(view, file)
    headers = ((number, _AMBIENT_MODULE.match(text)) for number, text in enumerate(view.lines(file), 1))
    return [
        next(iter(code.scopes_around(code.offset(number, header.end()) + 1)))[0]
        for number, header in headers
        if code and header
    ]
