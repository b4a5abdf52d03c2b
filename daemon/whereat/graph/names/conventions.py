"""Resolves the uses that no compiler sees, by what the language's row says of its frameworks.

A name in a template or a string is looked for where its framework would look. Any other name comes here only
if the language's own rules found nothing. Nothing proves that the framework is in use, so all is `likely`.
"""

import re
from collections.abc import Callable, Collection, Iterator

from whereat.analysis.facts import Link, ScopeKind
from whereat.analysis.model import MENTIONED, Import
from whereat.graph.imports.tree import ancestors, join
from whereat.graph.names import inference, lookup, members, registries, spellings
from whereat.graph.names.code import Code
from whereat.graph.names.model import (
    UNKNOWN,
    UNRESOLVED,
    WHOLE_FILE,
    Definition,
    External,
    Module,
    Resolution,
    TypeScope,
    Values,
    collection_of,
    type_of,
    union,
)
from whereat.graph.names.project import Project, memoized
from whereat.graph.names.tables import Links

# A name that more files define than this says too little by itself.
_MOST_HOMONYMS = 3


def applied(
    project: Project, file: int, start: int, name: str, links: Links, found: Resolution
) -> Resolution:
    """`found` is what the language's own rules say of the name."""
    code, is_loose = project[file], Link.CONVENTION in links
    if Link.INJECTED in links:
        return _likely(Resolution(registries.injected(project, file, start)))
    if found.definitions and not is_loose:
        return with_provider(project, file, found) if code.has(Link.INJECTED) else found
    if Link.MEMBER in links:
        other = None if found.definitions else _first(_of_member(project, file, name, links, found))
    elif is_loose:
        other = _first(_of_bare_name(project, file, start, name, links, found))
    else:
        is_bound = name in code.language.self_names or code.bindings(name)
        other = None if is_bound else _first(_unbound(project, file, start, name, links))
    if other is None and Link.MEMBER not in links and _is_passed_in(code, name, links, found):
        return UNRESOLVED
    found = other or found
    return _likely(found) if found.definitions else found


def _is_passed_in(code: Code, name: str, links: Links, found: Resolution) -> bool:
    """Whether a bare name is a variable that the template is given, and so no name of a library."""
    if Link.FOREIGN in links or Link.OWN in links:
        return True
    is_view = code.language.container == "template" and code.language.visibility != "file"
    return is_view and not found.definitions and not code.bindings(name)


def _first(choices: Iterator[Resolution]) -> Resolution | None:
    return next((each for each in choices if each.found), None)


def _likely(found: Resolution) -> Resolution:
    return found._replace(likely=True, complete=False)


def with_provider(project: Project, file: int, found: Resolution) -> Resolution:
    """The uses of an injected parameter are uses of its provider too: a new name must reach them all."""
    home, start = found.definitions[0]
    if home != file or start < 0 or Link.INJECTED not in project[file].links_of(start):
        return found
    return found._replace(candidates=registries.injected(project, file, start))


def _of_bare_name(
    project: Project, file: int, start: int, name: str, links: Links, found: Resolution
) -> Iterator[Resolution]:
    """For a name in a template or a string, in the order of preference."""
    code = project[file]
    if Link.PATH in links:
        yield Resolution(values=(Module(file, Import(name, "", "", 0, 0)),), complete=False)
    if Link.OWN in links:
        yield members.of_values(project, members.type_around(project, file, start), name)._replace(values=())
        return
    if any(each.file == file and Link.LOCAL in code.links_of(each.start) for each in found.definitions):
        yield found
    if Link.REQUESTED not in links or Link.FOREIGN not in links:
        yield _in_context(project, file, start, name)
    if Link.FOREIGN not in links and (found.definitions or code.bindings(name)):
        yield found
    if Link.REQUESTED in links or (Link.FOREIGN in links and code.is_called(start, name)):
        families = code.language.template.reaches or frozenset({code.language.family})
        yield registries.registered(project, name, families)._replace(values=())
    if Link.FOREIGN not in links:
        yield from _unbound(project, file, start, name, links)
        if Link.REQUESTED in links and code.language.template.is_component:
            files = project.imported_files(file, Import(name, MENTIONED, "", 0, 0))
            yield Resolution(tuple(Definition(each, WHOLE_FILE) for each in files if project.parsed(each)))
        yield from _spelled(project, code, name, links, lambda other: _type_named(project, file, other))
        yield _type_named(project, file, name)


def _type_named(project: Project, file: int, name: str) -> Resolution:
    found = _anywhere(project, file, name, "").definitions if name[:1].isupper() else ()
    return Resolution(tuple(each for each in found if inference.opens_type(project, each)))


def _unbound(project: Project, file: int, start: int, name: str, links: Links) -> Iterator[Resolution]:
    """For a bare name that its file does not bind."""
    code = project[file]

    def in_file(other: str) -> Resolution:
        if code.bindings(other):
            return lookup.in_scope(project, file, start, other)
        if code.language.family == "c":
            # Objective-C's `_size` stands for a property that a header declares.
            return members.of_values(project, members.type_around(project, file, start), other)
        return UNRESOLVED

    def in_template(other: str) -> Resolution:
        found, helpers = _in_context(project, file, start, other), code.language.template.helpers
        return _anywhere(project, file, other, helpers) if helpers and not found.definitions else found

    yield from _spelled(project, code, name, links, in_file)
    if code.language.container == "template":
        yield in_template(name)
        yield from _spelled(project, code, name, links, in_template)
    if code.language.conventions.auto_imports and project.symbols(name) and _imports_itself(project, file):
        yield _anywhere(project, file, name, "^$")


def _spelled(
    project: Project, code: Code, name: str, links: Links, look_up: Callable[[str], Resolution]
) -> Iterator[Resolution]:
    """What is defined under another form of the name."""
    for each in code.language.conventions.spellings:
        other = spellings.converted(name, each.written, each.defined)
        if other and (Link.CONVENTION in links or not each.quoted):
            found = look_up(other)
            if found.definitions and spellings.is_in_force(project, each, found.definitions):
                yield found


@memoized(False)
def _imports_itself(project: Project, file: int) -> bool:
    markers = project[file].language.conventions.auto_imports
    paths = (join(folder, marker) for folder in ancestors(project.path(file)) for marker in markers)
    return any(project.file_at(path) is not None for path in paths)


def _anywhere(project: Project, file: int, name: str, container: str) -> Resolution:
    """The definitions of a name in the file's family whose container fits a regex."""
    named = [
        each
        for each in project.symbols(name)
        if project.family(each.file) == project.family(file) and re.search(container, each.symbol.container)
    ]
    found = filter(None, map(project.definition, named if len(named) <= _MOST_HOMONYMS else ()))
    return Resolution(tuple(found))


def _in_context(project: Project, file: int, start: int, name: str) -> Resolution:
    """Among the members that a template sees: those of its component, in its own file or in a companion."""
    code = project[file]
    is_template = code.language.container == "template"
    parts = [part for whole, part in code.rows(Link.MERGED) if is_template or whole[0] <= start < whole[1]]
    values = _objects(inference.any_of(project, file, parts))
    values += tuple(
        each for part in values if isinstance(part, TypeScope) for each in _merged_with(project, part)
    )
    return _among(project, (*values, *(_companions(project, file) if is_template else ())), name)


def _objects(values: Values) -> Values:
    return tuple(value for value in values if type_of(value))


def _among(project: Project, values: Values, name: str) -> Resolution:
    """What the first of some types has."""
    found = (members.declared(project, value, name) for value in values)
    return next((each for each in found if each.definitions), UNRESOLVED)


@memoized(())
def _companions(project: Project, file: int) -> Values:
    """The types that name a template, or else those of the file that is named like it."""
    language, path = project[file].language, project.path(file)
    if not language.template.companions:
        return ()
    owner = registries.registered(project, path.rpartition("/")[2], frozenset({language.family}))
    near = tuple(each for each in owner.definitions if _is_near(project.path(each.file), path))
    if types := _objects(inference.values_of(project, Resolution(near))):
        return types
    folder, _, name = path.rpartition("/")
    fields = {"stem": name.rpartition(".")[0].removesuffix(".html"), "folder": folder.rpartition("/")[2]}
    for each in (join(folder, form.format_map(fields)) for form in language.template.companions):
        if (other := project.file_at(each)) is not None and (code := project.parsed(other)):
            return tuple(TypeScope(other, scope) for scope in _outer_types(code, 0))
    return ()


def _is_near(owner: str, template: str) -> bool:
    return template.startswith(owner.rpartition("/")[0])


def _outer_types(code: Code, index: int) -> Iterator[int]:
    for child in code.children(index):
        scope = code.scope(child)
        if scope.name >= 0 and scope.kind == ScopeKind.NAMESPACE:
            yield from _outer_types(code, child)
        if scope.name >= 0 and scope.kind <= ScopeKind.TYPE:
            yield child


def _of_member(
    project: Project, file: int, name: str, links: Links, found: Resolution
) -> Iterator[Resolution]:
    """For a member that its receiver does not declare."""
    code, types = project[file], _objects(found.receivers)
    for body in filter(None, map(type_of, types)):
        yield _among(project, _merged_with(project, body), name)._replace(receivers=found.receivers)
    if code.language.conventions.spellings and (owners := types or _held(found.receivers)):
        yield from _spelled(project, code, name, links, lambda other: _among(project, owners, other))
    # A component's template unwraps the references and signals that it is given.
    is_unwrapped = Link.CONVENTION in links and code.language.template.is_component
    if is_unwrapped and name not in code.language.builtin_members:
        yield _among(project, _held(found.receivers), name)


def _held(receivers: Values) -> Values:
    return _objects(union(each.elements for each in receivers if isinstance(each, External)))


@memoized(())
def _merged_with(project: Project, body: TypeScope) -> Values:
    """The other objects that a framework makes one with this, as it does a component's methods and data."""
    code = project[body.file]
    if not code.has(Link.MERGED):
        return ()
    span, rows = code.scope(body.scope)[:2], code.rows(Link.MERGED)
    wholes = {whole for whole, part in rows if span in (whole, part)}
    values = inference.any_of(project, body.file, (part for whole, part in rows if whole in wholes))
    parts = _objects(values)
    # A mixin has parts of its own.
    inner = (
        _merged_with(project, each)
        for each in parts
        if isinstance(each, TypeScope) and each.file != body.file
    )
    return (*parts, *(value for each in inner for value in each))


def is_merged(project: Project, definition: Definition) -> bool:
    """Whether it is a member of a store or a component, which others reach through the framework."""
    code = project[definition.file]
    bodies = members.declaring_types(project, definition) if code.has(Link.MERGED) else ()
    parts = {part for _, part in code.rows(Link.MERGED)} if bodies else ()
    return any(body.file == definition.file and code.scope(body.scope)[:2] in parts for body in bodies)


def found_by(project: Project, file: int, name: str, receivers: Values) -> Values:
    """What a finder such as `objects` or `first` gives. Empty for another name."""
    finders = project[file].language.conventions.finders
    if (name in finders.find or name in finders.start) and (types := _objects(receivers)):
        # The query's own members stay unknown, as the repository may add to them.
        return types if name in finders.find else (*collection_of(types), None)
    if (name in finders.keep or name in finders.one) and None in receivers and (types := _held(receivers)):
        return (*collection_of(types), None) if name in finders.keep else types
    return ()


def allows_guess(code: Code, start: int, links: Links, found: Resolution, families: Collection[str]) -> bool:
    """Whether a name that resolves to nothing may still mean a definition of one of some families."""
    if Link.FOREIGN in links:
        reached = code.language.template.reaches or {code.language.family}
        is_call = code.is_called(start, code.name(start)) and Link.REQUESTED not in links
        is_variable = Link.MEMBER not in links and not is_call
        return not is_variable and not reached.isdisjoint(families)
    if Link.PATH in links:
        return Link.MEMBER in links and found.receivers == UNKNOWN
    is_strict = Link.OWN in links or Link.REQUESTED in links or Link.INJECTED in links
    return not is_strict and (not families or code.language.family in families)
