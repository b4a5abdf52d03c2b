"""Finds all the names in a view that may mean a target, under its own name or another.

The index of names gives the files that hold the target's name, which is quick. Each occurrence in them is
then resolved, and kept if it may mean the target. An import or an export that gives the target another name
adds that name to the search. Files whose uses are stored already (`graph.edges`) are not read.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple, get_args

from whereat.analysis.languages import LANGUAGES
from whereat.graph.names import lookup, modules, spellings
from whereat.graph.names.code import Code
from whereat.graph.names.matcher import ReferenceMatcher
from whereat.graph.names.model import WHOLE_FILE, Certainty
from whereat.graph.names.project import Project
from whereat.graph.names.targets import Target, other_names

Role = Literal["call", "import", "inherit", "use", "definition"]
# A mention is no use of what it means: it is a new name for it, or a name in a string.
ROLES: tuple[Role | Literal["mention"], ...] = (*get_args(Role), "mention")
_IGNORING_CASE = frozenset(name for name, row in LANGUAGES.items() if row.ignores_case)


class Occurrence(NamedTuple):
    file: int
    line: int
    column: int
    name: str
    certainty: Certainty
    role: Role | Literal["mention"]
    start: int
    is_renaming: bool


# Of the name at a start in a file.
CertaintyOf = Callable[[int, int, str], Certainty | None]
# Gives the uses of a name that are stored for some of the files, and the other files.
Split = Callable[[str, Sequence[int], CertaintyOf], tuple[Iterator[Occurrence], Sequence[int]]]


def role_at(code: Code, start: int, name: str) -> Role | Literal["mention"]:
    if start in code.headers:
        return "definition"
    if start in code.mentions:
        return "mention"
    if start in code.base_names:
        return "inherit"
    if start in code.import_at or code.module_path_around(start):
        return "import"
    return "call" if code.is_called(start, name) else "use"


def is_renaming(code: Code, start: int, name: str) -> bool:
    statement = code.import_at.get(start)
    return bool(statement and statement.alias not in ("", name)) or start in code.export_names


def can_name(project: Project, file: int, families: Collection[str]) -> bool:
    """Whether a file's names can mean definitions in these families of languages."""
    return not families or project.family(file) in families or not project.reaches(file).isdisjoint(families)


class ReferenceSearch:
    """Imports and exports that rename the target add to the files and the names that are searched."""

    def __init__(self, project: Project, target: Target, dispatch: bool) -> None:
        self._project = project
        self._target = target
        self._matcher = ReferenceMatcher(project, target.name, target.bindings, dispatch)
        self._queue: list[tuple[str, list[int]]] = []
        self._names: set[str] = set()
        if target.is_local:
            self._add([file for file, _ in target.bindings], target.name)
        elif target.name:
            self._add_everywhere(target.name)
            for name, files in other_names(project, target).items():
                self._add(files, name)

    def uses(self, check: Callable[[], None], split: Split) -> Iterator[Occurrence]:
        project, definitions = self._project, self._target.bindings
        families = {project.family(file) for file, _ in definitions}
        certainty_of = self._matcher.certainty if definitions else self._certainty_external
        for name, files in self._queue:
            stored, others = split(name, [f for f in files if can_name(project, f, families)], certainty_of)
            for use in chain(stored, self._resolved(name, others, certainty_of, check)):
                if use.is_renaming:
                    self._follow_renaming(use.file, project[use.file], use.start, name)
                yield use

    def _resolved(
        self, name: str, files: Sequence[int], certainty_of: CertaintyOf, check: Callable[[], None]
    ) -> Iterator[Occurrence]:
        for file in files:
            check()
            if (code := self._project.parsed(file)) is None:
                continue
            for start in code.occurrences(name):
                if (certainty := certainty_of(file, start, name)) is not None:
                    role, renames = role_at(code, start, name), is_renaming(code, start, name)
                    yield Occurrence(file, *code.position(start), name, certainty, role, start, renames)

    def _certainty_external(self, file: int, start: int, written: str) -> Certainty | None:
        """For a target that the repository does not define."""
        name, found = self._target.name, lookup.resolve(self._project, file, start)
        is_respelled = self._project.language(file) in _IGNORING_CASE and written.lower() == name.lower()
        if known := modules.origins(self._project, found):
            if is_respelled:
                known = {(*each[:-1], name) if each[-1] == written else each for each in known}
            fits = any(each[-len(end) :] == end for each in known for end in self._target.origins)
            return Certainty.LIKELY if fits else None
        if written != name and not is_respelled:
            return None
        if found.definitions:
            return Certainty.LIKELY if found.definitions[0].start == WHOLE_FILE else None
        return Certainty.NAME_ONLY

    def _follow_renaming(self, file: int, code: Code, start: int, name: str) -> None:
        statement = code.import_at.get(start)
        if statement and statement.alias not in ("", name):
            self._add_everywhere(statement.alias)
        for exported in code.export_names.get(start, ()):
            if exported == modules.DEFAULT:
                self._add_default_importers(file)
            else:
                self._add_everywhere(exported)

    def _add_default_importers(self, file: int) -> None:
        view = self._project.view
        importers = view.files_naming(modules.DEFAULT) + view.files_naming("require")
        for other, statements in view.imports_of(importers).items():
            for each in statements:
                if (
                    each.alias
                    and each.name in (modules.DEFAULT, "")
                    and file in self._project.imported_files(other, each)
                ):
                    self._add_everywhere(each.alias)

    def _add_everywhere(self, name: str) -> None:
        if name not in self._names:
            self._names.add(name)
            self._add(self._project.view.files_naming(name), name)
            self._add_spellings(name)

    def _add_spellings(self, name: str) -> None:
        project, target = self._project, self._target
        kinds = {each.symbol.kind for each in target.definitions}
        for written, languages in spellings.written_as(project, name, target.bindings, kinds).items():
            self._add(
                [f for f in project.view.files_naming(written) if project.language(f) in languages], written
            )

    def _add(self, files: list[int], name: str) -> None:
        project, by_spelling = self._project, {name: list(dict.fromkeys(files))}
        for file in by_spelling[name]:
            if project.language(file) in _IGNORING_CASE and (code := project.parsed(file)):
                for other in code.spellings(name)[1:]:
                    by_spelling.setdefault(other, []).append(file)
        self._queue += by_spelling.items()
