"""Gathers the definitions, callers, tests and docs that a task needs, most needed first and no line twice."""

import itertools
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from whereat.analysis.roles import Role, role_of
from whereat.graph.file_graph import Check
from whereat.graph.references import NO_SYMBOL, Calls, Navigator
from whereat.protocol.requests.briefing import Excerpt, Section
from whereat.protocol.requests.search import SearchHit, SearchRequest
from whereat.protocol.tokens import count_tokens
from whereat.search import engine
from whereat.search.ranking.query import parse
from whereat.search.ranking.semantic import Model
from whereat.store.hits import located_at, range_hit
from whereat.store.view import Located, View

# One round: how many excerpts each section gets, and the most of the budget that each may take.
_ROUND: dict[Section, tuple[int, float]] = {
    "definitions": (3, 0.19),
    "callers": (3, 0.05),
    "tests": (2, 0.08),
    "docs": (1, 0.11),
}
_RANKED = 20
_FOLLOWED = 3
_MOST_NAMESAKES = 2
# With a name in more files than this, finding its callers would hold up the whole answer.
_MOST_FILES_FOLLOWED = 300
_TITLE_TOKENS = 12
_FRAME_TOKENS = 70


class _Passage(NamedTuple):
    """Lines worth reading, the one among them that matters most, and the symbol that they belong to."""

    file: int
    first: int
    last: int
    focus: int
    name: str = ""
    kind: str = ""
    container: str = ""


def cost(excerpt: Excerpt) -> int:
    """Its tokens, with those of the line that a client puts above it."""
    title = excerpt["path"] + excerpt.get("container", "") + excerpt.get("name", "")
    return count_tokens(title + excerpt["text"]) + _TITLE_TOKENS


class TaskContext:
    def __init__(self, view: View, task: str, model: Model | None, check: Check) -> None:
        self._view, self._task, self._model, self._check = view, task, model, check
        self._navigator = Navigator(view, check)
        self._shown: set[tuple[int, int]] = set()
        self._code = self._search(scope="code", tests="exclude", per_file=2)
        self.confidence = self._code.confidence

    def page(self, offset: int, limit: int, max_tokens: int) -> tuple[list[Excerpt], bool]:
        """The excerpts that fit the budget, and whether there are more."""
        page, room = list[Excerpt](), max_tokens - _FRAME_TOKENS
        for excerpt in itertools.islice(self._excerpts(max_tokens), offset, None):
            room -= cost(excerpt)
            if page and (room < 0 or len(page) == limit):
                return page, True
            page.append(excerpt)
        return page, False

    def _excerpts(self, max_tokens: int) -> Iterator[Excerpt]:
        passages = {
            "definitions": iter(self._definitions),
            "callers": self._calls(in_tests=False),
            "tests": itertools.chain(self._calls(in_tests=True), self._ranked(scope="code", tests="only")),
            "docs": self._ranked(scope="docs", tests="auto"),
        }
        found = True
        while found:
            found = False
            for section, (count, share) in _ROUND.items():
                allowance = int(share * (max_tokens - _FRAME_TOKENS))
                cut = (self._excerpt(each, section, allowance) for each in passages[section])
                for excerpt in itertools.islice(filter(None, cut), count):
                    found = True
                    yield excerpt

    @cached_property
    def _symbols(self) -> list[tuple[SearchHit | None, Located | None]]:
        """What the task names as code comes before what only ranks well."""
        named = [self._navigator.named(name).definitions for name in parse(self._task).names]
        exact = [
            (None, each)
            for found in named
            if len(found) <= _MOST_NAMESAKES
            for each in found
            if each.ordinal != NO_SYMBOL and role_of(self._view.path(each.file)) == Role.SOURCE
        ]
        return [*exact, *((hit, self._symbol_of(hit)) for _, hit in self._code.found)]

    @cached_property
    def _definitions(self) -> list[_Passage]:
        return [self._passage(hit, located) for hit, located in self._symbols]

    @cached_property
    def _callers(self) -> list[Calls]:
        """Those of the first few definitions, in turns. Within a turn, files that rank for the task lead."""
        followed = list(dict.fromkeys(located for _, located in self._symbols if located))[:_FOLLOWED]
        ranking = {self._view.paths.slots[hit["path"]] for _, hit in self._code.found}
        lists = [
            sorted(
                self._navigator.callers(self._navigator.of(each)),
                key=lambda calls: calls.other.file not in ranking,
            )
            for each in followed
            if len(self._view.files_naming(each.symbol.name)) <= _MOST_FILES_FOLLOWED
        ]
        return [calls for turn in itertools.zip_longest(*lists) for calls in turn if calls]

    def _calls(self, in_tests: bool) -> Iterator[_Passage]:
        for caller, sites in self._callers:
            if (role_of(self._view.path(caller.file)) == Role.TEST) == in_tests:
                yield self._passage(None, caller)._replace(focus=sites[0].line)

    def _ranked(self, **filters: str) -> Iterator[_Passage]:
        result = self._search(cut="knee", **filters)
        for _, hit in result.found if result.confidence != "none" else ():
            yield self._passage(hit, self._symbol_of(hit))

    def _search(self, **filters: object) -> engine.Result:
        request = SearchRequest(query=self._task, limit=_RANKED, **filters)  # type: ignore[arg-type]
        return engine.Search(request, self._model, self._check).over([self._view])

    def _symbol_of(self, hit: SearchHit) -> Located | None:
        """The innermost symbol of the hit's name around its first line."""
        file = self._view.paths.slots[hit["path"]]
        around = [
            ordinal
            for ordinal, symbol in enumerate(self._view.symbols(file))
            if symbol.name == hit.get("name") and symbol.first_line <= hit["line"] <= symbol.last_line
        ]
        return located_at(self._view, file, around[-1]) if around else None

    def _passage(self, hit: SearchHit | None, located: Located | None) -> _Passage:
        if not located:
            assert hit
            return _Passage(self._view.paths.slots[hit["path"]], hit["line"], hit["end_line"], hit["line"])
        symbol = located.symbol
        last = symbol.last_line if located.ordinal != NO_SYMBOL else len(self._view.lines(located.file))
        focus = hit["line"] if hit else symbol.line
        return _Passage(
            located.file, symbol.first_line, last, focus, symbol.name, symbol.kind, symbol.container
        )

    def _excerpt(self, passage: _Passage, section: Section, most_tokens: int) -> Excerpt | None:
        """The lines around the focus, as far as they are new and fit, growing downwards twice as fast."""
        file, lines = passage.file, self._view.lines(passage.file)
        if (file, passage.focus) in self._shown:
            return None
        ends = {-1: passage.focus, 1: passage.focus}
        title = self._view.path(file) + passage.container + passage.name
        room = most_tokens - _TITLE_TOKENS - count_tokens(title + lines[passage.focus - 1])
        steps, blocked = itertools.cycle((1, -1, 1)), set[int]()
        while len(blocked) < 2:
            line = ends[step := next(steps)] + step
            is_new = (
                passage.first <= line <= min(passage.last, len(lines)) and (file, line) not in self._shown
            )
            if is_new and (needed := count_tokens(lines[line - 1] + "\n")) <= room:
                ends[step], room = line, room - needed
            else:
                blocked.add(step)
        filled = [line for line in range(ends[-1], ends[1] + 1) if lines[line - 1].strip()] or [passage.focus]
        self._shown.update((file, line) for line in range(filled[0], filled[-1] + 1))
        excerpt: Excerpt = {
            **range_hit(self._view, file, filled[0], filled[-1]),
            "section": section,
            "span": [passage.first, passage.last],
        }
        if passage.name:
            excerpt["name"], excerpt["kind"], excerpt["container"] = (
                passage.name,
                passage.kind,
                passage.container,
            )
        return excerpt
