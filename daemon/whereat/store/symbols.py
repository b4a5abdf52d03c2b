"""Finds a layer's symbols by their names, as ids and names alone until it is known which are wanted."""

import itertools
import json
import re
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from whereat.store.arrays import Ints
from whereat.store.catalog import Catalog
from whereat.store.layer import Layer
from whereat.store.name_list import NameList
from whereat.store.reader import SYMBOL_COLUMNS, ContentReader, ids_in
from whereat.store.schema import SYMBOL_BITS

# A store with more symbols is listed in the background, and its index is scanned meanwhile.
LISTED_AT_ONCE = 500_000
_NAMES_IN_A_LIST = 50_000
_MOST_ADDITIONS = 16
# A shorter text sets too few bits of a signature to rule many names out.
_SHORTEST_LISTED = 4
_LAST = "\U0010ffff"
_FEW = 100
_ROW = f"id, text, {SYMBOL_COLUMNS}"
_SPELLED = "name COLLATE NOCASE IN (SELECT value FROM json_each(?))"
_NOT_ASCII = "length(name) != octet_length(name)"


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
            if (lists := self._lists_for(part)) is not None:
                self._holding[part] = self.spelled(name for names in lists for name in names.holding(part))
            elif part.isascii():
                self._holding[part] = self._where(r"name LIKE ? ESCAPE '\'", _like("", part))
            else:
                self._holding[part] = self._where(_NOT_ASCII)
        return self._holding[part]

    def few_holding(self, part: str) -> list[Any] | None:
        """The rows of the symbols that `holding` gives, or None if they are many."""
        if (lists := self._lists_for(part)) is None:
            return None
        names = list(itertools.islice((name for each in lists for name in each.holding(part)), _FEW))
        if len(names) == _FEW:
            return None
        rows = self._select(_ROW, _SPELLED, json.dumps(names), limit=_FEW) if names else []
        return rows if len(rows) < _FEW else None

    def near(self, text: str, slips: int) -> list[str]:
        """Names that may be within some slips of the finger of a text."""
        lists = self._listing().lists(self._layer.catalog, wait=True) or []
        return [name for names in lists for name in names.near(text, slips)]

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

    def _lists_for(self, part: str) -> list[NameList] | None:
        if part.isascii() and len(part) < _SHORTEST_LISTED:
            return None
        return self._listing().lists(self._layer.catalog, wait=False)

    def _listing(self) -> "_Listing":
        catalog = self._layer.catalog
        return _listings.get(catalog) or _listings.setdefault(catalog, _Listing())


def _like(*parts: str) -> str:
    return "".join(re.sub(r"[\\%_]", r"\\\g<0>", part) + "%" for part in parts)


class _Listing:
    """The distinct names of a store in memory: all that it had at one time, and later additions."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._reading: threading.Thread | None = None
        self._all: list[NameList] | None = None
        self._additions: list[NameList] = []
        self._newest = 0

    def lists(self, catalog: Catalog, wait: bool) -> list[NameList] | None:
        """Lists with every name of the catalog; None if they are still being made and `wait` is false."""
        with self._lock:
            unlisted = catalog.analyses["symbols"][self._newest + 1 : catalog.newest + 1]
            if self._all is not None and (not len(unlisted) or unlisted.sum() <= _NAMES_IN_A_LIST):
                return self._caught_up(catalog)
            reading = self._start(catalog)
        if not wait and catalog.analyses["symbols"].sum() > LISTED_AT_ONCE:
            return None
        reading.join()
        with self._lock:
            return self._caught_up(catalog)

    def _caught_up(self, catalog: Catalog) -> list[NameList] | None:
        if self._all is None:
            return None
        if (newest := catalog.newest) > self._newest:
            self._add(catalog.reader, newest)
            if len(self._additions) > _MOST_ADDITIONS:
                self._start(catalog)
        return self._all + self._additions

    def _add(self, reader: ContentReader, newest: int) -> None:
        sql = """SELECT group_concat(name, char(10))
                 FROM (SELECT DISTINCT name FROM symbols WHERE id >= ? AND id < ?)"""
        if lines := reader.rows(sql, (self._newest + 1 << SYMBOL_BITS, newest + 1 << SYMBOL_BITS))[0][0]:
            self._additions = [*self._additions, NameList(lines)]
        self._newest = newest

    def _start(self, catalog: Catalog) -> threading.Thread:
        if not (self._reading and self._reading.is_alive()):
            self._reading = threading.Thread(
                target=self._read_all, args=(catalog,), name="names", daemon=True
            )
            self._reading.start()
        return self._reading

    def _read_all(self, catalog: Catalog) -> None:
        sql = """SELECT group_concat(name, char(10)), max(name COLLATE NOCASE) FROM (
                     SELECT name FROM symbols WHERE name > ? COLLATE NOCASE
                     GROUP BY name COLLATE NOCASE LIMIT ?)"""
        newest, lists, last = catalog.newest, [], ""
        while (row := catalog.reader.rows(sql, (last, _NAMES_IN_A_LIST))[0])[0]:
            lists.append(NameList(row[0]))
            last = row[1]
        with self._lock:
            self._all, self._additions, self._newest = lists, [], newest


_listings: "weakref.WeakKeyDictionary[Catalog, _Listing]" = weakref.WeakKeyDictionary()
