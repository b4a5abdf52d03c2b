"""Splits text into the terms that are indexed and searched: identifier parts, folded and stemmed."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from operator import iadd
from sys import intern

from whereat.analysis.stemming import stem_english

# A chunk's row has each name that it defines as `@@name`, and one of several words also stemmed, as `@name`.
NAME_PHRASE = "@"
WHOLE_NAME = "@@"

_LONGEST_WORD = 80
_MOST_PARTS = 12
_MOST_REMEMBERED = 60_000

_SEPARATORS = bytes(b if b > 127 or chr(b).isalnum() or b == ord("_") else 32 for b in range(256))
_ASCII_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
# Accents, Hebrew and Arabic vowel points, soft hyphens and joiners: a reader sees the same word without them.
_OPTIONAL_MARKS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u200c\u200d\ufe00-\ufe0f]")
_SYLLABLES = "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003134f"
_UNSPACED = f"\u0e00-\u0eff\u3005\u3041-\u30fa\u30fc{_SYLLABLES}"
_SYLLABLE = re.compile(f"[{_SYLLABLES}]")
# Indic vowel signs are marks, which `\w` leaves out.
_RUN = re.compile(f"([{_UNSPACED}]+)|((?:[^\\W{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")


class _Memo(dict[bytes, tuple[str, ...]]):
    """A bounded cache whose hits cost one dictionary look-up and no Python call."""

    def __init__(self, compute: Callable[[str], tuple[str, ...]]) -> None:
        self._compute = compute

    def __missing__(self, token: bytes) -> tuple[str, ...]:
        found = self._compute(token.decode(errors="replace"))
        if len(token) <= _LONGEST_WORD:
            if len(self) >= _MOST_REMEMBERED:
                self.clear()
            self[token] = found
        return found

    def over(self, text: str) -> list[str]:
        tokens = text.encode(errors="replace").translate(_SEPARATORS).split()
        return functools.reduce(iadd, map(self.__getitem__, tokens), [])


def terms(text: str) -> list[str]:
    """The terms in order. `QuerySet` gives `queri`, `set` and `queryset`, so either spelling finds it."""
    return _terms.over(text)


def count_terms(text: str) -> Counter[str]:
    return Counter(_terms.over(text))


def words(text: str) -> list[str]:
    """The parts of each identifier, folded but not stemmed."""
    return _words.over(text)


def whole_name(name: str) -> str:
    """One spelling for `get_user`, `getUser` and `GetUser`."""
    return "".join(_words.over(name))


def name_terms(name: str) -> tuple[str, str]:
    """The whole name, and its stem if it has several words."""
    if name.isascii() and name.isidentifier() and len(name) <= _LONGEST_WORD:
        # The text around it has been split already, so its terms are remembered.
        found = _terms[name.encode()]
        return name.replace("_", "").lower(), found[-1] if len(found) > 1 else ""
    parts = words(name)
    return "".join(parts), stem("".join(parts)) if len(parts) > 1 else ""


def lacks_spaces(word: str) -> bool:
    """Whether it has a script, such as Chinese, in which it may be a whole sentence."""
    return not word.isascii() and any(run for run, _ in _runs(word))


def terms_of_word(word: str) -> tuple[str, ...]:
    """As `terms`, and quicker, for a word with no ASCII punctuation in it."""
    return _terms[word.encode()]


def stem(word: str) -> str:
    if len(word) <= 2 or not word.isascii():
        return word
    return intern(stem_english(word))


_common_stem = functools.lru_cache(20_000)(stem)


def forget() -> None:
    """Free the terms and words that are remembered."""
    _terms.clear()
    _words.clear()
    _common_stem.cache_clear()


def _runs(token: str) -> list[tuple[str, str]]:
    """Each run of a script without spaces as `(run, "")`, and each other word as `("", word)`."""
    if token.isascii():
        return [("", token)]
    plain = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", token))
    return _RUN.findall(unicodedata.normalize("NFC", plain))


def _parts(word: str) -> list[str]:
    if len(word) > _LONGEST_WORD:
        return []
    if not word.isascii():
        return [part for part in word.casefold().split("_") if part]
    parts = _ASCII_PART.findall(word)
    # So many parts mean a hash or encoded data, whose pieces are noise.
    return list(map(str.lower, parts)) if len(parts) <= _MOST_PARTS else ["".join(parts).lower()]


def _token_words(token: str) -> tuple[str, ...]:
    return tuple(part for run, word in _runs(token) for part in ([run] if run else _parts(word)))


def _token_terms(token: str) -> tuple[str, ...]:
    if token.isascii():
        plain = token.isalpha() and token[1:].islower() and len(token) <= _LONGEST_WORD
        return (stem(token.lower()),) if plain else _word_terms(token)
    found: list[str] = []
    for run, word in _runs(token):
        if run:
            found += map(str.__add__, run, run[1:])
            found += _SYLLABLE.findall(run) if len(run) > 1 else run
        else:
            found += _word_terms(word)
    return tuple(found)


def _word_terms(word: str) -> tuple[str, ...]:
    parts = _parts(word)
    return (*map(_common_stem, parts), stem("".join(parts))) if len(parts) > 1 else tuple(map(stem, parts))


_terms = _Memo(_token_terms)
_words = _Memo(_token_words)
