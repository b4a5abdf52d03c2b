"""Gathers all of a query's anchors in one view, and decides which of them settle the answer.

Words propose the chunks that may hold a message or pasted code, and only those are read. Every anchor is a
signal for the fitted models. One that accounts for most of the query is also decisive: no match of words
outranks it.
"""

import math
import os
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from whereat.analysis.analyze import VALUE, prominence
from whereat.analysis.model import Symbol
from whereat.analysis.prose import HEADING
from whereat.analysis.roles import Role
from whereat.analysis.stop_words import STOP_TERMS
from whereat.analysis.terms import WHOLE_NAME, terms, words
from whereat.search.anchors import locations, shingles, tokens
from whereat.search.anchors.anchor import Anchor
from whereat.search.anchors.messages import Message
from whereat.search.ranking.arrays import Floats, leading, relative
from whereat.search.ranking.matches import Matches
from whereat.search.ranking.query import QUALIFIER
from whereat.search.ranking.traces import Frame
from whereat.search.required_text import files_that_may_hold
from whereat.store.arrays import Ints
from whereat.store.excerpts import text_between

# With more words of prose than this, a trace or a message illustrates a report and is not the query.
_FEW_WORDS = 30
# How many chunks are read.
_CHUNKS_FOR_PLAIN_WORDS, _CHUNKS_FOR_A_MESSAGE, _CHUNKS_FOR_A_PASTE = 4, 48, 20
_CHUNKS_FOR_A_MESSAGE_IN_PROSE = 8
_ENOUGH_TERMS, _SHARE_OF_PLAIN_WORDS = 4, 0.66
# So many words or shingles in common give an anchor its full strength.
_LONG_MESSAGE, _LONG_COPY = 30, 100
_MOST_DEFINING_FILES = 12
_LINES_AROUND = 3
_ARTICLES = frozenset({"a", "an", "the"})
_FEWEST_SHINGLES, _TELLING_SHINGLES, _TELLING_SHARE = 2, 4, 0.4
# How strong an anchor is beside the best of its kind.
_OUTSIDE_THE_SOURCE, _A_VALUE, _SPELLED_BY_WORDS, _FILE_STEM = 0.4, 0.5, 0.7, 0.4


class _Source(NamedTuple):
    file: int
    line: int
    text: str


class Anchors:
    def __init__(self, matches: Matches) -> None:
        self._matches = matches
        self._view, self._query, self._allowed = matches.corpus.view, matches.query, matches.corpus.allowed
        query, report = self._query, self._query.report
        self._is_a_paste = not report or report.prose_words <= _FEW_WORDS
        self.frames = self._located([frame for frame in query.frames if not frame.is_cited])
        self.cited = self._located([frame for frame in query.frames if frame.is_cited])
        self.paths = locations.of_paths(self._view, query.paths, self._allowed)
        self.modules = locations.of_modules(self._view, report.names if report else query.names)
        self._explaining: list[Anchor] = []
        self._decisive_copies: list[Anchor] = []
        messages = [Message(text) for text in (report.messages if report else [query.text])]
        sources = [list(self._sources(self._chunks_with(message))) for message in messages]
        self.messages = [
            anchor for each in zip(messages, sources, strict=True) for anchor in self._literals(*each)
        ]
        if matches.body:
            by_words = matches.body.chunks * matches.corpus.worth[self._view.chunks.file]
            sources = [list(self._sources(leading(by_words, _CHUNKS_FOR_A_PASTE)))]
        self.copies = self._copies(sources[0][:_CHUNKS_FOR_A_PASTE])

    @cached_property
    def pinned(self) -> list[Anchor]:
        """The places that come first, in this order: a pasted trace's frames, or the file that is named."""
        if self.frames or self.cited:
            return self.frames + self.cited if self._is_a_paste else []
        query, facts = self._query, self._matches.corpus.facts
        if query.report or " " in query.text or (query.text.isalpha() and query.text.islower()):
            return []
        named = locations.of_paths(self._view, [query.text.replace("\\", "/")], self._allowed)
        return sorted(named, key=lambda anchor: (facts.role[anchor.file], facts.depth[anchor.file]))

    @cached_property
    def decisive(self) -> dict[str, list[Anchor]]:
        """By the name under which `explain` shows them. Where several point into a file, the first counts."""
        messages = self.makers if self._is_a_paste else []
        return {
            "exact_message": messages,
            "exact_name": self._definitions(),
            "exact_copy": [] if messages else _scaled(self._decisive_copies, 1),
            "exact_token": list(self._tokens()),
            "exact_file_name": self._file_stems(),
        }

    @cached_property
    def makers(self) -> list[Anchor]:
        """The literals that account for a message of the query, strongest first.

        Those in source files, if there are any: a test quotes a message with its blanks filled in.
        """
        roles = self._matches.corpus.roles
        strongest_first = sorted(self._explaining, key=lambda anchor: -anchor.strength)
        if sources := [anchor for anchor in strongest_first if roles[anchor.file] == Role.SOURCE]:
            return _scaled(sources, 1)
        return _scaled(strongest_first, _OUTSIDE_THE_SOURCE)

    @property
    def settle_it(self) -> bool:
        """Whether the query was found as it is written, so that its odd words are no mistakes."""
        return bool(self.pinned or (self._explaining and self._is_a_paste) or self._decisive_copies)

    def by_file(self, anchors: list[Anchor]) -> Floats:
        """The strongest anchor of each file of the view."""
        strengths = np.zeros(len(self._allowed))
        for file, _, strength in anchors:
            strengths[file] = max(strengths[file], strength)
        return strengths * self._allowed

    def _located(self, frames: list[Frame]) -> list[Anchor]:
        anchors = locations.of_frames(self._view, frames, os.path.basename(self._view.about.root))
        return [anchor for anchor in anchors if self._allowed[anchor.file]]

    def _literals(self, message: Message, sources: list[_Source]) -> Iterator[Anchor]:
        for file, line, source in sources:
            if fit := message.fit(source):
                anchor = Anchor(file, line + fit.line, _strength(fit.words, _LONG_MESSAGE))
                yield anchor
                if fit.explains:
                    self._explaining.append(anchor)

    def _chunks_with(self, message: Message) -> Ints:
        """Those that have most of its terms, however often. Tests have them too, and count for less.

        Plain words are more often a question than a message, so they are looked for less hard.
        """
        matches = self._matches
        wanted = [term for term in dict.fromkeys(terms(message.fixed_text)) if term not in STOP_TERMS]
        known = [term for term in matches.look_up(wanted).values() if len(term.chunks)]
        if not known or " " not in message.text or message.is_a_question:
            return np.zeros(0, np.intp)
        least = min(_ENOUGH_TERMS, len(known) / 3)
        most = _CHUNKS_FOR_A_MESSAGE if self._is_a_paste else _CHUNKS_FOR_A_MESSAGE_IN_PROSE
        if message.is_plain:
            least, most = max(_SHARE_OF_PLAIN_WORDS * len(known), 1), _CHUNKS_FOR_PLAIN_WORDS
        counts = np.bincount(np.concatenate([term.chunks for term in known]))
        if not len(chunks := np.flatnonzero(counts >= least)):
            return chunks
        scores = counts[chunks] + relative(matches.bm25.by_chunk(known)[chunks]) / 2
        return chunks[leading(scores * matches.corpus.worth[self._view.chunks.file[chunks]], most)]

    def _copies(self, sources: list[_Source]) -> list[Anchor]:
        pasted = shingles.shingles_of(self._query.whole)
        by_file: dict[int, list[tuple[int, str, frozenset[shingles.Shingle]]]] = {}
        for file, line, source in sources if len(pasted) >= _FEWEST_SHINGLES else ():
            if len(shared := shingles.shared_with(pasted, source)) >= _FEWEST_SHINGLES:
                by_file.setdefault(file, []).append((line, source, shared))
        anchors = []
        for file, parts in by_file.items():
            count = len(frozenset().union(*(shared for _, _, shared in parts)))
            line, source, shared = max(parts, key=lambda part: len(part[2]))
            line += shingles.middle_line(source, shared)
            anchors.append(Anchor(file, line, _strength(count, _LONG_COPY)))
            if count >= max(_TELLING_SHINGLES, _TELLING_SHARE * len(pasted)):
                self._decisive_copies.append(Anchor(file, line, count))
        return anchors

    def _sources(self, chunks: Ints) -> Iterator[_Source]:
        """Each chunk's text, with a few lines around it in case it cuts a literal."""
        spans = self._view.chunks
        for chunk in chunks.tolist():
            file, first = spans.file.item(chunk), max(1, spans.line.item(chunk) - _LINES_AROUND)
            yield _Source(
                file, first, text_between(self._view, file, first, spans.end_line.item(chunk) + _LINES_AROUND)
            )

    def _definitions(self) -> list[Anchor]:
        """What the query spells, if it is one name and no plain word, or the words of one."""
        query, view = self._query, self._view
        if query.report:
            return []
        if query.is_name:
            name = query.names[0] if query.names else ""
            *qualifiers, last = QUALIFIER.split(name)
            found = view.symbols_named(last) if name and not (name.isalpha() and name.islower()) else []
            owner = "".join(qualifiers[-1:])
            spelled = [
                (file, symbol, 1.0) for file, _, symbol, _ in found if symbol.container.endswith(owner)
            ]
        else:
            typed = words(query.text)
            spellings = {tuple(typed), tuple(word for word in typed if word not in _ARTICLES)}
            spelled = [
                (*each, _SPELLED_BY_WORDS) for own in sorted(spellings) for each in self._spelled_by(own)
            ]
        return [
            Anchor(file, symbol.line, strength * (1 if prominence(symbol) > VALUE else _A_VALUE))
            for file, symbol, strength in spelled
            if symbol.kind != HEADING
        ]

    def _spelled_by(self, spelling: tuple[str, ...]) -> Iterator[tuple[int, Symbol]]:
        name = "".join(spelling)
        files = self._matches.look_up([WHOLE_NAME + name])[WHOLE_NAME + name].files
        for file in files[self._allowed[files]][:_MOST_DEFINING_FILES].tolist():
            for symbol in self._view.symbols(file):
                if len(symbol.name) >= len(name) and tuple(words(symbol.name)) == spelling:
                    yield file, symbol

    def _tokens(self) -> Iterator[Anchor]:
        """A token weighs as much as its share of the query, in which it counts for two rare words."""
        matches, query = self._matches, self._query
        for token in () if query.report or query.frames else query.tokens:
            parts = matches.look_up(terms(token))
            possible = files_that_may_hold(self._view, [token], ignore_case=True) & self._allowed
            for part in parts.values():
                possible &= np.bincount(part.files, minlength=len(possible)) > 0
            files = leading((matches.head.best_chunk + 1) * matches.corpus.worth * possible, len(possible))
            own = 2 * matches.bm25.highest_idf
            others = sum(term.idf for text, term in matches.head.terms.items() if text not in parts)
            for anchor in tokens.of_token(self._view, token, files.tolist()):
                yield anchor._replace(strength=anchor.strength * own / (own + others))

    def _file_stems(self) -> list[Anchor]:
        """The files that a query of one word names, less their extension."""
        query = self._query
        files = (
            locations.with_stem(self._view, query.text) if " " not in query.text and not query.report else []
        )
        return [Anchor(file, 0, _FILE_STEM) for file in files]


def _scaled(anchors: list[Anchor], strongest: float) -> list[Anchor]:
    best = max((anchor.strength for anchor in anchors), default=1)
    return [anchor._replace(strength=strongest * anchor.strength / best) for anchor in anchors]


def _strength(count: int, full: int) -> float:
    return min(math.log(count) / math.log(full), 1)
