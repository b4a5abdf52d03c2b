"""Reads a query once, into typed parts.

A question, a name or a few words are read whole. Of a longer text, the first line is read in the same way,
and all of it once more as a `Report`. Stack frames, paths and exact tokens are taken from either.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from whereat.analysis.detection import language_of
from whereat.analysis.roles import Role
from whereat.analysis.stop_words import STOP_WORDS
from whereat.analysis.terms import lacks_spaces, stem, terms, whole_name, words
from whereat.search.ranking.paths import SUPERSEDED
from whereat.search.ranking.report import Report, cleaned, headline_of, read_report
from whereat.search.ranking.traces import Frame, read_traces

# A query that is longer than one of these, or than one line, is read as a report.
_MOST_CHARACTERS, _MOST_WORDS = 400, 40
_MOST_FRAMES = 64
_MOST_PATHS = 16
_MOST_TOKENS = 3
_MOST_WORDS_OF_A_NAME = 4
_FEWEST_TO_DROP_ONE = 3
_LEAD_IN = re.compile(
    r"^\s*(?:please\s+)?(?:find|show|search\s+for)\s+(?:me\s+)?(?:(?:the|a)\s+)?"
    r"(?:docs?|documentation|code|notes?)\s+(?:about|on|for|that|which)\s+(?=\S)",
    re.I,
)
_COLOUR = re.compile(r"\x1b\[[\d;]*m|[\u200b\ufeff]")
_NAME = re.compile(r"\w+(?:(?:\.|::?|#|->)\w+)*")
QUALIFIER = re.compile(r"\.|::?|#|->")
_LIKE_CODE = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|_")
_PATH = re.compile(r"(?<![\w./\\-])[\w./\\-]{0,300}\w\.[A-Za-z]\w{0,9}(?![\w(/]|\.\w)")
# A token that the index holds only in parts, or without its case.
_EXACT = re.compile(r"\d[.:/-]\w|\w[.:/-]\d|^@\w|^--\w|\w[+#]|\w/\w+[/.]|[A-Z\d]_[A-Z\d]")
_AROUND_A_TOKEN = "\"'`()[]{}<>,;:?!"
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
_ASKS_FOR_DOCS = re.compile(
    r"\bhow (?:to|(?:do|can|should) (?:i|we|you))\b|\b(?:can|should|do) i\b|\bmy\b"
    r"|\b(?:docs?|documentation|guide|tutorial|readme|manual)\b",
    re.I,
)


@dataclass(frozen=True)
class Query:
    """The fields from `text` to `is_name` are about the first line alone, where there is a `report`."""

    whole: str  # As it was typed or pasted.
    text: str
    terms: tuple[str, ...]
    words: tuple[str, ...]  # Folded but not stemmed.
    pairs: tuple[str, ...]  # Neighbouring words as the term of one identifier.
    phrases: tuple[str, ...]  # The same for three words or more, such as "get or create".
    names: tuple[str, ...]  # What is written as code, as it is written.
    identifiers: tuple[str, ...]  # The whole names that those end in.
    code_terms: tuple[str, ...]  # And their terms.
    tokens: tuple[str, ...]  # What is to be found letter for letter, such as `3.14.2`.
    is_name: bool  # Whether it is one name and nothing else.
    asks_for: frozenset[Role] = frozenset()
    asks_for_old: bool = False
    asks_for_docs: bool = False
    frames: tuple[Frame, ...] = ()
    paths: tuple[str, ...] = ()  # What looks like a file's name, outside the frames.
    report: Report | None = None

    @property
    def embedded(self) -> tuple[str, ...]:
        """The texts whose meaning is looked for."""
        return (self.text, self.report.prose or self.whole) if self.report else (self.text,)


def parse(typed: str) -> Query:
    whole = _COLOUR.sub("", unicodedata.normalize("NFC", typed)).strip()
    is_long = len(whole) > _MOST_CHARACTERS or len(whole.split()) > _MOST_WORDS or len(whole.splitlines()) > 1
    frames, lines = read_traces((cleaned(whole) if is_long else whole).splitlines())
    frames = frames[:_MOST_FRAMES]
    dotted = (path.replace("\\", "/") for line in lines for path in _PATH.findall(line))
    paths = _distinct(filter(language_of, dotted))[:_MOST_PATHS]
    if is_long:
        functions = [frame.function[-1] for frame in frames if frame.function]
        first = _read_line(whole, headline_of(lines) or headline_of(whole.splitlines()))
        # A report that speaks of tests or examples seldom asks for them.
        return replace(first, is_name=False, frames=frames, paths=paths, report=read_report(lines, functions))
    query = _read_line(whole, _LEAD_IN.sub("", whole))
    return replace(
        query,
        asks_for=frozenset(role for role, pattern in _ASKS_FOR.items() if pattern.search(query.text)),
        asks_for_old=not SUPERSEDED.isdisjoint(query.words) or bool(_OLD.search(whole)),
        asks_for_docs=bool(_ASKS_FOR_DOCS.search(whole)),
        frames=frames,
        paths=paths,
    )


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


def _read_line(whole: str, line: str) -> Query:
    text = " ".join(line.split())
    every_word, every_name = words(text), _NAME.findall(text)
    stopped = STOP_WORDS if any(word not in STOP_WORDS for word in every_word) else frozenset()
    content = " ".join(
        token for token in text.split() if not stopped.issuperset(words(token)) or "_" in token
    )
    names = []
    for place, token in enumerate(every_name):
        *before, name = QUALIFIER.split(token)
        capitalised = place > 0 and name[:1].isupper() and name.lower() not in stopped and not text.isupper()
        if before or capitalised or len(every_name) == 1 or _LIKE_CODE.search(name):
            names.append(token)
    kept = [term for term in terms(content) if term not in stopped] or terms(content)
    # One Chinese character is a word only where it stands alone.
    in_pairs = {character for term in kept if len(term) > 1 and lacks_spaces(term) for character in term}
    kept = [term for term in kept if term not in in_pairs]
    longer = range(3, _MOST_WORDS_OF_A_NAME + 1)
    return Query(
        whole=whole,
        text=text,
        terms=_distinct(kept),
        words=_distinct(word for word in every_word if word not in stopped),
        pairs=_distinct(pair for pair in _joined(every_word, 2, stopped) if pair not in kept),
        phrases=_distinct(p for size in longer for p in _joined(every_word, size, stopped) if p not in kept),
        names=_distinct(names),
        identifiers=_distinct(whole_name(QUALIFIER.split(name)[-1]) for name in names),
        code_terms=_distinct(term for term in terms(" ".join(names)) if term in kept),
        tokens=_tokens(text),
        is_name=len(every_name) == 1,
    )


def _joined(every_word: list[str], size: int, stopped: frozenset[str]) -> Iterator[str]:
    """Each run of so many words as one term, unless it starts or ends with a stop word."""
    for start in range(len(every_word) - size + 1):
        run = every_word[start : start + size]
        if run[0] not in stopped and run[-1] not in stopped:
            yield stem("".join(run))


def _tokens(text: str) -> tuple[str, ...]:
    tokens = [token.strip(_AROUND_A_TOKEN).rstrip(".") for token in text.split()]
    if len(tokens) == 1 and not tokens[0].isalpha():
        return _distinct(tokens)
    return _distinct(filter(_EXACT.search, tokens))[:_MOST_TOKENS]


def _distinct(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, items)))
