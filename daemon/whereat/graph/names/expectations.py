"""The type that its context expects of an expression, which types lambdas and literals.

The links are followed outwards: to the variable that the expression is assigned to, the parameter that it is
passed for, the function that returns it, or the literal that it is a part of.
"""

from collections.abc import Iterator

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import calls, containers, generics, inference, library, members, signatures
from whereat.graph.names.code import Code
from whereat.graph.names.model import (
    ARRAY,
    UNKNOWN,
    UNRESOLVED,
    External,
    Function,
    Resolution,
    Values,
    type_of,
    union,
)
from whereat.graph.names.project import Project, memoized
from whereat.graph.names.signatures import Kind, Parameter


@memoized(UNKNOWN)
def expected(project: Project, file: int, span: Span) -> Values:
    code = project[file]
    for outer, link in code.around(span):
        if outer != span and (types := _from_outside(project, file, span, outer, link)) != UNKNOWN:
            return types
    if Link.RETURN not in code.links(*span):
        return UNKNOWN
    index = code.holder(*span)
    scope = code.scope(index)
    stated = calls.stated_result(project, file, index)
    if stated != UNKNOWN or scope.name >= 0 or not scope.is_function:
        return stated
    # The stated type of `f = (): T => x`, or of the function that a lambda stands for.
    return union(
        calls.of_function(project, each)
        for each in _functions(project, expected(project, file, (scope.start, scope.end)))
    )


def _from_outside(project: Project, file: int, span: Span, outer: Span, link: int) -> Values:
    if link == Link.ASSIGNED:
        return inference.evaluate(project, file, outer)
    if link == Link.VALUE:
        return _for_name(project, file, outer, span)
    if link in (Link.PASSED, Link.TRAILING):
        return _for_argument(project, file, outer, span)
    if link == Link.LIST:
        whole = expected(project, file, outer)
        items = containers.indexed(project, file, whole)
        return whole if items == UNKNOWN and project[file].rules.arrays_are_declarators else items
    return expected(project, file, outer) if link == Link.SAME else UNKNOWN


def _for_name(project: Project, file: int, name: Span, value: Span) -> Values:
    code = project[file]
    links = code.links(*name)
    if Link.KEY not in links:
        return inference.any_of(project, file, links.get(Link.TYPE, ()))
    if max(links) >= Link.LOCAL:
        return _for_key(project, file, name[0])
    call = call_of(code, value)
    return _for_argument(project, file, call, value) if call else UNKNOWN


def _for_key(project: Project, file: int, key: int) -> Values:
    """The type of a field of an object literal, or of all its values if it is a map."""
    found = field_of_literal(project, file, key)
    if found.definitions:
        return inference.member_values(
            project, found, found.receivers[0] if len(found.receivers) == 1 else None
        )
    literal = next(scope for _, scope in project[file].scopes_around(key) if scope.name != key)
    maps = expected(project, file, (literal.start, literal.end)) if literal.name < 0 else ()
    return union(
        each.arguments[1] for each in maps if isinstance(each, External) and len(each.arguments) == 2
    )


def field_of_literal(project: Project, file: int, key: int) -> Resolution:
    """The member of the expected type that a key of an object literal gives a value."""
    code = project[file]
    literal = next(scope for _, scope in code.scopes_around(key) if scope.name != key)
    if literal.kind != ScopeKind.TYPE or literal.name >= 0:
        return UNRESOLVED
    own = inference.evaluate(project, file, (literal.start, literal.end))
    types = tuple(
        each
        for each in generics.bounded(project, expected(project, file, (literal.start, literal.end)))
        if type_of(each) and each != own[0]
    )
    found = members.of_values(project, types, code.name(key))
    # One literal is no use of another's key.
    declared = tuple(
        each
        for each in found.definitions
        if each.start >= 0
        and Link.KEY not in project[each.file].links_of(each.start)
        and max(project[each.file].links_of(each.start), default=0) >= Link.FIELD
    )
    return found._replace(definitions=declared, values=())


def call_of(code: Code, argument: Span) -> Span | None:
    for outer, link in code.around(argument):
        if link in (Link.PASSED, Link.TRAILING):
            return outer
        if link == Link.SAME and outer != argument:
            return call_of(code, outer)
        if link == Link.VALUE and Link.KEY in code.links(*outer):
            return call_of(code, (outer[0], argument[1]))
    return None


def _for_argument(project: Project, file: int, call: Span, span: Span) -> Values:
    code = project[file]
    links, given = code.links(*call), signatures.arguments(code, call) or ()
    explicit = tuple(
        inference.evaluate(project, file, each) for each in sorted(set(links.get(Link.ARGUMENT, ())))
    )
    others = tuple(
        each._replace(span=(0, 0)) if code.scopes_spanning(each.span) or each.span == span else each
        for each in given
    )
    found: list[Values] = []
    for callee in generics.instantiated(
        project, inference.any_of(project, file, links.get(Link.CALL, ())), explicit
    ):
        body = type_of(callee)
        made = [each._replace(receiver=callee) for each in calls.constructors(project, body)] if body else []
        for function in [callee] if isinstance(callee, Function) else made:
            for argument, parameter in calls.matched(project, function, given):
                if argument.span == span:
                    known = calls.substitution(project, function) + calls.from_arguments(
                        project, function, file, others
                    )
                    written = calls.type_of_parameter(project, function.file, parameter)
                    found.append(generics.substituted(_of_one(written, parameter), known))
    return union(found) if found else library.taken_by(project, file, call, span)


def _of_one(written: Values, parameter: Parameter) -> Values:
    """Some languages give a variadic parameter the type of the whole list."""
    first = written[0]
    is_list = parameter.kind == Kind.REST and isinstance(first, External) and first.origin == ARRAY
    return first.elements or UNKNOWN if is_list and isinstance(first, External) else written


def of_parameter(project: Project, file: int, span: Span) -> Values:
    """What is passed for a lambda's parameter that states no type."""
    code = project[file]
    index, scope = next(code.scopes_around(span[0]))
    is_of_literal = code.rules.has_object_literals and code.scope(max(scope.parent, 0)).kind == ScopeKind.TYPE
    spans = (
        [each.span for each in signatures.parameters(code, index)] if scope.name < 0 or is_of_literal else []
    )
    if span not in spans:
        return UNKNOWN
    if scope.name >= 0:
        return _parameter_of(project, _for_key(project, file, scope.name), spans.index(span))
    return passed(project, file, (scope.start, scope.end), spans.index(span), len(spans))


def passed(project: Project, file: int, function: Span, index: int, count: int) -> Values:
    """What an anonymous function with `count` parameters gets as one of them."""
    call = call_of(project[file], function)
    if call and (known := library.passed_to_callback(project, file, call, function, count)):
        return known[index] if index < len(known) else UNKNOWN
    return _parameter_of(project, generics.bounded(project, expected(project, file, function)), index)


def _parameter_of(project: Project, types: Values, index: int) -> Values:
    # `Consumer<T>`, `Func<T, R>` and their kin list the parameters first.
    found = [
        each.arguments[index] for each in types if isinstance(each, External) and index < len(each.arguments)
    ]
    for each in _functions(project, types):
        for parameter in signatures.parameters(project[each.file], each.scope)[index : index + 1]:
            written = calls.type_of_parameter(project, each.file, parameter)
            found.append(generics.substituted(written, calls.substitution(project, each)))
    return union(found)


def _functions(project: Project, types: Values) -> Iterator[Function]:
    """The signatures that some types describe: function types, delegates, and interfaces of one method."""
    for value in types:
        if isinstance(value, Function):
            yield value
        elif body := type_of(value):
            if signatures.parameters(project[body.file], body.scope):
                yield Function(*body, value)
            elif method := members.sole_abstract_method(project, body):
                yield method._replace(receiver=value)


def of_placeholder(project: Project, file: int, span: Span) -> Values:
    """What stands for an unwritten receiver: Scala's `_`, Ruby's `&:name`, and the dot of Swift's `.name`."""
    code = project[file]
    if code.rules.has_implicit_members:
        whole = span[0], span[1] + len(code.name(span[1]))
        return expected(project, file, code.call_of(whole[1]) or whole)
    around = [
        argument for _, argument in code.rows(Link.PASSED) if argument[0] <= span[0] and span[1] < argument[1]
    ]
    return passed(project, file, max(around), 0, 1) if around else UNKNOWN


def receiver_in(project: Project, file: int, function: Span) -> Values:
    """The `this` of a lambda that is run on another object than the one around it. Empty for all others."""
    code = project[file]
    call = call_of(code, function) if code.language.library.runs_inside else None
    if call is None:
        return ()
    if known := library.receiver_of_callback(project, file, call, function):
        return known
    found: list[Values] = []
    for each in _functions(project, expected(project, file, function)):
        home = project[each.file]
        if owner := home.owner(home.scope(each.scope)):
            found.append(
                generics.substituted(inference.evaluate(project, each.file, owner), each.substitution)
            )
    return union(found) if found else ()
