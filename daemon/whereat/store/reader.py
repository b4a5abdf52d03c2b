"""Reads the content store by analysis and content id. Safe from any thread, and from workers."""

import json
import math
from collections.abc import Iterable, Iterator
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

from whereat.analysis import digests
from whereat.analysis.configuration import CONFIGURATION_KINDS
from whereat.analysis.model import Chunk, Import, Symbol
from whereat.store.arrays import Ints
from whereat.store.compression import decompressed
from whereat.store.database import Readers
from whereat.store.schema import SYMBOL_BITS

SYMBOL_COLUMNS = "name, kind, container, line, col, first_line, last_line, signature, doc"
# Only `outline` and `symbols` see the entries of configuration, which share the table.
NO_CONFIGURATION = f"kind NOT IN {CONFIGURATION_KINDS}"


def ids_in(joined: str | None) -> Ints:
    """The numbers of a `group_concat`, which is several times quicker than one row for each."""
    return np.fromstring(joined or "", np.int64, sep=",")


def is_current(table: str = "analyses", accepted: Iterable[int] = ()) -> str:
    """SQL for whether an analysis has not expired. No two languages have the same digest."""
    return f"+{table}.version IN ({', '.join(map(str, accepted or digests.current().values()))})"


def joined(blobs: str) -> str:
    """SQL for some blobs end to end. Unlike a row for each, it is read without the interpreter's lock."""
    return f"CAST(group_concat({blobs}, '') AS BLOB)"


def _quoted(token: str) -> str:
    return '"' + token.replace('"', '""').replace("\0", " ") + '"'


class ContentReader(Readers):
    def data(self, content: int) -> bytes:
        """A content's text as UTF-8."""
        return decompressed(self.rows("SELECT text FROM contents WHERE id = ?", (content,))[0][0])

    def has_analysis(self, text_hash: bytes, hint: str, accepted: Iterable[int]) -> bool:
        """`accepted` are the daemon's digests: a worker that started after an upgrade would have others."""
        sql = f"""SELECT 1 FROM contents c JOIN analyses a ON a.content = c.id
                 WHERE c.hash = ? AND a.hint = ? AND {is_current("a", accepted)}"""
        return bool(self.rows(sql, (text_hash, hint)))

    def analysed_text(self, analysis: int) -> tuple[str, str, list[Chunk]] | None:
        """An analysis's text, language and chunks; None once it has been collected."""
        sql = "SELECT text, language, chunks FROM analyses a JOIN contents c ON c.id = content WHERE a.id = ?"
        for text, language, chunks in self.rows(sql, (analysis,)):
            spans = np.frombuffer(chunks, "<i4").reshape(-1, 3).tolist()
            return decompressed(text).decode(), language, [Chunk(*span) for span in spans]
        return None

    def drafts(self) -> set[int]:
        sql = f"SELECT group_concat(id) FROM drafts CROSS JOIN analyses ON id = analysis WHERE {is_current()}"
        return set(ids_in(self.rows(sql)[0][0]).tolist())

    def encoding(self, blob: bytes, asked: str) -> str:
        rows = self.rows("SELECT encoding FROM blobs WHERE blob = ? AND asked = ?", (blob, asked))
        return str(rows[0][0]) if rows else ""

    def symbols(self, analysis: int, with_configuration: bool = False) -> list[Symbol]:
        sql = f"SELECT {SYMBOL_COLUMNS} FROM symbols WHERE id >= ? AND id < ?"
        sql += "" if with_configuration else f" AND {NO_CONFIGURATION}"
        return list(map(Symbol._make, self.rows(sql, (analysis << SYMBOL_BITS, analysis + 1 << SYMBOL_BITS))))

    def symbols_named(self, name: str, other_case: bool = False) -> list[Any]:
        sql = f"""SELECT id, text, {SYMBOL_COLUMNS} FROM symbols
                 WHERE name = ?1 COLLATE NOCASE AND name {"!=" if other_case else "="} ?1
                 AND {NO_CONFIGURATION}"""
        return self.rows(sql, (name,))

    def facts(self, analysis: int) -> bytes:
        rows = self.rows("SELECT facts FROM facts WHERE analysis = ?", (analysis,))
        return decompressed(rows[0][0]) if rows else b""

    def imports(self, analyses: Iterable[int]) -> dict[int, list[Import]]:
        sql = "SELECT analysis, imports FROM imports WHERE analysis IN (SELECT value FROM json_each(?))"
        rows = self.rows(sql, (json.dumps(list(analyses)),))
        return {analysis: list(map(Import._make, msgpack.unpackb(packed))) for analysis, packed in rows}

    def analyses_naming(self, name: str) -> Ints:
        # Without positions FTS5 has no phrases, so a name with a separator in it is asked for by its parts.
        parts = "".join(c if c.isalnum() or c in "_$@?!<>=+-*/%&|^~" or c > "\x7f" else " " for c in name)
        return self._matching("names", parts.split())

    def contents_with(self, trigrams: Iterable[str]) -> Ints:
        return self._matching("trigrams", trigrams)

    def _matching(self, table: str, tokens: Iterable[str]) -> Ints:
        query = " ".join(map(_quoted, tokens)) or '""'
        return ids_in(self.rows(f"SELECT group_concat(rowid) FROM {table}(?)", (query,))[0][0])

    def missing_vectors(self, keys: Iterable[int]) -> list[int]:
        sql = "SELECT DISTINCT value FROM json_each(?) WHERE value NOT IN (SELECT key FROM vectors)"
        return [key for (key,) in self.rows(sql, (json.dumps(list(keys)),))]

    def vectors(self, model: int) -> Iterator[tuple[Ints, NDArray[np.int8]]]:
        """Keys and their vectors, some at a time."""
        sql = f"""SELECT group_concat(key), {joined("vector")} FROM (
                      SELECT key, vector FROM vectors WHERE model = ? AND key > ? ORDER BY key LIMIT 2048)"""
        [(listed, vectors)] = self.rows(sql, (model, -math.inf))
        while len(keys := ids_in(listed)):
            yield keys, np.frombuffer(vectors, np.int8).reshape(len(keys), -1)
            [(listed, vectors)] = self.rows(sql, (model, int(keys.max())))

    def cards(self, recipe: str) -> tuple[Ints, Ints, Ints]:
        """Analyses, how many chunks each has, and the keys of those chunks' vectors, end to end."""
        sql = f"""SELECT group_concat(analysis), group_concat(length(keys) / 8), {joined("keys")}
                  FROM cards WHERE recipe = ?"""
        [(analyses, counts, keys)] = self.rows(sql, (recipe,))
        return ids_in(analyses), ids_in(counts), np.frombuffer(keys or b"", "<i8")
