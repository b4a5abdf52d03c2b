"""The steps that lead on from files and symbols, in each direction, within a bound on the work.

A step from a file follows the file graph. A step from a symbol is a search for its references, which costs as
many files as hold its name. A request has a budget of such files, and spends it on the rarest names first.
Each symbol that it cannot afford is counted in `unfollowed`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from whereat.analysis.model import Symbol
from whereat.graph.file_graph import Check, Edge, FileGraph, file_graph
from whereat.graph.imports.declarations import qualified
from whereat.graph.nodes import is_function, is_implicit, is_type, owner, symbol_of
from whereat.graph.references import Certainty, Navigator, Reference, Target
from whereat.graph.suites import is_test
from whereat.graph.walk import Node, Site, Step, walk
from whereat.protocol.requests.graph import MAX_DEPTH
from whereat.store import roles
from whereat.store.hits import located_at
from whereat.store.view import Located, View

# How many files one request may search for names, the same file for two names counting twice.
BUDGET = 3000
# A name in more files than this is followed only if it was asked about.
COMMON_NAME = 300
# A file that so many import says little of what a change to one of its own imports reaches.
_HUB_IMPORTERS = 25


class Explorer:
    """For one request. Each public method takes one level of a walk."""

    def __init__(self, view: View, at_least: Certainty, check: Check) -> None:
        self.view = view
        self.navigator = Navigator(view, check)
        self.unfollowed = 0
        # The targets. The members of a file or a type count as changed too. Their names are always followed.
        self.wholes: set[Node] = set()
        self._at_least = at_least
        self._check = check
        self._budget = BUDGET
        # What only passes a symbol on, or overrides it. Its own users do not run the symbol.
        self._ends: set[Node] = set()

    @cached_property
    def _files(self) -> FileGraph:
        return file_graph(self.view, self._check)

    def imports(self, nodes: Sequence[Node]) -> Iterator[Step]:
        for node in nodes:
            yield from self._along(node, self._files.imports(node.file))

    def importers(self, nodes: Sequence[Node]) -> Iterator[Step]:
        for node in nodes:
            if node.is_file:
                yield from self._along(node, self._files.importers(node.file))
            else:
                found = (each for each in self._references(node) if each.role == "import")
                yield from (_step(node, Node(each.file), each) for each in found)

    def callees(self, nodes: Sequence[Node]) -> Iterator[Step]:
        for node in nodes:
            if self._afford(node, 10):
                for other, sites in self.navigator.callees(self._target(node), self._at_least):
                    yield _step(node, _node(other), max(sites, key=lambda site: site.certainty))

    def callers(self, nodes: Sequence[Node]) -> Iterator[Step]:
        for node, part in self._affordable((node, self._called_as(node)) for node in nodes):
            yield from self._to_users(node, (each for each in self._references(part) if each.role == "call"))

    def supertypes(self, nodes: Sequence[Node]) -> Iterator[Step]:
        for node in nodes:
            self._check()
            own = located_at(self.view, *node)
            yield from (_inherits(node, base, own) for base in self.navigator.supertypes(self._target(node)))

    def subtypes(self, nodes: Sequence[Node]) -> Iterator[Step]:
        for node, _ in self._affordable((node, node) for node in nodes):
            below = self.navigator.subtypes(self._target(node), self._at_least)
            yield from (_inherits(node, subtype, subtype) for subtype in below)

    def uses(self, nodes: Sequence[Node]) -> list[Step]:
        """Every kind of use. A file that uses a symbol is not also listed for importing it."""
        nodes = [node for node in nodes if node in self.wholes or self._passes_on(node)]
        found: list[Step] = []
        pairs = [(node, part) for node in nodes for part in self._parts(node)]
        for node, part in self._affordable(pairs):
            references = self._references(part)
            if not references and part == node and self.view.symbols(part.file)[part.ordinal].kind == "field":
                # Nothing names it, so a framework reads it wherever its type is used.
                holder = self._holder(part)
                references = self._references(holder) if self._afford(holder, self._cost(holder)) else []
            found += self._to_users(node, (each for each in references if not self._is_inside(each, node)))
        for node in nodes:
            if node in self.wholes:
                found += self._overrides(node)
            if node.is_file:
                edges = self._files.importers(node.file)
                if node in self.wholes or len(edges) <= _HUB_IMPORTERS:
                    found += self._along(node, edges)
                else:
                    self.unfollowed += 1
        using = {step.end.file for step in found if step.relation != "import"}
        found = [step for step in found if step.relation != "import" or step.end.file not in using]
        running = {step.end for step in found if step.relation not in ("import", "override")}
        self._ends.update({step.end for step in found if not step.start.is_file} - running)
        role = roles.of_files(self.view)
        return sorted(found, key=lambda step: (role[step.end.file], step.certainty != "resolved", step.site))

    def _passes_on(self, node: Node) -> bool:
        return node not in self._ends and not is_test(self.view, node)

    def _parts(self, node: Node) -> list[Node]:
        """The symbols through which other code uses a node."""
        own = symbol_of(self.view, node)
        parts = [node, self._called_as(node)] if own else []
        if node in self.wholes and not (own and is_function(own)):
            inside = qualified(own) + "." if own else ""
            parts += [
                Node(node.file, ordinal)
                for ordinal, symbol in enumerate(self.view.symbols(node.file))
                if f"{symbol.container}.".startswith(inside)
                and symbol.kind != "field"
                and owner(self.view, node.file, symbol.line).ordinal == ordinal
            ]
        named = (
            part
            for part in dict.fromkeys(parts)
            if not is_implicit(self.view.symbols(part.file)[part.ordinal])
        )
        return list(named)

    def _called_as(self, node: Node) -> Node:
        """A constructor or an operator runs where its type is used, not where it is named."""
        return self._holder(node) if is_implicit(self.view.symbols(node.file)[node.ordinal]) else node

    def _holder(self, node: Node) -> Node:
        """The type that a member belongs to, if that is in its file; else the member."""
        symbols = self.view.symbols(node.file)
        container = symbols[node.ordinal].container
        types = (n for n, symbol in enumerate(symbols) if is_type(symbol) and qualified(symbol) == container)
        return Node(node.file, next(types, node.ordinal))

    def _cost(self, node: Node) -> int:
        return len(self.view.files_naming(self.view.symbols(node.file)[node.ordinal].name))

    def _is_inside(self, reference: Reference, node: Node) -> bool:
        """Whether a reference is in the node itself, or in a file that is a seed."""
        own = symbol_of(self.view, node)
        in_symbol = own and reference.file == node.file and own.first_line <= reference.line <= own.last_line
        return bool(in_symbol) or Node(reference.file) in self.wholes

    def _affordable(self, pairs: Iterable[tuple[Node, Node]]) -> Iterator[tuple[Node, Node]]:
        """Of (node, the symbol to search for), those with the rarest names: they are cheap, and say most."""
        costed = []
        for node, part in pairs:
            self._check()
            if self._budget > 0 or part in self.wholes:
                symbol = self.view.symbols(part.file)[part.ordinal]
                is_member = node != part and bool(symbol.container)
                costed.append((is_member, self._cost(part), node, part))
            else:
                self.unfollowed += 1
        return ((node, part) for _, cost, node, part in sorted(costed) if self._afford(part, cost))

    def _afford(self, node: Node, cost: int) -> bool:
        room = self._budget + BUDGET if node in self.wholes else min(self._budget, COMMON_NAME)
        if cost > room and not (node in self.wholes and self._budget == BUDGET):
            self.unfollowed += 1
            return False
        self._budget -= cost
        return True

    def _target(self, node: Node) -> Target:
        return self.navigator.of(located_at(self.view, *node))

    def _references(self, node: Node) -> list[Reference]:
        found = self.navigator.references(self._target(node), self._at_least, dispatch=True)
        own = self.view.symbols(node.file)[node.ordinal]
        headers = {(each.file, each.symbol.line, each.symbol.column) for each in self._namesakes(own)}
        return [
            each
            for each in found
            if each.role != "definition" and (each.file, each.line, each.column) not in headers
        ]

    def _namesakes(self, symbol: Symbol) -> list[Located]:
        """Among them are a function's prototypes, its overrides, and what it overrides."""
        named = self.view.symbols_named(symbol.name) if is_function(symbol) else []
        return [each for each in named if is_function(each.symbol)]

    def _overrides(self, node: Node) -> Iterator[Step]:
        own = symbol_of(self.view, node)
        for other in (
            self._namesakes(own)[:COMMON_NAME] if own and own.container and not is_implicit(own) else ()
        ):
            self._check()
            above = walk([self._holder(_node(other))], self.supertypes, MAX_DEPTH)
            if any(each.step.end == self._holder(node) for each in above):
                yield _inherits(node, other, other)._replace(relation="override")

    def _to_users(self, node: Node, references: Iterable[Reference]) -> Iterator[Step]:
        for each in sorted(references, key=lambda each: -each.certainty):
            yield _step(node, owner(self.view, each.file, each.line), each)

    def _along(self, node: Node, edges: list[Edge]) -> Iterator[Step]:
        self._check()
        for edge in edges:
            end = Node(edge.target if edge.source == node.file else edge.source)
            site = Site(edge.source, edge.line, edge.column)
            if not edge.is_implied:
                yield Step(node, end, "import", "resolved", site)
            elif self._at_least <= Certainty.LIKELY:
                yield Step(node, end, "import", "likely", site)


def _node(located: Located) -> Node:
    return Node(located.file, located.ordinal)


def _step(start: Node, end: Node, reference: Reference) -> Step:
    return Step(start, end, reference.role, str(reference.certainty), reference.site)


def _inherits(start: Node, end: Located, subtype: Located) -> Step:
    site = Site(subtype.file, subtype.symbol.line, subtype.symbol.column)
    return Step(start, _node(end), "inherit", "resolved", site)
