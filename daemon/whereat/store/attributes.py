"""What a view's `.gitattributes` files say of roles, with `linguist-generated` and `linguist-vendored`."""

import fnmatch
import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whereat.analysis.roles import Role, role_of
from whereat.store.arrays import Ints
from whereat.store.paths import PathTable
from whereat.store.view import View

_FILE = ".gitattributes"
_LINE = re.compile(r'\s*(?:"(?P<quoted>[^"]+)"|(?P<bare>[^\s#!\[]\S*|\[(?!attr\])\S+))\s+(?P<attributes>.*)')
_ATTRIBUTE = re.compile(r"(?<!\S)([-!]?)linguist-(generated|vendored)(?:=(\S*))?(?!\S)")
_UNDECLARED = -1


class _Rule(NamedTuple):
    parts: tuple[str, ...]  # Of the pattern, split at each slash.
    attribute: str
    value: bool | None  # None takes back what an earlier rule said.


class _Rules:
    """Each folder's rules. Equal rules are one object, so that a new file costs only its own verdict."""

    def __init__(self, by_folder: tuple[tuple[str, tuple[_Rule, ...]], ...]) -> None:
        self.by_folder = by_folder


_interned = functools.lru_cache(16)(_Rules)


def as_declared(view: View, roles: Ints, files: Ints | slice = slice(None)) -> Ints:
    """`roles`, which are those of `files` by their paths, as the repository corrects them."""
    declared = view.whole.cached(_declared)
    return np.where(declared[files] == _UNDECLARED, roles, declared[files]) if len(declared) else roles


def _declared(view: View) -> Ints:
    files = (file for file in view.paths.cached(_attribute_files) if view.present[file])
    found = ((view.path(file).removesuffix(_FILE), view.derived(file, _rules_in)) for file in files)
    by_folder = tuple(sorted((folder, rules) for folder, rules in found if rules))
    return view.paths.cached(_judged, _interned(by_folder)) if by_folder else np.zeros(0, np.int8)


def _attribute_files(paths: PathTable) -> list[int]:
    named = (file for file, path in enumerate(paths.names) if path.endswith(_FILE))
    return [file for file in named if paths.names[file].rpartition("/")[2] == _FILE]


def _rules_in(view: View, file: int) -> tuple[_Rule, ...]:
    rules = []
    for line in filter(None, map(_LINE.match, view.text(file).split("\n"))):
        pattern = (line["quoted"] or line["bare"]).replace("[^", "[!")
        parts = pattern.removeprefix("/").split("/") if "/" in pattern else ["**", pattern]
        for sign, attribute, value in _ATTRIBUTE.findall(line["attributes"]):
            rules.append(
                _Rule(tuple(parts), attribute, None if sign == "!" else not sign and value != "false")
            )
    return tuple(rules)


def _judged(paths: PathTable, rules: _Rules) -> Ints:
    return np.fromiter((_verdict(path, rules) for path in paths.names), np.int8, len(paths))


@functools.lru_cache(1 << 17)
def _verdict(path: str, rules: _Rules) -> int:
    """As in git, the deeper file and the later line win."""
    said: dict[str, bool | None] = {}
    for folder, own in rules.by_folder:
        if path.startswith(folder):
            parts = path.removeprefix(folder).split("/")
            said |= {rule.attribute: rule.value for rule in own if _matches(rule.parts, parts)}
    if any(said.values()):
        return Role.GENERATED
    return role_of(path, written=True) if False in said.values() else _UNDECLARED


def _matches(pattern: Sequence[str], parts: Sequence[str]) -> bool:
    """Unlike in a .gitignore, a pattern that matches a folder says nothing of the files in it."""
    if not fnmatch.fnmatchcase(parts[-1], pattern[-1]):
        return False
    reached = {0}
    for glob in pattern[:-1]:
        if glob == "**":
            reached = set(range(min(reached), len(parts)))
        else:
            reached = {
                at + 1 for at in reached if at < len(parts) - 1 and fnmatch.fnmatchcase(parts[at], glob)
            }
        if not reached:
            return False
    return pattern[-1] == "**" or len(parts) - 1 in reached
