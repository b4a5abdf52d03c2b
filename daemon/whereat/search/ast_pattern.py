"""Checks and runs ast-grep patterns. This runs in worker processes, since ast-grep holds the GIL."""

import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from whereat.analysis import masks
from whereat.analysis.source import Source
from whereat.protocol.errors import WhereatError

if TYPE_CHECKING:
    from ast_grep_py import Pos, Rule, SgNode

# Formats that hold code, and its language.
_CODE_IN = {"notebook": "python", "svelte": "typescript", "vue": "typescript"}
LANGUAGES = frozenset(
    """bash c cpp csharp css elixir go haskell html java javascript json kotlin lua php python ruby rust scala
    swift tsx typescript yaml zig""".split()  # noqa: SIM905
).union(_CODE_IN)
_LONGEST_CAPTURE = 1000

_METAVARIABLE = re.compile(r"\$\$\$(?:[A-Z_][A-Z0-9_]*)?|\$\$?[A-Z_][A-Z0-9_]*")
_ANY_NUMBER = re.compile(r",\s*\$\$\$[A-Z0-9_]*|\$\$\$[A-Z0-9_]*\s*,?")
_ANY_BODY = re.compile(r"\{\s*\$\$\$\w*\s*\}$")
_WORD = re.compile(r"\w+")

# Code to put around a pattern that is no program by itself. It matches as whatever it is in each.
_ALONE = ("", "")
_IN_A_CLASS = ("class C { ", " }")
_IN_A_C_FUNCTION = ("void f() { ", "; }")
_SURROUNDINGS = {
    # Alone, `f($A)` is a declaration in C and a conversion in Go.
    "c": [_IN_A_C_FUNCTION, _ALONE, ("struct s { ", " };")],
    "cpp": [_IN_A_C_FUNCTION, _ALONE, ("struct s { ", " };")],
    "go": [("func f() { ", " }"), _ALONE],
    "csharp": [_IN_A_CLASS, _ALONE],
    "java": [_ALONE, _IN_A_CLASS],
    "php": [("<?php ", ""), ("<?php class C { ", " }")],
    "python": [_ALONE, ("try: pass\n", "")],
    "css": [_ALONE, ("a { ", " }")],
    "json": [_ALONE, ("{ ", " }")],
    **{name: [_ALONE, _IN_A_CLASS] for name in ("javascript", "typescript", "tsx")},
}
# ast-grep takes a statement without its end, a definition without its body, and a decorator by itself.
_ENDINGS = ("", ";", " {}", ": pass", " pass", "\nend", " do\nend", "\nclass C: pass", " class C {}")


_Place = Callable[["Pos"], tuple[int, int]]


class AstMatch(NamedTuple):
    line: int
    column: int
    end_line: int
    end_column: int
    captures: dict[str, str]


@dataclass(frozen=True)
class AstPattern:
    language: str
    rule: "Rule"
    metavariables: tuple[str, ...]
    # Names that a file must hold if the pattern is to match in it.
    words: tuple[str, ...]
    # The language of the files, if the code is only a part of them.
    container: str


def parse(text: str, language: str) -> AstPattern:
    """ast-grep itself takes a malformed pattern, and then finds nothing."""
    container, language = (language, _CODE_IN[language]) if language in _CODE_IN else ("", language)
    # With its colon and no body, a Python header would match only an empty block.
    text = text.strip().removesuffix(":" if language == "python" else "")
    readings = _readings(text, language)
    rules: list[Rule] = [{"pattern": text}]
    if not _METAVARIABLE.fullmatch(text):
        rules += [_within(code, node.kind()) for node, code in readings if code]
    if language == "cpp" and (body := _ANY_BODY.search(text)):
        # The grammar takes `{ $$$ }` for a list of values, and an open brace for a body.
        rules.append(_within(text[: body.start()] + "{", "function_definition"))
    rules = [rule for rule in rules if _compiles(rule, language)]
    if not text or not readings or not rules:
        raise WhereatError(
            "bad_request",
            f"The pattern is not one piece of {language} code.",
            "Write one expression, statement or definition, with its brackets closed. `$NAME` stands for one "
            "node and `$$$NAME` for any number, as in `print($$$ARGS)`. In a shell, use single quotes.",
        )
    typed = set(_WORD.findall(_METAVARIABLE.sub(" ", text)))
    # Keywords are left out: they narrow little, and PHP's may be in any case.
    words = {leaf.text() for leaf in _nodes(readings[0][0]) if leaf.is_named() and leaf.is_leaf()} & typed
    names = tuple(dict.fromkeys(_METAVARIABLE.findall(text)))
    return AstPattern(language, {"any": rules}, names, tuple(sorted(words)), container)


def find(pattern: AstPattern, texts: list[bytes], most: int) -> list[list[AstMatch]]:
    """The matches in each text, in its order, until there are `most` in all."""
    found = []
    for text in texts:
        source, place = _code_in(text, pattern.container) if pattern.container else (text.decode(), _place)
        nodes = _root(source, pattern.language).find_all(**pattern.rule)[:most] if most else []
        found.append([_found(node, source, place, pattern) for node in nodes])
        most -= len(nodes)
    return found


def _place(at: "Pos") -> tuple[int, int]:
    return at.line + 1, at.column + 1


def _code_in(text: bytes, container: str) -> tuple[str, _Place]:
    """The code keeps its byte offsets in the file, but not its lines and columns."""
    code, whole = masks.code(text, container), Source(text.decode())
    offsets = np.flatnonzero(np.frombuffer(code + b" ", np.uint8) & 0xC0 != 0x80)
    return code.decode(), lambda at: whole.position(offsets.item(at.index))


def _within(code: str, kind: str) -> "Rule":
    return {"pattern": {"context": code, "selector": kind, "strictness": "smart"}}


def _found(node: "SgNode", source: str, place: _Place, pattern: AstPattern) -> AstMatch:
    captures = {}
    for metavariable in pattern.metavariables:
        name = metavariable.lstrip("$")
        if not name or name.startswith("_"):
            continue
        if metavariable.startswith("$$$"):
            nodes = node.get_multiple_matches(name)
            text = source[nodes[0].range().start.index : nodes[-1].range().end.index] if nodes else ""
            captures[name] = text[:_LONGEST_CAPTURE]
        elif one := node.get_match(name):
            captures[name] = one.text()[:_LONGEST_CAPTURE]
    span = node.range()
    return AstMatch(*place(span.start), *place(span.end), captures)


def _readings(text: str, language: str) -> list[tuple["SgNode", str]]:
    """Each way to parse a pattern as one node, with the code that holds it where it cannot stand alone."""
    readings = []
    for ending in _ENDINGS:
        for before, after in _SURROUNDINGS.get(language, [_ALONE]):
            if node := _node_between(before, text, ending + after, language):
                readings.append((node, before and before + text + ending + after))
        if readings:
            break
    return readings


def _node_between(before: str, text: str, after: str, language: str) -> "SgNode | None":
    for code, stand_ins in _as_code(text):
        nodes = list(_nodes(_root(f"{before}{code}{after}\n", language)))
        if not any(_is_fault(node, stand_ins) for node in nodes):
            for node in reversed(nodes):
                span = node.range()
                if span.start.index == len(before) and span.end.index >= len(before + code):
                    return node
    return None


def _as_code(text: str) -> Iterator[tuple[str, set[str]]]:
    """A pattern with stand-ins for its metavariables, of each shape that a grammar may want, and those."""
    for pattern in dict.fromkeys([text, _ANY_NUMBER.sub("", text).strip()]):
        first, *between = _METAVARIABLE.split(pattern)
        shapes = [[name] * len(between) for name in ("x_", "X_", "$X_")]
        # Some places, such as an import's module, take only a string.
        shapes += [
            ["x_"] * at + ['"x"'] + ["x_"] * (len(between) - at - 1) for at in range(len(between))[-3:]
        ]
        for names in shapes:
            yield first + "".join(itertools.chain(*zip(names, between, strict=True))), set(names)


def _is_fault(node: "SgNode", stand_ins: set[str]) -> bool:
    """A metavariable may stand where no name can, such as for a class's members."""
    if node.kind() == "ERROR":
        return not set(node.text().split()) <= stand_ins
    missing = node.is_leaf() and not node.text()
    return missing and node.kind() != ";" and (not node.is_named() or "identifier" in node.kind())


def _nodes(root: "SgNode") -> Iterator["SgNode"]:
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children())


def _compiles(rule: "Rule", language: str) -> bool:
    try:
        _root("", language).find(**rule)
    except RuntimeError:
        return False
    return True


def _root(source: str, language: str) -> "SgNode":
    from ast_grep_py import SgRoot

    return SgRoot(source, language).root()
