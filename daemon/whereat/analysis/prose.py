"""Finds the headings of Markdown, reStructuredText, AsciiDoc, HTML, mail and plain text, and their tags."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from whereat.analysis.model import MAX_SYMBOLS, Symbol

HEADING = "heading"
_LONGEST_TITLE = 200
_DEEPEST = 9
_LONGEST_FRONT_MATTER = 200

_FENCE = re.compile(r"[ \t]*(`{3,}(?!.*`)|~{3,})")
_HASHES = re.compile(r" {0,3}(#{1,6})[ \t]+(?=\S)")
_EQUALS = re.compile(r"(={1,6})[ \t]+(?=\S)")
_ASCIIDOC_BLOCK = re.compile(r"([-./+])\1{3,}")
_FRONT_TITLE = re.compile(r"""title[ \t]*[:=][ \t]*["']?(?=[^\s>|])""", re.I)
# The key's line, and the lines of its list.
_FRONT_TAGS = re.compile(r"^tags?[ \t]*[:=](.*(?:\n(?:[ \t\]-].*)?$)*)", re.I | re.M)
_FRONT_TAG = re.compile(r""""([^"]*)"|'([^']*)'|#[ \t].*|-(?!\S)|([^\s,\[\]"'][^,\[\]\n]*)""")
_ANCHOR = re.compile(r"\{#[\w-]+\}$")
_RULE_CHARACTERS = frozenset("=-~^\"'`#*+_:.")
_DAY = re.compile(r"[-=#*\[ ]{0,8}((?:Day changed|Log opened) [\w :,]{6,40}|\d{4}-\d\d-\d\d)[-=#*\] ]{0,8}")
_HTML_HEADING = re.compile(r"<!--|<(script|style|title|h[1-6])(?:\s[^<>]*)?>", re.I)
_TAG = re.compile(r"<[^<>]*>")


class _Heading(NamedTuple):
    title: str
    level: int
    line: int
    column: int
    first_line: int


def headings(lines: list[str], language: str) -> list[Symbol]:
    """Each heading, with its section as its span and the headings above it as its container."""
    found = [each for each in _FINDERS[language](lines) if each.title][:MAX_SYMBOLS]
    ends = [len(lines)] * len(found)
    containers = []
    above: list[int] = []
    for index, heading in enumerate(found):
        while above and found[above[-1]].level >= heading.level:
            closed = above.pop()
            ends[closed] = max(heading.first_line - 1, found[closed].line)
        containers.append(".".join(found[each].title[:_LONGEST_TITLE] for each in above))
        above.append(index)
    return [
        Symbol(title[:_LONGEST_TITLE], HEADING, container, line, column, first_line, end, "", "")
        for (title, _, line, column, first_line), container, end in zip(found, containers, ends, strict=True)
    ]


def front_matter_tags(text: str) -> frozenset[str]:
    """As `fold_tag` spells them. They are a list of YAML or TOML, or one line with commas or spaces."""
    lines = text.split("\n", _LONGEST_FRONT_MATTER) if text.startswith(("---", "+++")) else []
    tags: list[str] = []
    for value in _FRONT_TAGS.findall("\n".join(lines[1 : max(_front_matter_length(lines) - 1, 0)])):
        items = [
            double or single or bare.partition(" # ")[0] for double, single, bare in _FRONT_TAG.findall(value)
        ]
        is_list = "," in value or value.lstrip().startswith(("[", "-"))
        tags += items if is_list else " ".join(items).split()
    return frozenset(map(fold_tag, tags)) - {""}


def fold_tag(tag: str) -> str:
    return unicodedata.normalize("NFC", tag.strip().lstrip("#")).casefold()


def without_tags(markup: str) -> str:
    return html.unescape(_TAG.sub(" ", markup))


def _front_matter_length(lines: list[str]) -> int:
    if lines and (mark := lines[0].rstrip()) in ("---", "+++"):
        numbered = enumerate(lines[1:_LONGEST_FRONT_MATTER], 2)
        return next((number for number, line in numbered if line.rstrip() == mark), 0)
    return 0


def _rule(line: str) -> str:
    """The character that the line repeats, if it is an underline."""
    if line[:1] not in _RULE_CHARACTERS:
        return ""
    line = line.rstrip()
    return line[0] if len(line) >= 2 and not line.strip(line[0]) else ""


def _markdown(lines: list[str]) -> Iterator[_Heading]:
    start = _front_matter_length(lines)
    for number, line in enumerate(lines[:start], 1):
        if key := _FRONT_TITLE.match(line):
            yield _Heading(line[key.end() :].rstrip("\"' \t"), 0, number, key.end() + 1, 1)
            break
    fence, paragraph = "", 0
    for number, line in enumerate(lines[start:], start + 1):
        paragraph = paragraph + 1 if line.strip() and not fence else 0
        if fence:
            if line.lstrip().startswith(fence) and not line.strip().strip(fence[0]):
                fence = ""
        elif opened := _FENCE.match(line):
            fence = opened[1]
        elif hashes := _HASHES.match(line):
            title = _ANCHOR.sub("", line[hashes.end() :].rstrip()).rstrip()
            if (unclosed := title.rstrip("#")).endswith(" "):
                title = unclosed.rstrip()
            yield _Heading(title, len(hashes[1]), number, hashes.end() + 1, number)
            paragraph = 0
        elif (
            paragraph == 2 and (rule := _rule(line)) in ("=", "-") and lines[number - 2][0] not in " \t-*>|<"
        ):
            yield _Heading(lines[number - 2].rstrip(), 1 if rule == "=" else 2, number - 1, 1, number - 1)
            paragraph = 0


def _underlined(lines: list[str]) -> Iterator[_Heading]:
    """reStructuredText's rule, which plain text follows too: a style's level is its order of appearance."""
    levels: dict[tuple[str, bool], int] = {}
    used = -1
    for index in [index for index, line in enumerate(lines) if line[:1] in _RULE_CHARACTERS]:
        rule = _rule(lines[index])
        if not rule or index - 1 <= used or _rule(above := lines[index - 1]) or not (title := above.strip()):
            continue
        overlined = index - 2 > used and _rule(lines[index - 2]) == rule
        starts_block = index - 2 <= used or not lines[index - 2].strip()
        long_enough = len(lines[index].rstrip()) >= min(len(title), 4)
        if long_enough and (overlined or (starts_block and not above[0].isspace())):
            level = min(levels.setdefault((rule, overlined), len(levels) + 1), _DEEPEST)
            yield _Heading(title, level, index, above.index(title) + 1, index - overlined)
            used = index


def _plain(lines: list[str]) -> Iterator[_Heading]:
    """Underlined headings, or else the days of a chat log or diary."""
    underlined = list(_underlined(lines))
    yield from underlined
    for number, line in enumerate([] if underlined else lines, 1):
        if day := _DAY.fullmatch(line):
            yield _Heading(day[1].rstrip(), 1, number, day.start(1) + 1, number)


def _extracted(lines: list[str]) -> Iterator[_Heading]:
    """The pages of a PDF or the headings of a Word file, as `extraction` writes them."""
    for number, line in enumerate(lines, 1):
        if line.startswith("#"):
            hashes, _, title = line.partition(" ")
            yield _Heading(title, len(hashes), number, len(hashes) + 2, number)


def _asciidoc(lines: list[str]) -> Iterator[_Heading]:
    block = ""
    for number, line in enumerate(lines, 1):
        if block:
            block = "" if line.rstrip() == block else block
        elif _ASCIIDOC_BLOCK.fullmatch(line.rstrip()):
            block = line.rstrip()
        elif equals := _EQUALS.match(line):
            yield _Heading(line[equals.end() :].rstrip(), len(equals[1]), number, equals.end() + 1, number)


def _mail(lines: list[str]) -> Iterator[_Heading]:
    """Each message's subject."""
    from email.policy import default

    message = 1
    for number, line in enumerate(lines, 1):
        if line.startswith("From ") and not lines[number - 2].strip():
            message = number
        elif not line.strip():
            message = 0
        elif message and line[:8].lower() == "subject:":
            subject = line[8:].lstrip()
            column = len(line) - len(subject) + 1
            for folded in lines[number : number + 4]:
                if not folded.startswith((" ", "\t")):
                    break
                subject += folded
            decoded = str(default.header_factory("subject", subject[: 10 * _LONGEST_TITLE]))
            yield _Heading(" ".join(decoded.split()), 1, number, column, message)
            message = 0


def _html(lines: list[str]) -> Iterator[_Heading]:
    text = "\n".join(lines)
    position = counted = 0
    number = 1
    while opened := _HTML_HEADING.search(text, position):
        tag = (opened[1] or "").lower()
        hidden = tag in ("", "script", "style")
        limit = len(text) if hidden else opened.end() + 10 * _LONGEST_TITLE
        closed = re.compile(f"</{tag}" if tag else "-->", re.I).search(text, opened.end(), limit)
        position = closed.end() if closed else len(text) if hidden else opened.end()
        if closed and not hidden:
            number += text.count("\n", counted, opened.end())
            counted = opened.end()
            title = " ".join(without_tags(text[counted : closed.start()]).split())
            column = counted - text.rfind("\n", 0, counted)
            # A template's placeholder is no title.
            if "{{" not in title and "{%" not in title:
                yield _Heading(title, 0 if tag == "title" else int(tag[1]), number, column, number)


_FINDERS: dict[str, Callable[[list[str]], Iterator[_Heading]]] = {
    "markdown": _markdown,
    "mdx": _markdown,
    "rst": _underlined,
    "asciidoc": _asciidoc,
    "html": _html,
    "mail": _mail,
    "pdf": _extracted,
    "docx": _extracted,
    "text": _plain,
}
