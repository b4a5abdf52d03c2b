"""The definitions that nothing names, at any certainty, and that nothing else seems to need.

For a definition with no stored edge, each name of its spelling is resolved, until one may mean it. One that
none means is still kept if something can reach it unnamed: `Reason` has the ways.
"""

import re
from collections import Counter
from collections.abc import Iterable
from http import HTTPMethod
from typing import Literal

import numpy as np

from whereat.analysis.facts import Link, ScopeKind
from whereat.analysis.roles import Role
from whereat.graph.edges import keeping
from whereat.graph.edits import api, identifiers, overriding
from whereat.graph.edits.strings import Strings
from whereat.graph.file_graph import Check, file_graph
from whereat.graph.names import members, modules, targets
from whereat.graph.names.matcher import ReferenceMatcher
from whereat.graph.names.model import Definition, TypeScope
from whereat.graph.names.searching import can_name
from whereat.graph.nodes import is_function, is_type
from whereat.graph.references import Certainty, Navigator
from whereat.graph.suites import is_test
from whereat.graph.symbol_graph import symbol_graph
from whereat.graph.walk import START, Node
from whereat.store.hits import located_at
from whereat.store.view import Located, View

Reason = Literal["entry_point", "api", "override", "registered", "in_string", "no_grammar"]

# Constructors run unnamed, variants are read by value, and a module is no more than what it holds.
_NEVER_LISTED = ("constructor", "variant", "module", "namespace", "heading", "test")
_DECORATOR = re.compile(r"(?:@|#\[|^\s*\[)\s*(?:\w+\.)*(\w+)", re.M)
# The decorators and attributes that hand a definition to nobody.
_INERT = re.compile(
    r"(?i)(?:static|class|abstract)method|(?:cached_)?property|setter|dataclass|(?:lru_)?cache|overload|final|wraps"
    r"|(?:async)?contextmanager|total_ordering|deprecated|obsolete|suppress\w*|nullable|nonnull|notnull|safevarargs"
    r"|inline|derive|cfg|cfg_attr|doc|must_use|repr|cold|track_caller|discardableResult|available|spec|interface"
)


def _with_stored_users(view: View, check: Check) -> set[Node]:
    """The symbols that the stored edges show a use of, which spares most of the search."""
    if not keeping.complete_table(view.whole, check):
        return set()
    graph = symbol_graph(view, Certainty.LIKELY, check)
    steps = graph.users(np.arange(graph.numbering.count, dtype=np.int32))
    return set(map(graph.numbering.node, np.unique(steps[:, START]).tolist()))


class UnusedSearch:
    def __init__(self, view: View, check: Check) -> None:
        self.left_out: Counter[Reason] = Counter()
        self._view, self._check = view, check
        self._navigator = Navigator(view, check)
        self._project = self._navigator.project
        self._api = api.Api(self._project)
        self._strings = Strings(view, check)
        self._naming: dict[str, list[int]] = {}
        self._used = _with_stored_users(view, check)

    def run(self, files: Iterable[int], include_api: bool) -> list[Located]:
        """Of a type that is unused, the type is listed and not its members."""
        found: list[Located] = []
        for file in files:
            if self._project.role(file) != Role.SOURCE or not self._project.parsed(file):
                continue
            seen: set[Definition] = set()
            covered = 0
            for ordinal, symbol in enumerate(self._view.symbols(file)):
                self._check()
                if Node(file, ordinal) in self._used:
                    continue
                located = located_at(self._view, file, ordinal)
                definition = self._project.definition(located)
                if (
                    not definition
                    or definition in seen
                    or symbol.line <= covered
                    or not self._is_judged(located)
                ):
                    continue
                bindings = targets.of_name(self._project, *definition).bindings | {definition}
                seen |= bindings
                if self._is_named(located, bindings):
                    continue
                if reason := self._reason_to_keep(located, definition, include_api):
                    self.left_out[reason] += 1
                elif not self._is_named_otherwise(located, bindings):
                    found.append(located)
                    covered = (
                        symbol.last_line if is_type(symbol) and symbol.last_line > symbol.line else covered
                    )
        return found

    def _is_judged(self, located: Located) -> bool:
        """A public field may be read with no name, by a serializer."""
        symbol, code = located.symbol, self._project[located.file]
        start = code.offset(symbol.line, symbol.column)
        if symbol.kind in _NEVER_LISTED or code.name(start) != symbol.name or not symbol.name.strip("_"):
            return False
        if is_test(self._view, Node(located.file, located.ordinal)) or code.links_of(start).keys() & {
            Link.KEY
        }:
            return False
        around = (scope for _, scope in code.scopes_around(start) if scope.name != start)
        if Link.MEMBER in code.links_of(start) and any(scope.is_function for scope in around):
            return False  # A function fills in a value that it has from elsewhere.
        is_value = not (is_function(symbol) or is_type(symbol))
        return not (is_value and symbol.container) or api.is_private(self._project, located)

    def _is_named(self, located: Located, bindings: frozenset[Definition]) -> bool:
        """Outside its own text, so that a recursive call keeps nothing alive."""
        project, (home, _, symbol, _) = self._project, located
        name, family = symbol.name, project.family(home)
        if name not in self._naming:
            self._naming[name] = self._view.files_naming(name)
        matcher = ReferenceMatcher(project, name, bindings, dispatch=True)
        has_body = is_function(symbol) or is_type(symbol)
        for file in (home, *(each for each in self._naming[name] if each != home)):
            code = project.parsed(file) if can_name(project, file, {family}) else None
            for start in code.occurrences(name) if code else ():
                assert code
                is_inside = (
                    file == home
                    and has_body
                    and symbol.first_line <= code.position(start)[0] <= symbol.last_line
                )
                if is_inside or start in code.headers:
                    continue
                if Definition(file, start) in bindings and not code.links_of(start).keys() & {
                    Link.OUTER,
                    Link.KEY,
                }:
                    continue
                if matcher.certainty(file, start, name) is not None:
                    return True
        return False

    def _is_named_otherwise(self, located: Located, bindings: frozenset[Definition]) -> bool:
        """Under another name, or in a way that only a full search for references knows."""
        target = targets.Target(located.symbol.name, [located], bindings)
        lines = range(located.symbol.first_line, located.symbol.last_line + 1)
        return any(
            not (use.file == located.file and use.line in lines)
            and Definition(use.file, use.start) not in bindings
            and not ((code := self._project.parsed(use.file)) and use.start in code.headers)
            for use in self._navigator.references(target, Certainty.NAME_ONLY, dispatch=True)
        )

    def _reason_to_keep(self, located: Located, definition: Definition, include_api: bool) -> Reason | None:
        project, symbol = self._project, located.symbol
        code, preamble = project[located.file], overriding.preamble(self._view, located)
        if not code.language.grammar:
            return "no_grammar"
        if symbol.kind in identifiers.of_language(code.language.name).entry_kinds.split():
            return "entry_point"
        is_implicit = identifiers.is_implicit(code.language.name, symbol.name) or symbol.name == "main"
        if is_implicit or (code.language.family == "javascript" and self._is_loaded(located, definition)):
            return "entry_point"
        if any(not _INERT.fullmatch(each) for each in _DECORATOR.findall(preamble)):
            return "override" if overriding.says_override(self._view, located) else "registered"
        if self._overrides(located, definition):
            return "override"
        if is_type(symbol) and self._is_registered(definition):
            return "registered"
        if not code.language.addresses and self._strings.hold(symbol.name):
            return "in_string"
        return "api" if not include_api and self._api.has(located, definition) else None

    def _is_loaded(self, located: Located, definition: Definition) -> bool:
        """A framework finds a page or a route by its path, and reads its exports. No file imports it."""
        code = self._project[located.file]
        if modules.DEFAULT in code.export_names.get(definition.start, ()):
            return True
        names = {*code.exports, *(symbol.name for symbol in self._view.symbols(located.file))}
        return (
            not names.isdisjoint((modules.DEFAULT, *HTTPMethod))
            and api.is_exported(self._project, located)
            and not file_graph(self._view).importer_counts[located.file]
        )

    def _overrides(self, located: Located, definition: Definition) -> bool:
        """Or may override: the members of a supertype outside the repository are not known."""
        project, symbol, code = self._project, located.symbol, self._project[located.file]
        if overriding.says_override(self._view, located) or overriding.parents(project, definition):
            return True
        around = next(
            scope for _, scope in code.scopes_around(definition.start) if scope.name != definition.start
        )
        if symbol.container and symbol.name in code.language.builtin_members:
            return True
        if code.language.family == "rust":
            return overriding.overrides_unknown(project, definition)
        if code.language.family == "go":
            return overriding.may_satisfy_interface(project, located)
        if around.name < 0 and around.kind == ScopeKind.TYPE and not code.owner(around):
            return True  # The members of a literal are for whoever is given it.
        is_hidden = "private" in overriding.preamble(self._view, located) or symbol.name.startswith(
            ("__", "#")
        )
        return not is_hidden and any(
            overriding.has_outside_base(project, body)
            for body in members.declaring_types(project, definition)
        )

    def _is_registered(self, definition: Definition) -> bool:
        """Whether a type's supertype may know of its subtypes, or its own members may be used unnamed."""
        project, code = self._project, self._project[definition.file]
        scope = code.scope_named(definition.start)
        if scope is None:
            return False
        body = TypeScope(definition.file, scope)
        above = members.ancestors(project, body)
        if overriding.has_outside_base(project, body) or any(
            self._registers(each) for each in (body, *above)
        ):
            return True
        holders = members.declaring_types(project, definition)
        outer = (each for holder in holders for each in (holder, *members.ancestors(project, holder)))
        # Extension methods and `main` are called without their class, and a metaclass reads nested ones.
        names = {code.name(each.start) for each in members.methods(project, body)}
        text = self._view.text(definition.file)[code.scope(scope).start : code.scope(scope).end]
        return any(map(self._registers, outer)) or bool(names & {"main", "Main"}) or "(this " in text

    def _registers(self, body: TypeScope) -> bool:
        code, hooks = self._project[body.file], ("__init_subclass__", "inherited")
        scope = code.scope(body.scope)
        has_hook = any(members.own(self._project, body, name).definitions for name in hooks)
        return has_hook or "metaclass" in code.spelling((scope.start, scope.body))
