"""Finds where a query's terms are in some lines."""

import re
import unicodedata

from whereat.analysis.terms import lacks_spaces, terms_of_word

# A line, a column, the column after the word, and which of the terms it has.
Mark = tuple[int, int, int, frozenset[str]]

# A minified file is one line, with far more matches than anybody reads.
_MOST_OF_A_WORD = 50


class _Blanks(dict[int, int]):
    """A table for `str.translate` that makes a space of all that is no part of a word."""

    def __missing__(self, code: int) -> int:
        in_word = code == ord("_") or unicodedata.category(chr(code))[0] in "LMN"
        return self.setdefault(code, code if in_word else ord(" "))


_BLANKS = _Blanks()


class Marker:
    """One for each query: it judges each distinct word once."""

    def __init__(self, terms: frozenset[str]) -> None:
        self._terms = terms
        self._judged: set[str] = set()
        self._pieces: dict[str, list[tuple[int, int, frozenset[str]]]] = {}

    def marks(self, lines: list[str], first: int, last: int) -> list[Mark]:
        """In order, for the lines from `first` to `last`, which count from 1."""
        if first > last:
            return []
        text = "\n" + "\n".join(lines[first - 1 : last]) + "\n"
        blanked = text.translate(_BLANKS)
        words = set(blanked.split())
        for word in words - self._judged:
            if not self._terms.isdisjoint(own := terms_of_word(word)):
                self._pieces[word] = _pieces(word, self._terms.intersection(own))
        self._judged |= words
        found = []
        for word in words.intersection(self._pieces):
            spaced, at = f" {word} ", -1
            for _ in range(_MOST_OF_A_WORD):
                if (at := blanked.find(spaced, at + 1)) < 0:
                    break
                found.append((at + 1, word))
        marks, line, counted = [], first - 1, 0
        for at, word in sorted(found):
            line += text.count("\n", counted, at)
            counted, column = at, at - text.rfind("\n", 0, at)
            for start, end, terms in self._pieces[word]:
                marks.append((line, column + start, column + end, terms))
        return marks


def _pieces(word: str, terms: frozenset[str]) -> list[tuple[int, int, frozenset[str]]]:
    """The parts of a word to mark: all of it, unless it may be a whole sentence."""
    pieces: list[tuple[int, int, frozenset[str]]] = []
    if lacks_spaces(word):
        found = ((each.span(), term) for term in terms for each in re.finditer(re.escape(term), word, re.I))
        for (start, end), term in sorted(found):
            if pieces and pieces[-1][1] >= start:
                pieces[-1] = pieces[-1][0], max(end, pieces[-1][1]), pieces[-1][2] | {term}
            else:
                pieces.append((start, end, frozenset([term])))
    return pieces or [(0, len(word), terms)]
