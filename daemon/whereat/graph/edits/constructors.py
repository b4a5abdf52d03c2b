"""The calls that run a constructor without naming it."""

from collections.abc import Iterator

from whereat.analysis.facts import Link
from whereat.graph.edits import overriding
from whereat.graph.names import members
from whereat.graph.names.model import Definition, TypeScope
from whereat.graph.names.project import Project
from whereat.graph.references import Navigator, Reference


def constructions(navigator: Navigator, constructor: Definition) -> Iterator[Reference]:
    """Calls of its type and of the subtypes that inherit it, and `Type.new`."""
    project = navigator.project
    name = project[constructor.file].name(constructor.start)
    for holder in members.declaring_types(project, constructor):
        if name == _name(project, holder):
            continue  # Its calls are its references.
        for body in (holder, *overriding.subtypes(navigator, holder)):
            if _name(project, body) and constructor in members.declared(project, body, name).definitions:
                header = Definition(body.file, project[body.file].scope(body.scope).name)
                for use in navigator.references(overriding.target_of(project, header)):
                    yield from [use] if use.role == "call" else _calls_of_new(project, use)


def _name(project: Project, body: TypeScope) -> str:
    return project[body.file].name(project[body.file].scope(body.scope).name)


def _calls_of_new(project: Project, use: Reference) -> Iterator[Reference]:
    code = project[use.file]
    start = use.start + len(use.name) + 1
    if code.rules.modules_are_types and code.name(start) == "new" and Link.MEMBER in code.links_of(start):
        yield Reference(use.file, *code.position(start), "new", use.certainty, "call", start)
