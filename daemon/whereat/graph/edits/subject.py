"""What a rename is of: one definition, and all that must keep the same name as it.

Those are its prototypes and other bindings, its overrides and what it overrides, a type's constructors, and
for a parameter that calls can name, the same parameter in the overrides of its function.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whereat.analysis.facts import Link, ScopeKind
from whereat.graph.edits import identifiers, overriding
from whereat.graph.names import lookup, members, signatures, targets
from whereat.graph.names.code import Code
from whereat.graph.names.model import Definition, TypeScope
from whereat.graph.names.project import Project
from whereat.graph.nodes import id_of, is_type, nodes_named
from whereat.graph.references import NO_SYMBOL, Certainty, Navigator, Target
from whereat.protocol.errors import WhereatError
from whereat.store.hits import located_at
from whereat.store.view import Located

_PLACE = re.compile(r"(.+?):([1-9]\d{0,8}):([1-9]\d{0,8})", re.S)
_CHOICES_NAMED = 5
_GIVE_A_PLACE = "Give PATH:LINE:COLUMN of the definition, or its qualified name."


class Subject(NamedTuple):
    name: str
    definitions: frozenset[Definition]
    shown: Located  # The definition that was asked about.
    is_local: bool = False  # No other file can name it.
    alias_in: int | None = None  # The file in which `name` is only another name for the definitions.


def find(navigator: Navigator, written: str) -> Subject:
    """`written` is a name, `PATH:NAME`, `PATH:LINE` or `PATH:LINE:COLUMN`."""
    project, view = navigator.project, navigator.project.view
    if place := _PLACE.fullmatch(written):
        return _at(navigator, view.require(place[1]), int(place[2]), int(place[3]))
    nodes = [node for node in nodes_named(view, navigator, written) if not node.is_file]
    if not nodes:
        raise _refused("Only a symbol can be renamed, and no file or folder.", _GIVE_A_PLACE)
    # Overloads that are asked for by name go together.
    choices: dict[str, list[Located]] = {}
    for node in nodes:
        choices.setdefault(id_of(view, node), []).append(located_at(view, *node))
    first, *others = choices.values()
    bindings = (each for located in first for each in _bindings(project, located))
    subject = _widened(navigator, Target(first[0].symbol.name, first, frozenset(bindings)))
    if any(project.definition(each[0]) not in subject.definitions for each in others):
        ids = ", ".join(list(choices)[:_CHOICES_NAMED]) + (", …" if len(choices) > _CHOICES_NAMED else "")
        message = f"`{written[:200]}` has {len(choices):,} definitions, which are not all one thing."
        raise WhereatError("bad_request", message, f"Give one of them: {ids}")
    return subject


def _bindings(project: Project, located: Located) -> frozenset[Definition]:
    definition = project.definition(located)
    if definition is None or located.symbol.kind == "heading":
        raise _refused(f"`{located.symbol.name}` is not a name in code.", "Edit the text itself.")
    return targets.of_name(project, *definition).bindings | {definition}


def _at(navigator: Navigator, file: int, line: int, column: int) -> Subject:
    project, target = navigator.project, navigator.at(file, line, column)
    if not target.name:
        raise WhereatError(
            "not_found", "There is no name at this place.", "Put the cursor on a name in code."
        )
    if not target.bindings:
        raise _refused(
            f"`{target.name}` is not defined in this repository.", "Rename it where it is defined."
        )
    if target.certainty is Certainty.NAME_ONLY:
        raise _refused(f"Nothing shows which `{target.name}` this is.", _GIVE_A_PLACE)
    code = project[file]
    start = code.name_touching(code.offset(line, column)) or 0
    name = code.name(start)
    if parameters := labelled(project, file, start):
        target = targets.of_name(project, *parameters[0])
    elif is_two_names(code, start) and (own := lookup.in_scope(project, file, start, name).definitions):
        # Of a variable and the field that it is written for, the variable is the one in sight.
        bindings = frozenset(_rebindings(project, own[-1]))
        target = Target(name, targets.definitions_of(project, own[-1:]), bindings)
    subject = _widened(navigator, target)
    if name == subject.name:
        return subject
    if not binds_alias(code, name):
        raise _refused(
            f"`{name}` stands for `{subject.name}` here.", "Rename it in the file that gives this name."
        )
    return subject._replace(name=name, alias_in=file)


def _rebindings(project: Project, definition: Definition) -> list[Definition]:
    """All that bind its name in its scope."""
    code = project[definition.file]
    scopes = code.bindings(code.name(definition.start)).values() if definition.start >= 0 else ()
    together = next((each for each in scopes if any(start == definition.start for start, _ in each)), [])
    return [Definition(definition.file, start) for start, link in together if link != Link.MODULE] or [
        definition
    ]


def binds_alias(code: Code, name: str) -> bool:
    imported = any(each.alias == name and each.name != name for each in code.facts.imports)
    return imported or any(code.spelling(span) != [name] for span in code.exports.get(name, ()))


def is_two_names(code: Code, start: int) -> bool:
    """Whether a name is both a field's and a variable's, as in `{ a }` or `const { a } = b`."""
    links = code.links_of(start)
    is_pattern = Link.MEMBER in links and (
        Link.LOCAL in links or Link.VARIABLE in links or Link.HOISTED in links
    )
    is_inside = any(first < start < last for first, last in links.get(Link.MEMBER, ()))
    is_rust_pattern = code.language.family == "rust" and Link.LOCAL in links
    return Link.SHORTHAND in links or (
        is_pattern and (is_inside or is_rust_pattern) and start not in code.import_at
    )


def labelled(project: Project, file: int, start: int) -> tuple[Definition, ...]:
    """The parameters that the label of an argument names, those of a constructor too."""
    code = project[file]
    links, name = code.links_of(start), code.name(start)
    if (
        Link.KEY not in links
        or links[Link.KEY]
        or not identifiers.of_language(code.language.name).keyword_arguments
    ):
        return ()
    head = callee_of(code, start)
    functions = lookup.resolve(project, file, head).definitions if head is not None else ()
    return tuple(
        parameter
        for function in functions
        for each in _constructors(project, function) or (function,)
        for parameter in _parameters(project, each, name)
    )


def callee_of(code: Code, start: int) -> int | None:
    callee = code.callee_around(start)
    return callee and code.head(callee)


def _constructors(project: Project, definition: Definition) -> tuple[Definition, ...]:
    code = project[definition.file]
    scope = code.scope_named(definition.start) if definition.start >= 0 else None
    if scope is None or code.scope(scope).kind != ScopeKind.TYPE:
        return ()
    body = TypeScope(definition.file, scope)
    inherited = (members.declared(project, body, name).definitions for name in code.rules.initializers)
    return next(inherited, ()) or tuple(members.constructors(project, body))


def _parameters(project: Project, function: Definition, name: str) -> list[Definition]:
    """The parameter of a function that calls know by its own name."""
    code = project[function.file]
    return [
        Definition(function.file, start)
        for each in signatures.parameters_of(code, function.start) or ()
        if each.label == each.name == name
        and each.kind not in (signatures.Kind.REST, signatures.Kind.KEYWORDS)
        for start in code.names_between(*each.span)
        if code.name(start) == name and max(code.links_of(start), default=0) >= Link.LOCAL
    ]


def function_of(project: Project, parameter: Definition) -> Definition | None:
    """The function that a definition is a parameter of, if calls can name it."""
    code = project[parameter.file]
    scope = next(code.scopes_around(parameter.start))[1]
    function = Definition(parameter.file, scope.name)
    is_named = identifiers.of_language(code.language.name).keyword_arguments and scope.name >= 0
    return (
        function
        if is_named and parameter in _parameters(project, function, code.name(parameter.start))
        else None
    )


def _widened(navigator: Navigator, target: Target) -> Subject:
    project, shown = navigator.project, target.definitions[0]
    language, name = project.view.language(shown.file), shown.symbol.name
    if any(each.start < 0 for each in target.bindings):
        raise _refused(f"`{target.name}` is a module, whose name is its file's.", "Move the file with git.")
    if identifiers.is_implicit(language, name) and shown.ordinal != NO_SYMBOL:
        raise _refused(
            f"`{name}` is a name that the language gives a meaning.", "Rename its type, if you meant that."
        )
    definitions = together(navigator, target.bindings, name)
    if not all(project[file].name(start) == name for file, start in definitions) or not definitions:
        raise _refused(f"`{name}` is not written as one word where it is defined.", "Rename it by hand.")
    homes = {next(project[file].scopes_around(start))[0] for file, start in definitions}
    is_local = 0 not in homes and all(_is_local(project, each) for each in definitions)
    return Subject(name, definitions, shown, is_local)


def _is_local(project: Project, definition: Definition) -> bool:
    code = project[definition.file]
    links = code.links_of(definition.start)
    if Link.FIELD in links or Link.OWNER in links or function_of(project, definition):
        return False
    around = (scope for _, scope in code.scopes_around(definition.start) if scope.name != definition.start)
    return (
        next(scope for scope in around if scope.kind != ScopeKind.BLOCK).is_function
        and max(links, default=0) < Link.VARIABLE
    )


def together(navigator: Navigator, seeds: Iterable[Definition], name: str) -> frozenset[Definition]:
    """Some definitions of a name, and all that must have the same name as they."""
    project = navigator.project
    queue = [each for each in sorted(seeds) if project[each.file].name(each.start) == name]
    seen = set(queue)
    for definition in queue:
        for other in _tied(navigator, definition):
            if other not in seen and other.start >= 0 and project[other.file].name(other.start) == name:
                seen.add(other)
                queue.append(other)
    return frozenset(seen)


def _tied(navigator: Navigator, definition: Definition) -> Iterator[Definition]:
    project = navigator.project
    code = project[definition.file]
    name = code.name(definition.start)
    if is_two_names(code, definition.start):
        return
    yield from targets.of_name(project, *definition).bindings
    yield from overriding.relatives(navigator, definition)
    is_a_type = is_type(targets.definitions_of(project, (definition,))[0].symbol)
    if code.language.visibility == "folder" or (is_a_type and code.language.family in ("ruby", "csharp")):
        # The same thing for another platform, or another part of a type.
        yield from overriding.twins(project, definition)
    if code.language.overloads:
        yield from (each for each in _constructors(project, definition))
        holders = members.declaring_types(project, definition)
        yield from (Definition(file, project[file].scope(scope).name) for file, scope in holders)
    else:
        yield from _type_and_constructors(project, definition)
    if function := function_of(project, definition):
        for other in together(navigator, [function], code.name(function.start)):
            yield from _parameters(project, other, name)


def _type_and_constructors(project: Project, definition: Definition) -> list[Definition]:
    """A type and the constructors that bear its name, as in Dart, if the definition is one of them."""
    name = project[definition.file].name(definition.start)
    namesakes = [each for each in project.symbols(name) if each.file == definition.file]
    group = [
        project.definition(each)
        for each in namesakes
        if each.symbol.kind == "constructor" and each.symbol.container.rpartition(".")[2] == name
    ]
    if group:
        group += (project.definition(each) for each in namesakes if is_type(each.symbol))
    return list(filter(None, group)) if definition in group else []


def _refused(message: str, hint: str) -> WhereatError:
    return WhereatError("refused", message, hint)
