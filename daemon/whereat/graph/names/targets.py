"""What a question is about: the definitions that a name, or a place in a file, stands for."""

from bisect import bisect_left
from typing import NamedTuple

from whereat.analysis.facts import Link, ScopeKind
from whereat.analysis.model import Symbol
from whereat.analysis.roles import role_of
from whereat.graph.names import inference, lookup, members, modules
from whereat.graph.names.judging import Judge
from whereat.graph.names.model import WHOLE_FILE, Certainty, Site
from whereat.graph.names.project import Project
from whereat.protocol.errors import WhereatError
from whereat.store.view import Located, View

# The `ordinal` of a definition that is no symbol: a local, or a whole file.
NO_SYMBOL = -1
MAX_GUESSES = 200


class Target(NamedTuple):
    name: str
    definitions: list[Located]
    sites: frozenset[Site] = frozenset()  # The definitions, and all else that binds the same thing.
    certainty: Certainty = Certainty.RESOLVED
    origins: frozenset[tuple[str, ...]] = frozenset()  # Of a thing outside the repository: how its path ends.
    is_local: bool = False  # No other file can name it.


def of_definitions(project: Project, name: str, definitions: list[Located]) -> Target:
    sites: set[Site] = set()
    for located in definitions:
        if located.symbol.kind == "module" and located.ordinal == NO_SYMBOL:
            sites.add(Site(located.file, WHOLE_FILE))
        elif site := project.site(located):
            sites.add(site)
    return Target(name, definitions, frozenset(sites))


def named(project: Project, written: str) -> Target:
    """All definitions of `filter`, `QuerySet.filter` or `models.query.QuerySet`, source first."""
    written = written.strip().removesuffix("()")
    *qualifiers, name = modules.split_path(written) or [written]
    if whole := project.symbols(written):
        name, found = written, whole
    else:
        found = _qualified(project, qualifiers, name)
    if not found:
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
    holders = _qualified(project, qualifiers[:-1], qualifiers[-1]) or (
        [] if qualifiers[1:] else project.symbols(qualifiers[0])
    )
    inherited = []
    for site in filter(None, map(project.site, holders if paths else ())):
        values = inference.values_of(project, lookup.meaning(project, *site))
        inherited += definitions_of(project, members.of_values(project, values, name).sites)
    # A package often passes on the names of its modules, so parts of the path may be left out.
    return sorted(set(inherited)) or [each for each, path in paths if _in_order(qualifiers, path)]


def _full_path(view: View, located: Located) -> list[str]:
    path = view.path(located.file).rpartition(".")[0].removesuffix("/__init__").split("/")
    return [*path, *modules.split_path(located.symbol.container)]


def _in_order(some: list[str], among: list[str]) -> bool:
    rest = iter(among)
    return all(each in rest for each in some)


def at(project: Project, file: int, line: int, column: int) -> Target:
    """What the name at a place means. With no name there, the target has no name."""
    view, code = project.view, project.parsed(file)
    lines = view.lines(file)
    if line > len(lines) + 1:
        message = f"{view.path(file)} has {len(lines)} lines, so it has no line {line}."
        raise WhereatError("bad_request", message, "Lines and columns count from 1.")
    if code is None or line > len(lines) or column > len(lines[line - 1]) + 1:
        return Target("", [])
    start = code.name_touching(code.offset(line, column))
    return Target("", []) if start is None else of_name(project, file, start)


def of_name(project: Project, file: int, start: int) -> Target:
    code = project[file]
    name, found = code.name(start), lookup.meaning(project, file, start)
    sites = found.sites
    if (links := code.links_of(start)) and Link.LOCAL in links and Link.MEMBER in links and len(sites) > 1:
        sites = tuple(site for site in sites if site != (file, start))
    if not sites:
        return _guessed(project, file, start, frozenset(modules.origins(project, found)))
    if sites[0].start >= 0 and _is_shared(project, sites[0]):
        sites = tuple(dict.fromkeys([*sites, *_counterparts(project, sites[0])]))
    definitions = definitions_of(project, sites)
    certainty = Certainty.LIKELY if found.likely else Certainty.RESOLVED
    if sites[0].start < 0:
        return Target(name, definitions, frozenset(sites), certainty)
    first, home = definitions[0], project[sites[0].file]
    # Other files name a parameter too, as a keyword.
    around = (scope for _, scope in home.scopes_around(sites[0].start) if scope.kind != ScopeKind.BLOCK)
    in_body = (scope := next(around)).kind == ScopeKind.FUNCTION and scope.body <= sites[0].start
    is_local = in_body and first.ordinal == NO_SYMBOL
    return Target(first.symbol.name, definitions, frozenset(sites), certainty, is_local=is_local)


def _is_shared(project: Project, site: Site) -> bool:
    return max(project[site.file].links_of(site.start), default=0) >= Link.VARIABLE and bool(
        _symbol(project, site)
    )


def _counterparts(project: Project, site: Site) -> list[Site]:
    """The prototypes of a definition, or the definitions of a prototype."""
    declared = is_declaration(project, site)
    return [
        each for each in modules.peers_of(project, site).sites if declared or is_declaration(project, each)
    ]


def is_declaration(project: Project, site: Site) -> bool:
    return site.start >= 0 and Link.DECLARATION in project[site.file].links_of(site.start)


def _guessed(project: Project, file: int, start: int, outside: frozenset[tuple[str, ...]]) -> Target:
    name, family = project[file].name(start), project[file].language.family
    guesses: dict[Certainty | None, list[Located]] = {}
    for located in project.symbols(name)[:MAX_GUESSES]:
        if (site := project.site(located)) and project[site.file].language.family == family:
            certainty = Judge(project, name, frozenset({site}), dispatch=False).certainty(file, start, name)
            guesses.setdefault(certainty, []).append(located)
    for certainty in (Certainty.LIKELY,) if outside else (Certainty.LIKELY, Certainty.NAME_ONLY):
        if certainty in guesses:
            return of_definitions(project, name, guesses[certainty])._replace(certainty=certainty)
    return Target(name, [], origins=outside)


def definitions_of(project: Project, sites: tuple[Site, ...]) -> list[Located]:
    """The symbols among some sites of one thing, or else the first site."""
    found = list(filter(None, (_symbol(project, site) for site in sites)))
    return found or [_described(project, site) for site in sites[:1]]


def _symbol(project: Project, site: Site) -> Located | None:
    if site.start < 0:
        return None
    position, symbols = project[site.file].position(site.start), project.view.symbols(site.file)
    ordinal = bisect_left(symbols, position, key=lambda symbol: (symbol.line, symbol.column))
    if ordinal == len(symbols) or (symbols[ordinal].line, symbols[ordinal].column) != position:
        return None
    return Located(site.file, ordinal, symbols[ordinal], project.view.lines(site.file)[position[0] - 1])


def _described(project: Project, site: Site) -> Located:
    lines = project.view.lines(site.file) or [""]
    if site.start < 0:
        name = project.view.path(site.file)
        return Located(
            site.file, NO_SYMBOL, Symbol(name, "module", "", 1, 1, 1, len(lines), "", ""), lines[0]
        )
    code = project[site.file]
    line, column = code.position(site.start)
    container = ".".join(code.container(site.start))
    symbol = Symbol(code.name(site.start), "variable", container, line, column, line, line, "", "")
    return Located(site.file, NO_SYMBOL, symbol, lines[line - 1])
