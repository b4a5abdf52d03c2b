"""What the tests of a variable's type around a use show it to be.

The nearest test that held gives the type. Without one, the tests that failed take their types out of a union.
"""

from collections.abc import Iterator

from whereat.analysis.facts import Link, Span
from whereat.graph.names import assignability, inference, lookup
from whereat.graph.names.model import Function, Parts, Resolution, Values, union
from whereat.graph.names.project import Project


def narrowed(project: Project, file: int, use: int, found: Resolution) -> Values:
    """Empty if no test says anything."""
    excluded: Values = ()
    for types, held in _tests(project, file, use, found):
        if held:
            # What was known already may be narrower still, or have type arguments.
            return _among(project, inference.values_of(project, found), types) or types
        excluded += types
    known = inference.values_of(project, found) if excluded else ()
    ruled_out = _among(project, known, excluded)
    return tuple(value for value in known if value not in ruled_out) if ruled_out else ()


def _among(project: Project, values: Values, types: Values) -> Values:
    return tuple(each for each in values if any(assignability.is_subtype(project, each, of) for of in types))


def _tests(project: Project, file: int, use: int, found: Resolution) -> Iterator[tuple[Values, bool]]:
    """The types that a name was tested for since it was last assigned, each with whether the test held."""
    code = project[file]
    for subject, tested, region in reversed(code.narrowings.get(code.name(use), ())):
        if region[0] <= use < region[1] and code.spelling(subject) == code.spelling(code.expression_of(use)):
            last = code.last_name(subject)
            if last is None or lookup.resolve(project, file, last).definitions != found.definitions:
                continue
            is_current = not any(
                each.file == file and subject[1] < each.start < use for each in found.definitions
            )
            if is_current and (types := _tested_for(project, file, subject, tested)):
                yield types, region in code.links(*tested).get(Link.NARROWED, ())


def _tested_for(project: Project, file: int, subject: Span, tested: Span) -> Values:
    values = inference.evaluate(project, file, tested)
    if tested < subject:
        # In `is_kiln(x)` the function says what it tests for, or is no such test.
        functions = (each for each in values if isinstance(each, Function))
        guards = (
            inference.evaluate(project, each.file, span)
            for each in functions
            for span in project[each.file].spans_in(each.scope, Link.GUARD)
        )
        return tuple(filter(None, union(guards)))
    return union(
        each for value in values for each in (value.parts if isinstance(value, Parts) else [(value,)])
    )
