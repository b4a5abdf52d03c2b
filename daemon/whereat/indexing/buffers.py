"""One client's unsaved buffers, laid over the working tree's view for that client alone.

The buffers are analysed into a store in memory. An overlay is a view with two layers: the saved files less
those that a buffer hides, and that store. It is made again when a buffer or the saved view changes, and only
the changed buffers are parsed.
"""

import hashlib
import threading
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from whereat.analysis.extraction import DOCUMENT_LANGUAGES
from whereat.indexing.preparing import prepare
from whereat.indexing.root import Root
from whereat.protocol.errors import WhereatError
from whereat.store import database
from whereat.store.content import ContentStore
from whereat.store.layer import Layer
from whereat.store.memo import Memo
from whereat.store.paths import PathTable, relative_to
from whereat.store.records import Key, Record
from whereat.store.view import View

_MOST_BUFFERS = 1000


class _Overlay(NamedTuple):
    base: View
    texts: dict[str, tuple[bytes, bytes]]
    records: dict[Key, Record]
    view: View


class Buffers:
    def __init__(self) -> None:
        self._texts: dict[str, dict[str, tuple[bytes, bytes]]] = {}
        self._overlays: dict[str, _Overlay] = {}
        # By root: what the overlays with some paths carry. It outlasts a save, which drops the overlay.
        self._carried: dict[str, tuple[PathTable, Memo]] = {}
        self._building = threading.Lock()

    def set(self, top: str, path: str, text: str | None) -> None:
        path = relative_to(top, path)
        if path.startswith("/") or {"..", ".git"} & set(path.split("/")):
            raise WhereatError("bad_request", f"{path} is not in {top}.", "Give a path relative to the root.")
        # Replaced, not changed: a request may be reading the old one.
        texts = {other: kept for other, kept in self._texts.get(top, {}).items() if other != path}
        if text is not None:
            if len(texts) >= _MOST_BUFFERS:
                raise WhereatError("too_large", "Too many buffers are unsaved.", "Save or close some.")
            data = text.encode(errors="replace")
            texts[path] = hashlib.sha256(data).digest(), data
        self._texts[top] = texts
        if not texts:
            self._overlays.pop(top, None)

    def over(self, view: View, root: Root) -> View:
        texts = self._unsaved_in(view, root)
        if not texts:
            if view.about.working_tree:
                self._overlays.pop(root.path, None)
            return view
        return self._overlay(view, root, texts)

    def trial(self, view: View, root: Root, texts: Mapping[str, str]) -> View:
        """A view from `over`, or a branch's, with other texts at some paths. Nothing is kept."""
        unsaved = self._unsaved_in(view, root)
        tried = {path: (hashlib.sha256(data := text.encode()).digest(), data) for path, text in texts.items()}
        return Buffers()._overlay(view, root, unsaved | tried)

    def _unsaved_in(self, view: View, root: Root) -> dict[str, tuple[bytes, bytes]]:
        """With the buffers that were given for the root's submodules."""
        if not (self._texts and view.about.working_tree):
            return {}
        return self._texts.get(root.path, {}) | {
            f"{each.path}/{path}": text
            for each in view.about.submodules
            if not each.absence
            for path, text in self._texts.get(f"{root.path}/{each.path}", {}).items()
        }

    def _overlay(self, view: View, root: Root, texts: dict[str, tuple[bytes, bytes]]) -> View:
        rules = root.rules()
        # An editor spells a path as the disk does, which git may not.
        spelled = {view.relative(path): text for path, text in texts.items()}
        # What it has of a PDF or a Word file is not the text that is indexed.
        spelled = {p: text for p, text in spelled.items() if rules.reading(p)[1] not in DOCUMENT_LANGUAGES}
        keys = {
            path: Key(digest, "utf-8", rules.reading(path)[1])
            for path, (digest, data) in spelled.items()
            if not (rules.refusal(path, path in view.paths.slots) or rules.refusal_of_bytes(path, data))
        }
        with self._building:
            last = self._overlays.get(root.path)
            if last and last.base is view and last.texts == texts:
                return last.view
            records = (
                {key: record for key, record in last.records.items() if key in keys.values()} if last else {}
            )
            files = [(key, spelled[path][1]) for path, key in keys.items() if key not in records]
            prepared = prepare(
                root.repository.engines.parsers, "save", files, None, rules.settings.parse_seconds
            )
            records |= {record.key: record for record in prepared}
            store = ContentStore(database.IN_MEMORY)
            store.add(list(records.values()))
            found = {path: a for path, key in keys.items() if isinstance(a := store.catalog.find(key), int)}
            analyses: dict[str, int] = dict.fromkeys(spelled.keys() & view.paths.slots.keys(), 0) | found
            last_paths, carried = self._carried.get(root.path) or (view.paths, Memo())
            paths, layers = _laid_over(view, store, analyses, last_paths)
            carried = carried if paths is last_paths else Memo()
            self._carried[root.path] = paths, carried
            overlaid = View(view.about, paths, layers, private=carried)
            self._overlays[root.path] = _Overlay(view, texts, records, overlaid)
            return overlaid


def _laid_over(
    view: View, store: ContentStore, analyses: dict[str, int], last_paths: PathTable
) -> tuple[PathTable, list[Layer]]:
    """A buffer that could not be analysed has 0, and only hides the saved file."""
    paths, stored = view.paths, view.layers[0].analyses.copy()
    if new := analyses.keys() - paths.slots.keys():
        names = tuple(sorted([*paths.names, *new]))
        paths = last_paths if last_paths.names == names else PathTable(names)
        stored = np.zeros(len(paths), np.int32)
        stored[[paths.slots[path] for path in view.paths.names]] = view.layers[0].analyses
    own = np.zeros(len(paths), np.int32)
    slots = [paths.slots[path] for path in analyses]
    own[slots], stored[slots] = list(analyses.values()), 0
    return paths, [Layer(view.layers[0].store, stored), Layer(store, own)]
