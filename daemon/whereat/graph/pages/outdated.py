"""The places in pages that a change may have made untrue.

The pages are read as they are now, and what they name is looked up as it was. So a page that the branch has
put right is not listed.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.markup import PAGE_LANGUAGES
from whereat.analysis.roles import Role, role_of
from whereat.graph.changes import Change, FileChange, Version
from whereat.graph.file_graph import Check
from whereat.graph.imports.declarations import qualified
from whereat.graph.pages.links import LinkResolver, links_to, markup_of, pages_of
from whereat.graph.pages.mentions import MentionResolver
from whereat.graph.references import Certainty
from whereat.graph.walk import Node, Site
from whereat.store.view import View

How = Literal["removed", "signature", "moved", "body", "modified"]

_HOWS: tuple[How, ...] = get_args(How)
# After these a page is seldom wrong, so it is listed once for each cause.
_MILD = ("body", "modified")


class Outdated(NamedTuple):
    site: Site  # In the new view.
    changed: Node  # In the old view.
    how: How
    certainty: Certainty


def outdated(
    old: View, new: View, files: Sequence[FileChange], changes: Sequence[Change], check: Check
) -> list[Outdated]:
    """The gravest first. Release notes come last, since they tell of the past."""

    def order(each: Outdated) -> tuple[object, ...]:
        is_past = role_of(new.path(each.site.file)) is Role.RELEASE_NOTES
        return is_past, _HOWS.index(each.how), each.site

    found = [
        *_of_symbols(old, new, changes, check),
        *_of_removed_files(old, new, files, check),
        *_of_modified_files(new, files, check),
    ]
    kept: dict[object, Outdated] = {}
    for each in sorted(found, key=lambda each: (-each.certainty, order(each))):
        kept.setdefault((each.site.file, each.changed) if each.how in _MILD else each.site, each)
    return sorted(kept.values(), key=order)


def _of_symbols(old: View, new: View, changes: Sequence[Change], check: Check) -> Iterator[Outdated]:
    hows: dict[Node, How] = {}
    for how, version, *_ in changes:
        if version and how != "added" and version.symbol.kind != "heading":
            for node in (version.node, *(_constructed(old, version) if how == "signature" else ())):
                hows[node] = min(how, hows.get(node, how), key=_HOWS.index)
    names = {old.symbols(node.file)[node.ordinal].name for node in hows}
    for site, symbol, certainty in MentionResolver(new, old, check).of_names(names) if names else ():
        if symbol in hows:
            yield Outdated(site, symbol, hows[symbol], certainty)


def _constructed(view: View, member: Version) -> list[Node]:
    """The type of a constructor, under whose name a page gives its parameters."""
    language = LANGUAGES.get(view.language(member.node.file))
    if member.symbol.kind != "constructor" and not (language and member.symbol.name in language.constructors):
        return []
    symbols = enumerate(view.symbols(member.node.file))
    return [Node(member.node.file, n) for n, each in symbols if qualified(each) == member.symbol.container]


def _of_removed_files(old: View, new: View, files: Sequence[FileChange], check: Check) -> Iterator[Outdated]:
    removed = {file.old for file in files if file.old is not None and file.new is None}
    before, after = LinkResolver(old, check), LinkResolver(new, check)
    for page in pages_of(new) if removed else ():
        check()
        for link in markup_of(new, page).links:
            targets, certainty = before.resolve(new.path(page), link)
            # A wiki link or a label follows a page that has moved.
            if (gone := removed.intersection(targets)) and not after.resolve(new.path(page), link)[0]:
                site = Site(page, link.line, link.column)
                yield from (Outdated(site, Node(file), "removed", certainty) for file in gone)


def _of_modified_files(new: View, files: Sequence[FileChange], check: Check) -> Iterator[Outdated]:
    """But for pages, whose links to each other outlast any edit."""
    modified = {
        file.new: file.old
        for file in files
        if file.new is not None and file.old is not None and new.language(file.new) not in PAGE_LANGUAGES
    }
    for edge in links_to(new, list(modified), check):
        yield Outdated(edge.site, Node(modified[edge.target]), "modified", Certainty(edge.certainty))
