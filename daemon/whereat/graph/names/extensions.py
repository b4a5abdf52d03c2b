"""Functions that are called as members of a type which does not declare them.

Those are C#'s extension methods, and what Kotlin, Swift, Scala and Rust add to an external type or to a type
parameter, or by a conformance in another file. They are looked for among all functions of the name, and only
if the receiver has no such member.
"""

from itertools import islice

from whereat.analysis.facts import Link
from whereat.graph.names import assignability, calls, inference, members, signatures
from whereat.graph.names.model import (
    UNRESOLVED,
    Definition,
    External,
    Resolution,
    TypeScope,
    TypeVariable,
    Values,
    as_owner,
    type_of,
)
from whereat.graph.names.project import Project, memoized
from whereat.graph.names.signatures import Kind


def of_values(project: Project, file: int, receivers: Values, name: str) -> Resolution:
    if conformed := [each for value in receivers for each in _by_conformance(project, type_of(value), name)]:
        return Resolution(tuple(conformed), likely=len(conformed) > 1, receivers=receivers)
    fits: dict[Definition, assignability.Fit] = {}
    for definition, extended in _named(project, project.family(file), name) if any(receivers) else ():
        fits[definition] = assignability.fit(project, file, receivers, extended)
    best = max(fits.values(), default=assignability.Fit.NO)
    chosen = tuple(definition for definition, fit in fits.items() if fit == best)
    if best == assignability.Fit.MAYBE and _are_collections(receivers):
        # Which of a library's collections extend which is not known.
        chosen = tuple(each for each in chosen if _are_collections(extended_type(project, each)))
        return Resolution(chosen, likely=True, complete=False, receivers=receivers)
    if best < assignability.Fit.CONVERTS:
        return UNRESOLVED
    # What extends every type does so only under conditions that are not read.
    is_blanket = all(
        isinstance(value, TypeVariable) for each in chosen for value in extended_type(project, each)
    )
    return Resolution(
        chosen, likely=is_blanket or len({each.file for each in chosen}) > 1, receivers=receivers
    )


@memoized(())
def _by_conformance(project: Project, body: TypeScope | None, name: str) -> tuple[Definition, ...]:
    """The members that a type gets from a trait or a protocol, by a block in another file than its own."""
    if body is None or not project[body.file].rules.conforms_elsewhere:
        return ()

    def naming(each: TypeScope) -> set[int]:
        code = project[each.file]
        written = code.name(code.scope(each.scope).name)
        return set(project.view.files_naming(written)) if written else set()

    return tuple(
        member
        for member in filter(None, map(project.definition, project.symbols(name)))
        for trait in members.declaring_types(project, member)
        if any(
            trait in members.ancestors(project, block)
            for file in sorted(naming(body) & naming(trait))
            if project.parsed(file)
            for block in members.blocks_in(project, file, body)
        )
    )


def _are_collections(values: Values) -> bool:
    return all(isinstance(each, External) and each.arguments for each in values)


@memoized(())
def _named(project: Project, family: str, name: str) -> tuple[tuple[Definition, Values], ...]:
    symbols = (each for each in project.symbols(name) if project.family(each.file) == family)
    definitions = filter(None, map(project.definition, symbols))
    return tuple((each, extended) for each in definitions if any(extended := extended_type(project, each)))


def extended_type(project: Project, definition: Definition) -> Values:
    """Empty if a definition extends nothing, or a type of the repository, whose member it then is."""
    file, code = definition.file, project[definition.file]
    for first in (signatures.parameters_of(code, definition.start) or ())[:1]:
        if first.kind == Kind.RECEIVER and code.language.overloads:
            return calls.type_of_parameter(project, file, first)
    around = (code.owner(scope) for _, scope in islice(code.scopes_around(definition.start), 2))
    owner = next(iter(code.links_of(definition.start).get(Link.OWNER, ())), None) or next(
        filter(None, around), None
    )
    values = inference.evaluate(project, file, owner) if owner else ()
    return () if any(map(as_owner, values)) else values
