"""Reads vocabulary.toml into tables that are keyed by stems."""

import functools
import re
import tomllib
from dataclasses import dataclass
from importlib import resources

from whereat.analysis.stemming import stem_english

Phrase = tuple[str, ...]

_DATA = tomllib.loads(resources.files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split(",")]


_NAMES = frozenset(_entries(_DATA["words"]["names"]))
# Were these stemmed, "doing" would be "do" and "using" would be "use".
_GRAMMAR = frozenset(_entries(",".join([_DATA["words"]["filler"], *_DATA["relations"].values()])))


@functools.lru_cache(16384)
def stem(word: str) -> str:
    """A word less its inflection. Short words are mostly acronyms: iOS is not the plural of IO."""
    if len(word) <= 3 or not word.isalpha() or word in _NAMES or word in _GRAMMAR:
        return word
    root = stem_english(word)
    # An iterator is not an iterable, though both come from "iterate".
    derived = re.search(r"(er|or|ble)s?$", word[len(root) :])
    return root + derived[1] if derived else root


def _phrases(text: str) -> list[Phrase]:
    return [tuple(map(stem, entry.split())) for entry in _entries(text)]


def _labels(table: dict[str, str]) -> dict[Phrase, str]:
    return {phrase: label for label, text in table.items() for phrase in _phrases(text)}


def _groups(name: str) -> list[list[Phrase]]:
    return [_phrases(line) for line in _DATA["groups"][name].strip().splitlines()]


INTENTS = _labels(_DATA["intents"])
RELATIONS = _labels(_DATA["relations"])
FILLER, GENERAL, VERBS, CONSTRUCTS, NEGATIONS, RECENCY = (
    frozenset(_phrases(_DATA["words"][name]))
    for name in ("filler", "general", "verbs", "constructs", "negations", "recency")
)
ALIASES = {phrase: group[0] for group in _groups("aliases") for phrase in group}


@dataclass(frozen=True)
class Concept:
    """What a content word or phrase stands for."""

    key: str  # The stem, or that of the phrase which it is an alias of.
    synsets: frozenset[int]  # The numbers of the groups of synonyms that it is in.
    general: bool  # Such as "use" or "create": one question may have it and the other not.


def _key(phrase: Phrase) -> str:
    return "".join(ALIASES.get(phrase, phrase))


_SYNONYMS = _groups("synonyms")
_SYNSETS = [frozenset(map(_key, group)) for group in _SYNONYMS]
_GENERAL_KEYS = frozenset(map(_key, GENERAL))
PHRASES = frozenset({*RELATIONS, *FILLER, *GENERAL, *NEGATIONS, *ALIASES}.union(*_SYNONYMS))
LONGEST_PHRASE = max(map(len, {*PHRASES, *INTENTS}))


@functools.lru_cache(16384)
def concept(phrase: Phrase) -> Concept:
    key = _key(phrase)
    return Concept(key, frozenset(n for n, keys in enumerate(_SYNSETS) if key in keys), key in _GENERAL_KEYS)
