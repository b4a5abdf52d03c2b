"""Writes the short text that is embedded for each chunk. Its length is what a vector costs."""

import re
import string
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from whereat.analysis.analyze import TYPE, VALUE, prominence, why_text_only
from whereat.analysis.chunks import lines_of
from whereat.analysis.detection import DATA_LANGUAGES, PROSE_LANGUAGES
from whereat.analysis.model import Chunk, Symbol
from whereat.analysis.prose import without_tags
from whereat.analysis.stop_words import STOP_WORDS
from whereat.analysis.terms import words

# Raise it whenever the same text would give other cards.
VERSION = 1

# In characters; a token is about five.
_PROSE_CARD = 470
_FILE_CARD = 420
_CODE_CARD = 330
_BRIEF_CARD = 110
_MOST_READ = 6000

_KEYWORDS = frozenset(
    """abstract and args as assert async auto await bool boolean break case catch char class cls const
    constexpr continue def defer define defp do double elif else elseif elsif end endif err esac
    except export extends extern false fi final finally float fn for from fun func function if ifdef
    ifndef impl implements import in include init inline instanceof int internal is isinstance
    kwargs len let local long mut namespace new nil none not null of or override package param pass
    private protected pub public raise require return returns self sizeof static str struct super
    switch the then this throw throws to true try typedef typename typeof undefined unsigned use
    using val var void when where while with yield an be it that are on by""".split()  # noqa: SIM905
)
_COMMENT = re.compile(r"(?:^|[ \t])(?:#+|//[/!]?|--+|/?\*+|\"\"\")[ \t]*([A-Za-z].* .*)", re.M)
_OPENING = re.compile(
    r'"""(.{10,}?)(?:"""|\Z)|/\*(.{10,}?)(?:\*/|\Z)|((?:^(?:#|//|--)[ !/|].*?\n)+)', re.S | re.M
)
_LEGAL = re.compile(r"copyright|licen[sc]e|\(c\)|coding[:=]|frozen_string|/bin/|eslint|go:build", re.I)
_PRAGMA = re.compile(r"^(?:todo|fixme|shellcheck|noqa|pylint|mypy|type ignore)\b| (?:swift|[ch]|[ch]pp|lua)$")
_MARKUP = re.compile(
    r"^\.\. _.*|^[ \t]*\.\. [\w:-]+::|:[\w:-]+:(?=`)|(?<=`)~[\w.]+\.|<[^<>`]*>(?=`)|\]\([^()\s]*\)"
    r"|https?://\S+|([^\w\s])\1{2,}|[`*#|\[\]~<>]",
    re.M,
)
_CODE_LINE = re.compile(
    r"^[ \t]*(?:(?:>>>|\.\.\.|\.\. code-block::|```).*|[ \t]{4}(?:(?:from|import|def|class|return) .*"
    r"|[\w.]+ ?= ?.*|\S.*[(){}\[\]>;],?))$",
    re.M,
)
_RELEASE_TITLE = re.compile(r"release notes|change ?log", re.I)
_MAIL_HEADER = re.compile(r"^(?!From:|Subject:)[A-Z][\w-]*: .*(?:\n[ \t].*)*", re.M)
_SENTENCE_END = re.compile(r"(?<=\w\w)\.\s|\n\s*\n|\s@")
_TEST_NAME = re.compile(r"[tT]est(?:_|[A-Z])")
_PUNCTUATION = str.maketrans(dict.fromkeys(string.punctuation, " "))
# The stop words that are left out here do change what a sentence says.
_FILLERS = STOP_WORDS - {"after", "all", "before", "how", "no", "not", "only", "when", "why"}


def cards(text: str, language: str, symbols: Sequence[Symbol], chunks: Sequence[Chunk]) -> list[str]:
    """One card for each chunk, empty where it needs no vector. The first also stands for the whole file."""
    lines = lines_of(text)
    bodies = ["\n".join(lines[chunk.line - 1 : chunk.end_line])[:_MOST_READ] for chunk in chunks]
    if not bodies:
        return []
    if language in PROSE_LANGUAGES:
        return _prose_cards(bodies, language, symbols, chunks)
    if language in DATA_LANGUAGES or why_text_only(text, language):
        return [_fill("", [bodies[0]], _BRIEF_CARD), *[""] * (len(bodies) - 1)]
    rest = list(zip(bodies, chunks, _subjects(symbols, chunks), strict=True))[1:]
    functions = [symbol for symbol in symbols if symbol.kind in ("function", "method")]
    if 3 * sum(bool(_TEST_NAME.match(symbol.name)) for symbol in functions) > len(functions):
        return [
            _file_card(bodies[0], symbols, _BRIEF_CARD),
            *(_test_card(chunk, subjects) for _, chunk, subjects in rest),
        ]
    return [
        _file_card(bodies[0], symbols, _FILE_CARD),
        *(
            _test_card(chunk, subjects)
            if subjects and _in_tests(subjects[0])
            else _code_card(body, subjects, _CODE_CARD)
            for body, chunk, subjects in rest
        ),
    ]


def condensed(card: str) -> str:
    """Each word once, without stop words and punctuation. Prose then takes far fewer tokens."""
    distinct = dict.fromkeys(card.translate(_PUNCTUATION).lower().split())
    return " ".join(word for word in distinct if word not in _FILLERS) or card


def _subjects(symbols: Sequence[Symbol], chunks: Sequence[Chunk]) -> list[list[Symbol]]:
    """For each chunk, what is defined in it, or else the innermost definition that it is a part of."""
    ordered = sorted(symbols, key=lambda symbol: symbol.line)
    lines = [symbol.line for symbol in ordered]
    subjects = []
    around: list[Symbol] = []
    for chunk in chunks:
        while around and around[-1].last_line < chunk.line:
            around.pop()
        own = ordered[bisect_left(lines, chunk.line) : bisect_left(lines, chunk.end_line + 1)]
        subjects.append(own or around[-1:])
        around += own
    return subjects


def _prose_cards(
    bodies: list[str], language: str, symbols: Sequence[Symbol], chunks: Sequence[Chunk]
) -> list[str]:
    title = symbols[0].name if symbols and language not in ("mail", "pdf") else ""
    size = _BRIEF_CARD if _RELEASE_TITLE.search(title) else _PROSE_CARD
    found = []
    for body, chunk, subjects in zip(bodies, chunks, _subjects(symbols, chunks), strict=True):
        if language == "html":
            body = without_tags(body)
        elif language == "mail":
            body = _MAIL_HEADER.sub("", body)
        # A heading on the chunk's first lines is in the body already.
        names = [
            title,
            *(s.name for s in subjects[:4] if not 0 <= s.line - chunk.line < 3),
        ]
        # Examples cost three times the tokens of sentences, and say less.
        sentences = _shorten(_MARKUP.sub(" ", _CODE_LINE.sub("", body[: 5 * size])), size)
        start = _MARKUP.sub(" ", ". ".join(filter(None, dict.fromkeys(names))))
        card = f"{start}. {sentences.removeprefix(title)}" if start else sentences
        found.append(_shorten(card, size) or _shorten(body, size))
    return found


def _file_card(body: str, symbols: Sequence[Symbol], size: int) -> str:
    """What the file says of itself, and its largest definitions."""
    comments = (found[found.lastindex or 0] for found in _OPENING.finditer(body))
    sentences = (_sentence(comment) for comment in comments if not _LEGAL.search(comment))
    opening = next((each for each in sentences if " " in each and not _PRAGMA.search(each)), "")
    symbols = [symbol for symbol in symbols if not _in_tests(symbol)]
    main = sorted(symbols, key=lambda symbol: (symbol.first_line - symbol.last_line) * prominence(symbol))[
        :40
    ]
    types = [symbol for symbol in main[:2] if symbol.doc and prominence(symbol) == TYPE]
    described = [f"{_spaced(symbol.name)}: {_sentence(symbol.doc)}" for symbol in types]
    start = ". ".join(dict.fromkeys(filter(None, [opening, *described])))
    code = _OPENING.sub(lambda comment: "" if _LEGAL.search(comment[0]) else comment[0], body)
    sources = [*(symbol.name for symbol in main), *(_sentence(symbol.doc) for symbol in main), code]
    return _fill(_shorten(start, size * 3 // 5), sources, size)


def _code_card(body: str, subjects: list[Symbol], size: int) -> str:
    if not subjects:
        return _fill("", [*_COMMENT.findall(body), body], size * 2 // 3)
    large = [symbol for symbol in subjects if prominence(symbol) > VALUE or symbol.doc] or subjects
    main = sorted(large, key=lambda symbol: symbol.first_line - symbol.last_line)[:8]
    owner = _spaced(main[0].container.rpartition(".")[2])
    names = ", ".join(dict.fromkeys(_spaced(symbol.name) for symbol in main))
    docs = ". ".join(dict.fromkeys(_sentence(symbol.doc) for symbol in main[:3] if symbol.doc))
    start = f"{_shorten(f'{owner} {names}', size * 2 // 5)}: {docs}"
    return _fill(_shorten(start, size * 3 // 4), [*_COMMENT.findall(body), body], size)


def _test_card(chunk: Chunk, subjects: list[Symbol]) -> str:
    """The names of tests say what they are about, and their bodies are alike."""
    return _fill("", [symbol.name for symbol in subjects if symbol.line >= chunk.line], _BRIEF_CARD)


def _in_tests(symbol: Symbol) -> bool:
    """Rust and Zig keep tests in the file that they test."""
    return (symbol.container or symbol.name).partition(".")[0] == "tests"


def _fill(start: str, sources: Iterable[str], size: int) -> str:
    """`start`, and then each word of `sources` that is new and no keyword, as far as there is room."""
    seen = set(words(start))
    card = start
    for word in (word for source in sources for word in words(source)):
        if len(card) >= size:
            break
        if len(word) > 1 and word not in seen and word not in _KEYWORDS and not word.isdigit():
            seen.add(word)
            card += " " + word
    return _shorten(card, size)


def _spaced(name: str) -> str:
    return " ".join(words(name))


def _sentence(doc: str) -> str:
    first = _SENTENCE_END.split(doc[:400].strip("/*!#-| \n"), 1)[0]
    return _shorten(" ".join(words(without_tags(first))), 160)


def _shorten(text: str, size: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= size else text[:size].rsplit(" ", 1)[0]
