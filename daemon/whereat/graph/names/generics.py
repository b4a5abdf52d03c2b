"""Type parameters, and the arguments that take their place.

The type of a member is first found as it is written, with its type variables. The receiver's arguments are
then carried up through its supertypes to the type that declares the member, and substituted. A generic
function's variables are found by laying its parameters' types over the arguments'. One that is left over
stands for its bound.
"""

from collections.abc import Iterator

from whereat.analysis.facts import Link, ScopeKind, Span
from whereat.graph.names import calls, containers, inference, lookup, members, overloads
from whereat.graph.names.model import (
    ARRAY,
    UNKNOWN,
    Definition,
    External,
    Function,
    Instance,
    Module,
    Parts,
    Substitution,
    This,
    TypeScope,
    TypeVariable,
    Value,
    Values,
    type_of,
    union,
)
from whereat.graph.names.project import Project, memoized

# Recursive types and long chains of calls would grow without end. Arguments past these limits are unknown.
_MAX_NESTING = 3
_MAX_CHOICES = 4


def applied(project: Project, file: int, heads: list[Span], written: list[Span]) -> Values:
    """The value of `Head<A, B>`, or with no head of a built-in collection such as `A[]`."""
    code = project[file]
    head = code.head(heads[0]) if heads else None
    values = inference.any_of(project, file, heads) if heads else (External(ARRAY),)
    name = "" if head is None else code.name(head)
    if (
        head is not None
        and code.rules.subscripts_are_generics
        and _is_subscript(project, file, head, heads[0])
    ):
        return containers.indexed(project, file, values, [n for each in written for n in code.spelling(each)])
    # What has no name, such as a length or `...`, is no type.
    spans = [each for each in sorted(set(written)) if code.names_between(*each) or code.links(*each)]
    # The list of a function type's parameters is taken apart.
    spans = [each for each in spans if not any(each[0] < other[0] < each[1] for other in spans)]
    is_exact = code.language.overloads and not heads
    arguments = tuple(
        overloads.with_top(project, file, [span]) if is_exact else inference.evaluate(project, file, span)
        for span in spans
    )
    is_own = len(values) == 1 and type_of(values[0])
    if name in code.language.wrapper_types and not is_own:
        return code.rules.wrapped(name, arguments)
    if name in code.language.library.functions and not is_own:
        return (External(name, arguments),)
    if name in code.language.library.result and not (is_own or code.is_called(head or 0, name)) and arguments:
        return union(calls.of_function(project, each) for each in arguments[0] if isinstance(each, Function))
    if name in code.language.library.tuples and len(arguments) > 1 and not is_own:
        return (Parts(arguments),)
    return instantiated(project, values, arguments)


def instantiated(project: Project, values: Values, arguments: tuple[Values, ...]) -> Values:
    if not arguments:
        return values
    arguments = tuple(_pruned(each, _MAX_NESTING - 1) for each in arguments)
    # An alias comes before what it stands for, which has its variables.
    alias = values[0] if len(values) > 1 and isinstance(values[0], TypeScope) else None
    of_alias = tuple(zip(parameters(project, alias), arguments, strict=False)) if alias else ()

    has_hole = any(_inner(value) == (UNKNOWN,) for value in arguments[0])

    def given(value: Value) -> Values:
        if of_alias and value != alias and not _is_written_in(project, value, alias):
            return substituted((value,), of_alias)
        if isinstance(value, TypeScope):
            return (Instance(value, arguments),)
        if isinstance(value, Function):
            own = zip(parameters(project, TypeScope(value.file, value.scope)), arguments, strict=False)
            return (value._replace(substitution=(*own, *value.substitution)),)
        if isinstance(value, Module):
            return (External(value.imported.module, arguments),)
        # `collect::<Vec<_>>()` says less of the items than its receiver does.
        if isinstance(value, External) and not (value.is_member and value.arguments and has_hole):
            return (value._replace(arguments=arguments),)
        return (value,)

    return union(map(given, values))


def _is_written_in(project: Project, value: Value, alias: TypeScope | None) -> bool:
    """As the braces of `type Page<T> = { rows: T[] }` are, which share the alias's parameters."""
    return isinstance(value, TypeScope) and _alias_around(project, value) == alias


def _alias_around(project: Project, body: TypeScope) -> TypeScope | None:
    code = project[body.file]
    scope = code.scope(body.scope)
    if (
        scope.name >= 0
        or scope.kind != ScopeKind.TYPE
        or Link.VALUE not in code.header_links(code.scope(scope.parent))
    ):
        return None
    return TypeScope(body.file, scope.parent) if code.scope(scope.parent).kind == ScopeKind.TYPE else None


def _is_subscript(project: Project, file: int, head: int, span: Span) -> bool:
    """Tells `items[0]` from `List[T]` where they are written alike."""
    if head + len(project[file].name(head)) != span[1]:
        return True
    found = lookup.resolve(project, file, head)
    if any(isinstance(value, This) for value in found.values):
        return True
    types = (each.start >= 0 and inference.opens_type(project, each) for each in found.definitions)
    return bool(found.definitions) and not any(types)


@memoized(())
def parameters(project: Project, body: TypeScope) -> tuple[TypeVariable, ...]:
    """The type parameters of a type or a function."""
    code = project[body.file]
    scope = code.scope(body.scope)
    if alias := _alias_around(project, body):
        return parameters(project, alias)
    starts = [start for start, _ in code.spans_in(body.scope, Link.TYPE_PARAMETER)]
    # A template's stand before it.
    starts += [
        at
        for (at, _), (start, end) in code.rows(Link.TYPE_PARAMETER)
        if start < scope.start and 0 <= end - scope.end <= 1
    ]
    if starts or not code.rules.subscripts_are_generics:
        return tuple(TypeVariable(Definition(body.file, start)) for start in sorted(set(starts)))
    # They are those that the bases mention, and a base such as `Generic[K, V]` gives their order.
    bases = sorted(members.written_bases(project, body), key=lambda base: not isinstance(base, External))
    return tuple(dict.fromkeys(variables_in(tuple(bases))))


def is_generic(project: Project, value: Value) -> bool:
    return isinstance(value, TypeScope) and bool(parameters(project, value))


def variables_in(values: Values) -> Iterator[TypeVariable]:
    for value in values:
        if isinstance(value, TypeVariable):
            yield value
        for inner in _inner(value):
            yield from variables_in(inner)


def _inner(value: Value) -> tuple[Values, ...]:
    if isinstance(value, Instance | External):
        return value.arguments
    return value.parts if isinstance(value, Parts) else ()


def substituted(values: Values, substitution: Substitution, depth: int = _MAX_NESTING) -> Values:
    if not substitution:
        return values

    def one(value: Value) -> Values:
        if isinstance(value, TypeVariable):
            return next((given for variable, given in substitution if variable == value), (value,))
        if isinstance(value, Function):
            return (
                value._replace(
                    substitution=tuple(dict(reversed((*value.substitution, *substitution))).items())
                ),
            )
        inner = tuple(
            substituted(each, substitution, depth - 1) if depth else UNKNOWN for each in _inner(value)
        )
        if isinstance(value, Instance | External):
            return (value._replace(arguments=inner),)
        return (Parts(inner),) if isinstance(value, Parts) else (value,)

    return union(map(one, values))


def _pruned(values: Values, depth: int) -> Values:
    if len(values) > _MAX_CHOICES:
        return UNKNOWN

    def one(value: Value) -> Value:
        if isinstance(value, Function):
            return Function(value.file, value.scope)
        inner = tuple(_pruned(each, depth - 1) if depth else UNKNOWN for each in _inner(value))
        if isinstance(value, Instance | External):
            return value._replace(arguments=inner)
        return Parts(inner) if isinstance(value, Parts) else value

    return tuple(map(one, values))


def bounded(project: Project, values: Values) -> Values:
    """With each type variable's bound in its place."""
    if not any(isinstance(value, TypeVariable) for value in values):
        return values
    return union(bound(project, value) if isinstance(value, TypeVariable) else (value,) for value in values)


@memoized(UNKNOWN)
def bound(project: Project, variable: TypeVariable) -> Values:
    file, start = variable.definition
    code = project[file]
    links = code.links_of(start)
    spans = [
        *links.get(Link.TYPE, ()),
        *(each for each in links.get(Link.VALUE, ()) if Link.SAME in code.links(*each)),
    ]
    # A `where` clause names it again.
    for use in code.occurrences(code.name(start)) if code.has(Link.ASSIGNED) else ():
        if (clauses := code.links_of(use).get(Link.ASSIGNED)) and variable.definition in lookup.resolve(
            project, file, use
        ).definitions:
            spans += clauses
    return bounded(project, inference.any_of(project, file, spans))


def of_type(project: Project, value: Value) -> Substitution:
    if not isinstance(value, Instance):
        return ()
    return tuple(zip(parameters(project, value.type), value.arguments, strict=False))


def supertypes(project: Project, value: Value) -> Values:
    """All of them, nearest first, with the arguments that they have for this value."""
    body = type_of(value)
    above = _supertypes(project, body) if body else ()
    return substituted(above, of_type(project, value)) if above else ()


@memoized(())
def _supertypes(project: Project, body: TypeScope) -> Values:
    bases = members.written_bases(project, body)
    further = (each for base in bases if type_of(base) != body for each in supertypes(project, base))
    return tuple({type_of(each) or each: each for each in reversed((*bases, *further))}.values())[::-1]


def unify(project: Project, written: Values, given: Values) -> Substitution:
    """What the variables in a type must be for a value to have that type."""
    found: list[tuple[TypeVariable, Values]] = []
    for pattern in written:
        if isinstance(pattern, TypeVariable):
            found += [(pattern, _pruned(given, _MAX_NESTING - 1))] if any(given) else []
        elif inner := _inner(pattern):
            for value in given:
                theirs = _inner(_viewed_as(project, value, pattern))
                # The last are the items, where one collection is taken for another.
                for mine, other in zip(reversed(inner), reversed(theirs), strict=False):
                    found += unify(project, mine, other)
    return tuple(found)


def _viewed_as(project: Project, value: Value, pattern: Value) -> Value:
    if not isinstance(pattern, Instance):
        return value if isinstance(value, Parts) else containers.as_external(project, value)
    if type_of(value) == pattern.type:
        return value
    return next((each for each in supertypes(project, value) if type_of(each) == pattern.type), None)


def of_receiver(project: Project, file: int, offset: int, receiver: Value) -> Substitution:
    """What a receiver gives the type variables that a member at a place can mention."""
    code = project[file]
    for index, scope in code.scopes_around(offset) if receiver else ():
        if owner := code.owner(scope):
            return unify(project, inference.evaluate(project, file, owner), (receiver,))
        if scope.kind == ScopeKind.TYPE and (
            scope.name >= 0 or _alias_around(project, TypeScope(file, index))
        ):
            body = TypeScope(file, index)
            own = Instance(body, tuple((each,) for each in parameters(project, body)))
            return unify(project, (own,), (receiver,))
    return ()


def seen_from(project: Project, values: Values, member: Definition, receiver: Value) -> Values:
    """The values of a member for one receiver, which is also what `self` in that member is."""
    if receiver is None:
        return values
    if isinstance(receiver, This):
        receiver = This(receiver.type, False)
    if any(variables_in(values)):
        values = substituted(values, of_receiver(project, *member, receiver))
    return tuple(
        value._replace(receiver=receiver)
        if isinstance(value, Function)
        else receiver
        if isinstance(value, This)
        else value
        for value in values
    )
