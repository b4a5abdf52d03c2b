"""Briefs on a task: a map of its places, then the best two or three bodies, with no line twice.

The budget is a limit and no aim. A body is shown only while it is nearly as likely as the best, and callers
and tests only of a symbol that is sure to be meant, since those of a wrong one mislead.
"""

import itertools
from collections.abc import Iterator

from whereat.analysis.roles import Role, role_of
from whereat.graph.file_graph import Check
from whereat.graph.references import Calls, Certainty
from whereat.protocol.requests.briefing import Excerpt, MapEntry, Section
from whereat.protocol.results import Hit
from whereat.protocol.snippets import map_line
from whereat.protocol.tokens import count_tokens
from whereat.search.ranking.semantic import Model
from whereat.search.statements import Run, cost_of, fitting
from whereat.search.task_map import Lead, TaskMap
from whereat.store.hits import hit_at, range_hit
from whereat.store.view import View

# The most of the budget that the map may take, and each body in turn.
_MAP_SHARE = 0.5
_BODY_SHARES = 0.13, 0.08, 0.06
# A small budget goes to fewer bodies, and not to scraps of three.
_FEWEST_BODY_TOKENS = 80
# As a share of the best score: what a body needs, and what no other hit has where the best is sure.
_LIKELY, _NO_RIVAL = 0.6, 0.6
_MOST_FOLLOWED = 2
_MOST_CALLS: dict[Section, int] = {"callers": 3, "tests": 2}
# With a name in more files than this, finding its callers would hold up the whole answer.
_MOST_FILES_FOLLOWED = 100
_TITLE_TOKENS = 12
_FRAME_TOKENS = 70


def cost(excerpt: Excerpt) -> int:
    """Its tokens, with those of the line that a client puts above it."""
    title = excerpt["path"] + excerpt.get("container", "") + excerpt.get("name", "")
    return count_tokens(title) + cost_of(excerpt["text"].split("\n")) + _TITLE_TOKENS


def cost_of_entry(entry: MapEntry) -> int:
    return count_tokens(f"{entry['path']}:{entry['line']} {map_line(entry)}\n")


class TaskContext:
    def __init__(self, view: View, task: str, model: Model | None, check: Check) -> None:
        self._view, self._map = view, TaskMap(view, task, model, check)
        self._shown: set[tuple[int, int]] = set()
        self._leads, self._docs = self._map.leads(), self._map.docs()
        self.confidence = self._map.confidence

    def page(self, offset: int, limit: int, max_tokens: int) -> tuple[list[MapEntry], list[Excerpt], bool]:
        """The map, on the first page. Then the excerpts that fit the budget, and whether there are more."""
        room = max_tokens - _FRAME_TOKENS
        entries = [] if offset else self._entries(int(_MAP_SHARE * room))
        page, room = list[Excerpt](), room - sum(map(cost_of_entry, entries))
        for excerpt in itertools.islice(self._excerpts(max_tokens), offset, None):
            room -= cost(excerpt)
            if page and (room < 0 or len(page) == limit):
                return entries, page, True
            page.append(excerpt)
        return entries, page, False

    def _entries(self, room: int) -> list[MapEntry]:
        """Where they do not all fit, the least likely of those that only rank go first."""
        entries = {lead: self._entry(lead) for lead in filter(None, (*self._leads, self._docs))}
        for lead in sorted(entries, key=lambda lead: (lead.is_quoted or lead.score == 1, lead.score)):
            if sum(map(cost_of_entry, entries.values())) > room:
                del entries[lead]
        return list(entries.values())

    def _entry(self, lead: Lead) -> MapEntry:
        hit = _with_symbol(hit_at(self._view, lead.file, lead.focus, 1, 1), lead)
        return {**hit, "why": lead.why, "quoted": lead.is_quoted}

    def _excerpts(self, max_tokens: int) -> Iterator[Excerpt]:
        is_lost = self.confidence == "none"
        likely = [lead for lead in self._leads if lead.score >= _LIKELY and (lead.is_sure or not is_lost)]
        bodies: list[tuple[Lead, Section]] = [
            (lead, self._section_of(lead.file, "definitions")) for lead in likely
        ]
        if self._docs and (self._map.query.asks_for_docs or not bodies):
            bodies.insert(1, (self._docs, "docs"))
        for (lead, section), share in zip(bodies or self._nearest(), _BODY_SHARES, strict=False):
            yield from self._body(lead, section, max(int(share * max_tokens), _FEWEST_BODY_TOKENS))
        yield from self._calls()

    def _nearest(self) -> list[tuple[Lead, Section]]:
        return [(lead, self._section_of(lead.file, "definitions")) for lead in self._leads[:1]]

    def _body(self, lead: Lead, section: Section, most_tokens: int) -> Iterator[Excerpt]:
        symbol, lines = lead.symbol, self._view.lines(lead.file)
        span = Run(symbol.first_line, symbol.last_line) if symbol else Run(lead.first, lead.last)
        if (lead.file, lead.focus) not in self._shown:
            header = symbol.line if symbol else lead.focus
            # A hit may be a part of a long symbol, or run on past a short one.
            reach = Run(min(span.first, lead.first), min(max(span.last, lead.focus), len(lines)))
            for run in fitting(lines, reach, header, lead.focus, most_tokens):
                yield from self._new_lines(lead, section, run, span)

    def _calls(self) -> Iterator[Excerpt]:
        """The line of each call. The symbols take turns, and within a turn the files of the map lead."""
        in_map = {lead.file for lead in self._leads}
        lists = [
            sorted(self._callers(lead), key=lambda calls: calls.other.file not in in_map)
            for lead in self._sure()[:_MOST_FOLLOWED]
        ]
        in_turns = [calls for turn in itertools.zip_longest(*lists) for calls in turn if calls]
        for section, most in _MOST_CALLS.items():
            own = [calls for calls in in_turns if self._section_of(calls.other.file, "callers") == section]
            for (file, _, symbol, _), (site, *_) in own[:most]:
                lead = Lead(file, site.line, site.line, site.line, symbol, "")
                span = Run(symbol.first_line, max(symbol.last_line, site.line))
                yield from self._new_lines(lead, section, Run(site.line, site.line), span)

    def _sure(self) -> list[Lead]:
        if named := [lead for lead in self._leads if lead.is_sure]:
            return named
        has_rival = any(lead.score >= _NO_RIVAL for lead in self._leads[1:])
        return self._leads[:1] if self.confidence == "high" and not has_rival else []

    def _callers(self, lead: Lead) -> list[Calls]:
        symbol, navigator = lead.symbol, self._map.navigator
        if not symbol or len(self._view.files_naming(symbol.name)) > _MOST_FILES_FOLLOWED:
            return []
        return navigator.callers(navigator.at(lead.file, symbol.line, symbol.column), Certainty.RESOLVED)

    def _section_of(self, file: int, otherwise: Section) -> Section:
        return "tests" if role_of(self._view.path(file)) == Role.TEST else otherwise

    def _new_lines(self, lead: Lead, section: Section, run: Run, span: Run) -> Iterator[Excerpt]:
        numbers = range(run.first, run.last + 1)
        for is_shown, group in itertools.groupby(numbers, lambda line: (lead.file, line) in self._shown):
            if not is_shown:
                lines = list(group)
                self._shown.update((lead.file, line) for line in lines)
                hit = _with_symbol(range_hit(self._view, lead.file, lines[0], lines[-1]), lead)
                yield {**hit, "section": section, "span": list(span)}


def _with_symbol(hit: Hit, lead: Lead) -> Hit:
    if symbol := lead.symbol:
        hit["name"], hit["kind"], hit["container"] = symbol.name, symbol.kind, symbol.container
    return hit
