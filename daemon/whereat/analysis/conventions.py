"""Reads the names that only a framework gives a meaning: those in strings, and those that it registers.

The captures of a language's `conventions.scm` and the regexes of its row say where they are. Like all facts,
they are only marked here, and `graph.names.conventions` resolves them.
"""

import re
from collections.abc import Iterator

from whereat.analysis import masks, templates
from whereat.analysis.captures import Captures, Group, Match
from whereat.analysis.facts import Link, Span
from whereat.analysis.imports import PlacedImport
from whereat.analysis.languages import LANGUAGES, Language
from whereat.analysis.model import MENTIONED, Import
from whereat.analysis.source import Source

_PART = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*+[?!]?")
_QUALIFIED = re.compile(rb"[:\\'\"]*+%s(?:(?:[.#@/]|::?|\\\\?)%s)*+['\"]?" % (_PART.pattern, _PART.pattern))
_LOOKED_UP = {"own": Link.OWN, "member": Link.MEMBER}
_OFFERS = {"registered": Link.REGISTERED, "injectable": Link.INJECTABLE}


def read(source: Source, data: bytes, row: Language, captures: Captures) -> list[PlacedImport]:
    """Adds to the captures, and returns the mentions of other files. `data` is all of the text."""
    groups = list(captures.groups)
    supplied = _supplied(data, groups)
    named: list[Span] = []
    files = templates.read(data, row.template, captures) if row.container == "template" else []
    for subject, matches, settings in groups:
        for match in matches:
            if subject == "named":
                for span in _found(data, match, subject, settings):
                    _add_named(data, span, match, settings, captures)
                    named.append(span)
            elif subject in _OFFERS:
                for span in _found(data, match, subject, settings):
                    _add_offer(span, match, _OFFERS[subject], captures)
            elif subject == "injected":
                for start, end in _found(data, match, subject, settings):
                    if not any(a <= start < b for a, b in supplied.get(data[start:end], ())):
                        captures.tokens += (start, end)
                        captures.links += (start, end, start, start, Link.INJECTED)
            elif subject == "merged":
                whole, merged = match.get("whole", match[subject])[0], match[subject][0]
                captures.links += (*whole.byte_range, *merged.byte_range, Link.MERGED)
            elif subject == "file":
                files += _found(data, match, subject, settings)
            elif subject == "template":
                template = LANGUAGES[settings["language"] or ""].template
                files += templates.read(data, template, captures, match[subject][0].byte_range)
            else:
                break
    named_files = list(_strings(data, row.conventions.file_names, captures))
    taken = {end for _, end in named + named_files}
    for span in _strings(data, row.conventions.paths, captures):
        if span[1] not in taken:
            _add_chain(data, span, None, (Link.CONVENTION, Link.PATH), captures)
            files.append(span)
    first = {data[start:end].decode(): start for start, end in sorted(files + named_files, reverse=True)}
    return sorted(
        PlacedImport(-1, -1, -1, Import(written, MENTIONED, "", *source.position(start)))
        for written, start in first.items()
    )


def _found(data: bytes, match: Match, subject: str, settings: dict[str, str | None]) -> Iterator[Span]:
    """The captured nodes, or with the setting `find` what that regex finds in them."""
    for node in match[subject]:
        if find := settings.get("find"):
            yield from masks.regions(data, find, *node.byte_range)
        else:
            yield node.byte_range


def _strings(data: bytes, pattern: str, captures: Captures) -> Iterator[Span]:
    """The strings that a regex finds. That is far quicker than a query that visits every string."""
    for span in masks.regions(data, pattern):
        nodes = (root.named_descendant_for_byte_range(*span) for root in captures.roots)
        if any(node and node.byte_range == span and "string" in node.type for node in nodes):
            yield span


def _supplied(data: bytes, groups: list[Group]) -> dict[bytes, list[Span]]:
    """The parameters that get their values elsewhere, each with the code where that holds."""
    found: dict[bytes, list[Span]] = {}
    for match in (match for group in groups if group.subject == "supplied" for match in group.matches):
        for name in _PART.findall(data, *match["supplied"][0].byte_range):
            found.setdefault(name, []).append(match["whole"][0].byte_range)
    return found


def _add_named(
    data: bytes, span: Span, match: Match, settings: dict[str, str | None], captures: Captures
) -> None:
    if _QUALIFIED.fullmatch(data, *span):
        receiver = match["receiver"][0].byte_range if "receiver" in match else None
        first = _add_chain(data, span, receiver, (Link.CONVENTION,), captures)
        if where := settings.get("as"):
            captures.links += (*first, first[0], first[0], _LOOKED_UP[where])


def _add_chain(
    data: bytes, span: Span, receiver: Span | None, marks: tuple[Link, ...], captures: Captures
) -> Span:
    """Makes each part of a qualified name a member of what precedes it. Returns the first."""
    parts = [each.span() for each in _PART.finditer(data, *span)]
    for start, end in parts:
        captures.tokens += (start, end)
        for mark in marks:
            captures.links += (start, end, start, start, mark)
        if receiver:
            captures.links += (start, end, *receiver, Link.MEMBER)
        receiver = min(start, (receiver or parts[0])[0]), end
    return parts[0]


def _add_offer(name: Span, match: Match, link: Link, captures: Captures) -> None:
    means = match["means"][0].byte_range if "means" in match else name
    captures.links += (*name, *means, link)
    if means != name:
        captures.links += (*name, name[0], name[0], Link.QUOTED)
