"""What a query reads: the files of one worktree or revision at one moment, with a client's buffers."""

import unicodedata
from collections.abc import Callable, Hashable, Iterable, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from whereat.analysis.configuration import CONFIGURATION_LANGUAGES
from whereat.analysis.model import Import, Symbol
from whereat.analysis.roles import is_maintained
from whereat.logs import tolerating
from whereat.protocol.errors import WhereatError
from whereat.protocol.submodules import Submodule
from whereat.store import database, postings
from whereat.store.arrays import Ints, Mask, runs
from whereat.store.catalog import WORDS
from whereat.store.layer import Layer
from whereat.store.memo import Lifetime, Memo, derived_property
from whereat.store.paths import PathTable, relative_to
from whereat.store.postings import COUNT_BITS
from whereat.store.schema import CHUNK_BITS, SYMBOL_BITS
from whereat.store.vectors import Recipe, VectorTable

T = TypeVar("T")

_UNSAVED = -1


class StillDrafts(Exception):
    """Names, imports or facts were asked of a view that lacks some. Wait for them, and ask again."""


@dataclass(frozen=True, kw_only=True)
class About:
    """Where a view's files come from."""

    root: str
    branch: str | None = None
    commit: str | None = None
    working_tree: bool = True
    collection: bool = False
    ignores_case: bool = False
    library: tuple[str, str] | None = None  # The name and version of an installed package.
    submodules: tuple[Submodule, ...] = ()
    pending_files: int = 0
    recipe: Recipe | None = None
    vector_budget: int = 0
    edge_budget: int = 0
    modified: Callable[[str], float | None] = field(default=lambda path: None, compare=False)
    why_absent: Callable[[str], str | None] = field(default=lambda path: None, compare=False)
    # Small values, such as a calibration, that are stored with this index.
    notes: MutableMapping[str, bytes] = field(default_factory=dict, compare=False)


class Located(NamedTuple):
    """A symbol, its file, its place among that file's symbols, and the line that holds its name."""

    file: int
    ordinal: int
    symbol: Symbol
    text: str


class Chunks(NamedTuple):
    """All chunks of a view, file by file. Those of a file are `start[file]` up to `start[file + 1]`."""

    start: Ints
    file: Ints
    line: Ints
    end_line: Ints
    length: Ints


class Contents(NamedTuple):
    """What each file of a view held, for `View.changed_since`. It does not keep that view alive."""

    store: str
    analyses: Ints  # 0 for a file that is absent, and `_UNSAVED` for a buffer.


class View(Lifetime):
    """Immutable. A file is a slot in `paths`; it is `present` unless it is pending or filtered out."""

    def __init__(
        self,
        about: About,
        paths: PathTable,
        layers: Sequence[Layer],
        whole: "View | None" = None,
        private: Memo | None = None,
    ) -> None:
        """A view with buffers leaves what it carries in `private`, which only that client's views read."""
        super().__init__()
        self.about = about
        self.paths = paths
        self.layers = tuple(layers)
        self._whole = whole
        self._is_complete = False
        self._carried = private or paths.carried

    @property
    def whole(self) -> "View":
        """This view before any filter. Files have the same slots in both."""
        return self._whole or self

    def carried(self, update: Callable[..., T], *arguments: Hashable, **unkeyed: object) -> T:
        """`update(view, earlier, *arguments, **unkeyed)`, computed once for the whole view.

        `earlier` is None, or the value of any other view with the same paths. It may only save work: the
        result must be what None would give. `unkeyed` is for what changes no result, such as a check.
        """
        view, key = self.whole, (update, arguments)
        value: T | None = view._memo.peek(key)
        if value is None:
            earlier = view._carried.peek(key) or view.paths.carried.peek(key)
            value = view._carried.publish(key, update(view, earlier, *arguments, **unkeyed))
            view._memo.publish(key, value)
        return value

    @derived_property
    def contents(self) -> Contents:
        saved = self.layers[0]
        return Contents(
            saved.store.identity, np.where(self.present & (saved.analyses == 0), _UNSAVED, saved.analyses)
        )

    def changed_since(self, earlier: Contents) -> Mask:
        """The files that may differ from those of a view with the same paths. A buffer always may."""
        store, analyses = self.contents
        changed: Mask = (analyses != earlier.analyses) | (analyses == _UNSAVED) | (store != earlier.store)
        return changed

    def drop_caches(self) -> None:
        """For a view that has been replaced: what it caches points back at it, and would keep it alive."""
        self._memo.clear()

    def keep_note(self, key: str, note: bytes) -> None:
        """Store a note that only saves work, so a failure is let pass: the index may have been closed."""
        if note != self.about.notes.get(key, b""):
            with tolerating(*database.FAILURES):
                self.about.notes[key] = note

    def only(self, keep: Mask) -> "View":
        layers = [Layer(layer.store, layer.analyses * keep) for layer in self.layers]
        return View(self.about, self.paths, layers, self.whole)

    def filtered(self, globs: Sequence[str] = (), *languages: str) -> "View":
        return self.cached(_filtered, tuple(globs), languages) if globs or languages else self

    def without(self, paths: Iterable[str], pending: int) -> "View":
        """This view less some files that turn out to be in doubt."""
        keep = np.ones(len(self.paths), np.bool_)
        keep[[self.paths.slots[path] for path in paths if path in self.paths.slots]] = False
        about = replace(self.about, pending_files=pending)
        return View(about, self.paths, self.only(keep).layers, private=self._carried)

    def drafts(self) -> list[str]:
        """The paths that have only their terms and symbols so far. They only ever get fewer."""
        saved = self.layers[0]
        if not (drafts := saved.store.drafts):
            return []
        return [self.path(file) for file in np.flatnonzero(np.isin(saved.analyses, list(drafts))).tolist()]

    def _refuse_drafts(self) -> None:
        if not self._is_complete:
            if self.drafts():
                raise StillDrafts
            self._is_complete = True

    # All files at once, as arrays by slot.

    @derived_property
    def table(self) -> NDArray[np.void]:
        """A `catalog.ANALYSIS` record for each file: `size`, `symbols`, `chunks`, `language` and `note`."""
        table = self.layers[0].catalog.analyses.take(self.layers[0].analyses)
        for layer in self.layers[1:]:
            own = layer.analyses > 0
            table[own] = layer.catalog.analyses[layer.analyses[own]]
        return table

    @derived_property
    def chunk_counts(self) -> Ints:
        """A column of `table`, for every answer: it is much quicker to get and to add up."""
        return reduce(np.add, (layer.catalog.chunk_counts.take(layer.analyses) for layer in self.layers))

    @derived_property
    def present(self) -> Mask:
        found: Mask = np.any([layer.analyses for layer in self.layers], axis=0)
        return found

    def in_language(self, *languages: str) -> Mask:
        return np.isin(self.table["language"], [WORDS.index(name) for name in languages if name in WORDS])

    def are_in_language(self, files: Ints, *languages: str) -> Mask:
        """As `in_language(...)[files]`, without `table`, which each save would have to make anew."""
        codes = (layer.catalog.analyses["language"][layer.analyses[files]] for layer in self.layers)
        are: Mask = np.array([word in languages for word in WORDS])[reduce(np.add, codes)]
        return are

    def languages(self) -> dict[str, int]:
        """How many files each language has, most first."""
        counts = np.bincount(self.table["language"][self.present])
        return {WORDS[code]: int(counts[code]) for code in np.argsort(-counts, kind="stable") if counts[code]}

    @derived_property
    def chunks(self) -> Chunks:
        counts = self.table["chunks"]
        file = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        spans = np.zeros((len(file), 3), np.int32)
        for layer in self.layers:
            own = slice(None) if len(self.layers) == 1 else layer.analyses[file] > 0
            spans[own] = layer.catalog.chunks.take(self._stored_chunks[own], axis=0)
        return Chunks(np.concatenate([[0], np.cumsum(counts)]), file, *np.ascontiguousarray(spans.T))

    @derived_property
    def _stored_chunks(self) -> Ints:
        return runs(self.table["first_chunk"], self.table["chunks"]).astype(np.int32)

    def postings(self, terms: Sequence[str]) -> list[tuple[Ints, Ints]]:
        """For each term, the places in `chunks` that hold it, in no order, and how often each does."""
        by_layer = [
            [self._placed(layer, found) for found in postings.read(layer.reader, terms)]
            for layer in self.layers
        ]
        if len(by_layer) == 1:
            return by_layer[0]
        return [
            (np.concatenate([chunks for chunks, _ in parts]), np.concatenate([counts for _, counts in parts]))
            for parts in zip(*by_layer, strict=True)
        ]

    def _placed(self, layer: Layer, found: Ints) -> tuple[Ints, Ints]:
        if not len(found):
            return found, found
        which, files = layer.spread(found >> CHUNK_BITS + COUNT_BITS)
        found = found.take(which)
        ordinals = found >> COUNT_BITS & (1 << CHUNK_BITS) - 1
        return self.chunks.start.take(files) + ordinals, found & (1 << COUNT_BITS) - 1

    def vectors(self, recipe: Recipe) -> tuple[VectorTable, Ints]:
        """A model's vectors, and each chunk's row among them: 0, the zero vector, where it has none yet."""
        table = self.layers[0].catalog.vectors(recipe)
        return table, self.cached_while(table.generation, _vector_rows, table)

    # Finding files and symbols.

    def file(self, path: str) -> int | None:
        slot = self.paths.slots.get(path)
        return slot if slot is not None and self.present[slot] else None

    def relative(self, path: str) -> str:
        """What a user means by a path, relative to the root or absolute inside it, spelled as here."""
        path = relative_to(self.about.root, path)
        spellings = (path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path))
        known = next((spelling for spelling in spellings if spelling in self.paths.slots), None)
        return known or (self.paths.respelled(path) if self.about.ignores_case else path)

    def require(self, path: str) -> int:
        path = self.relative(path)
        if (file := self.file(path)) is not None:
            return file
        reason = self.about.why_absent(path)
        raise WhereatError(
            "not_found",
            f"{path} is not indexed: {reason}." if reason else f"{path} is not an indexed file.",
            "Give a path relative to the root. `whereat status PATH` says why a file is left out.",
        )

    def files_naming(self, name: str) -> list[int]:
        """The files whose code may use or define a name: all that do, and some that differ only in case."""
        self._refuse_drafts()
        found = [layer.spread(layer.reader.analyses_naming(name))[1] for layer in self.layers]
        return sorted(np.concatenate(found).tolist())

    def files_with(self, trigrams: Iterable[str]) -> Mask:
        """The files that hold all of some trigrams, in any case, and those whose own are not yet known."""
        layer, contents = self.layers[0], self.table["content"]
        indexed = layer.catalog.trigrams_to
        possible = np.zeros(indexed + 2, np.bool_)
        possible[np.minimum(layer.reader.contents_with(trigrams), indexed + 1)] = possible[-1] = True
        found: Mask = self.present & (possible[np.minimum(contents, indexed + 1)] | (layer.analyses == 0))
        return found

    def symbols_named(self, name: str, other_case: bool = False) -> list[Located]:
        """The symbols with exactly this name, or else those that differ from it in case, by file and line."""
        found = (self.locate(layer, layer.reader.symbols_named(name, other_case)) for layer in self.layers)
        return sorted(located for some in found for located in some)

    def locate(self, layer: Layer, rows: Sequence[Any]) -> list[Located]:
        """Rows `(id, text, *symbol)` of a layer's store, once for each file here that holds them."""
        if not rows:
            return []
        which, files = layer.spread(np.array([row[0] for row in rows]) >> SYMBOL_BITS)
        return [
            Located(file, rows[i][0] & (1 << SYMBOL_BITS) - 1, Symbol._make(rows[i][2:]), rows[i][1])
            for i, file in zip(which.tolist(), files.tolist(), strict=True)
        ]

    # One file, which must be present.

    def path(self, file: int) -> str:
        return self.paths.names[file]

    def language(self, file: int) -> str:
        return WORDS[self._column("language", file)]

    def note(self, file: int) -> str:
        """Why a file has text only, if it has."""
        return WORDS[self._column("note", file)]

    def identity(self, file: int) -> tuple[str, int]:
        """Its store and its analysis there. Files with one identity have the same text and language."""
        layer, analysis = self._source(file)
        return layer.store.identity, analysis

    def same_content(self, file: int, other: "View", other_file: int) -> bool:
        """A buffer is in a store of its own, so there the texts are compared."""
        (store, analysis), (other_store, other_analysis) = self.identity(file), other.identity(other_file)
        return (
            analysis == other_analysis if store == other_store else self.data(file) == other.data(other_file)
        )

    def derived(self, file: int, function: Callable[["View", int], T], weight: float = 1) -> T:
        """`function(view, file)`, which depends on the content alone, cached for all views.

        `weight` is about how many bytes of memory the value takes for each byte of the file.
        """
        layer, analysis = self._source(file)
        return layer.store.derived.get(
            (function, analysis),
            lambda: function(self, file),
            lambda _: 500 + int(weight * self._column("size", file)),
        )

    def data(self, file: int) -> bytes:
        """The text as UTF-8, uncached, for scans. Lines end in `\\n`."""
        return self._source(file)[0].reader.data(self._column("content", file))

    def text(self, file: int) -> str:
        return self.data(file).decode()

    def lines(self, file: int) -> Sequence[str]:
        return self.derived(file, _lines, 2.5)

    def symbols(self, file: int) -> Sequence[Symbol]:
        return self.derived(file, _symbols, 1.5)

    def outline(self, file: int) -> Sequence[Symbol]:
        """Its symbols, or the entries of a configuration file."""
        is_configuration = self.language(file) in CONFIGURATION_LANGUAGES and is_maintained(self.path(file))
        return self.derived(file, _configuration, 4) if is_configuration else self.symbols(file)

    def facts(self, file: int) -> bytes:
        self._refuse_drafts()
        layer, analysis = self._source(file)
        return layer.reader.facts(analysis)

    def imports(self, file: int) -> Sequence[Import]:
        return self.derived(file, _imports, 0.2)

    def imports_of(self, files: Iterable[int]) -> dict[int, list[Import]]:
        """The imports of many files in one read. A file with none is left out."""
        self._refuse_drafts()
        found: dict[int, list[Import]] = {}
        wanted = list(files)
        for layer in self.layers:
            analyses = layer.analyses[wanted].tolist()
            stored = layer.reader.imports(analyses)
            found |= {file: stored[a] for file, a in zip(wanted, analyses, strict=True) if a in stored}
        return found

    def _column(self, name: str, file: int) -> int:
        """As in `table`, which each save would have to make anew. It is 0 for a file that is absent."""
        for layer in self.layers:
            if analysis := layer.analyses.item(file):
                return int(layer.catalog.analyses[name].item(analysis))
        return 0

    def _source(self, file: int) -> tuple[Layer, int]:
        for layer in self.layers:
            if analysis := layer.analyses.item(file):
                return layer, analysis
        raise KeyError(f"{self.path(file)} is not in this view")


def _filtered(view: View, globs: tuple[str, ...], languages: tuple[str, ...]) -> View:
    keep = view.paths.matching(globs) if globs else view.present
    return view.only(keep & view.in_language(*languages) if languages else keep)


def _vector_rows(view: View, table: VectorTable) -> Ints:
    stored = view.layers[0].analyses[view.chunks.file] > 0
    rows = np.zeros(len(stored), np.int32)
    rows[stored] = table.row_of_chunk[view._stored_chunks[stored]]
    return rows


def _lines(view: View, file: int) -> Sequence[str]:
    text = view.text(file)
    return text.removesuffix("\n").split("\n") if text else []


def _symbols(view: View, file: int) -> Sequence[Symbol]:
    layer, analysis = view._source(file)
    return layer.reader.symbols(analysis)


def _configuration(view: View, file: int) -> Sequence[Symbol]:
    layer, analysis = view._source(file)
    return layer.reader.symbols(analysis, with_configuration=True)


def _imports(view: View, file: int) -> Sequence[Import]:
    return view.imports_of([file]).get(file, [])
