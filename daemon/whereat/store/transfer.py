"""The file that `export` writes and `import` reads: one view's index, with no ids of its store."""

import contextlib
import hashlib
import itertools
import os
import urllib.parse
from collections.abc import Callable, Iterator
from typing import NamedTuple

import apsw
import msgspec
import numpy as np
import zstandard

from whereat.analysis import digests
from whereat.analysis.model import Import, Symbol
from whereat.logs import tolerating
from whereat.protocol.errors import WhereatError
from whereat.protocol.replacing import replacing
from whereat.store.records import NO_CARD
from whereat.store.view import View

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"whrt")
_APPLICATION_ID_AT = 68
_LARGEST_STRUCTURE = 256 * 1024 * 1024
_VECTOR_BATCH = 4096
_WRITABLE = "Check that its folder exists, is yours and has room."
_SCHEMA = (
    "CREATE TABLE manifest(manifest TEXT NOT NULL) STRICT",
    "CREATE TABLE digest(sha256 BLOB NOT NULL) STRICT",
    "CREATE TABLE files(path BLOB NOT NULL, hash BLOB NOT NULL, hint TEXT NOT NULL) STRICT",
    "CREATE TABLE contents(hash BLOB PRIMARY KEY, text BLOB NOT NULL) STRICT",
    "CREATE TABLE analyses(hash BLOB, hint TEXT, parsed BLOB NOT NULL, cards BLOB NOT NULL, "
    "PRIMARY KEY(hash, hint)) STRICT",
    "CREATE TABLE vectors(key INTEGER PRIMARY KEY, vector BLOB NOT NULL) STRICT",
)


class Manifest(msgspec.Struct, frozen=True):
    """`digests`, `model` and `cards` say what made the analyses and the vectors.

    `analyser` is for release 0.1.0, which knows no digests and takes analyses only where it is 1.
    """

    branch: str | None
    commit: str | None
    analyser: int
    model: str
    cards: int
    dimension: int
    files: int
    vectors: int
    digests: dict[str, int] = {}

    def current_languages(self) -> frozenset[str]:
        """Those whose analyses in the file are what they would be here."""
        return frozenset(name for name, _ in self.digests.items() & digests.current().items())


class Parsed(NamedTuple):
    """What a grammar found in a text, which is the costly part of its analysis."""

    symbols: list[Symbol]
    imports: list[Import]
    facts: bytes


def check_target(path: str) -> None:
    """Refuse, before the long wait for vectors, a place that cannot be written or holds something else."""
    if not os.access(os.path.dirname(path), os.W_OK):
        raise WhereatError("bad_request", f"Cannot write {path}.", _WRITABLE)
    empty = os.path.isfile(path) and not os.path.getsize(path)
    if os.path.lexists(path) and not (empty or _is_export(path)):
        raise WhereatError("bad_request", f"{path} exists, and is not an export.", "Choose another name.")


def write(path: str, view: View, check: Callable[[], None]) -> Manifest:
    """Write a view of one store. The file appears whole or not at all."""
    try:
        with replacing(path) as draft, contextlib.closing(_connect(draft, "mode=rw")) as db:
            db.pragma("journal_mode", "off")
            db.pragma("application_id", _APPLICATION_ID)
            db.pragma("user_version", FORMAT)
            with db:
                db.execute(";".join(_SCHEMA))
                manifest = _fill(db, view, check)
                db.execute("INSERT INTO manifest VALUES (?)", (msgspec.json.encode(manifest).decode(),))
                db.execute("INSERT INTO digest VALUES (?)", (_digest(db),))
    except (OSError, apsw.CantOpenError, apsw.FullError, apsw.IOError) as error:
        raise WhereatError("bad_request", f"Cannot write {path}: {error}.", _WRITABLE) from error
    return manifest


def _fill(db: apsw.Connection, view: View, check: Callable[[], None]) -> Manifest:
    layer, recipe = view.layers[0], view.about.recipe
    reader, files = layer.reader, np.flatnonzero(layer.analyses).tolist()
    keys: set[int] = set()
    for file in files:
        check()
        analysis = layer.analyses.item(file)
        sql = "SELECT hash, hint, text FROM analyses a JOIN contents c ON c.id = content WHERE a.id = ?"
        text_hash, hint, text = reader.rows(sql, (analysis,))[0]
        parsed = Parsed(reader.symbols(analysis), list(view.imports(file)), view.facts(file))
        sql = "SELECT keys FROM cards WHERE analysis = ? AND recipe = ?"
        [(own,)] = reader.rows(sql, (analysis, recipe and recipe.name)) or [(b"",)]
        packed = zstandard.compress(msgspec.msgpack.encode(parsed))
        db.execute("INSERT INTO files VALUES (?, ?, ?)", (os.fsencode(view.path(file)), text_hash, hint))
        db.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (text_hash, text))
        db.execute("INSERT OR IGNORE INTO analyses VALUES (?, ?, ?, ?)", (text_hash, hint, packed, own))
        keys.update(np.frombuffer(own, "<i8").tolist())
    for some, stored in reader.vectors(recipe.model_id) if recipe else ():
        rows = zip(some.tolist(), map(np.ndarray.tobytes, stored), strict=True)
        db.executemany("INSERT INTO vectors VALUES (?, ?)", (row for row in rows if row[0] in keys))
    vectors, dimension = db.execute("SELECT count(*), coalesce(max(length(vector)), 0) FROM vectors").get
    return Manifest(
        branch=view.about.branch and view.about.branch.encode(errors="replace").decode(),
        commit=view.about.commit,
        analyser=0,
        model=recipe.model if recipe and vectors else "",
        cards=recipe.cards if recipe else 0,
        dimension=dimension,
        files=len(files),
        vectors=vectors,
        digests=dict(digests.current()),
    )


def verify(path: str) -> Manifest:
    """Check that a file from anywhere is a whole export of this format. Nothing in it is believed yet."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        raise WhereatError("not_found", f"Cannot read {path}.", "Name a file that `whereat export` wrote.")
    if not _is_export(path):
        raise WhereatError(
            "bad_request", f"{path} is not an export.", "Name a file that `whereat export` wrote."
        )
    with (
        tolerating(apsw.Error, ValueError, TypeError, OverflowError),
        contextlib.closing(_connect(path)) as db,
    ):
        if (version := db.pragma("user_version")) > FORMAT:
            raise WhereatError(
                "newer_format",
                f"{path} was written by a newer whereat (format {version}; this one reads {FORMAT}).",
                "Upgrade whereat.",
            )
        if _is_sound(db):
            manifest = msgspec.json.decode(db.execute("SELECT manifest FROM manifest").get, type=Manifest)
            sql = "SELECT 1 FROM vectors WHERE length(vector) != ? OR key = ?"
            if not db.execute(sql, (manifest.dimension, NO_CARD)).fetchone():
                return manifest
    raise WhereatError("bad_request", f"{path} is damaged or was altered.", "Copy or export it again.")


def _is_sound(db: apsw.Connection) -> bool:
    # First the schema, so that no view or trigger of a stranger's is ever run.
    schema = tuple(sql for (sql,) in db.execute("SELECT sql FROM sqlite_schema WHERE sql NOT NULL"))
    return (
        schema == _SCHEMA
        and db.pragma("integrity_check") == "ok"
        and db.execute("SELECT sha256 FROM digest").get == _digest(db)
    )


class Export:
    """Reads a file that `verify` has passed."""

    def __init__(self, path: str) -> None:
        self._db = _connect(path)

    def paths(self) -> set[str]:
        return {os.fsdecode(path) for (path,) in self._db.execute("SELECT path FROM files")}

    def analysis(self, text_hash: bytes, hint: str) -> tuple[Parsed, list[int]] | None:
        """What the file claims of a text, and the keys of its chunks' vectors; None if not readable."""
        sql = "SELECT parsed, cards FROM analyses WHERE hash = ? AND hint = ?"
        for packed, cards in self._db.execute(sql, (text_hash, hint)):
            with tolerating(zstandard.ZstdError, ValueError):
                if 0 <= zstandard.frame_content_size(packed) <= _LARGEST_STRUCTURE:
                    parsed = msgspec.msgpack.decode(zstandard.decompress(packed), type=Parsed)
                    return parsed, np.frombuffer(cards, "<i8").tolist()
        return None

    def vectors(self) -> Iterator[dict[int, bytes]]:
        rows = self._db.execute("SELECT key, vector FROM vectors")
        while batch := dict(itertools.islice(rows, _VECTOR_BATCH)):
            yield batch

    def close(self) -> None:
        self._db.close()


def _is_export(path: str) -> bool:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as stream:
        return int.from_bytes(stream.read(_APPLICATION_ID_AT + 4)[_APPLICATION_ID_AT:]) == _APPLICATION_ID


def _connect(path: str, how: str = "mode=ro&immutable=1") -> apsw.Connection:
    flags = apsw.SQLITE_OPEN_URI | apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE
    db = apsw.Connection(f"file://{urllib.parse.quote(os.fsencode(path))}?{how}", flags)
    db.config(apsw.SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0)
    db.pragma("cell_size_check", True)
    return db


def _digest(db: apsw.Connection) -> bytes:
    """SQLite's own check sees damage to its structure, and not to the values."""
    digest = hashlib.sha256()
    for table in ("manifest", "files", "contents", "analyses", "vectors"):
        for row in db.execute(f"SELECT * FROM {table} ORDER BY rowid"):
            digest.update(msgspec.msgpack.encode(row))
    return digest.digest()
