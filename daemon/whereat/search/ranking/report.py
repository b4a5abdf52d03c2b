"""Reads the body of a long query, such as a bug report, into prose, code, messages and names.

Each line is taken for a sentence or for code, by its look and by Markdown's fences. What a form put there
and not its writer, such as comments, addresses and lists of versions, is left out.
"""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from whereat.analysis.stop_words import STOP_TERMS, STOP_WORDS
from whereat.analysis.terms import count_terms, words

# Each term and name costs a look-up in the index.
_MOST_TERMS = 256
_MOST_NAMES = 48
_MOST_MESSAGES = 4
_LONGEST_MESSAGE = 400
_PROSE_EMBEDDED = 700
_LONGEST_HEADLINE = 200
_FEWEST_HEADLINE_WORDS = 3
_PLAIN_SHARE = 0.55

_COMMENT = re.compile(r"<!--.{0,2000}?-->", re.S)
_ADDRESS = re.compile(r"\bhttps?://\S+")
_FENCE = re.compile(r"\s*(?:```|~~~|\{\{\{$|\}\}\}$)")
_VERSION_ROW = re.compile(r"[\s*-]*[\w.-]{1,40}(?: version)?\s*(?::|==|@| )\s*(?:v?\d+\.\d\S*|None)\s*$")
_STATEMENT = re.compile(
    r"\t|  {3}|\s*(?:>>>|\.\.\. |\$ |(?:def|class|import|return|func|let|const) |from \S+ import)"
)
_PLAIN_WORD = re.compile(r"(?<!\S)[\"'(*]*[^\W\d_]+(?:['’-][^\W\d_]+)*[\"')*.,:;?!]*(?!\S)")
_MESSAGE = re.compile(r"(?:error|exception|warning|panic|fatal|failed)(?:\[\w+\])?[\]:] +(\S+ .*)", re.I)
_QUOTED_SENTENCE = re.compile(r"[\"“`]([^\"“”`\n ]+(?: [^\"“”`\n ]+){2,40})[\"”`]")
_SENTENCE_END = re.compile(r"(?<=\w\w[.?!]) ")
_NAME = re.compile(r"(?<!\w)(`|[.@])?([^\W\d]\w{0,79}(?:(?:\.|::|#|->)[^\W\d]\w{0,79}){0,8})(\()?")
_LIKE_CODE = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[_.:#>]")
_BEFORE_A_SENTENCE = re.compile(r"(?:^|[.?!:*#>-])\s*$")


@dataclass(frozen=True)
class Report:
    """The mappings count how often the text has each key."""

    prose: str  # Its opening sentences, for the embedding model.
    prose_words: int
    terms: Mapping[str, int]
    names: Mapping[str, int]  # What is written as code, as it is written.
    prose_names: Mapping[str, int]  # Those that its sentences speak of, and not only its examples.
    messages: tuple[str, ...]  # What may have been printed by the program.


def cleaned(text: str) -> str:
    return _COMMENT.sub("", text)


def headline_of(lines: list[str]) -> str:
    """The first line, or its first sentence. One as short as "Describe the bug" takes the next with it."""
    headline = ""
    for line in lines:
        if not _FENCE.match(line):
            start = _ADDRESS.sub("", line[: 5 * _LONGEST_HEADLINE])
            if len(start) > _LONGEST_HEADLINE:
                start = _SENTENCE_END.split(start, 1)[0][:_LONGEST_HEADLINE]
            headline = f"{headline} {start}".strip()[: 2 * _LONGEST_HEADLINE]
            if sum(word not in STOP_WORDS for word in words(headline)) >= _FEWEST_HEADLINE_WORDS:
                break
    return headline


def read_report(lines: list[str], functions: list[str]) -> Report:
    """`lines` are without their stack frames, and `functions` are what those frames name."""
    sentences, code = list[str](), list[str]()
    for line, is_code in _classified(lines):
        (code if is_code else sentences).append(line)
    prose, rest = "\n".join(sentences), "\n".join([*code, *functions])
    prose_terms, prose_names = _terms(prose), Counter(_names(prose))
    terms, names = prose_terms + _terms(rest), prose_names + Counter(_names("\n".join(code)))
    # Rarity is not known before the look-up. Of equally frequent terms, a longer one is likely to be rarer.
    kept = heapq.nlargest(_MOST_TERMS, terms, key=lambda term: (terms[term] + prose_terms[term], len(term)))
    kept_names = heapq.nlargest(_MOST_NAMES, names, key=lambda name: names[name] + 2 * prose_names[name])
    return Report(
        prose=" ".join(prose[: 2 * _PROSE_EMBEDDED].split())[:_PROSE_EMBEDDED],
        prose_words=len(prose.split()),
        terms={term: terms[term] for term in kept},
        names={name: names[name] for name in kept_names},
        prose_names={name: prose_names[name] for name in kept_names if name in prose_names},
        messages=_messages(lines),
    )


def _classified(lines: list[str]) -> Iterator[tuple[str, bool]]:
    """Each line that says something, and whether it is code."""
    fenced = False
    for line in lines:
        if _FENCE.match(line):
            fenced ^= line.count("```") != 2
        elif (text := _ADDRESS.sub("", line)).strip() and not _VERSION_ROW.match(text):
            is_plain = len(_PLAIN_WORD.findall(text)) >= _PLAIN_SHARE * len(text.split())
            yield text, fenced or not is_plain or bool(_STATEMENT.match(text))


def _terms(text: str) -> Counter[str]:
    counts = count_terms(text).items()
    return Counter({term: count for term, count in counts if term not in STOP_TERMS and not _is_noise(term)})


def _is_noise(term: str) -> bool:
    """One letter or a small number, as examples are full of."""
    return term.isascii() and (len(term) == 1 or (len(term) < 3 and term.isdigit()))


def _names(text: str) -> Iterator[str]:
    for found in _NAME.finditer(text):
        mark, name, call = found.groups()
        if mark or call or _LIKE_CODE.search(name):
            yield name
        elif name[0].isupper() and name.lower() not in STOP_WORDS:
            before = text[max(0, found.start() - 3) : found.start()]
            if not ("\n" in before or _BEFORE_A_SENTENCE.search(before)):
                yield name


def _messages(lines: list[str]) -> tuple[str, ...]:
    """What follows a word such as `Error:`, then quoted sentences, then the first lines as they are."""
    starts = [line[:_LONGEST_MESSAGE] for line in lines if " " in line.strip()]
    labelled = [found[1] for line in starts if (found := _MESSAGE.search(line))]
    quoted = [found[1] for line in starts for found in _QUOTED_SENTENCE.finditer(line)]
    return tuple(dict.fromkeys(map(str.strip, [*labelled, *quoted, *starts[:_MOST_MESSAGES]])))[
        :_MOST_MESSAGES
    ]
