"""Takes the filters `path:`, `lang:`, `tag:` and `kind:` out of a one-line query, and applies them."""

import re
from dataclasses import dataclass, field

import numpy as np

from whereat.analysis.detection import languages_named
from whereat.analysis.prose import fold_tag, front_matter_tags
from whereat.search.symbols import KINDS
from whereat.store.arrays import Mask
from whereat.store.kinds import files_with_kind
from whereat.store.paths import PathTable
from whereat.store.view import View

# The first choice passes over what is quoted, so that it stays text.
_OPERATOR = re.compile(r'"[^"]*"|(?<!\S)(-?(?:path|lang|language|tag)|kind):(?:"([^"]+)"|([^\s":]\S*))')
_GLOB = re.compile(r"[*?]")
_KINDS = {kind: kind for kind in KINDS} | {"func": "function", "fn": "function", "def": "function"}


@dataclass(frozen=True)
class Operators:
    """A file must match one value of each field that has any, and none of those that start with `without`."""

    paths: tuple[str, ...] = ()
    without_paths: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    without_languages: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    without_tags: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    # What looks like an operator but names no language or kind. It stays in the query.
    unknown: tuple[str, ...] = field(default=(), compare=False)

    def __bool__(self) -> bool:
        return self != Operators()

    def files(self, view: View) -> Mask:
        kept = ~view.in_language(*self.without_languages)
        if self.paths:
            kept &= np.any([view.paths.cached(_holding, path) for path in self.paths], axis=0)
        for path in self.without_paths:
            kept &= ~view.paths.cached(_holding, path)
        if self.languages:
            kept &= view.in_language(*self.languages)
        if self.tags:
            kept &= _tagged(view, self.tags)
        if self.without_tags:
            kept &= ~_tagged(view, self.without_tags)
        if self.kinds:
            kept &= np.any([view.cached(files_with_kind, kind) for kind in self.kinds], axis=0)
        return kept


def split_operators(query: str) -> tuple[str, Operators]:
    """The query without its operators, and those. Text of several lines was pasted, and has none."""
    text = query.strip()
    if "\n" in text or "\r" in text or (text[:1] == text[-1:] == "/"):
        return query, Operators()
    values: dict[str, tuple[str, ...]] = {}

    def take(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        name, meant = _meaning(found[1], found[2] or found[3])
        name, meant = (name, meant) if meant else ("unknown", (found[0],))
        values[name] = values.get(name, ()) + meant
        return found[0] if name == "unknown" else ""

    return _OPERATOR.sub(take, text).strip(), Operators(**values)


def _meaning(operator: str, value: str) -> tuple[str, tuple[str, ...]]:
    """The field of `Operators` that one fills, and with what."""
    without = "without_" if operator.startswith("-") else ""
    if operator == "kind":
        return "kinds", tuple(filter(None, [_KINDS.get(value.lower())]))
    if operator.endswith("path"):
        return without + "paths", (value,)
    if operator.endswith("tag"):
        return without + "tags", (fold_tag(value),)
    return without + "languages", languages_named(value)


def _holding(table: PathTable, value: str) -> Mask:
    """The paths that match a glob, or else that hold some text in any case. `/` or `./` is the root."""
    if _GLOB.search(value):
        return table.matching([value])
    wanted = re.sub(r"^\./", "/", value).casefold()
    return np.fromiter((wanted in f"/{path}".casefold() for path in table.names), np.bool_, len(table))


def _tagged(view: View, tags: tuple[str, ...]) -> Mask:
    """The pages with one of some tags. `a` takes in the nested tag `a/b`."""
    tagged, starts = np.zeros(len(view.paths), np.bool_), tuple(f"{tag}/" for tag in tags)
    for file in np.flatnonzero(view.in_language(*languages_named("markdown"))).tolist():
        tagged[file] = any(f"{tag}/".startswith(starts) for tag in view.derived(file, _tags, 0))
    return tagged


def _tags(view: View, file: int) -> frozenset[str]:
    return front_matter_tags(view.text(file))
