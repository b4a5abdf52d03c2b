"""Resolves a key or a label: to the field of the type that is being made, or to the callee's parameter."""

from whereat.analysis.facts import Span
from whereat.graph.names import (
    containers,
    inference,
    lookup,
    members,
    signatures,
    variables,
)
from whereat.graph.names.model import (
    ARRAY,
    UNRESOLVED,
    Function,
    Resolution,
    Value,
    Values,
    merge,
    union,
)
from whereat.graph.names.project import Project


def resolve(project: Project, file: int, start: int, name: str, receivers: list[Span]) -> Resolution:
    code = project[file]
    callee = next(iter(receivers), None) or code.callee_around(start)
    if callee is None and code.language.implicit_self:
        # What a constructor initialises before its body: `Kiln() : heat(0)`.
        return members.of_values(project, lookup.this_at(project, file, start, "this"), name)
    values = inference.evaluate(project, file, callee) if callee else ()
    if code.rules.labels_are_fields:
        found = members.of_values(project, _props(project, values), name)
        return found if found.definitions else UNRESOLVED
    if not receivers:
        return merge([_label_of(project, value, name) for value in values])
    found = members.of_values(project, values, name)
    if code.rules.keys_can_be_values and not found.definitions and _has_no_fields(project, file, values):
        return lookup.in_scope(project, file, start, name)
    return found


def _has_no_fields(project: Project, file: int, values: Values) -> bool:
    """Whether a literal is known to be a map, or what a `switch` tests is a number or a text."""
    known = {ARRAY, *project[file].language.library.conversions}
    return any((held := containers.as_external(project, each)) and held.origin in known for each in values)


def _label_of(project: Project, callee: Value, name: str) -> Resolution:
    if isinstance(callee, Function):
        code = project[callee.file]
        body = code.scope(callee.scope).body
        parameters = [each for each in code.bindings(name).get(callee.scope, ()) if each.start < body]
        return lookup.bound(project, callee.file, parameters) if parameters else UNRESOLVED
    member = members.of_values(project, (callee,), name)
    fields = tuple(
        each
        for each in member.definitions
        if each.start >= 0 and project[each.file].defines_variable(each.start)
    )
    return member._replace(definitions=fields) if fields or not member.definitions else UNRESOLVED


def _props(project: Project, components: Values) -> Values:
    """The types of what some components take: a function's first parameter, or the `P` of `Component<P>`."""
    found: list[Values] = []
    for value in components:
        if isinstance(value, Function):
            for first in signatures.parameters(project[value.file], value.scope)[:1]:
                found.append(variables.of_pattern(project, value.file, first.span))
        elif (held := containers.as_external(project, value)) and held.arguments:
            found.append(held.arguments[0])
    return union(found)
