"""The distinct names of a store's symbols in memory: all that it had at one time, and later additions.

A large store keeps the former packed in `name_lists`, so that they are at hand soon after a restart.
"""

import json
import threading
from typing import TYPE_CHECKING

import apsw

from whereat.store.name_list import NameList
from whereat.store.reader import ContentReader
from whereat.store.schema import SYMBOL_BITS

if TYPE_CHECKING:
    from whereat.store.catalog import Catalog

_NAMES_IN_A_LIST = 50_000
# A save that brings a name packs these again, at a microsecond each, and not all that a switch has added.
_MOST_RECENT = 300
_NEXT_NAMES = """SELECT group_concat(name, char(10)), max(name COLLATE NOCASE) FROM (
                     SELECT name FROM symbols WHERE name > ? COLLATE NOCASE
                     GROUP BY name COLLATE NOCASE LIMIT ?)"""


def name_lists(catalog: "Catalog") -> list[NameList]:
    """Every name that the catalog's symbols have, and perhaps some that they had."""
    return catalog.names.lists(catalog)


def pack_some(db: apsw.Connection, catalog: "Catalog") -> bool:
    """Store the next names in the alphabet, or start anew if many have come since. False if none is due."""
    newest, last = db.execute("SELECT newest, last FROM name_lists ORDER BY id DESC LIMIT 1").get or (0, None)
    anew = _symbols_after(catalog, newest) > _NAMES_IN_A_LIST
    if anew:
        newest, last = catalog.newest, ""
    if last is None:
        return False
    names, last = db.execute(_NEXT_NAMES, (last, _NAMES_IN_A_LIST)).get
    with db:
        db.execute("DELETE FROM name_lists WHERE ?", (anew,))
        row = newest, last, names and NameList.of(names).packed()
        db.execute("INSERT INTO name_lists(newest, last, packed) VALUES (?, ?, ?)", row)
    return True


def _symbols_after(catalog: "Catalog", analysis: int) -> int:
    return int(catalog.analyses["symbols"][analysis + 1 : catalog.newest + 1].sum())


class NameListing:
    """Part of a catalog, which grows with it. A list that it has given out is never changed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._lists: list[NameList] = []
        self._additions: set[str] = set()
        self._recent: set[str] = set()
        self._whole_lists = self._newest = 0

    def lists(self, catalog: "Catalog") -> list[NameList]:
        with self._lock:
            if (newest := catalog.newest) > self._newest:
                added = _symbols_after(catalog, self._newest) + len(self._additions)
                if not self._newest or added > _NAMES_IN_A_LIST:
                    self._load(catalog, newest)
                if newest > self._newest:
                    self._add(catalog.reader, newest)
            return self._lists

    def _load(self, catalog: "Catalog", newest: int) -> None:
        lists: list[NameList] = []
        last: str | None = ""
        with catalog.reader.connection() as db:
            for stored_to, stored_last, packed in db.execute("SELECT newest, last, packed FROM name_lists"):
                if not lists and _symbols_after(catalog, stored_to) > _NAMES_IN_A_LIST:
                    break
                newest, last = stored_to, stored_last
                lists += [NameList.unpacked(packed)] if packed else []
        while last is not None:
            [(names, last)] = catalog.reader.rows(_NEXT_NAMES, (last, _NAMES_IN_A_LIST))
            lists += [NameList.of(names)] if names else []
        self._lists, self._whole_lists, self._newest = lists, len(lists), newest
        self._additions, self._recent = set(), set()

    def _add(self, reader: ContentReader, newest: int) -> None:
        sql = "SELECT json_group_array(DISTINCT name) FROM symbols WHERE id >= ? AND id < ?"
        [(added,)] = reader.rows(sql, (self._newest + 1 << SYMBOL_BITS, newest + 1 << SYMBOL_BITS))
        # Most saves add no name, and then nothing is packed again.
        if new := set(json.loads(added)) - self._additions:
            kept = self._lists[:-1] if self._recent else self._lists
            self._additions |= new
            self._recent |= new
            if len(self._recent) > _MOST_RECENT:
                kept, self._recent = self._lists[: self._whole_lists], set()
            self._lists = [*kept, NameList.of("\n".join(self._recent or self._additions))]
        self._newest = newest
