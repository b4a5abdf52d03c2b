"""A project that notes which parts of other files a resolution reads.

An accessor of the view that is not listed here counts as reading all files. So a new one can cost work, but
never a stale answer.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, cast

import numpy as np

from whereat.analysis.model import Import
from whereat.graph.edges import outlines
from whereat.graph.edges.ids import read_key
from whereat.graph.edges.outlines import EVERYTHING, EXISTS, bindings_part
from whereat.graph.edges.recording_code import RecordingCode
from whereat.graph.names.code import Code
from whereat.graph.names.project import Project
from whereat.store.view import Located, View

NO_FILE = -1


class ImportLookup(NamedTuple):
    """An import that was followed, and the paths that it led to, if any."""

    importer: str
    statement: Import
    paths: tuple[str, ...]


class RecordingProject(Project):
    """What is read of `own_file` is not noted: its result is dropped whenever that file changes."""

    def __init__(self, view: View, own_file: int = NO_FILE) -> None:
        super().__init__(view)
        self.lookups: dict[ImportLookup, None] = {}
        self._own_file = own_file
        # By path. The parts of the whole view are under the empty one.
        self._parts = defaultdict[str, set[str]](lambda: {EXISTS})
        self.parts_read = self._parts.__getitem__
        self.view = cast(View, _RecordingView(self._view, self.parts_read))

    def reads(self) -> bytes:
        keys = (read_key(path, part) for path, parts in self._parts.items() for part in parts)
        return np.unique(np.fromiter(keys, np.uint32)).tobytes()

    def parsed(self, file: int) -> Code | None:
        if file not in self._codes and file != self._own_file:
            parts = self.parts_read(self.path(file))
            if code := super().parsed(file):
                regions = outlines.regions_of(self._view, file, code)
                self._codes[file] = cast(Code, RecordingCode(code, regions, parts))
        return super().parsed(file)

    def symbols(self, name: str) -> list[Located]:
        if name not in self._symbols:
            self.parts_read("").add(bindings_part(name))
        return super().symbols(name)

    def spellings(self, name: str) -> list[str]:
        self.parts_read("").add(outlines.spellings_part(name))
        return super().spellings(name)

    def file_at(self, path: str) -> int | None:
        self.parts_read(path)
        return super().file_at(path)

    def imported_files(self, file: int, statement: Import) -> tuple[int, ...]:
        files, code = super().imported_files(file, statement), self[file]
        # A place matters only inside a module that is written in the file, and only that file keeps it.
        if not (statement.line and code.container(code.offset(statement.line, statement.column))):
            statement = statement._replace(line=0, column=0)
        elif file != self._own_file and code.language.separator == "::":
            self.parts_read(self.path(file)).add(EVERYTHING)
        self.lookups[ImportLookup(self.path(file), statement, tuple(map(self.path, files)))] = None
        return files


class _RecordingView:
    _OF_ONE_FILE = frozenset({"symbols", "lines", "text", "data", "imports", "facts", "derived", "language"})

    def __init__(self, view: View, parts_read: Callable[[str], set[str]]) -> None:
        self.path = view.path
        self._view, self._parts_read = view, parts_read

    def files_naming(self, name: str) -> list[int]:
        self._parts_read("").add(outlines.uses_part(name.lower()))
        return self._view.files_naming(name)

    def __getattr__(self, name: str) -> Any:
        def read_of_one_file(file: int, *others: object) -> Any:
            self._parts_read(self.path(file)).add(EVERYTHING)
            return getattr(self._view, name)(file, *others)

        if name in self._OF_ONE_FILE:
            return read_of_one_file
        self._parts_read("").add(EVERYTHING)
        return getattr(self._view, name)
