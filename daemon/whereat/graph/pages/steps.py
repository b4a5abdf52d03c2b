"""Adds the links and mentions of pages to the steps of a walk.

A walk does not go on where it has crossed between pages and code. Otherwise one README would join all that it
names, and each function would lead to the whole manual.
"""

import numpy as np

from whereat.analysis.markup import PAGE_LANGUAGES
from whereat.graph.nodes import symbol_of
from whereat.graph.pages.links import LinkResolver, links_to
from whereat.graph.pages.mentions import MentionResolver
from whereat.graph.symbol_graph import SymbolGraph
from whereat.graph.walk import END, LINK, MENTION, START, Node, Steps, as_steps
from whereat.store.arrays import Ints, Mask


class PageSteps:
    """For one walk. Unless it `goes_on`, only the targets' own links are followed."""

    def __init__(self, graph: SymbolGraph, targets: Ints, of_code: Steps, goes_on: bool) -> None:
        self._graph, self._targets, self._of_code, self._goes_on = graph, targets, of_code, goes_on
        self._view, self._numbering = graph.view, graph.numbering
        self._mentions = MentionResolver(self._view, self._view, graph.check)
        self._is_end = np.zeros(self._numbering.count, np.bool_)

    def outward(self, nodes: Ints) -> Ints:
        nodes, number, rows = nodes[~self._is_end[nodes]], self._numbering.number, []
        resolver = LinkResolver(self._view, self._graph.check)
        pages = self._numbering.files(nodes[self._are_pages(nodes)]).tolist()
        for page in pages:
            for edge in resolver.edges(page):
                if self._view.present.item(edge.target):
                    rows.append(
                        (number(Node(page)), number(Node(edge.target)), LINK, edge.certainty, *edge.site)
                    )
        for page in pages:
            for site, symbol, certainty in self._mentions.in_page(page):
                rows.append((number(Node(page)), number(symbol), MENTION, certainty, *site))
        return self._beside_code(nodes, as_steps(rows))

    def inward(self, to_code_too: bool, nodes: Ints) -> Ints:
        """To the pages that link to some pages; or `to_code_too`, that link to or mention any target."""
        nodes, number, rows = nodes[~self._is_end[nodes]], self._numbering.number, []
        wanted = nodes[self._are_pages(nodes) | (to_code_too & np.isin(nodes, self._targets))]
        files = self._numbering.files(wanted[self._graph.are_files(wanted)])
        for edge in links_to(self._view, files.tolist(), self._graph.check):
            rows.append(
                (number(Node(edge.target)), number(Node(edge.page)), LINK, edge.certainty, *edge.site)
            )
        symbols = {
            node: each.name
            for node in map(self._numbering.node, wanted.tolist())
            if (each := symbol_of(self._view, node))
        }
        for site, symbol, certainty in self._mentions.of_names({*symbols.values()}) if symbols else ():
            if symbol in symbols:
                rows.append((number(symbol), number(Node(site.file)), MENTION, certainty, *site))
        return self._beside_code(nodes, as_steps(rows))

    def _beside_code(self, nodes: Ints, steps: Ints) -> Ints:
        of_code, steps = self._of_code(nodes), self._graph.certain_enough(steps)
        is_onward = self._are_pages(steps[:, START]) & self._are_pages(steps[:, END]) & self._goes_on
        onward = np.concatenate([self._targets, of_code[:, END], steps[is_onward, END]])
        self._is_end[np.setdiff1d(steps[:, END], onward)] = True
        return np.concatenate([of_code, steps]) if len(steps) else of_code

    def _are_pages(self, nodes: Ints) -> Mask:
        are_files = self._graph.are_files(nodes)
        return are_files & self._view.are_in_language(self._numbering.files(nodes), *PAGE_LANGUAGES)
