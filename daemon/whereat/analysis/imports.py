"""Turns the captured import statements into imports."""

import re
from typing import NamedTuple

from whereat.analysis.captures import Captures, Match
from whereat.analysis.model import Import
from whereat.analysis.source import Source

# The major version in a Go path, as in `chi/v5` or `yaml.v3`, is not the package's name.
_PART = re.compile(r"(?<![\w-])(?!(?<=[./])v(?:[2-9]|\d\d)$)[\w-]+")


class PlacedImport(NamedTuple):
    start: int
    name_start: int  # -1 if the name is not written.
    alias_start: int
    imported: Import


def imports(source: Source, captures: Captures, separator: str) -> list[PlacedImport]:
    groups = sorted(
        (*match[subject][0].byte_range, _text(source, match, "module"))
        for subject, matches, _ in captures.groups
        if subject == "import.group"
        for match in matches
    )
    found: dict[tuple[int, str], PlacedImport] = {}
    binding: set[int] = set()  # The places of the modules from which an import binds a name.
    for subject, matches, settings in captures.groups:
        for match in matches if subject == "import" else ():
            at = next(match[c][0] for c in ("imported", "path", "alias", "module", "import") if c in match)
            around = [module for start, end, module in groups if start <= at.start_byte < end]
            placed = _import(source, match, settings, around, separator, at.start_byte)
            # A pattern with an alias and one without may both match: the first in the query wins.
            found.setdefault((at.start_byte, placed.imported.name), placed)
            if placed.imported.alias and "module" in match:
                binding.add(match["module"][0].start_byte)
    # `a = require("m")` also matches the pattern of a bare `require("m")`, which then adds nothing.
    return sorted(
        each
        for each in found.values()
        if each.imported.name or each.imported.alias or each.start not in binding
    )


def _import(
    source: Source, match: Match, settings: dict[str, str | None], around: list[str], separator: str, at: int
) -> PlacedImport:
    module, name = _text(source, match, "module"), _text(source, match, "imported")
    name_start = match["imported"][0].start_byte if name else -1
    if "path" in match:
        module, _, name = _text(source, match, "path").rpartition(settings.get("separator") or separator)
        at = name_start = match["path"][0].end_byte - len(name.encode())
    module = separator.join(filter(None, [settings.get("under"), *around, module]))
    name = settings.get("imported") or name
    binds = settings.get("binds")
    if name and not module:
        module, name, name_start, binds = name, "", -1, "last"
    alias = _text(source, match, "alias") or ("" if name == "*" else name)
    if not alias and binds and (parts := _PART.findall(module)):
        alias = parts[0 if binds == "first" else -1]
    alias_start = match["alias"][0].start_byte if "alias" in match else -1
    return PlacedImport(at, name_start, alias_start, Import(module, name, alias, *source.position(at)))


def _text(source: Source, match: Match, capture: str) -> str:
    if capture not in match:
        return ""
    return source.slice(match[capture][0].start_byte, match[capture][-1].end_byte).strip("\"'`<> ")
