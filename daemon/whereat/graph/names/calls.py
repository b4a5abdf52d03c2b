"""What a call gives: a function's stated or returned type, a new instance, or something external."""

from whereat.analysis.facts import Link, Span
from whereat.graph.names import containers, generics, inference, library, lookup, members, modules, signatures
from whereat.graph.names.code import Code
from whereat.graph.names.model import (
    UNKNOWN,
    Definition,
    External,
    Function,
    Instance,
    Module,
    Resolution,
    Substitution,
    This,
    TypeScope,
    Value,
    Values,
    collection_of,
    type_of,
    union,
)
from whereat.graph.names.project import Project, memoized
from whereat.graph.names.signatures import Argument, Kind, Misfit, Parameter


def result(project: Project, file: int, call: Span) -> Values:
    code = project[file]
    links = code.links(*call)
    callees = [each for each in links[Link.CALL] if each != call]
    head = code.head(callees[0]) if callees else code.last_name(call)
    given = signatures.arguments(code, call) or ()
    if head is not None and (not callees or code.call_of(head + len(code.name(head))) == call):
        found = lookup.resolve(project, file, head)
        if (
            not found.definitions
            and Link.ARGUMENT not in links
            and (known := library.result(project, file, call, code.name(head), found.receivers))
        ):
            return known
        if results := _of_variable(project, found) or _of_external_base(project, found):
            return results
        if operators := [each for each in found.definitions[1:] if _is_call_operator(project, each)]:
            return union(
                of_function(project, each)
                for at in operators
                for each in inference.of_definition(project, at)
                if isinstance(each, Function)
            )
    called = (
        inference.any_of(project, file, callees)
        if callees or head is None
        else inference.of_name(project, file, head)
    )
    explicit = tuple(
        inference.evaluate(project, file, span) for span in sorted(set(links.get(Link.ARGUMENT, ())))
    )
    return union(
        _result(project, file, value, given) for value in generics.instantiated(project, called, explicit)
    )


def _of_variable(project: Project, callee: Resolution) -> Values:
    """What a variable gives that is called, if it holds a collection or has a named function type."""
    first = next(iter(callee.definitions), None)
    if first is None or not project[first.file].defines_variable(first.start):
        return ()
    home, values = project[first.file], inference.values_of(project, callee)
    found: list[Values] = []
    if not (
        home.language.calls_skip_variables or home.language.library.item.isdisjoint(home.rules.call_operators)
    ):
        found += [each.arguments[-1] for each in values if isinstance(each, External) and each.arguments]
    for body in filter(None, map(type_of, values)):
        code = project[body.file]
        underlying = code.header_links(code.scope(body.scope)).get(Link.ITEMS, ())
        functions = inference.any_of(project, body.file, underlying)
        found += [of_function(project, each) for each in functions if isinstance(each, Function)]
    return union(found) if found else ()


def _of_external_base(project: Project, callee: Resolution) -> Values:
    """A method that a type inherits from a library's `Repository<Kiln, Long>` most likely gives kilns."""
    if callee.found:
        return ()
    bases = filter(
        None, (containers.as_external(project, each) for each in callee.receivers if type_of(each))
    )
    held = (each for base in bases for each in base.arguments if any(map(type_of, each)))
    return next(((*collection_of(each), None) for each in held), ())


def _is_call_operator(project: Project, definition: Definition) -> bool:
    code = project[definition.file]
    return definition.start >= 0 and code.name(definition.start) in code.rules.call_operators


def _result(project: Project, file: int, callee: Value, given: tuple[Argument, ...]) -> Values:
    if isinstance(callee, Function):
        code = project[callee.file]
        values = of_function(project, callee, file, given)
        if (
            values == UNKNOWN
            and code.rules.functions_construct
            and code.name(code.scope(callee.scope).name)[:1].isupper()
        ):
            return (TypeScope(callee.file, callee.scope),)
        return values
    if isinstance(callee, Module):
        if files := modules.files_of(project, *callee):
            values = inference.values_of(project, modules.exported(project, files[0], modules.DEFAULT))
            return union(
                _result(project, file, value, given) for value in values if not isinstance(value, Module)
            )
        callee = External(callee.imported.module)
    if isinstance(callee, External):
        return _external_result(project, file, callee, given)
    if isinstance(callee, TypeScope) and given and generics.is_generic(project, callee):
        return _constructed(project, file, callee, given)
    return (callee,)


def _external_result(project: Project, file: int, callee: External, given: tuple[Argument, ...]) -> Values:
    is_capitalised = callee.origin.rpartition(".")[2][:1].isupper()
    if callee.arguments and callee.origin in project[file].language.library.functions:
        return callee.arguments[-1]
    if callee.arguments:
        # A method of a collection gives its items, or another collection of them.
        is_type = is_capitalised and not callee.is_member
        return (callee if is_type else External("", callee.arguments, is_member=True),)
    if is_capitalised and callee.is_member:
        return (External(is_member=True),)
    if is_capitalised:
        # A collection that is made of another holds the same.
        copied = inference.evaluate(project, file, given[0].span)[0] if len(given) == 1 else None
        is_copy = isinstance(copied, External) and any(map(type_of, copied.elements))
        return (
            callee._replace(arguments=copied.arguments)
            if is_copy and isinstance(copied, External)
            else callee,
        )
    if made := _type_handed(project, file, given):
        return (External("", (made,), is_member=True), None)
    if len(modules.split_path(callee.origin)) < 2 and not callee.is_member:
        # Nothing says where a bare name is from: it may be made at run time, or be `getattr`.
        return UNKNOWN
    # A library knows the repository's types only if it is handed one, as a factory or a container is.
    for argument in given[: inference.MAX_ITEMS]:
        for value in inference.evaluate(project, file, argument.span):
            if (
                type_of(value)
                or isinstance(value, Function)
                or (isinstance(value, External) and any(map(type_of, value.elements)))
            ):
                return UNKNOWN
    return (External(is_member=True),)


def _type_handed(project: Project, file: int, given: tuple[Argument, ...]) -> Values:
    """The type in `inject(Kiln)` or `read(text, Kiln.class)`, which a library may well return one of."""
    code = project[file]
    for argument in given[: inference.MAX_ITEMS]:
        links = code.links(*argument.span)
        span = next(iter(links.get(Link.ARGUMENT, ())), None) if Link.CLASS in links else argument.span
        last = code.last_name(span) if span and Link.CALL not in links else None
        if last is not None and code.name(last)[:1].isupper():
            for each in lookup.resolve(project, file, last).definitions[:1]:
                if each.start >= 0 and inference.opens_type(project, each):
                    return inference.of_definition(project, each)[:1]
    return ()


def _constructed(project: Project, file: int, body: TypeScope, given: tuple[Argument, ...]) -> Values:
    own = generics.parameters(project, body)
    inferred = tuple(
        pair for each in constructors(project, body) for pair in from_arguments(project, each, file, given)
    )
    arguments = tuple(generics.substituted((each,), inferred) for each in own)
    return (Instance(body, arguments),) if inferred else (body,)


def constructors(project: Project, body: TypeScope) -> list[Function]:
    """With the type itself, if its header has parameters."""
    code = project[body.file]
    scopes = [
        (each.file, project[each.file].function_named(each.start))
        for each in members.constructors(project, body)
    ]
    if signatures.parameters(code, body.scope):
        scopes.append(body)
    return [Function(file, scope) for file, scope in scopes if scope is not None]


def of_function(
    project: Project, function: Function, file: int = -1, given: tuple[Argument, ...] = ()
) -> Values:
    """What a function returns for some arguments, which are in `file`."""
    values = returned(project, function.file, function.scope)
    if any(generics.variables_in(values)) or any(isinstance(value, Function) for value in values):
        values = generics.substituted(values, substitution(project, function))
        if any(generics.variables_in(values)):
            values = generics.substituted(
                values, from_arguments(project, function, file, given, with_lambdas=True)
            )
    receiver = (
        This(function.receiver.type, False) if isinstance(function.receiver, This) else function.receiver
    )
    if isinstance(receiver, TypeScope) and given and any(isinstance(value, This) for value in values):
        receiver = _made_by(project, function, receiver, file, given)
    return tuple(receiver if receiver and isinstance(value, This) else value for value in values)


def _made_by(
    project: Project, function: Function, body: TypeScope, file: int, given: tuple[Argument, ...]
) -> Value:
    """The `Self` of `Shelf::new(kiln)`, whose arguments only the call shows."""
    code = project[function.file]
    owner = (
        code.owner(code.scope(code.scope(function.scope).parent))
        if generics.is_generic(project, body)
        else None
    )
    if not owner or not (inferred := from_arguments(project, function, file, given)):
        return body
    return generics.substituted(inference.evaluate(project, function.file, owner), inferred)[0]


def substitution(project: Project, function: Function) -> Substitution:
    """What is known of a function's type variables before its arguments are looked at."""
    code = project[function.file]
    found = function.substitution + generics.of_receiver(
        project, function.file, code.scope(function.scope).start, function.receiver
    )
    for each in signatures.parameters(code, function.scope)[:1]:
        if each.kind == Kind.RECEIVER and function.receiver:
            found += generics.unify(
                project, type_of_parameter(project, function.file, each), (function.receiver,)
            )
    return found


def from_arguments(
    project: Project, function: Function, file: int, given: tuple[Argument, ...], with_lambdas: bool = False
) -> Substitution:
    found: Substitution = ()
    for argument, parameter in matched(project, function, given):
        written = type_of_parameter(project, function.file, parameter)
        if any(generics.variables_in(written)):
            values = inference.evaluate(project, file, argument.span)
            found += generics.unify(project, written, values)
            # `Function<T, R>` and its kin list the result last.
            if with_lambdas and isinstance(values[0], Function) and isinstance(written[0], External):
                found += generics.unify(project, written[0].elements, of_function(project, values[0]))
        elif with_lambdas and any(isinstance(each, Function) for each in written):
            results = library.results_of(project, file, argument.span)
            for each in written:
                found += (
                    generics.unify(project, of_function(project, each), results)
                    if isinstance(each, Function)
                    else ()
                )
    return found


def matched(
    project: Project, function: Function, given: tuple[Argument, ...]
) -> list[tuple[Argument, Parameter]]:
    code = project[function.file]
    outcome = signatures.match(
        signatures.parameters(code, function.scope), given, by_labels=code.rules.requires_labels
    )
    pairs = () if isinstance(outcome, Misfit) else zip(given, outcome, strict=True)
    return [(argument, parameter) for argument, parameter in pairs if parameter]


def written_type(code: Code, parameter: Parameter) -> list[Span]:
    """A parameter with no name is only its type."""
    links = code.links(*parameter.span)
    return links.get(Link.TYPE, [] if parameter.name or Link.CONTEXTUAL in links else [parameter.span])


def type_of_parameter(project: Project, file: int, parameter: Parameter) -> Values:
    return inference.any_of(project, file, written_type(project[file], parameter))


def stated_result(project: Project, file: int, index: int) -> Values:
    code = project[file]
    return inference.any_of(project, file, code.header_links(code.scope(index)).get(Link.TYPE, ()))


@memoized(UNKNOWN)
def returned(project: Project, file: int, index: int) -> Values:
    code = project[file]
    if (stated := stated_result(project, file, index)) != UNKNOWN:
        return stated
    if yielded := code.has(Link.YIELD) and code.spans_in(index, Link.YIELD):
        return collection_of(inference.any_of(project, file, yielded))
    if code.language.overloads and Link.TYPE in code.header_links(code.scope(index)):
        # Overloads are chosen by the stated type, however wide it is.
        return UNKNOWN
    return inference.any_of(project, file, code.spans_in(index, Link.RETURN))
