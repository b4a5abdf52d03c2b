"""Lists the few places that a task is about, each with the reason.

Most come from a ranked search, for as long as its scores hold up. What the task points at outright is
always there: its stack frames, the lines that hold its rare literals, and the symbols that it spells.
"""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from whereat.analysis.analyze import VALUE, prominence
from whereat.analysis.model import Symbol
from whereat.analysis.prose import HEADING
from whereat.analysis.roles import Role, role_of
from whereat.analysis.terms import NAME_PHRASE, name_terms, stem, terms
from whereat.graph.file_graph import Check
from whereat.graph.references import NO_SYMBOL, Navigator
from whereat.protocol.requests.search import SearchHit, SearchRequest
from whereat.search import engine
from whereat.search.grep import grep
from whereat.search.line_pattern import LinePattern
from whereat.search.operators import split_operators
from whereat.search.ranking.passages import enclosing
from whereat.search.ranking.paths import PathFacts
from whereat.search.ranking.query import parse
from whereat.search.ranking.semantic import Model
from whereat.store import attributes
from whereat.store.excerpts import symbols_between
from whereat.store.view import View

_RANKED, _FEWEST_RANKED = 12, 3
# A hit is listed while it has this share of the best one's score.
_RELEVANT = 0.2
_MOST_NAMESAKES = 2
# Words that are a name in more files than this are a common phrase.
_MOST_SPELLING_FILES = 3
_MOST_FRAMES = 5
_MOST_LOOKED_FOR = 6
# A literal that is on more lines of the source than this is not rare.
_MOST_LINES = 3
_MOST_WORDS_SHOWN = 3
_LONGEST_QUOTE = 40
_QUOTED = re.compile(r"""(?<!\w)(["'`])(\S[^\n]{2,78}?\S)\1(?!\w)""")
_LIKE_CODE = re.compile(r"[a-z\d][A-Z]|\w_\w|[^\w()]")


@dataclass(frozen=True)
class Lead:
    """Some lines that are worth reading, and the one among them that matters most."""

    file: int
    first: int
    last: int
    focus: int
    symbol: Symbol | None
    why: str
    score: float = 0  # As a share of the best one's.
    is_quoted: bool = False  # Whether the reason lies in the very line, which is therefore shown.
    is_sure: bool = False

    def holds(self, other: "Lead") -> bool:
        is_inside = self.file == other.file and self.first <= other.focus <= self.last
        return is_inside and (self.symbol or ())[:4] == (other.symbol or ())[:4]


class TaskMap:
    def __init__(self, view: View, task: str, model: Model | None, check: Check) -> None:
        self._view, self._task, self._model, self._check = view, task, model, check
        self.query, self.navigator = parse(split_operators(task)[0]), Navigator(view, check)
        tests = "auto" if self.query.frames or Role.TEST in self.query.asks_for else "exclude"
        self._code = self._search(scope="code", tests=tests, per_file=_RANKED, limit=_RANKED)
        self.confidence = self._code.confidence

    def leads(self) -> list[Lead]:
        """What a short task names as code comes first. Pasted text names much in passing."""
        query = self.query
        is_pasted = bool(query.report or query.frames)
        named = [lead for name in query.names[:_MOST_LOOKED_FOR] for lead in self._named(name)]
        leads = [] if is_pasted else [replace(lead, score=1, is_sure=True) for lead in named]
        leads += [lead for lead in self._ranked() if not any(earlier.holds(lead) for earlier in leads)]
        for lead in itertools.chain(self._anchored(), named, self._spelled(), self._literals()):
            around = [place for place, each in enumerate(leads) if each.holds(lead)]
            if not around:
                leads.append(lead)
            elif not (first := leads[around[0]]).is_quoted and not first.is_sure:
                focus = lead.focus if lead.is_quoted else first.focus
                leads[around[0]] = replace(first, focus=focus, why=lead.why, is_quoted=lead.is_quoted)
            elif lead.is_quoted and all(leads[place].focus != lead.focus for place in around):
                leads.insert(around[-1] + 1, lead)
        return leads

    def docs(self) -> Lead | None:
        """The section that is clearly about the task, if there is one."""
        result = self._search(scope="docs", limit=1)
        return self._of_hit(result.hits[0].hit) if result.confidence == "high" else None

    def _search(self, **options: object) -> engine.Result:
        request = SearchRequest(query=self._task, **options)  # type: ignore[arg-type]
        return engine.Search(request, self._model, self._check).over([self._view])

    def _ranked(self) -> Iterator[Lead]:
        hits = [hit for _, hit in self._code.hits[:_RANKED]]
        for place, hit in enumerate(hits):
            score = hit["score"] / (hits[0]["score"] or 1)
            if score >= _RELEVANT or place < _FEWEST_RANKED:
                yield replace(self._of_hit(hit), score=score)

    def _of_hit(self, hit: SearchHit) -> Lead:
        file, first, last = self._view.paths.slots[hit["path"]], hit["line"], hit["end_line"]
        if "marks" not in hit:
            return self._at(file, first, "exact answer")
        around = symbols_between(self._view, file, first, first)
        symbol = next((each for each in reversed(around) if each.name == hit.get("name")), None)
        own = set(terms(hit["text"]))
        words = [word for word in self.query.words if stem(word) in own][:_MOST_WORDS_SHOWN]
        why = f"has {', '.join(words)}" if words else "related"
        return Lead(file, first, last, hit.get("focus", first), symbol, why)

    def _at(self, file: int, line: int, why: str) -> Lead:
        symbol = enclosing(self._view, file, line)
        first, last = (symbol.first_line, symbol.last_line) if symbol else (line, line)
        return Lead(file, first, last, line, symbol, why, is_quoted=True)

    def _anchored(self) -> Iterator[Lead]:
        if anchors := self._code.anchors:
            for why, kind, most in (
                ("stack frame", anchors.frames, _MOST_FRAMES),
                ("cited line", anchors.cited, _MOST_LINES),
                ("makes the message", anchors.makers, _MOST_LINES),
            ):
                yield from (self._at(file, line, why) for file, line, _ in kind[:most] if line)

    def _named(self, name: str) -> list[Lead]:
        found = [
            _of_symbol(each.file, each.symbol, "named in the task")
            for each in self.navigator.named(name).definitions
            if each.ordinal != NO_SYMBOL and role_of(self._view.path(each.file)) == Role.SOURCE
        ]
        return found if len(found) <= _MOST_NAMESAKES else []

    def _spelled(self) -> Iterator[Lead]:
        """The functions and types whose names are some words of the task in a row."""
        view, phrases = self._view, (*self.query.phrases, *self.query.pairs)
        postings = view.postings([NAME_PHRASE + phrase for phrase in phrases])
        for phrase, (chunks, _) in zip(phrases, postings, strict=True):
            files = np.unique(view.chunks.file[chunks])
            files = files[self._sources().present[files]]
            symbols = [
                (file, symbol)
                for file in (files.tolist() if len(files) <= _MOST_SPELLING_FILES else ())
                for symbol in view.symbols(file)
                if name_terms(symbol.name)[1] == phrase and prominence(symbol) > VALUE
            ]
            least_nested = sorted(symbols, key=lambda each: each[1].container.count("."))
            for file, symbol in least_nested[:_MOST_NAMESAKES]:
                if symbol.kind != HEADING:
                    yield _of_symbol(file, symbol, "spelled by the task")

    def _literals(self) -> Iterator[Lead]:
        """What is quoted or written as code. A name that the source defines is a symbol, and no literal."""
        query = self.query
        quoted = [found[2] for found in _QUOTED.finditer(query.report.prose if query.report else query.text)]
        literals = dict.fromkeys(filter(_LIKE_CODE.search, (*query.tokens, *quoted, *query.names)))
        undefined = (each for each in literals if not self._view.symbols_named(each))
        for literal in itertools.islice(undefined, _MOST_LOOKED_FOR):
            whole = r"\b" * literal[0].isalnum() + re.escape(literal) + r"\b" * literal[-1].isalnum()
            found = grep(self._sources(), LinePattern(whole, regex=True), self._check)
            hits = list(itertools.islice(found, _MOST_LINES + 1))
            for hit in hits if len(hits) <= _MOST_LINES else ():
                why = f"has `{literal}`" if len(literal) <= _LONGEST_QUOTE else "has the quoted text"
                yield self._at(self._view.paths.slots[hit["path"]], hit["line"], why)

    def _sources(self) -> View:
        facts = self._view.paths.cached(PathFacts)
        return self._view.only((attributes.as_declared(self._view, facts.role) == Role.SOURCE) & ~facts.prose)


def _of_symbol(file: int, symbol: Symbol, why: str) -> Lead:
    return Lead(file, symbol.first_line, symbol.last_line, symbol.line, symbol, why)
