"""The code of one view as one request sees it.

Resolution reads other files only through a `Project`, so that what it read can be recorded, and its result
kept for as long as that stays the same. A read through `project.view` is recorded too, but far more coarsely.
"""

import functools
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Import
from whereat.analysis.roles import Role
from whereat.graph import imports
from whereat.graph.names.code import Code, code_of
from whereat.graph.names.fixed_point import Solver
from whereat.graph.names.model import Definition
from whereat.store import roles
from whereat.store.arrays import Ints
from whereat.store.view import Located, View

P = ParamSpec("P")
T = TypeVar("T")


class Project:
    """Not for several threads."""

    # Whether the view's resolved edges say what this project would.
    has_stored_uses = True

    def __init__(self, view: View) -> None:
        self.view = self._view = view.whole
        self.solver = Solver()
        self._codes: dict[int, Code | None] = {}
        self._families: dict[int, str] = {}
        self._symbols: dict[str, list[Located]] = {}

    def parsed(self, file: int) -> Code | None:
        if file not in self._codes:
            self._codes[file] = code_of(self._view, file)
        return self._codes[file]

    def __getitem__(self, file: int) -> Code:
        code = self._codes.get(file) or self.parsed(file)
        if code is None:
            raise KeyError(f"{self.path(file)} has no code")
        return code

    def family(self, file: int) -> str:
        """Known without reading the file's facts."""
        if file not in self._families:
            language = LANGUAGES.get(self._view.language(file))
            self._families[file] = language.family if language else ""
        return self._families[file]

    def reaches(self, file: int) -> frozenset[str]:
        """The other families whose names a template can use."""
        language = LANGUAGES.get(self._view.language(file))
        return language.template.reaches if language else frozenset()

    def language(self, file: int) -> str:
        return self._view.language(file)

    def path(self, file: int) -> str:
        return self._view.path(file)

    def file_at(self, path: str) -> int | None:
        return self._view.file(path)

    def role(self, file: int) -> Role:
        return Role(self._roles.item(file))

    @functools.cached_property
    def _roles(self) -> Ints:
        return roles.of_files(self._view)

    def imported_files(self, file: int, statement: Import) -> tuple[int, ...]:
        return imports.resolve(self._view, file, statement)

    def module_scopes(self, file: int) -> tuple[int, ...]:
        """Those whose names another file can import."""
        return (0,)

    def declaring_globally(self, file: int, name: str) -> tuple[int, ...]:
        """The files outside the repository that give a file a name with no import."""
        return ()

    def submodule(self, file: int, statement: Import) -> Import | None:
        return imports.submodule(self._view, file, statement)

    def symbols(self, name: str) -> list[Located]:
        """The definitions of a name in code."""
        if name not in self._symbols:
            named = self._view.symbols_named(name)
            self._symbols[name] = [each for each in named if each.symbol.kind != "heading"]
        return self._symbols[name]

    def spellings(self, name: str) -> list[str]:
        """How else a name is written where it is defined, in the languages that ignore case."""
        view = self._view
        others = view.symbols_named(name, other_case=True)
        rows = ((LANGUAGES.get(view.language(each.file)), each.symbol.name) for each in others)
        return sorted({written for row, written in rows if row and row.ignores_case})

    def definition(self, located: Located) -> Definition | None:
        code = self.parsed(located.file)
        return (
            None
            if code is None
            else Definition(located.file, code.offset(located.symbol.line, located.symbol.column))
        )


def memoized(
    fallback: object,
) -> Callable[[Callable[Concatenate[Project, P], T]], Callable[Concatenate[Project, P], T]]:
    """Computes a step once. A step that needs itself starts from `fallback`, and one too deep gives it."""

    def decorate(step: Callable[Concatenate[Project, P], T]) -> Callable[Concatenate[Project, P], T]:
        @functools.wraps(step)
        def run(project: Project, /, *arguments: P.args, **keywords: P.kwargs) -> T:
            key, solver = (step, arguments), project.solver
            result: T = (
                solver.results[key]
                if key in solver.results
                else solver.solve(key, fallback, step, (project, *arguments))
            )
            return result

        return run

    return decorate
