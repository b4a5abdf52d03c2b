"""The calls that run a constructor without naming it."""

from collections.abc import Iterator

from whereat.analysis.facts import Link
from whereat.graph.edits import overriding
from whereat.graph.names import lookup, members
from whereat.graph.names.model import Definition, TypeScope
from whereat.graph.names.project import Project
from whereat.graph.references import Certainty, Navigator, Reference


def constructions(navigator: Navigator, constructor: Definition) -> Iterator[Reference]:
    """Calls of its type and of the subtypes that inherit it, `Type.new`, and `super(…)` or `this(…)`."""
    project = navigator.project
    name = project[constructor.file].name(constructor.start)
    for holder in members.declaring_types(project, constructor):
        if name == _name(project, holder):
            yield from _delegations(project, constructor, name)
            continue
        for body in (holder, *overriding.subtypes(navigator, holder)):
            if _name(project, body) and constructor in members.declared(project, body, name).definitions:
                header = Definition(body.file, project[body.file].scope(body.scope).name)
                for use in navigator.references(overriding.target_of(project, header)):
                    yield from [use] if use.role == "call" else _calls_of_new(project, use)


def _name(project: Project, body: TypeScope) -> str:
    return project[body.file].name(project[body.file].scope(body.scope).name)


def _delegations(project: Project, constructor: Definition, type_name: str) -> Iterator[Reference]:
    for file in project.view.files_naming(type_name):
        if code := project.parsed(file):
            for name in code.language.self_names | code.language.super_names:
                for start in (at for at in code.occurrences(name) if code.is_called(at, name)):
                    found = lookup.resolve(project, file, start)
                    if constructor in (*found.definitions, *found.candidates):
                        certainty = Certainty.LIKELY if found.candidates else Certainty.RESOLVED
                        yield Reference(file, *code.position(start), name, certainty, "call", start)


def _calls_of_new(project: Project, use: Reference) -> Iterator[Reference]:
    code = project[use.file]
    start = use.start + len(use.name) + 1
    if code.rules.modules_are_types and code.name(start) == "new" and Link.MEMBER in code.links_of(start):
        yield Reference(use.file, *code.position(start), "new", use.certainty, "call", start)
