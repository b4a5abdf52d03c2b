"""Turns code into lines of HTML, with colours, marked words, and a link on each name.

Pygments cuts the text into tokens. Each token is cut again at line ends, so that no element spans two lines,
and at the ends of any marked word. A name's link is only a fragment, `#L12C5`, because a long file has tens
of thousands: the page's script asks about that place.
"""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from markupsafe import Markup
from pygments import lexers, token
from pygments.util import ClassNotFound

from whereat.analysis.languages import LANGUAGES

# A longer line is minified code or data, on which some lexers take minutes.
LONGEST_COLOURED_LINE = 5000

# The first and the last column, plus one, of each marked word, by line.
Marks = Mapping[int, Sequence[tuple[int, int]]]

# Within one token, a dash or a closing mark is part of the name, as in Lisp and Ruby.
_NAME = re.compile(r"[^\W\d](?:[\w-]*\w)?[?!]?")
# A kind of token that is not here has the style of its nearest ancestor that is.
_STYLES = {
    token.Comment: "c",
    token.Comment.Preproc: "k",
    token.Comment.PreprocFile: "s",
    token.Keyword: "k",
    token.Keyword.Constant: "m",
    token.Keyword.Type: "t",
    token.Operator.Word: "k",
    token.Literal: "m",
    token.Literal.Scalar: "s",
    token.String: "s",
    token.String.Escape: "m",
    token.String.Interpol: "m",
    token.Name.Attribute: "m",
    token.Name.Builtin: "m",
    token.Name.Constant: "m",
    token.Name.Class: "t",
    token.Name.Exception: "t",
    token.Name.Decorator: "f",
    token.Name.Function: "f",
    token.Name.Tag: "g",
    token.Generic.Heading: "h",
    token.Generic.Subheading: "h",
    token.Generic.Inserted: "g",
    token.Generic.Deleted: "k",
    token.Generic.Prompt: "c",
    token.Token: "",
}
CLASSES = frozenset(filter(None, _STYLES.values()))


class Line(NamedTuple):
    number: int
    html: Markup


def highlighted(
    text: str,
    file_name: str = "",
    language: str = "",
    first: int = 1,
    marks: Marks | None = None,
    linked: bool = False,
) -> list[Line]:
    """`first` is the number of the text's first line. `language` is the index's, or a fence's in Markdown."""
    lines: list[list[str]] = [[]]
    number, column, marks = first, 1, marks or {}
    for kind, value in _tokens(text, _lexer(file_name, language)):
        style, is_name = _style(kind)
        for index, piece in enumerate(value.split("\n")):
            if index:
                lines.append([])
                number, column = number + 1, 1
            if not piece:
                continue
            if number in marks:
                html = _marked(piece, column, marks[number])
            elif linked and is_name:
                html = _linked(piece, number, column)
            else:
                html = escape(piece, quote=False)
            lines[-1].append(f'<span class="{style}">{html}</span>' if style else html)
            column += len(piece)
    # The last is what follows the line break that `_tokens` adds.
    return [Line(number, Markup("".join(parts))) for number, parts in enumerate(lines[:-1], first)]


@functools.lru_cache(maxsize=1024)
def _lexer(file_name: str, language: str) -> Any:
    """The index knows whose a shared extension such as `.h` or `.m` is, and the name may tell a dialect."""
    by_name = lexers.find_lexer_class_for_filename(file_name)
    try:
        by_language = lexers.find_lexer_class_by_name(language)
    except ClassNotFound:
        return by_name
    is_dialect = by_name and (language not in LANGUAGES or issubclass(by_name, by_language))
    return by_name if is_dialect else by_language


def _tokens(text: str, lexer: Any) -> Iterable[tuple[Any, str]]:
    """They add up to the text and one more line break."""
    whole = text + "\n"
    if lexer and max(map(len, whole.split("\n"))) <= LONGEST_COLOURED_LINE:
        # An excerpt of PHP lacks the tag that starts its code.
        tokens = list(lexer(stripnl=False, startinline="<?" not in text).get_tokens(whole))
        # Some lexers drop or change characters.
        if "".join(value for _, value in tokens) == whole:
            return tokens
    return [(token.Text, whole)]


@functools.cache
def _style(kind: Any) -> tuple[str, bool]:
    """A token's class in the style sheet, and whether it holds names. Some lexers take types for keywords."""
    style = next(_STYLES[ancestor] for ancestor in reversed(kind.split()) if ancestor in _STYLES)
    return style, kind in token.Name or kind in token.Keyword.Type


def _linked(piece: str, line: int, column: int) -> str:
    """One token may hold several names, as `os.path` does, or a sign, as `@cache` does."""
    parts, done = [], 0
    for name in _NAME.finditer(piece):
        parts.append(escape(piece[done : name.start()], quote=False))
        parts.append(f'<a href="#L{line}C{column + name.start()}">{name[0]}</a>')
        done = name.end()
    return "".join(parts) + escape(piece[done:], quote=False)


def _marked(piece: str, column: int, marks: Sequence[tuple[int, int]]) -> str:
    parts, done = [], 0
    for first, past in sorted(marks):
        start, end = max(first - column, done), min(past - column, len(piece))
        if start < end:
            parts.append(f"{escape(piece[done:start])}<mark>{escape(piece[start:end])}</mark>")
            done = end
    return "".join(parts) + escape(piece[done:])
