"""Finds a layer's symbols by their names, as ids and names alone until it is known which are wanted."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from whereat.store.arrays import Ints
from whereat.store.layer import Layer
from whereat.store.listing import name_lists
from whereat.store.reader import SYMBOL_COLUMNS, ids_in

_LAST = "\U0010ffff"
_FEW = 100
_SHORTEST_RARE = 3
_ROW = f"id, text, {SYMBOL_COLUMNS}"
_SPELLED = "name COLLATE NOCASE IN (SELECT value FROM json_each(?))"


class Named(NamedTuple):
    """Symbols of a store, of any branch."""

    ids: Ints
    names: list[str]


class SymbolFinder:
    """Each method takes folded text, and gives all symbols that fit it and perhaps others."""

    def __init__(self, layer: Layer, kind: str | None, owner: str) -> None:
        """With `owner`, a symbol is at the top level of its file or has that in its container."""
        self._layer = layer
        self._holding: dict[str, Named] = {}
        self._filters = {"kind = ?": kind} if kind else {}
        if owner and owner.isascii():
            self._filters[r"(container = '' OR container LIKE ? ESCAPE '\')"] = _like("", owner)

    def named(self, name: str) -> Named:
        return self._where("name = ? COLLATE NOCASE", name) if name.isascii() else self.holding(name)

    def starting(self, prefix: str, then: Iterable[str] = ()) -> Named:
        """The names that start with `prefix`, and hold each of `then` later on, in that order."""
        if not prefix.isascii():
            return self.holding(prefix)
        return self._where(
            r"name >= ? COLLATE NOCASE AND name < ? COLLATE NOCASE AND name LIKE ? ESCAPE '\'",
            prefix,
            prefix + _LAST,
            _like(prefix, *filter(str.isascii, then)),
        )

    def holding(self, part: str) -> Named:
        if part not in self._holding:
            self._holding[part] = self.spelled(self._names_holding(part))
        return self._holding[part]

    def few_holding(self, part: str) -> list[Any] | None:
        """The rows of the symbols that `holding` gives, or None if they are many."""
        if len(part.encode()) < _SHORTEST_RARE:
            return None
        names = list(itertools.islice(self._names_holding(part), _FEW))
        if len(names) == _FEW:
            return None
        rows = self._select(_ROW, _SPELLED, json.dumps(names), limit=_FEW) if names else []
        return rows if len(rows) < _FEW else None

    def near(self, text: str, max_edits: int) -> list[str]:
        """Names that may be within an edit distance of a text."""
        return [name for names in name_lists(self._layer.catalog) for name in names.near(text, max_edits)]

    def spelled(self, names: Iterable[str]) -> Named:
        return self._where(_SPELLED, json.dumps(list(names)))

    def rows(self, ids: Sequence[int]) -> list[Any]:
        """Rows as `View.locate` takes them."""
        sql = f"SELECT {_ROW} FROM symbols WHERE id IN (SELECT value FROM json_each(?))"
        return self._layer.reader.rows(sql, (json.dumps(ids),)) if ids else []

    def _where(self, condition: str, *values: str) -> Named:
        ids, names = self._select("group_concat(id), json_group_array(name)", condition, *values)[0]
        return Named(ids_in(ids), json.loads(names))

    def _select(self, columns: str, condition: str, *values: str, limit: int = -1) -> list[Any]:
        conditions = " AND ".join([condition, *self._filters])
        sql = f"SELECT {columns} FROM symbols INDEXED BY symbols_by_name WHERE {conditions} LIMIT {limit}"
        return self._layer.reader.rows(sql, (*values, *self._filters.values()))

    def _names_holding(self, part: str) -> Iterator[str]:
        return (name for names in name_lists(self._layer.catalog) for name in names.holding(part))


def _like(*parts: str) -> str:
    return "".join(re.sub(r"[\\%_]", r"\\\g<0>", part) + "%" for part in parts)
