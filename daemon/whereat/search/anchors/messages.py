"""Finds the string literal that made a message.

A literal is cut into pieces at its blanks (`%s`, `{name}`, `${x}` and the like). It fits a message that has
all of those pieces, in order. Fitting literals that stand close together count as one, which covers every
way of joining strings with no knowledge of a language. The more of the message's words they supply, the
likelier it is that they made it.
"""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

_LITERAL = re.compile(
    r'"""(.{4,600}?)"""|"((?:[^"\\\n]|\\.){4,600})"|(?<![A-Za-z]{3})\'((?:[^\'\\\n]|\\.){4,600})\''
    r"|`((?:[^`\\]|\\.){4,600})`|\"[^\"\n]{0,3}\"|'[^'\n]{0,3}'",
    re.S,
)
_BLANK = re.compile(
    r"%(?:\(\w+\)|<\w+>|\[\d+\]|\d+\$)?[-+#0.*\d]*(?:hh?|ll?|z)?[a-zA-Z@]|[$#%]?\{+[^{}]*\}+|\$\w+(?:->\w+)*"
    r"|\\\([^()]*\)|(?<!\w):[a-z_]{3,}|\\(?:u\w{4}|x\w\w|[nt])"
)
_WORD = re.compile(r"[^\W_]+")
# What a program fills in: quoted text, and anything with a digit, a path or the look of a name.
_VALUE = re.compile(r"""(?<!\w)(?:'[^']*'|"[^"]*"|`[^`]*`)|\S*(?:\d|\w[./_]\w|[a-z][A-Z])\S*""")
# What a runtime or a logger puts before a message.
_LABEL = re.compile(
    r"^.{0,120}?(?:(?i:error|exception|warning|panic|fatal)(?:\[\w+\])?:"
    r"|\b(?:ERROR|WARN(?:ING)?|INFO|FATAL)\W?) "
)
_PRINTED = re.compile(r"[:=(\[<]|^[A-Z].*[.!]$")
_QUESTION = re.compile(r"(?:how|where|what|which|why|who) ", re.I)
_MOST_LINES_APART = 2
_FEWEST_WORDS = 2
# So many words in order are no accident, however much else the message has.
_TELLING_WORDS, _TELLING_PLAIN_WORDS = 3, 5
_TELLING_SHARE = 0.6


class Fit(NamedTuple):
    line: int  # From 0, in the text that was searched.
    words: int  # How many of the message's words the literal supplies.
    explains: bool  # Whether that is enough to say that it made the message.


class _Fitting(NamedTuple):
    line: int
    last_line: int
    start: int  # In the message.
    end: int
    words: int


class Message:
    def __init__(self, text: str) -> None:
        self.text = text
        self.fixed_text = _VALUE.sub(" ", _LABEL.sub("", text))
        self._fixed_words = len(_WORD.findall(self.fixed_text))
        # Whether it has no value, label or mark that a program would print.
        self.is_plain = self.fixed_text == text and not _PRINTED.search(text)
        self.is_a_question = bool(_QUESTION.match(text)) and not _PRINTED.search(text)
        self._text = f" {_plain(text)} "
        self._pairs = set(map(" ".join, itertools.pairwise(self._text.split())))

    def fit(self, source: str) -> Fit | None:
        """The literal, or the run of literals, in some source text that supplies most of the message."""
        # A quick test: nearly every message has two fixed words side by side.
        if not any(map(source.casefold().__contains__, self._pairs)):
            return None
        best: _Fitting | None = None
        run: _Fitting | None = None
        for each in self._fitting(source):
            if run and each.line - run.last_line <= _MOST_LINES_APART and each.start >= run.end - 1:
                run = run._replace(last_line=each.last_line, end=each.end, words=run.words + each.words)
            elif not run or each.line > run.last_line or each.words > run.words:
                run = each
            if not best or run.words > best.words:
                best = run
        if not best or best.words < _FEWEST_WORDS:
            return None
        # Two or three plain words that are the whole query are as likely a topic as a message.
        is_a_topic = best.words < 4 and best.words == self._text.count(" ") - 1
        enough = min(
            _TELLING_PLAIN_WORDS if self.is_plain else _TELLING_WORDS, _TELLING_SHARE * self._fixed_words
        )
        return Fit(best.line, best.words, best.words >= enough and not is_a_topic)

    def _fitting(self, source: str) -> Iterator[_Fitting]:
        for found in _LITERAL.finditer(source):
            literal = found[found.lastindex] if found.lastindex else ""
            # One word alone is a key or a name, and no part of a sentence.
            if " " in literal and (span := self._span(literal)):
                line = source.count("\n", 0, found.start())
                yield _Fitting(line, line + literal.count("\n"), *span)

    def _span(self, literal: str) -> tuple[int, int, int] | None:
        """Where a literal starts and ends in the message, and how many words it supplies."""
        start, end, words = -1, 0, 0
        for piece in _BLANK.split(literal):
            if plain := _plain(piece):
                # A blank may finish a word, as in `file%s`.
                if (at := self._text.find(" " + plain, end)) < 0:
                    return None
                start, end = at if start < 0 else start, at + 1 + len(plain)
                words += plain.count(" ") + 1
        return (start, end, words) if words else None


def _plain(text: str) -> str:
    """Only words, since quotes and escapes are spelled one way in source and another when printed."""
    return " ".join(_WORD.findall(text.casefold()))
