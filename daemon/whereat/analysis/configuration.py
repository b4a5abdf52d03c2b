"""The outline of a configuration file: its keys, selectors, targets or stages.

Each format is scanned by a pattern and not parsed, so a template or a half-edited file has an outline too.
A list is no level: the keys of its items belong to the list's key. These entries are kept apart from the
symbols of code: they cut no chunk, and no name in code resolves to one.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from whereat.analysis.model import Symbol

KEY, SELECTOR, TARGET, STAGE = CONFIGURATION_KINDS = ("key", "selector", "target", "stage")

_MOST_BYTES = 64 * 1024
# As deep as `spring.jpa.properties.hibernate.dialect`.
_DEEPEST = 5
_LONGEST_NAME = 200
# Of a line, on average. More means that a program wrote it.
_MINIFIED_LINE = 1000

_YAML_LINE = re.compile(
    r"""^(?P<margin>[ ]*+)(?!\#|\{\{|\{%)(?=\S)(?P<dashes>(?:-(?:[ ]++|$))*+)
        (?:(?:"(?P<double>[^"\n]++)"|'(?P<single>[^'\n]++)'
             |(?P<plain>(?![?:]\s)[^\s"'\[\]{}&*!|>%<\#][^\n\#]*?))[ \t]*+:(?!\S))?
        [ \t]*+(?:[&!]\S*+[ \t]*+)*+(?P<value>[^\s\#])?.*""",
    re.M | re.X,
)
_JSON_TOKEN = re.compile(
    r"""(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|([\w$.+-]++))(\s*+:)?|//.*|/\*(?s:.*?)(?:\*/|\Z)|[\[\]{}]"""
)
_TOML_PART = re.compile(r""""([^"\n]*+)"|'([^'\n]*+)'|([\w-]++)""")
_TOML_NAME = r"""(?:"[^"\n]*+"|'[^'\n]*+'|[\w-]++)(?:[ \t]*+\.[ \t]*+(?:"[^"\n]*+"|'[^'\n]*+'|[\w-]++))*+"""
_TOML_START = re.compile(
    rf"^[ \t]*+(?:\[\[?[ \t]*+(?P<table>{_TOML_NAME})[ \t]*+\]\]?"
    rf"|(?P<key>{_TOML_NAME})[ \t]*+=)",
    re.M,
)
_TOML_VALUE = re.compile(
    rf"(?<=[{{,])\s*+(?P<key>{_TOML_NAME})[ \t]*+=|"
    r'''"""(?s:[^\\]|\\.)*?(?:"{3,5}|\Z)|'{3}(?s:.*?)(?:'{3,5}|\Z)|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|#.*|[\[\]{}\n]'''
)
_CSS_TOKEN = re.compile(
    r"""/\*(?s:.*?)(?:\*/|\Z)|//.*|url\([^)\n]*+\)|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|[#@]\{[^{}]*+\}|\\.|[{};]"""
)
_CSS_SELECTOR = re.compile(r"(?=[^\s,])(?:[^,(\[]|\((?:[^()]|\([^()]*+\))*+\)|\[[^\]]*+\])++")
_MAKE_RULE = re.compile(
    r"""^(?:override[ ]|export[ ])?define[ ](?s:.*?)(?:^endef|\Z)
      | (?<!\\\n)^(?!\$\((?:error|warning|info)|if|else)([^\s:=\#](?:\$\([^()\n]*+\)|[^\n:=\#])*+)::?+(?!:?=)
        (?![ \t]*+(?:(?:export|override)[ ]++)?[\w.-]++[ \t]*+[:+?!]*+=)
        (?:\\\n|.)*+(?:\n(?:\#.*\n|\n)*+\t(?:\\\n|.)*+)*+""",
    re.M | re.X,
)
_MAKE_TARGET = re.compile(r"(?:\$\([^()\n]*+\)|[^\s&])++")
_MAKE_SPECIAL = re.compile(r"\.[A-Z_]+")
_FROM = re.compile(
    r"^[ \t]*+FROM[ \t](?:\\\n|[ \t])*+(?:--\S++[\s\\]++)*+\S++"
    r"(?:[ \t](?:\\\n|[ \t])*+AS[ \t]++(\S++)|[ \t]*+$)",
    re.M | re.I,
)


@dataclass
class _Entry:
    name: str
    around: tuple[str, ...]
    start: int  # The offset of its name.
    end: int  # An offset in its last line.


class _TomlName(NamedTuple):
    names: list[str]  # From the top of the file.
    parts: list[re.Match[str]]  # The last of them, as far as they are written here.
    end: int


def outline(text: str, language: str) -> list[Symbol]:
    if (
        language not in _FORMATS
        or len(text) > _MOST_BYTES
        or len(text.encode(errors="replace")) > _MOST_BYTES
    ):
        return []
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    if len(text) > _MINIFIED_LINE * len(starts):
        return []
    kind, find = _FORMATS[language]
    symbols = []
    # All at once, since an entry's end is known only after those inside it.
    for each in list(find(text)):
        if 0 < len(each.name) <= _LONGEST_NAME and len(each.around) < _DEEPEST:
            line, last = bisect_right(starts, each.start), bisect_right(starts, max(each.start, each.end))
            column, container = each.start - starts[line - 1] + 1, ".".join(each.around)
            symbols.append(Symbol(each.name, kind, container, line, column, line, last, "", ""))
    return symbols


def _names(entries: list[_Entry]) -> tuple[str, ...]:
    return (*entries[-1].around, entries[-1].name)[: _DEEPEST + 1] if entries else ()


def _yaml(text: str) -> Iterator[_Entry]:
    entries: list[_Entry] = []
    margins: list[int] = []
    # The margin of the value that is being passed over.
    skipped, end = None, 0
    for line in _YAML_LINE.finditer(text):
        margin, dashes = len(line["margin"]), len(line["dashes"])
        group = "double" if line["double"] else "single" if line["single"] else "plain"
        if skipped is None or margin <= skipped:
            # A list may stand at the margin of its key.
            while margins and margins[-1] >= margin + bool(dashes):
                margins.pop()
                entries.pop().end = end
            if line[group]:
                entries.append(_Entry(line[group], _names(entries), line.start(group), 0))
                margins.append(margin + dashes)
                yield entries[-1]
                skipped = margins[-1] if line["value"] else None
            else:
                skipped = margin if line["value"] and (margin or dashes) else None
        end = line.start()
    for entry in entries:
        entry.end = end


def _json(text: str) -> Iterator[_Entry]:
    """Of one object. A file with a record on each line is data."""
    found: list[_Entry] = []
    entries: list[_Entry] = []
    depth = 0
    for token in _JSON_TOKEN.finditer(text):
        mark = token[0]
        if mark in ("{", "["):
            if not depth and (found or mark == "["):
                return
            depth += mark == "{"
        elif token[4] and depth:
            group = 1 if token[1] is not None else 2 if token[2] is not None else 3
            del entries[depth - 1 :]
            entries.append(_Entry(token[group], _names(entries), token.start(group), 0))
            found.append(entries[-1])
        elif mark in ("}", "]") and depth:
            depth -= mark == "}"
            if 0 < depth <= len(entries):
                entries[depth - 1].end = token.start()
    yield from found


def _toml(text: str) -> Iterator[_Entry]:
    """Each part of a dotted name is a key, which goes on for as long as the next names start with it."""
    entries: list[_Entry] = []
    for names, parts, end in _toml_names(text):
        while [entry.name for entry in entries] != names[: len(entries)]:
            entries.pop()
        for part in parts[len(entries) - len(names) :] if len(entries) < len(names) else ():
            group = part.lastindex or 0
            entries.append(_Entry(part[group], _names(entries), part.start(group), 0))
            yield entries[-1]
        for entry in entries:
            entry.end = end - 1


def _toml_names(text: str) -> Iterator[_TomlName]:
    """Each table and key where it is written, and a key again where its value ends."""
    table: list[str] = []
    position = 0
    while found := _TOML_START.search(text, position):
        written = _toml_name(found, "table", []) if found["table"] else _toml_name(found, "key", table)
        yield written
        if found["table"]:
            table, position = written.names, found.end()
            continue
        # For each open bracket, the key whose value it is in.
        holders: list[list[str]] = []
        latest, position = written.names, len(text)
        for token in _TOML_VALUE.finditer(text, found.end()):
            if token["key"] and holders and len(holders[-1]) <= _DEEPEST:
                yield (inline := _toml_name(token, "key", holders[-1]))
                latest = inline.names
            elif token[0] in ("[", "{"):
                holders.append(latest)
            elif token[0] in ("]", "}") and holders:
                latest = holders.pop()
                yield _TomlName(latest, [], token.end())
            elif token[0] == "\n" and not holders:
                position = token.start()
                break
        yield _TomlName(written.names, [], position)


def _toml_name(found: re.Match[str], group: str, around: list[str]) -> _TomlName:
    parts = list(_TOML_PART.finditer(found.string, *found.span(group)))
    return _TomlName([*around, *(part[part.lastindex or 0] for part in parts)], parts, found.end())


def _css(text: str) -> Iterator[_Entry]:
    """Each selector of a rule, and each at-rule that has a block. The frames of an animation are none."""
    blocks: list[list[_Entry]] = []
    start = 0
    for token in _CSS_TOKEN.finditer(text):
        mark = token[0]
        if mark == "{":
            around = _names(blocks[-1][:1]) if blocks else ()
            is_frame = bool(around) and "keyframes" in around[-1].partition(" ")[0]
            head = text[start : token.start()]
            names = (
                re.finditer(r"(?s)@.*", head)
                if head.lstrip().startswith("@")
                else _CSS_SELECTOR.finditer(head)
            )
            blocks.append(
                [_Entry(" ".join(each[0].split()), around, start + each.start(), 0) for each in names]
            )
            yield from () if is_frame else blocks[-1]
        elif mark == "}" and blocks:
            for entry in blocks.pop():
                entry.end = token.start()
        if mark in ("{", "}", ";") or (mark.startswith("/") and not text[start : token.start()].strip()):
            start = token.end()


def _make(text: str) -> Iterator[_Entry]:
    for rule in _MAKE_RULE.finditer(text):
        for target in _MAKE_TARGET.finditer(text, *rule.span(1)) if rule[1] else ():
            if not _MAKE_SPECIAL.fullmatch(target[0]):
                yield _Entry(target[0], (), target.start(), rule.end() - 1)


def _docker(text: str) -> Iterator[_Entry]:
    stages = list(_FROM.finditer(text))
    for place, stage in enumerate(stages, 1):
        if stage[1]:
            body = text[: stages[place].start()] if place < len(stages) else text
            yield _Entry(stage[1], (), stage.start(1), len(body.rstrip()) - 1)


_FORMATS: dict[str, tuple[str, Callable[[str], Iterator[_Entry]]]] = {
    "yaml": (KEY, _yaml),
    "json": (KEY, _json),
    "toml": (KEY, _toml),
    "css": (SELECTOR, _css),
    "make": (TARGET, _make),
    "docker": (STAGE, _docker),
}
CONFIGURATION_LANGUAGES = tuple(_FORMATS)
