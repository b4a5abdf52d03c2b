"""Functions that are called as members of a type which does not declare them.

Those are C#'s extension methods, and what Kotlin, Swift, Scala and Rust add to an external type or to a type
parameter. They are looked for among all functions of the name, and only if the receiver has no such member.
"""

from itertools import islice

from whereat.analysis.facts import Link
from whereat.graph.names import calls, inference, overloads, signatures
from whereat.graph.names.model import (
    UNRESOLVED,
    Definition,
    Resolution,
    TypeVariable,
    Values,
    as_owner,
)
from whereat.graph.names.project import Project, memoized
from whereat.graph.names.signatures import Kind


def of_values(project: Project, file: int, receivers: Values, name: str) -> Resolution:
    fits: dict[Definition, overloads.Fit] = {}
    for definition, extended in _named(project, project.family(file), name) if any(receivers) else ():
        fits[definition] = overloads.fit(project, file, receivers, extended)
    best = max(fits.values(), default=overloads.Fit.NO)
    if best < overloads.Fit.CONVERTS:
        return UNRESOLVED
    chosen = tuple(definition for definition, fit in fits.items() if fit == best)
    # What extends every type does so only under conditions that are not read.
    is_blanket = all(
        isinstance(value, TypeVariable) for each in chosen for value in extended_type(project, each)
    )
    return Resolution(
        chosen, likely=is_blanket or len({each.file for each in chosen}) > 1, receivers=receivers
    )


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
