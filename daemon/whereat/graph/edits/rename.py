"""Plans a rename: the places to change, those that are in doubt, and the mentions that are left alone."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from whereat.graph.edits import identifiers, overriding
from whereat.graph.edits import subject as subjects
from whereat.graph.edits.clashes import Trial, edited_text
from whereat.graph.edits.places import Place, PlaceSearch
from whereat.graph.edits.subject import Subject
from whereat.graph.file_graph import Check
from whereat.graph.names import members, targets
from whereat.graph.names.project import Project
from whereat.graph.nodes import is_function, is_type
from whereat.graph.references import Certainty, Navigator
from whereat.graph.walk import Site
from whereat.protocol.errors import WhereatError
from whereat.store.view import View

# Gives the view in which some paths have other texts.
Overlay = Callable[[Mapping[str, str]], View]


@dataclass(frozen=True)
class Rename:
    project: Project
    subject: Subject
    new_name: str
    edits: dict[int, list[Place]]  # By file.
    uncertain: list[Place]
    moves: dict[str, str]  # The new paths of files that must have their type's name.

    def mentions(self, check: Check) -> Iterator[Site]:
        """The name as a whole word outside code: in strings, comments, docs and data."""
        view, name = self.project.view, self.subject.name
        word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        said = {(p.file, p.end) for places in (*self.edits.values(), self.uncertain) for p in places}
        for file, start, end in self._reach():
            check()
            if name.encode() in view.data(file):
                code, text = self.project.parsed(file), view.text(file)
                line, counted = 1, 0
                for found in word.finditer(text, start, end or len(text)):
                    at = found.start()
                    if (file, found.end()) not in said and not (code and code.name(at)):
                        line, counted = line + text.count("\n", counted, at), at
                        yield Site(file, line, at - text.rfind("\n", 0, at))

    def _reach(self) -> list[tuple[int, int, int]]:
        """The files to look in, with a range of each. That of a local or a parameter is its function."""
        project, subject = self.project, self.subject
        if subject.is_local or all(subjects.function_of(project, each) for each in subject.definitions):
            holders = ((file, project[file].holder(start, start + 1)) for file, start in subject.definitions)
            return sorted({(file, *project[file].scope(scope)[:2]) for file, scope in holders})
        trigrams = [subject.name[at : at + 3] for at in range(len(subject.name) - 2)]
        holding = (
            project.view.files_with(trigrams) if trigrams and subject.name.isascii() else project.view.present
        )
        return [(file, 0, 0) for file in holding.nonzero()[0].tolist()]

    def warnings(self) -> Iterator[str]:
        project, shown = self.project, self.subject.shown
        holders = (
            body for each in self.subject.definitions for body in members.declaring_types(project, each)
        )
        if is_function(shown.symbol) and any(overriding.has_outside_base(project, body) for body in holders):
            yield f"A supertype outside the repository may call `{self.subject.name}` by its old name."
        elif overriding.may_satisfy_interface(project, shown):
            yield f"A library's interface may need `{self.subject.name}`, or its types may have it."


def plan(
    view: View, target: str, new_name: str, at_least: Certainty, overlay: Overlay, check: Check
) -> Rename:
    """Raises `refused` for a clash, and `bad_request` for a name that the language does not allow."""
    navigator = Navigator(view, check)
    project, subject = navigator.project, subject_of(navigator, target)
    search = PlaceSearch(project, subject, check)
    places = search.run()
    edits: dict[int, list[Place]] = {}
    for place in places:
        if place.certainty >= at_least:
            edits.setdefault(place.file, []).append(place)
    _check_name(project, subject, new_name, edits)
    moves = _moves(project, subject, new_name)
    texts = {view.path(file): edited_text(view.text(file), own, new_name) for file, own in edits.items()}
    trial = Trial(overlay(texts), edits, new_name, check)
    if clash := trial.clash(project, search.definitions, subject.alias_in is not None):
        message = f"`{new_name}` would clash: {view.path(clash.file)}:{clash.line} {clash.reason}."
        raise WhereatError("refused", message, "Choose another name, or rename the other one first.")
    uncertain = [
        *(place for place in places if place.certainty < at_least),
        *search.other_spellings(navigator),
    ]
    return Rename(project, subject, new_name, edits, sorted(uncertain), moves)


def subject_of(navigator: Navigator, target: str) -> Subject:
    """Refuses a member whose name a type outside the repository has given it."""
    project, subject = navigator.project, subjects.find(navigator, target)
    if any(overriding.overrides_unknown(project, each) for each in subject.definitions):
        message = f"`{subject.name}` overrides a member that this repository does not define."
        raise WhereatError("refused", message, "Rename it where it is first defined.")
    return subject


def _check_name(project: Project, subject: Subject, name: str, edits: Mapping[int, object]) -> None:
    if name == subject.name:
        raise WhereatError("bad_request", f"It is called `{name}` already.", "Give another name.")
    for language in sorted({project[file].language.name for file in edits}):
        if objection := identifiers.objection(language, subject.name, name):
            raise WhereatError("bad_request", f"`{name[:200]}` {objection}.", "Give another name.")
        folders = {project.path(file).rpartition("/")[0] for file in edits}
        if identifiers.of_language(language).capitals_export and not name[0].isupper() and len(folders) > 1:
            message = f"Other packages use `{subject.name}`, and could not see `{name}`."
            raise WhereatError("refused", message, "Start the name with a capital.")


def _moves(project: Project, subject: Subject, name: str) -> dict[str, str]:
    moves = {}
    for located in targets.definitions_of(project, tuple(subject.definitions)):
        path, symbol = project.path(located.file), located.symbol
        file_name = path.rpartition("/")[2]
        stem, _, extension = file_name.partition(".")
        is_tied = identifiers.of_language(project[located.file].language.name).file_named_after_type
        if is_tied and is_type(symbol) and stem == subject.name and subject.alias_in is None:
            moves[path] = f"{path.removesuffix(file_name)}{name}.{extension}"
            if moves[path] in project.view.paths.slots:
                raise WhereatError("refused", f"{moves[path]} exists already.", "Choose another name.")
    return moves
