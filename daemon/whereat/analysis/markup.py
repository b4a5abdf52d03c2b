"""Finds what a page of Markdown or reStructuredText points at: other files, and the symbols of code.

One pattern for each language passes over the text, and skips its code blocks and comments. What it finds is
kept as written, since what a link or a name means depends on other files.
"""

import enum
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

# Sphinx's sources are often `.txt`.
_IS_MARKDOWN = {"markdown": True, "mdx": True, "rst": False, "text": False}
PAGE_LANGUAGES = tuple(_IS_MARKDOWN)


class Form(enum.IntEnum):
    """How a link names its file."""

    URL = 0  # `[text](../page.md)`, or an included file.
    WIKI = 1  # `[[Page]]`
    DOCUMENT = 2  # Sphinx's `:doc:`, or an entry of a toctree, which may be a glob.
    LABEL = 3  # Sphinx's `:ref:`
    MODULE = 4  # Sphinx's `:mod:`
    QUOTED = 5  # A path in backticks.


class Link(NamedTuple):
    form: int
    target: str
    line: int
    column: int


class Mention(NamedTuple):
    """A name in backticks, in a role of Sphinx or in a directive that describes it."""

    name: str
    qualifier: str  # What is written before the name, joined by dots.
    module: str  # The module and the class that Sphinx takes the page to be about here.
    owner: str
    is_marked: bool  # Whether a role, a directive or parentheses say that it is a symbol.
    line: int
    column: int


class Markup(NamedTuple):
    links: list[Link]
    mentions: list[Mention]
    labels: list[str]  # What a `Form.LABEL` can name in this page.


# Each choice starts with a fixed character, which lets the engine skip all others.
_MARKDOWN = re.compile(
    r"""
      \n[ \t>]*+(?:(?:[-*+]|\d+\.)[ ]++)?(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)
        (?s:.*?)(?:\n[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)
    | \n[ ]{0,3}\[[^\]\n^][^\]\n]*+\]:[ \t]*+<?(?P<defined>[^\s<>]++)
    | \n\((?P<label>[\w.:-]++)\)=
    | \n:::[ ](?P<described>\w++(?:\.\w++)++)$
    | <!--(?s:.*?)(?:-->|\Z)
    | <(?:a|img)\s[^<>]{0,300}?(?:href|src)=["'](?P<tagged>[^"'<>]++)
    | \\[\[\]`]
    | \{(?P<role>[\w:]++)\}`(?P<played>[^`]{1,300}+)`
    | `(?P<more>`*+)(?P<span>[^\n]{1,500}?(?:\n[^\n]{1,300}?)??)(?<!`)`(?P=more)(?!`)
    | \[\[(?P<wiki>[^\[\]|\#\n]++)[^\[\]\n]*+\]\]
    | \]\([ \t]*+(?:<(?P<bracketed>[^<>\n]++)>|(?P<url>(?:[^\s()]|\([^\s()]*+\))++))
    """,
    re.M | re.X,
)
_RST = re.compile(
    r"""
      \.\.[ ](?:_`?(?P<label>[^:`\n]++)`?:[ \t]*+(?P<defined>\S*+)
              | (?P<directive>[\w-]++(?::[\w-]++)?)::[ \t]*+(?P<argument>[^\n]*+))
    | :(?P<role>[\w-]++(?::[\w-]++)?):`(?P<played>[^`]{1,300}+)`
    | `(?<![\w`]`)(?:`(?P<span>[^`\n]++(?:\n[^`\n]++)?)``
                    | [^`<]{0,300}+(?:<(?P<url>[^`<>]++)>)?`_
                    | (?P<bare>[^`\s]++)`)
    """,
    re.X,
)
_NAME = re.compile(
    r"[~.@]*+(?:new |await )?((?:[^\W\d][\w$]*+(?:\(\))?(?:\.|::|#|->|\\))*)"
    r"([^\W\d][\w$]*+(?:-\w++)*+[?!]?)(\(.*)?",
    re.S,
)
_WORD = re.compile(r"[\w$]+")
_PATH = re.compile(r"((?:[\w.@+-]*+/)*+[\w.@+-]+\.[A-Za-z]\w{0,9})(?::[\w:.-]+)?")
_TITLED = re.compile(r"(?<=<)[^<>]+(?=>$)")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*:|//")

_FORMS = {
    "doc": Form.DOCUMENT,
    **dict.fromkeys(("ref", "numref"), Form.LABEL),
    **dict.fromkeys(("mod", "module", "automodule"), Form.MODULE),
    **dict.fromkeys(("download", "include", "literalinclude", "image", "figure"), Form.URL),
}
_SETS_MODULE = ("module", "currentmodule", "automodule")
_TYPES = frozenset({"class", "exc", "exception", "struct", "enum", "type"})
_SYMBOLS = _TYPES | frozenset(
    """any attr attribute classmethod const data deco decorator func function macro member meth method obj
    property staticmethod var""".split()  # noqa: SIM905
)
# Other roles, such as a project's own `:setting:`, are read as backticks are.
_NO_CODE = frozenset(
    {"abbr", "command", "dfn", "guilabel", "kbd", "math", "menuselection", "program", "term"}
)


def markup(text: str, language: str) -> Markup:
    reader = _Reader(text)
    for found in (_MARKDOWN if _IS_MARKDOWN[language] else _RST).finditer(reader.text):
        reader.take(found)
    return reader.found


class _Reader:
    def __init__(self, text: str) -> None:
        # So that a line feed precedes every line.
        self.text = "\n" + text
        self.found = Markup([], [], [])
        self._module = self._owner = ""
        self._line = self._counted = 0

    def take(self, found: re.Match[str]) -> None:
        if not (group := found.lastgroup):
            return
        written, start = found[group], found.start(group)
        match group:
            case "span" | "bare":
                self._quoted(written.strip(), start + len(written) - len(written.lstrip()))
            case "played":
                self._role(found["role"].rpartition(":")[2], *_target(written, start))
            case "argument":
                self._directive(found["directive"].rpartition(":")[2], found)
            case "described":
                self._mention(written, start, is_marked=True)
            case "wiki":
                # In a table, the bar before a link's title has a backslash.
                self._link(Form.WIKI, written.rstrip("\\").strip(), start)
            case "label" | "defined" if found["label"] and not found["defined"]:
                self.found.labels.append(_label(found["label"]))
            case "url" | "bracketed" | "defined" | "tagged":
                self._link(Form.URL, written, start)

    def _role(self, role: str, target: str, start: int) -> None:
        if role in _FORMS:
            self._link(_FORMS[role], target, start)
        elif role in _SYMBOLS:
            self._mention(target, start, is_marked=True)
        elif role not in _NO_CODE:
            self._quoted(target, start)

    def _directive(self, name: str, found: re.Match[str]) -> None:
        argument, start, kind = found["argument"].rstrip(), found.start("argument"), name.removeprefix("auto")
        if name in _SETS_MODULE:
            self._module, self._owner = argument, ""
        if name == "toctree":
            for entry, at in self._entries(found):
                self._link(Form.DOCUMENT, *_target(entry, at))
        elif name in _FORMS:
            self._link(_FORMS[name], argument, start)
        elif kind in _SYMBOLS:
            if kind in _TYPES or kind == "function":
                self._owner = ""
            if self._mention(argument, start, is_marked=True) and kind in _TYPES:
                self._owner = self.found.mentions[-1].name

    def _entries(self, directive: re.Match[str]) -> Iterator[tuple[str, int]]:
        """The lines of a directive's block that are no options, each with its offset."""
        margin = directive.start() - self.text.rfind("\n", 0, directive.start())
        line = re.compile(rf"\n(?:[ \t]{{{margin},}}+(\S[^\n]*+)|[ \t]*+(?=\n))")
        found: re.Match[str] | None = directive
        while found and (found := line.match(self.text, found.end())):
            if found[1] and not found[1].startswith(":"):
                yield found[1].rstrip(), found.start(1)

    def _quoted(self, written: str, start: int) -> None:
        """`cart.py` and `cart.total` look alike, so either is taken for both a file and a symbol."""
        if "." in written and (path := _PATH.fullmatch(written)):
            self._link(Form.QUOTED, path[1], start)
        self._mention(written, start, is_marked=False)

    def _mention(self, written: str, start: int, is_marked: bool) -> bool:
        if not (found := _NAME.fullmatch(written)):
            return False
        qualifier, place = ".".join(_WORD.findall(found[1])), self._place(start + found.start(2))
        is_marked |= bool(found[3])
        self.found.mentions.append(Mention(found[2], qualifier, self._module, self._owner, is_marked, *place))
        return True

    def _link(self, form: Form, target: str, start: int) -> None:
        if form in (Form.URL, Form.DOCUMENT) and _ELSEWHERE.match(target):
            return
        if form is Form.URL:
            target = unquote(target.partition("#")[0].partition("?")[0])
        if target := _label(target) if form is Form.LABEL else target:
            self.found.links.append(Link(int(form), target, *self._place(start)))

    def _place(self, offset: int) -> tuple[int, int]:
        """An offset may be before the last one, as when a pattern matches inside a toctree."""
        count, last = self.text.count, self._counted
        self._line += count("\n", last, offset) - count("\n", offset, last)
        self._counted = offset
        return self._line, offset - self.text.rfind("\n", 0, offset)


def _target(written: str, start: int) -> tuple[str, int]:
    """Of `title <target>`, or of a target alone; and its offset."""
    found = _TITLED.search(written) if written.endswith(">") else None
    target, start = (found[0], start + found.start()) if found else (written, start)
    return target.lstrip("~!"), start + len(target) - len(target.lstrip("~!"))


def _label(written: str) -> str:
    return " ".join(written.lower().split())
