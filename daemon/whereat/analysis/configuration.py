"""The outline of a configuration file: its keys, selectors, targets or stages.

Each format is scanned by a pattern and not parsed, so a template or a half-edited file has an outline too.
What is inside a list is data, and adds nothing. These entries are kept apart from the symbols of code: they
cut no chunk, and no name in code resolves to one.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from whereat.analysis.model import Symbol

KEY, SELECTOR, TARGET, STAGE = CONFIGURATION_KINDS = ("key", "selector", "target", "stage")

_MOST_BYTES = 64 * 1024
# As deep as `spring.jpa.properties.hibernate.dialect`.
_DEEPEST = 5
_LONGEST_NAME = 200
# Of a line, on average. More means that a program wrote it.
_MINIFIED_LINE = 1000

_YAML_LINE = re.compile(
    r"""^([ ]*+)(?!\#|\{\{|\{%)(?=\S)
        (?:(?:"([^"\n]++)"|'([^'\n]++)'|((?![-?:]\s)[^\s"'\[\]{}&*!|>%<][^\n\#]*?))[ \t]*+:(?!\S)
           [ \t]*+(?:[&!]\S*+[ \t]*+)*+([^\s\#])?)?.*""",
    re.M | re.X,
)
_JSON_TOKEN = re.compile(
    r"""(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)'|([\w$.+-]++))(\s*+:)?|//.*|/\*(?s:.*?)(?:\*/|\Z)|[\[\]{}]"""
)
_TOML_PART = re.compile(r""""([^"\n]*+)"|'([^'\n]*+)'|([\w-]++)""")
_TOML_NAME = r"""(?:"[^"\n]*+"|'[^'\n]*+'|[\w-]++)(?:[ \t]*+\.[ \t]*+(?:"[^"\n]*+"|'[^'\n]*+'|[\w-]++))*+"""
_TOML_START = re.compile(
    rf"^[ \t]*+(?:(?P<opening>\[\[?)[ \t]*+(?P<table>{_TOML_NAME})[ \t]*+\]\]?"
    rf"|(?P<key>{_TOML_NAME})[ \t]*+=)",
    re.M,
)
_TOML_VALUE = re.compile(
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
    r"^[ \t]*+FROM[ \t]++(?:--\S++[\s\\]++)*+\S++(?:[ \t](?:\\\n|[ \t])*+AS[ \t]++(\S++)|[ \t]*+$)",
    re.M | re.I,
)


@dataclass
class _Entry:
    name: str
    around: tuple[str, ...]
    start: int  # The offset of its name.
    end: int  # An offset in its last line.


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
    # The margin of the list item or the value that is being passed over.
    skipped, end = None, 0
    for line in _YAML_LINE.finditer(text):
        margin, group = len(line[1]), 2 if line[2] else 3 if line[3] else 4
        if skipped is None or margin <= skipped:
            # A list may stand at the margin of its key.
            is_item = not line[group] and line[0].startswith("-", margin) and not line[0].startswith("---")
            while margins and margins[-1] >= margin + is_item:
                margins.pop()
                entries.pop().end = end
            skipped = margin if line[5] or is_item or (margin and not line[group]) else None
            if line[group]:
                entries.append(_Entry(line[group], _names(entries), line.start(group), 0))
                margins.append(margin)
                yield entries[-1]
        end = line.start()
    for entry in entries:
        entry.end = end


def _json(text: str) -> Iterator[_Entry]:
    """Of one object. A file with a record on each line is data."""
    found: list[_Entry] = []
    entries: list[_Entry] = []
    depth = lists = 0
    for token in _JSON_TOKEN.finditer(text):
        mark = token[0]
        if mark in ("{", "["):
            if not depth and (found or mark == "["):
                return
            depth, lists = depth + 1, lists + (mark == "[")
        elif token[4] and depth and not lists:
            group = 1 if token[1] is not None else 2 if token[2] is not None else 3
            del entries[depth - 1 :]
            entries.append(_Entry(token[group], _names(entries), token.start(group), 0))
            found.append(entries[-1])
        elif mark in ("}", "]") and depth:
            depth, lists = depth - 1, max(lists - (mark == "]"), 0)
            if 0 < depth <= len(entries):
                entries[depth - 1].end = token.start()
    yield from found


def _toml(text: str) -> Iterator[_Entry]:
    """Each part of a dotted name is a key, which goes on for as long as the next names start with it."""
    entries: list[_Entry] = []
    # The names of the current table, and of the latest list of tables.
    table: list[str] = []
    listed: list[str] = []
    position = 0
    while found := _TOML_START.search(text, position):
        parts = list(_TOML_PART.finditer(text, *found.span("table" if found["table"] else "key")))
        names = [*([] if found["table"] else table), *(part[part.lastindex or 0] for part in parts)]
        position = found.end() if found["table"] else _end_of_value(text, found.end())
        table = names if found["table"] else table
        if not listed or names[: len(listed)] != listed:
            listed = names if found["opening"] == "[[" else []
            while [entry.name for entry in entries] != names[: len(entries)]:
                entries.pop()
            for part in parts[len(entries) - len(names) :] if len(entries) < len(names) else ():
                group = part.lastindex or 0
                entries.append(_Entry(part[group], _names(entries), part.start(group), 0))
                yield entries[-1]
        for entry in entries:
            entry.end = position - 1


def _end_of_value(text: str, start: int) -> int:
    depth = 0
    for token in _TOML_VALUE.finditer(text, start):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] == "\n" and depth <= 0:
            return token.start()
    return len(text)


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
