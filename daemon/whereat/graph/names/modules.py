"""Names that come from other files: through imports, or because the language shares them.

An import is resolved to files, and the name is looked up in what they export. Where files see each other with
no import, the index of symbols gives the name's definitions, and those in a visible package or namespace
count.
"""

import re

from whereat.analysis.facts import Link, Span
from whereat.analysis.model import Import
from whereat.graph.imports.tree import ancestors
from whereat.graph.names import inference, lookup, members
from whereat.graph.names.code import Code
from whereat.graph.names.model import (
    UNRESOLVED,
    WHOLE_FILE,
    Definition,
    External,
    Module,
    Resolution,
    TypeScope,
    merge,
)
from whereat.graph.names.project import Project, memoized
from whereat.store.view import Located

DEFAULT = "default"
_SEPARATOR = re.compile(r"->|[.#:\\/]")


@memoized(())
def files_of(project: Project, file: int, module: Import) -> tuple[int, ...]:
    return tuple(found for found in project.imported_files(file, module) if project.parsed(found))


def imported(project: Project, file: int, statement: Import) -> Resolution:
    """What an import names."""
    if statement.name in ("", "*"):
        return _whole(project, Module(file, statement))
    return member(project, Module(file, statement), statement.name)


def bound_by(project: Project, file: int, statement: Import) -> Resolution:
    """What the name that an import binds means: `import a.b` binds `a`."""
    first, separator, _ = statement.module.partition(project[file].language.separator)
    if not statement.name and separator == "." and first == statement.alias:
        statement = statement._replace(module=first)
    return imported(project, file, statement)


def path_part(project: Project, file: int, path: Span, start: int) -> Resolution:
    """What one of the names in a module's path means."""
    code = project[file]
    name, separator = code.name(start), code.language.separator
    statement = code.import_from(path[0])
    if statement is None or name not in statement.module:
        return Resolution((Definition(file, start),))
    # The module is longer than the path where a group of imports gives its first parts.
    offset = len(statement.module) - (path[1] - start)
    if not statement.module.startswith(name, offset):
        offset = statement.module.rindex(name)
    module, parent = statement.module[:offset] + name, statement.module[:offset].removesuffix(separator)
    found = _whole(project, Module(file, statement._replace(module=module, name="")))
    if found.definitions or not parent:
        return found
    return member(project, Module(file, statement._replace(module=parent)), name)


def _whole(project: Project, module: Module) -> Resolution:
    files = files_of(project, *module)
    definitions = tuple(Definition(file, WHOLE_FILE) for file in files[:1])
    if files and project[module.file].language.visibility == "file":
        # `module.exports = f` makes the module and `f` one thing.
        default = exported(project, files[0], DEFAULT) if project[files[0]].is_one_value else UNRESOLVED
        return Resolution(default.definitions or definitions, (module,), default.likely)
    # A path such as `Shop.Cart` may name a type or a namespace, in whichever file.
    container, _, name = _dotted(project, module).rpartition(".")
    named = _shared(project, module.file, name, {container}, any_package=True) if name else UNRESOLVED
    if not named.definitions and container:
        named = _shared(project, module.file, f"{container}.{name}", {""}, any_package=True)
    return Resolution(named.definitions or definitions, (module,), complete=bool(files or named.definitions))


def origins(project: Project, found: Resolution) -> set[tuple[str, ...]]:
    """The paths, such as `("json", "dumps")`, of the things outside the repository that a name means."""
    written = [value.origin for value in found.values if isinstance(value, External)]
    for value in found.values:
        if isinstance(value, Module) and not files_of(project, *value):
            written.append(value.imported.module)
    return {split_path(each) for each in written} - {()}


def split_path(written: str) -> tuple[str, ...]:
    return tuple(filter(None, _SEPARATOR.split(written)))


def _dotted(project: Project, module: Module) -> str:
    return module.imported.module.replace(project[module.file].language.separator, ".").replace("::", ".")


@memoized(UNRESOLVED)
def member(project: Project, module: Module, name: str) -> Resolution:
    file, statement = module.file, module.imported._replace(name=name)
    files = files_of(project, file, statement)
    if len(files) > 2:
        naming = {located.file for located in project.symbols(name)}
        files = tuple(each for each in files if each in naming) or files[:1]
    found = [each for other in files if (each := exported(project, other, name)).found]
    if found and name == DEFAULT and project[files[0]].language.template.is_component:
        # What a component exports has no name but that of its file.
        return merge([*found, Resolution((Definition(files[0], WHOLE_FILE),))])
    if found:
        return merge(found)
    inner = project.submodule(file, statement)
    if inner and files_of(project, file, inner):
        return _whole(project, Module(file, inner))
    if files and name == DEFAULT:
        return _whole(project, module)
    if (nested := _in_named_part(project, module, name)).definitions:
        return nested
    # A name that nothing defines may still be a folder of modules.
    if files and (not inner or project.symbols(name)):
        return UNRESOLVED
    return Resolution(
        values=(Module(file, inner) if inner else External(f"{statement.module}.{name}"),), complete=False
    )


def _in_named_part(project: Project, module: Module, name: str) -> Resolution:
    """A member of a module that is no file of its own: a package, a namespace, or a type."""
    language, statement = project[module.file].language, module.imported
    if not project[module.file].rules.is_open_world:
        return UNRESOLVED
    if (
        shared := _shared(project, module.file, name, {_dotted(project, module)}, any_package=True)
    ).definitions:
        return shared
    parent, _, last = statement.module.rpartition(language.separator)
    if not last or language.separator == "/":
        return UNRESOLVED
    if parent:
        holder = member(project, Module(module.file, statement._replace(module=parent)), last)
    else:
        holder = exported(project, module.file, last)
    types = tuple(value for value in inference.values_of(project, holder) if isinstance(value, TypeScope))
    return members.of_values(project, types, name) if types else UNRESOLVED


@memoized(UNRESOLVED)
def exported(project: Project, file: int, name: str) -> Resolution:
    """What another file gets that imports a name from this one."""
    code = project[file]
    if name in code.exports:
        return merge([lookup.of_expression(project, file, span) for span in code.exports[name]])
    for bindings in map(code.bindings(name).get, project.module_scopes(file)):
        if bindings and (found := lookup.bound(project, file, bindings)).found:
            return found
    if code.is_one_value:
        values = inference.values_of(project, exported(project, file, DEFAULT))
        if (found := members.of_values(project, values, name)).definitions:
            return found
    return _through_wildcards(project, file, name) if code.language.visibility == "file" else UNRESOLVED


def _through_wildcards(project: Project, file: int, name: str) -> Resolution:
    for statement in reversed(project[file].wildcards):
        found = member(project, Module(file, statement), name) if name != DEFAULT else UNRESOLVED
        if found.definitions or (found.found and found.complete):
            return found
    return UNRESOLVED


def unbound(project: Project, file: int, start: int, name: str) -> Resolution:
    """What a name means that no scope of its file binds."""
    code = project[file]
    if code.language.visibility != "file":
        # Only where `this` is implicit are the members of the definitions around in reach.
        containers = code.container(start) if code.language.implicit_self else []
        around = [*filter(None, [_package(project, file)]), *containers]
        for depth in range(len(around), -1, -1):
            found = _shared(project, file, name, {".".join(around[:depth])})
            if found.definitions and _is_of_used_sort(project, file, start, found.definitions[0]):
                return found
    if code.language.visibility == "global":
        found = _shared(project, file, name, _opened(project, file, start))
        if not found.definitions and (code.rules.has_global_imports or project.symbols(name)):
            found = _imported_elsewhere(project, file, name)
    else:
        found = _through_wildcards(project, file, name)
    if not found.found and (declaring := project.declaring_globally(file, name)):
        found = merge([each for other in declaring if (each := exported(project, other, name)).found])
    if not found.found and code.rules.has_absolute_paths:
        # `crate::a::f()` needs no import.
        module = Module(file, Import(name, "", "", *code.position(start)))
        found = _whole(project, module) if files_of(project, *module) else UNRESOLVED
    if found.found or (project.symbols(name) and code.rules.is_open_world):
        return found
    resolved = all(files_of(project, file, statement) for statement in code.wildcards)
    return Resolution(values=(External(name),), complete=resolved and not code.rules.is_open_world)


def _is_of_used_sort(project: Project, file: int, use: int, definition: Definition) -> bool:
    """Where modules are types, a method in a module around a use does not hide a constant further out."""
    code, rules = project[file], project[file].rules
    return not rules.modules_are_types or rules.sort_of(
        project[definition.file], definition.start
    ) in rules.sorts_used(code, use, True)


def _opened(project: Project, file: int, start: int) -> set[str]:
    """The namespaces whose names a file has imported. Each may be inside one that is around the import."""
    code = project[file]
    around = code.container(start)
    in_force = (each for each in code.wildcards if _holds_in(code, each, around))
    written = {_dotted(project, Module(file, statement)) for statement in in_force}
    return written | {f"{outer}.{name}" for outer in around[:1] for name in written}


def _holds_in(code: Code, statement: Import, containers: list[str]) -> bool:
    """An import inside a function holds only there."""
    at = code.offset(statement.line, statement.column)
    own = code.container(at)
    return containers[: len(own)] == own or not any(scope.is_function for _, scope in code.scopes_around(at))


def _imported_elsewhere(project: Project, file: int, name: str) -> Resolution:
    """Through an import of another file that holds here too: a `global using`, or a `using` in a header."""
    lent = [
        (other, each)
        for header in project[file].wildcards
        if "." in header.module and project[file].language.separator == "/"
        for other in files_of(project, file, header)
        for each in project[other].facts.imports
    ]
    lent += _global_imports(project, file) if project[file].rules.has_global_imports else ()
    for other, statement in lent:
        if statement.alias == name and (found := imported(project, other, statement)).definitions:
            return found
    opened = {_dotted(project, Module(other, each)) for other, each in lent if each.name == "*"}
    return _shared(project, file, name, opened)


@memoized(())
def _global_imports(project: Project, file: int) -> tuple[tuple[int, Import], ...]:
    """Those of the nearest folder above that has some, which stands for the file's project."""
    by_folder: dict[str, list[tuple[int, Import]]] = {}
    for other in project.view.files_naming("global"):
        if code := project.parsed(other):
            statements = (code.import_from(start) for (start, _), _ in code.rows(Link.EVERYWHERE))
            # `Properties/Usings.cs` is as common as a file at the project's top.
            folder = _folder(project, other).removesuffix("Properties").rstrip("/")
            by_folder.setdefault(folder, []).extend((other, each) for each in statements if each)
    above = [folder for folder in ancestors(project.path(file)) if by_folder.get(folder)]
    return tuple(each for folder in above[:1] or by_folder for each in by_folder[folder])


def by_full_name(project: Project, file: int, start: int, name: str) -> Resolution:
    """The `Cart` of `com.shop.Cart`, whose receiver is the name of a package and no value."""
    code = project[file]
    if code.language.visibility not in ("package", "global"):
        return UNRESOLVED
    written = ".".join(code.spelling((code.expression_of(start)[0], start)))
    packages = {written, f"{_package(project, file)}.{written}"}
    return _shared(project, file, name, packages, any_package=True) if written else UNRESOLVED


def with_definitions(project: Project, file: int, name: str, found: Resolution) -> Resolution:
    """Adds what a prototype declares."""
    if project[file].language.visibility == "file" or not found.definitions:
        return found
    first = found.definitions[0]
    if first.start < 0 or Link.DECLARATION not in project[first.file].links_of(first.start):
        return found
    return merge([found, *([peers] if (peers := peers_of(project, first)).definitions else [])])


def peers_of(project: Project, definition: Definition) -> Resolution:
    """The definitions, in any file, that have the same full name as this one."""
    code = project[definition.file]
    if code.language.visibility == "file" or Link.PRIVATE in code.links_of(definition.start):
        return UNRESOLVED
    around = filter(None, [_package(project, definition.file), *code.container(definition.start)])
    return _shared(project, definition.file, code.name(definition.start), {".".join(around)})


def _package(project: Project, file: int) -> str:
    code = project[file]
    if code.language.visibility == "folder":
        return ""
    return code.facts.package.replace(code.language.separator, ".")


def _shared(
    project: Project, file: int, name: str, containers: set[str], any_package: bool = False
) -> Resolution:
    """The definitions of a name in some packages or namespaces that a file can use with no import."""
    language = project[file].language
    if language.visibility == "file" or (any_package and language.visibility == "folder"):
        return UNRESOLVED
    definitions: list[Definition] = []
    for container in containers:
        definitions += _in_container(project, language.family, name, container)
    if language.visibility == "folder":
        folder = _folder(project, file)
        definitions = [
            definition for definition in definitions if _folder(project, definition.file) == folder
        ]
    defining = {
        definition.file
        for definition in definitions
        if Link.DECLARATION not in project[definition.file].links_of(definition.start)
    }
    if len(defining) > 1:
        included = {other for each in project[file].wildcards for other in files_of(project, file, each)}
        if near := defining & {file, *included}:
            definitions, defining = (
                [
                    definition
                    for definition in definitions
                    if definition.file in near or definition.file not in defining
                ],
                near,
            )
    return Resolution(tuple(definitions), likely=len(defining) > 1) if definitions else UNRESOLVED


@memoized(())
def _in_container(project: Project, family: str, name: str, container: str) -> tuple[Definition, ...]:
    found = []
    for located in project.symbols(name):
        if container.endswith(located.symbol.container) and (
            definition := _public_definition(project, located, family)
        ):
            full = ".".join(filter(None, [_package(project, definition.file), located.symbol.container]))
            if full == container:
                found.append(definition)
    return tuple(found)


def _public_definition(project: Project, located: Located, family: str) -> Definition | None:
    definition = project.definition(located) if project.family(located.file) == family else None
    return (
        definition
        if definition and Link.PRIVATE not in project[definition.file].links_of(definition.start)
        else None
    )


def _folder(project: Project, file: int) -> str:
    return project.path(file).rpartition("/")[0]
