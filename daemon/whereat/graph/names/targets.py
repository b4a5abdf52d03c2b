"""What a question is about: the definitions that a name, or a place in a file, stands for."""

import re
from bisect import bisect_left
from typing import NamedTuple

from whereat.analysis.facts import Link, ScopeKind
from whereat.analysis.model import Symbol
from whereat.analysis.roles import role_of
from whereat.graph.components import components_named
from whereat.graph.names import inference, lookup, members, modules, overloads
from whereat.graph.names.matcher import ReferenceMatcher
from whereat.graph.names.model import WHOLE_FILE, Certainty, Definition
from whereat.graph.names.project import Project
from whereat.protocol.errors import WhereatError
from whereat.store.view import Located, View

# The `ordinal` of a definition that is no symbol: a local, or a whole file.
NO_SYMBOL = -1
MAX_GUESSES = 200
# The files that stand for their folders.
_INDEX_FILES = ("__init__", "index", "lib", "mod")
_QUOTES = '"`[]'


class Target(NamedTuple):
    name: str
    definitions: list[Located]
    bindings: frozenset[Definition] = frozenset()  # The definitions, and all else that binds the same thing.
    certainty: Certainty = Certainty.RESOLVED
    origins: frozenset[tuple[str, ...]] = frozenset()  # Of a thing outside the repository: how its path ends.
    is_local: bool = False  # No other file can name it.


def of_definitions(project: Project, name: str, definitions: list[Located]) -> Target:
    bindings: set[Definition] = set()
    for located in definitions:
        if located.symbol.kind == "module" and located.ordinal == NO_SYMBOL:
            bindings.add(Definition(located.file, WHOLE_FILE))
        elif binding := project.definition(located):
            bindings.add(binding)
    return Target(name, definitions, frozenset(bindings))


def named(project: Project, written: str) -> Target:
    """All definitions of `filter`, `QuerySet.filter` or `models.query.QuerySet`, source first."""
    written = written.strip().removesuffix("()")
    *qualifiers, name = modules.split_path(written) or [written]
    if whole := project.symbols(written):
        name, found = written, whole
    else:
        found = _qualified(project, qualifiers, name)
    if not found and (spellings := project.spellings(written)):
        name, found = spellings[0], [each for spelling in spellings for each in project.symbols(spelling)]
    if not found and (found := _in_schema(project, qualifiers, name)):
        name = found[0].symbol.name
    if not (found := found or components_named(project.view, written)):
        headings = project.view.symbols_named(written)
        return Target(name, headings, origins=frozenset({(*qualifiers, name)}))
    ordered = sorted(found, key=lambda each: role_of(project.view.path(each.file)))
    return of_definitions(project, name, ordered)


def _qualified(project: Project, qualifiers: list[str], name: str) -> list[Located]:
    if not qualifiers:
        return []
    paths = [(each, _full_path(project.view, each)) for each in project.symbols(name)]
    if exact := [each for each, path in paths if path[-len(qualifiers) :] == qualifiers]:
        return exact
    if exported := _exported(project, qualifiers, name):
        return exported
    holders = _qualified(project, qualifiers[:-1], qualifiers[-1]) or (
        [] if qualifiers[1:] else project.symbols(qualifiers[0])
    )
    inherited = []
    for binding in filter(None, map(project.definition, holders if paths else ())):
        values = inference.values_of(project, lookup.resolve(project, *binding))
        inherited += definitions_of(project, members.of_values(project, values, name).definitions)
    # A package often passes on the names of its modules, so parts of the path may be left out.
    return sorted(set(inherited)) or [each for each, path in paths if _in_order(qualifiers, path)]


def _in_schema(project: Project, qualifiers: list[str], name: str) -> list[Located]:
    """SQL's symbols lack their schema, which stands before the name where they are made."""
    if len(qualifiers) != 1:
        return []
    schema = re.compile(rf"""\b{re.escape(qualifiers[0].strip(_QUOTES))}\W?\.\W?$""", re.I)
    return [
        each
        for spelling in dict.fromkeys([name.strip(_QUOTES), *project.spellings(name.strip(_QUOTES))])
        for each in project.symbols(spelling)
        if project.language(each.file) == "sql"
        and schema.search(project.view.lines(each.file)[each.symbol.line - 1][: each.symbol.column - 1])
    ]


def _exported(project: Project, qualifiers: list[str], name: str) -> list[Located]:
    """What a module with that path passes on under the name, from wherever it is defined."""
    found: list[Located] = []
    for file in project.view.files_naming(name):
        parts = project.path(file).rpartition(".")[0].replace("-", "_").split("/")
        module = [part for part in parts[:-1] if part != "src"] + [
            part for part in parts[-1:] if part not in _INDEX_FILES
        ]
        # The top folder of the repository is not in its paths, and `crate` stands for any.
        wanted = (
            qualifiers[1:]
            if qualifiers[0] == "crate"
            or (parts[0] == "src" and len(module) == len(qualifiers) - 1 and parts[-1] in ("lib", "mod"))
            else qualifiers
        )
        if (
            module[len(module) - len(wanted) :] == wanted
            and parts[-1] in _INDEX_FILES
            and project.parsed(file)
        ):
            definitions = modules.exported(project, file, name).definitions
            found += filter(None, (_symbol(project, each) for each in definitions))
    return sorted(set(found))


def _full_path(view: View, located: Located) -> list[str]:
    path = view.path(located.file).rpartition(".")[0].removesuffix("/__init__").split("/")
    return [*path, *modules.split_path(located.symbol.container)]


def _in_order(some: list[str], among: list[str]) -> bool:
    rest = iter(among)
    return all(each in rest for each in some)


def at(project: Project, file: int, line: int, column: int) -> Target:
    """What the name at a place means. With no name there, the target has no name."""
    start = name_at(project, file, line, column)
    return Target("", []) if start is None else of_name(project, file, start)


def name_at(project: Project, file: int, line: int, column: int) -> int | None:
    """Where the name starts that touches a place."""
    view, code = project.view, project.parsed(file)
    lines = view.lines(file)
    if line > len(lines) + 1:
        message = f"{view.path(file)} has {len(lines)} lines, so it has no line {line}."
        raise WhereatError("bad_request", message, "Lines and columns count from 1.")
    if code is None or line > len(lines) or column > len(lines[line - 1]) + 1:
        return None
    return code.name_touching(code.offset(line, column))


def of_name(project: Project, file: int, start: int) -> Target:
    code = project[file]
    name, found = code.name(start), lookup.resolve(project, file, start)
    bindings = found.definitions
    if (links := code.links_of(start)) and Link.LOCAL in links and Link.MEMBER in links and len(bindings) > 1:
        bindings = tuple(binding for binding in bindings if binding != (file, start))
    if Link.INJECTED in links and found.candidates:
        providers = definitions_of(project, found.candidates)
        return of_definitions(project, providers[0].symbol.name, providers)._replace(
            certainty=Certainty.LIKELY
        )
    if not bindings:
        return _guessed(project, file, start, frozenset(modules.origins(project, found)))
    if bindings[0].start >= 0 and _is_shared(project, bindings[0]):
        bindings = tuple(dict.fromkeys([*bindings, *_counterparts(project, bindings[0])]))
    definitions = _shown(definitions_of(project, bindings))
    certainty = Certainty.LIKELY if found.likely else Certainty.RESOLVED
    if bindings[0].start < 0:
        return Target(name, definitions, frozenset(bindings), certainty)
    first, home = definitions[0], project[bindings[0].file]
    # Other files name a parameter too, as a keyword.
    around = (scope for _, scope in home.scopes_around(bindings[0].start) if scope.kind != ScopeKind.BLOCK)
    in_body = (scope := next(around)).kind == ScopeKind.FUNCTION and scope.body <= bindings[0].start
    is_local = in_body and first.ordinal == NO_SYMBOL
    return Target(first.symbol.name, definitions, frozenset(bindings), certainty, is_local=is_local)


def _shown(definitions: list[Located]) -> list[Located]:
    """Of a type and the constructor that a call of it runs, the constructor."""
    return [each for each in definitions if each.symbol.kind == "constructor"] or definitions


def _is_shared(project: Project, binding: Definition) -> bool:
    return max(project[binding.file].links_of(binding.start), default=0) >= Link.VARIABLE and bool(
        _symbol(project, binding)
    )


def _counterparts(project: Project, binding: Definition) -> list[Definition]:
    """The prototypes of a definition, or the definitions of a prototype."""
    declared = is_declaration(project, binding)
    return [
        each
        for each in modules.peers_of(project, binding).definitions
        if (declared or is_declaration(project, each))
        and (not project[binding.file].language.overloads or overloads.same_signature(project, binding, each))
    ]


def is_declaration(project: Project, binding: Definition) -> bool:
    return binding.start >= 0 and Link.DECLARATION in project[binding.file].links_of(binding.start)


def _guessed(project: Project, file: int, start: int, external: frozenset[tuple[str, ...]]) -> Target:
    name, families = project[file].name(start), {project[file].language.family, *project.reaches(file)}
    guesses: dict[Certainty | None, list[Located]] = {}
    for located in project.symbols(name)[:MAX_GUESSES]:
        if (binding := project.definition(located)) and project[binding.file].language.family in families:
            certainty = ReferenceMatcher(project, name, frozenset({binding}), dispatch=False).certainty(
                file, start, name
            )
            guesses.setdefault(certainty, []).append(located)
    for certainty in (Certainty.LIKELY,) if external else (Certainty.LIKELY, Certainty.NAME_ONLY):
        if certainty in guesses:
            return of_definitions(project, name, guesses[certainty])._replace(certainty=certainty)
    return Target(name, [], origins=external)


def definitions_of(project: Project, bindings: tuple[Definition, ...]) -> list[Located]:
    """The symbols among some bindings of one thing, or else the first binding."""
    found = list(filter(None, (_symbol(project, binding) for binding in bindings)))
    return found or [_described(project, binding) for binding in bindings[:1]]


def _symbol(project: Project, binding: Definition) -> Located | None:
    if binding.start < 0:
        return None
    position, symbols = project[binding.file].position(binding.start), project.view.symbols(binding.file)
    ordinal = bisect_left(symbols, position, key=lambda symbol: (symbol.line, symbol.column))
    if ordinal == len(symbols) or (symbols[ordinal].line, symbols[ordinal].column) != position:
        return None
    return Located(binding.file, ordinal, symbols[ordinal], project.view.lines(binding.file)[position[0] - 1])


def _described(project: Project, binding: Definition) -> Located:
    lines = project.view.lines(binding.file) or [""]
    if binding.start < 0:
        name = project.view.path(binding.file)
        return Located(
            binding.file, NO_SYMBOL, Symbol(name, "module", "", 1, 1, 1, len(lines), "", ""), lines[0]
        )
    code = project[binding.file]
    line, column = code.position(binding.start)
    container = ".".join(code.container(binding.start))
    symbol = Symbol(code.name(binding.start), "variable", container, line, column, line, line, "", "")
    return Located(binding.file, NO_SYMBOL, symbol, lines[line - 1])


def other_names(project: Project, target: Target) -> dict[str, list[int]]:
    """The names that can call the target without being its own, each with the files to look in.

    They are `this` and `super` for a constructor, the type for Swift's `init`, and for Kotlin's `invoke` the
    variables of its type.
    """
    found: dict[str, set[int]] = {}
    for file, start in (each for each in target.bindings if each.start >= 0):
        home = project[file]
        if not home.language.overloads or home.function_named(start) is None:
            continue
        for holder in home.container(start)[-1:]:
            if target.name in home.rules.initializers:
                found.setdefault(holder, set()).update(project.view.files_naming(holder))
            elif holder == target.name:
                for name in home.language.self_names | home.language.super_names:
                    found.setdefault(name, set()).update(project.view.files_naming(holder))
            elif target.name in home.rules.call_operators:
                for name in _variables_of_type(project, holder):
                    found.setdefault(name, set()).update(project.view.files_naming(name))
    return {name: sorted(files) for name, files in found.items()}


def _variables_of_type(project: Project, name: str) -> set[str]:
    found = set()
    for code in filter(None, map(project.parsed, project.view.files_naming(name))):
        rows = (*code.rows(Link.TYPE), *code.rows(Link.VALUE))
        found |= {code.name(start) for (start, _), span in rows if name in code.spelling(span)}
    return found - {""}
