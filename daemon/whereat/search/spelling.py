"""Corrects the words of a short query that no searched file has.

The candidates are all spellings one edit away: a letter left out, added, changed, or swapped with the next.
They are looked up in the index like any term, so there is no dictionary to keep current, and the one that the
most chunks have wins. A word that the embedding model knows is real, and is left for it to match by meaning.
"""

import re
import string
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from whereat.analysis.roles import Role
from whereat.analysis.stop_words import STOP_WORDS
from whereat.analysis.terms import lacks_spaces, stem, words
from whereat.search.ranking.corpus import Corpus
from whereat.search.ranking.matches import Matches
from whereat.store.excerpts import text_between
from whereat.store.view import View

# Each costs some hundred look-ups, and a query with more is not misspelt but about something else.
_MOST_CORRECTED = 3
_SHORTEST, _LONGEST = 4, 30
# Among shorter words, too many real ones differ in one letter.
_SHORTEST_WITH_A_WRONG_LETTER = 6
_CHUNKS_READ = 8
# Each with the letter that it takes from its word.
_ENDINGS = (("s", ""), ("ed", ""), ("ed", "e"), ("er", ""), ("er", "e"), ("ing", ""), ("ing", "e"))
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]*"|'[^']*')""")


class _Holders(NamedTuple):
    """How many chunks of a view have a term, and the first few of them."""

    chunk_count: int
    term: str
    view: View
    chunks: list[int]


def corrections(searches: Sequence[Matches], knows: Callable[[str], bool]) -> dict[str, str]:
    """Each misspelt word of the query, and what to search for instead. `searches` has one for each view."""
    query = searches[0].query
    if query.report:
        return {}
    lacking = [
        word
        for word in dict.fromkeys(words(_QUOTED.sub(" ", query.text)))
        if _may_be_misspelt(word)
        and not any(len(each.look_up([stem(word)])[stem(word)].chunks) for each in searches)
        and not any(map(knows, _base_forms(word)))
    ]
    corpora = [each.corpus for each in searches]
    return {word: right for word in lacking[:_MOST_CORRECTED] if (right := _corrected(word, corpora))}


def applied(text: str, corrected: dict[str, str]) -> str:
    """A word may be a part of a name, and keeps its capitals."""
    for wrong, right in corrected.items():
        for typed in set(re.findall(re.escape(wrong), text, re.I)):
            cased = right.upper() if typed.isupper() else right.capitalize() if typed[0].isupper() else right
            text = re.sub(re.escape(typed) + "(?![a-z])", cased, text)
    return text


def _may_be_misspelt(word: str) -> bool:
    is_a_word = word.isalpha() and not lacks_spaces(word) and word not in STOP_WORDS
    return is_a_word and _SHORTEST <= len(word) <= _LONGEST


def _base_forms(word: str) -> list[str]:
    """A word, and what it is without a common ending."""
    bases = (word.removesuffix(ending) + letter for ending, letter in _ENDINGS if word.endswith(ending))
    return [word, *(base for base in bases if len(base) >= _SHORTEST)]


def _corrected(word: str, corpora: Sequence[Corpus]) -> str | None:
    spellings: dict[str, list[str]] = {}
    for spelling in sorted(set(_one_edit_from(word))):
        spellings.setdefault(stem(spelling), []).append(spelling)
    holders = []
    for corpus in corpora:
        view = corpus.view
        for term, (chunks, _) in zip(spellings, view.postings(list(spellings)), strict=True):
            # Translations and other data are full of what would pass for English.
            if len(chunks) and len(own := chunks[corpus.facts.role[view.chunks.file[chunks]] < Role.DATA]):
                holders.append(_Holders(len(own), term, view, sorted(own.tolist())[:_CHUNKS_READ]))
    for _, term, view, chunks_read in sorted(holders, key=lambda holder: -holder.chunk_count):
        # What is no word can have the stem of one, so the text must bear a spelling out.
        written = {word for chunk in chunks_read for word in words(_text_of(view, chunk))}
        exact = (each for each in spellings[term] if each in written)
        inflected = (each for each in spellings[term] if not written.isdisjoint(_base_forms(each)))
        if right := next(exact, None) or next(inflected, None):
            return right
    return None


def _one_edit_from(word: str) -> Iterator[str]:
    """People seldom get the first letter wrong, so it is only swapped or left out."""
    letters = sorted({*string.ascii_lowercase, *word})
    for at in range(len(word) + 1):
        before, after = word[:at], word[at:]
        yield from (
            before + letter + after for letter in letters if at or len(word) >= _SHORTEST_WITH_A_WRONG_LETTER
        )
        if after[1:]:
            yield before + after[1] + after[0] + after[2:]
        if after and at and len(word) > _SHORTEST:
            yield before + after[1:]
        if after and at and len(word) >= _SHORTEST_WITH_A_WRONG_LETTER:
            yield from (before + letter + after[1:] for letter in letters)


def _text_of(view: View, chunk: int) -> str:
    chunks = view.chunks
    return text_between(view, chunks.file.item(chunk), chunks.line.item(chunk), chunks.end_line.item(chunk))
