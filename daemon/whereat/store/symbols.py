"""Finds a layer's symbols by their names, as ids and names alone until it is known which are wanted."""

import itertools
import json
import re
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from whereat.store.arrays import Ints
from whereat.store.catalog import Catalog
from whereat.store.layer import Layer
from whereat.store.name_list import NameList
from whereat.store.reader import SYMBOL_COLUMNS, ContentReader, ids_in
from whereat.store.schema import SYMBOL_BITS

_NAMES_IN_A_LIST = 50_000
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

    def near(self, text: str, slips: int) -> list[str]:
        """Names that may be within some slips of the finger of a text."""
        return [name for names in self._lists() for name in names.near(text, slips)]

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
        return (name for names in self._lists() for name in names.holding(part))

    def _lists(self) -> list[NameList]:
        catalog = self._layer.catalog
        return (_listings.get(catalog) or _listings.setdefault(catalog, _Listing())).lists(catalog)


def _like(*parts: str) -> str:
    return "".join(re.sub(r"[\\%_]", r"\\\g<0>", part) + "%" for part in parts)


class _Listing:
    """The distinct names of a store in memory: all that it had at one time, and later additions."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._lists: list[NameList] = []
        self._additions: set[str] = set()
        self._whole_lists = self._newest = 0

    def lists(self, catalog: Catalog) -> list[NameList]:
        with self._lock:
            if (newest := catalog.newest) > self._newest:
                added = catalog.analyses["symbols"][self._newest + 1 : newest + 1].sum()
                if not self._newest or added + len(self._additions) > _NAMES_IN_A_LIST:
                    self._lists, self._additions = list(_all_names(catalog.reader)), set()
                    self._whole_lists = len(self._lists)
                else:
                    self._add(catalog.reader, newest)
                self._newest = newest
            return self._lists

    def _add(self, reader: ContentReader, newest: int) -> None:
        sql = "SELECT json_group_array(DISTINCT name) FROM symbols WHERE id >= ? AND id < ?"
        [(added,)] = reader.rows(sql, (self._newest + 1 << SYMBOL_BITS, newest + 1 << SYMBOL_BITS))
        # Most saves add no name, and then nothing is packed again.
        if new := set(json.loads(added)) - self._additions:
            self._additions |= new
            self._lists = [*self._lists[: self._whole_lists], NameList("\n".join(self._additions))]


def _all_names(reader: ContentReader) -> Iterator[NameList]:
    sql = """SELECT group_concat(name, char(10)), max(name COLLATE NOCASE) FROM (
                 SELECT name FROM symbols WHERE name > ? COLLATE NOCASE
                 GROUP BY name COLLATE NOCASE LIMIT ?)"""
    last = ""
    while (row := reader.rows(sql, (last, _NAMES_IN_A_LIST))[0])[0]:
        yield NameList(row[0])
        last = row[1]


_listings: "weakref.WeakKeyDictionary[Catalog, _Listing]" = weakref.WeakKeyDictionary()
