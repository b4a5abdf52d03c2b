"""Which symbols the names in pages mean.

A name that is qualified, by the page or by the module and class that Sphinx has at that place, is looked up
as a user's query is. Any other is matched with the definitions outside tests. It is `likely` if one is left:
the only one, the only member whose type the page names too, or the only one that is no member. A plain word
such as `name` must be the only function or type so called, or else have its type named within a few lines.
"""

import functools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from whereat.analysis.markup import PAGE_LANGUAGES, Mention
from whereat.analysis.prose import HEADING
from whereat.analysis.roles import Role, role_of
from whereat.graph.file_graph import Check
from whereat.graph.nodes import is_function, is_type
from whereat.graph.pages.links import markup_of
from whereat.graph.references import Certainty, Navigator
from whereat.graph.walk import WHOLE_FILE, Node, Site
from whereat.store.view import Located, View

# For more names than this, reading every page is quicker than asking the index for each.
_FEW_NAMES = 32
_NO_PLAIN_WORD = re.compile(r"[A-Z_\d.-]")
_NEAR_LINES = 5

_Meaning = tuple[Sequence[Located], Certainty]


class Mentioned(NamedTuple):
    site: Site
    symbol: Node
    certainty: Certainty


class MentionResolver:
    """For one request. The pages are those of one view, and the symbols may be those of another."""

    def __init__(self, pages: View, code: View, check: Check) -> None:
        self._pages, self._code, self._check = pages, code, check
        self._navigator = Navigator(code, check)
        self._named = functools.cache(self._definitions)

    def of_names(self, names: Collection[str]) -> Iterator[Mentioned]:
        """Every mention of a symbol with one of some names."""
        pages = self._pages.in_language(*PAGE_LANGUAGES)
        if len(names) <= _FEW_NAMES and all(len(name) >= 3 for name in names):
            trigrams = ([name[at : at + 3] for at in range(len(name) - 2)] for name in names)
            pages &= np.any([self._pages.files_with(each) for each in trigrams], axis=0)
        for page in np.flatnonzero(pages).tolist():
            yield from self.in_page(page, names)

    def in_page(self, page: int, names: Collection[str] | None = None) -> Iterator[Mentioned]:
        self._check()
        mentions = [self._whole(each, names) for each in markup_of(self._pages, page).mentions]
        wanted = [each for each in mentions if names is None or each.name in names]
        lines: dict[str, list[int]] = {}
        for each in mentions if wanted else ():
            for name in filter(None, (each.name, _last(each.qualifier))):
                lines.setdefault(name, []).append(each.line)
        for mention in wanted:
            if self._named(mention.name):
                definitions, certainty = self._in_scope(mention) or self._guessed(mention, lines)
                site = Site(page, mention.line, mention.column)
                yield from (Mentioned(site, Node(each.file, each.ordinal), certainty) for each in definitions)

    def _whole(self, mention: Mention, names: Collection[str] | None) -> Mention:
        """A dot can be part of a name, as in R's `read.table`."""
        whole = f"{mention.qualifier}.{mention.name}"
        if mention.qualifier and (names is None or whole in names):
            symbols = (each.symbol for each in self._code.symbols_named(whole))
            if any(map(is_function, symbols)):
                return mention._replace(name=whole, qualifier="")
        return mention

    def _in_scope(self, mention: Mention) -> _Meaning | None:
        name, qualifier, module, owner = mention.name, mention.qualifier, mention.module, mention.owner
        if _is_plain_word(mention):
            return None
        scopes = [(module, qualifier), (qualifier,)] if qualifier else [(module, owner), (module,), (owner,)]
        for scope in filter(all, scopes):
            found = self._named(".".join([*scope, name]))
            if found := [each for each in found if scope != (module,) or not each.symbol.container]:
                return _graded(
                    found, Certainty.RESOLVED if qualifier or mention.is_marked else Certainty.LIKELY
                )
        return None

    def _guessed(self, mention: Mention, lines: Mapping[str, Sequence[int]]) -> _Meaning:
        """`lines` has where the page writes each name."""
        namesakes, is_plain = self._named(mention.name), _is_plain_word(mention)
        if mention.qualifier:
            # `cart.total`, where `cart` is a `Cart`.
            receiver = _last(mention.qualifier).replace("_", "").lower()
            return _graded([each for each in namesakes if _last(each.symbol.container).lower() == receiver])
        # An example's names are seldom what a page is about.
        namesakes = [each for each in namesakes if role_of(self._code.path(each.file)) is Role.SOURCE]
        of_named_types = [
            each
            for each in namesakes
            if any(
                not is_plain or abs(line - mention.line) <= _NEAR_LINES
                for line in lines.get(_last(each.symbol.container), ())
            )
        ]
        outermost = [each for each in namesakes if not each.symbol.container]
        if of_named_types:
            return _graded(of_named_types + outermost)
        if is_plain:
            prominent = [each for each in namesakes if is_function(each.symbol) or is_type(each.symbol)]
            is_sure = _are_one(namesakes) and len(mention.name) > 2
            return prominent, Certainty.LIKELY if is_sure else Certainty.NAME_ONLY
        return _graded(outermost or namesakes)

    def _definitions(self, written: str) -> list[Located]:
        found = (
            self._navigator.named(written).definitions
            if "." in written
            else self._code.symbols_named(written)
        )
        return [
            each
            for each in found
            if each.symbol.kind != HEADING
            and each.ordinal != WHOLE_FILE
            and role_of(self._code.path(each.file)) is not Role.TEST
        ]


def _is_plain_word(mention: Mention) -> bool:
    return not (mention.is_marked or mention.qualifier or _NO_PLAIN_WORD.search(mention.name))


def _graded(definitions: Sequence[Located], at_best: Certainty = Certainty.LIKELY) -> _Meaning:
    return definitions, at_best if _are_one(definitions) else Certainty.NAME_ONLY


def _are_one(definitions: Sequence[Located]) -> bool:
    """Overloads are one symbol to a reader."""
    return len({(each.file, each.symbol.container) for each in definitions}) == 1


def _last(dotted: str) -> str:
    return dotted.rpartition(".")[2]
