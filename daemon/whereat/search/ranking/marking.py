"""Finds where a query's terms are in some lines."""

import re
import unicodedata
from typing import NamedTuple

from whereat.analysis.terms import lacks_spaces, terms_of_word

_Piece = tuple[int, int, frozenset[str]]

# A minified file is one line, with far more matches than anybody reads.
_MOST_OF_A_TERM = 400
_NOT_ASCII = "#"


class Mark(NamedTuple):
    """A word, and which of the query's terms it has."""

    line: int
    column: int
    end_column: int
    terms: frozenset[str]


class _Outline(dict[int, str]):
    """A table for `str.translate` that leaves ASCII words in lower case, and spaces between words."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character != "_" and unicodedata.category(character)[0] not in "LMN":
            return self.setdefault(code, " ")
        return self.setdefault(code, character.lower() if character.isascii() else _NOT_ASCII)


_OUTLINE = _Outline()


class Marker:
    """Splits and stems only the words that hold the start of a term, since doing so to all is slow."""

    def __init__(self, terms: frozenset[str]) -> None:
        self._terms = terms
        # A stem can end in a letter that its word lacks, as `tri` does for `try` and `use` for `using`.
        self._starts = {term[:-1][:4] if term[-1] in "ie" and len(term) > 2 else term[:4] for term in terms}
        self._starts.add(_NOT_ASCII)
        self._pieces: dict[str, list[_Piece]] = {}

    def marks(self, lines: list[str], first: int) -> list[Mark]:
        """In order. `first` is the number of the first of the lines."""
        text = "\n" + "\n".join(lines) + "\n"
        marks, line, counted = [], first - 1, 0
        for start, end in sorted(self._candidates(text.translate(_OUTLINE))):
            if pieces := self._pieces_of(text[start:end]):
                line += text.count("\n", counted, start)
                counted, column = start, start - text.rfind("\n", 0, start)
                for begin, stop, terms in pieces:
                    marks.append(Mark(line, column + begin, column + stop, terms))
        return marks

    def counts(self, text: str) -> dict[str, int]:
        """How many words of a text have each term."""
        counts: dict[str, int] = {}
        text = f" {text} "
        for start, end in self._candidates(text.translate(_OUTLINE)):
            for _, _, terms in self._pieces_of(text[start:end]):
                for term in terms:
                    counts[term] = counts.get(term, 0) + 1
        return counts

    def _pieces_of(self, word: str) -> list[_Piece]:
        if (pieces := self._pieces.get(word)) is None:
            pieces = self._pieces[word] = _pieces(word, self._terms.intersection(terms_of_word(word)))
        return pieces

    def _candidates(self, outline: str) -> set[tuple[int, int]]:
        spans = set()
        for start in filter(outline.__contains__, self._starts):
            end = 0
            for _ in range(_MOST_OF_A_TERM):
                if (at := outline.find(start, end)) < 0:
                    break
                end = outline.find(" ", at)
                spans.add((outline.rfind(" ", 0, at) + 1, end))
        return spans


def _pieces(word: str, terms: frozenset[str]) -> list[_Piece]:
    """The parts of a word to mark: all of it, unless it may be a whole sentence."""
    if not terms:
        return []
    pieces: list[_Piece] = []
    if lacks_spaces(word):
        found = ((each.span(), term) for term in terms for each in re.finditer(re.escape(term), word, re.I))
        for (start, end), term in sorted(found):
            if pieces and pieces[-1][1] >= start:
                pieces[-1] = pieces[-1][0], max(end, pieces[-1][1]), pieces[-1][2] | {term}
            else:
                pieces.append((start, end, frozenset([term])))
    return pieces or [(0, len(word), terms)]
