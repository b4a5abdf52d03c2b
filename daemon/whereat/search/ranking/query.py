"""Reads a query once into what the ranker asks of it."""

import re
import unicodedata
from dataclasses import dataclass, replace
from itertools import pairwise

from whereat.analysis.roles import Role
from whereat.analysis.terms import lacks_spaces, stem, terms, whole_name, words
from whereat.search.ranking.paths import SUPERSEDED

_MOST_TERMS = 48
_FEWEST_TO_DROP_ONE = 3
STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be been before being both but by can could did didn do
    does doesn doing don each for from had has have how i if in into is isn it its just me my no not of on
    one only or our s should so some such t than that the their them then there these they this those to
    us was we were what when where whether which while who whose why will with would you your""".split()  # noqa: SIM905
)
_LEAD_IN = re.compile(
    r"^\s*(?:please\s+)?(?:find|show|search\s+for)\s+(?:me\s+)?(?:(?:the|a)\s+)?"
    r"(?:docs?|documentation|code|notes?)\s+(?:about|on|for|that|which)\s+(?=\S)",
    re.I,
)
_TOKEN = re.compile(r"\w+(?:(?:\.|::?|#|->)\w+)*")
QUALIFIER = re.compile(r"\.|::?|#|->")
_LIKE_CODE = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|_")
_OLD = re.compile(r"\bv\d|compatib", re.I)
_ASKS_FOR = {
    Role.TEST: re.compile(
        r"\btests\b|\btest (?:cases?|for|of|that)\b|\btested\b|\bunit test|\btest_|\Btest\b", re.I
    ),
    Role.EXAMPLE: re.compile(r"\b(?:examples?|samples?|demos?|benchmarks?)\b", re.I),
    Role.RELEASE_NOTES: re.compile(
        r"\brelease notes?\b|\bchange ?log\b|\b(?:new|changed|removed|added) in v?\d", re.I
    ),
    Role.DATA: re.compile(r"\.(?:json|xml|csv|svg|po|lock)\b", re.I),
}


@dataclass(frozen=True)
class Query:
    text: str
    terms: tuple[str, ...]
    words: tuple[str, ...]  # Folded but not stemmed.
    pairs: tuple[str, ...]  # Neighbouring words as the term of one identifier.
    names: tuple[str, ...]  # What is written as code, as it is written.
    identifiers: tuple[str, ...]  # The whole names that those end in.
    code_terms: tuple[str, ...]  # And their terms.
    is_name: bool  # Whether it is one name and nothing else.
    asks_for: frozenset[Role]
    asks_for_old: bool


def within(query: Query, project: str) -> Query:
    """In "how does Flask load settings", asked of Flask, its name says nothing about which file is meant."""
    word = whole_name(project.partition(".")[0])
    if len(query.words) < _FEWEST_TO_DROP_ONE or word not in query.words:
        return query
    return replace(
        query,
        terms=tuple(term for term in query.terms if term != stem(word)),
        words=tuple(each for each in query.words if each != word),
        code_terms=tuple(term for term in query.code_terms if term != stem(word)),
        identifiers=tuple(each for each in query.identifiers if each != word),
    )


def parse(typed: str) -> Query:
    text = " ".join(_LEAD_IN.sub("", unicodedata.normalize("NFC", typed)).split())
    tokens = _TOKEN.findall(text)[: 4 * _MOST_TERMS]
    every_word = words(text)
    stopped = STOP_WORDS if any(word not in STOP_WORDS for word in every_word) else frozenset()
    content = " ".join(
        token for token in text.split() if not stopped.issuperset(words(token)) or "_" in token
    )
    names, identifiers = [], []
    for place, token in enumerate(tokens):
        *before, name = QUALIFIER.split(token)
        capitalised = place > 0 and name[:1].isupper() and name.lower() not in stopped and not text.isupper()
        if before or capitalised or len(tokens) == 1 or _LIKE_CODE.search(name):
            names.append(token)
            identifiers.append(whole_name(name))
    kept = [term for term in terms(content) if term not in stopped] or terms(content)
    # One Chinese character is a word only where it stands alone.
    in_pairs = {character for term in kept if len(term) > 1 and lacks_spaces(term) for character in term}
    kept = [term for term in kept if term not in in_pairs]
    pairs = [
        stem(first + second)
        for first, second in pairwise(every_word[: 2 * _MOST_TERMS])
        if first not in stopped and second not in stopped
    ]
    return Query(
        text=text,
        terms=_distinct(kept),
        words=_distinct([word for word in every_word if word not in stopped]),
        pairs=_distinct([pair for pair in pairs if pair not in kept]),
        names=_distinct(names),
        identifiers=_distinct(identifiers),
        code_terms=_distinct([term for term in terms(" ".join(names)) if term in kept]),
        is_name=len(tokens) == 1,
        asks_for=frozenset(role for role, pattern in _ASKS_FOR.items() if pattern.search(text)),
        asks_for_old=not SUPERSEDED.isdisjoint(every_word) or bool(_OLD.search(text)),
    )


def _distinct(items: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, items)))[:_MOST_TERMS]
