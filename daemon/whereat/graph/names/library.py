"""What the standard library does with the repository's values, by the `library` table of the language's row.

Libraries are not read. But it matters that `first` gives an item of a collection, and that `map` passes each
item to a function. The table says so by the name alone, and is asked only if the name has no definition here.
"""

from whereat.analysis.facts import Span
from whereat.graph.names import (
    calls,
    containers,
    conventions,
    expectations,
    inference,
    lookup,
    modules,
    signatures,
)
from whereat.graph.names.model import (
    UNKNOWN,
    External,
    Function,
    Module,
    Parts,
    Values,
    collection_of,
    type_of,
    union,
)
from whereat.graph.names.project import Project


def property_of(project: Project, file: int, name: str, receivers: Values) -> Values:
    """What a member gives that needs no argument. Empty if the table does not say."""
    if records := conventions.found_by(project, file, name, receivers):
        return records
    table = project[file].language.library
    # Where types are always written, one with no arguments is no collection.
    states_arguments = project[file].language.overloads
    found: list[Values] = []
    for value in receivers:
        held = containers.as_external(project, value)
        inner = value.parts if isinstance(value, Parts) else held.arguments if held else ()
        index = (
            int(name)
            if name.isdecimal()
            else next((at for at, names in enumerate(table.parts) if name in names), -1)
        )
        if index >= 0 and (isinstance(value, Parts) or name.isdecimal()):
            found.append(containers.part(project, value, index))
        elif 0 <= index < len(inner) <= 2 and (len(inner) == 2 or not _is_of_tuples(inner[0])):
            found.append(inner[index])
        elif name in table.same and not (inner and name in table.item and held and held.is_member):
            found.append((value,))
        elif name in table.item and (
            inner or (isinstance(value, External) and (value.is_member or not states_arguments))
        ):
            found.append(containers.elements(project, value))
        elif inner and name in table.keys:
            found.append(collection_of(inner[0]))
        elif inner and name in table.values:
            found.append(collection_of(inner[-1]))
        elif len(inner) == 2 and name in table.pairs:
            found.append(collection_of((Parts(inner),)))
        elif name in table.numbered:
            found.append(_numbered(project, file, (value,)))
    return union(found) if found else ()


def _is_of_tuples(items: Values) -> bool:
    return any(isinstance(each, Parts) for each in items)


def _numbered(project: Project, file: int, collections: Values) -> Values:
    return collection_of((Parts((UNKNOWN, containers.items(project, file, collections))),))


def result(project: Project, file: int, call: Span, name: str, receivers: Values) -> Values:
    """What a call gives. Empty if the table does not say."""
    code = project[file]
    table = code.language.library
    for returned, names in table.returns.items():
        if name in names:
            return (External(returned),)
    given = [each.span for each in signatures.arguments(code, call) or ()]
    if given and name in table.result | table.results:
        lambdas = [span for span in given if code.scopes_spanning(span)] or given
        results = results_of(project, file, lambdas[-1] if receivers or name in table.result else lambdas[0])
        is_optional = code.rules.has_transparent_optionals and receivers and all(map(type_of, receivers))
        return results if name in table.result or is_optional else collection_of(results)
    is_free = _is_free(receivers)
    if given and name in table.zipped | table.gathered:
        each = [inference.evaluate(project, file, span) for span in given[: inference.MAX_ITEMS]]
        if name in table.gathered:
            return (Parts(tuple(each)),) if len(each) > 1 else ()
        zipped = each if is_free else [receivers, *each]
        return collection_of((Parts(tuple(containers.items(project, file, one) for one in zipped)),))
    if given and is_free:
        holder = receivers[0].origin if receivers and isinstance(receivers[0], External) else ""
        holder = "".join(modules.split_path(holder)[-1:])
        if name in table.factories and holder in table.conversions:
            return (External(holder),)
        if name in table.argument or (
            holder in code.language.wrapper_types and name in code.language.constructors
        ):
            return inference.evaluate(project, file, given[0])
        if name in table.collection or (holder and name in code.language.constructors and len(given) == 1):
            items = inference.any_of(project, file, given[: inference.MAX_ITEMS])
            return collection_of(items) if any(map(type_of, items)) or name in table.collection else ()
        if name in table.keys | table.values | table.pairs:
            return property_of(project, file, name, inference.evaluate(project, file, given[0]))
        if not receivers and name in table.numbered:
            return _numbered(project, file, inference.evaluate(project, file, given[0]))
        if not receivers and name in table.item:
            return containers.items(project, file, inference.evaluate(project, file, given[0]))
    return property_of(project, file, name, receivers)


def _is_free(receivers: Values) -> bool:
    """Whether a function is called on nothing, or on a module or an external type that holds nothing."""
    return all(
        isinstance(value, Module)
        or (isinstance(value, External) and not value.arguments and not value.is_member and not value.literal)
        for value in receivers
    )


def results_of(project: Project, file: int, function: Span) -> Values:
    """What a function that is passed returns. A reference to a method evaluates to its result already."""
    values = inference.evaluate(project, file, function)
    return union(
        calls.of_function(project, each) if isinstance(each, Function) else (each,) for each in values
    )


def passed_to_callback(
    project: Project, file: int, call: Span, callback: Span, count: int
) -> tuple[Values, ...]:
    """The arguments of a function with `count` parameters that is passed in a call of the library."""
    code = project[file]
    table, (name, subject) = code.language.library, _subject(project, file, call, callback)
    if name in table.adapters:
        # The function is for the call around this one: `sort(comparing(x -> …))`.
        outer = expectations.call_of(code, call)
        return (containers.items(project, file, _subject(project, file, outer, call)[1]),) if outer else ()
    if name in table.passes_itself:
        return (subject,)
    if name not in table.passes_items | table.passes_two_items | table.passes_item_second:
        return ()
    items = containers.items(project, file, subject)
    if items == UNKNOWN and code.rules.has_transparent_optionals:
        items = tuple(value if type_of(value) else None for value in subject)
    if name in table.passes_two_items and (count > 1 or name not in table.passes_items):
        return (items, items)
    if name in table.passes_item_second:
        return (UNKNOWN, items)
    return code.rules.spread(subject, items, count)


def taken_by(project: Project, file: int, call: Span, argument: Span) -> Values:
    """The type of an argument that a call of the library puts into a collection, or gets out of it."""
    code = project[file]
    head = code.head(call)
    if head is None or code.name(head) not in code.language.library.takes_item:
        return UNKNOWN
    return containers.indexed(project, file, _subject(project, file, call, argument)[1])


def receiver_of_callback(project: Project, file: int, call: Span, callback: Span) -> Values:
    """What `this` is in the function that `apply` and its kin are passed."""
    code = project[file]
    head = code.head(call)
    if head is None or code.name(head) not in code.language.library.runs_inside:
        return ()
    name, subject = _subject(project, file, call, callback)
    return subject if name else ()


def _subject(project: Project, file: int, call: Span, callback: Span) -> tuple[str, Values]:
    """The name of the library's function, and what it works on: its receiver, or else its first argument."""
    code = project[file]
    head = code.head(call)
    if head is None or (found := lookup.resolve(project, file, head)).definitions:
        return "", UNKNOWN
    others = [
        each.span
        for each in signatures.arguments(code, call) or ()
        if not each.span[0] <= callback[0] < each.span[1]
    ]
    if _is_free(found.receivers) and not (
        found.receivers and code.name(head) in code.language.library.passes_itself
    ):
        return code.name(head), inference.any_of(project, file, others[:1])
    return code.name(head), found.receivers
