"""The documents that the editor has open, and which of them differ from the files on disk."""

import re
from dataclasses import dataclass
from pathlib import Path

from whereat_lsp.daemon import Daemon, File
from whereat_lsp.folders import Folders, path_of, split_revision

_LINE_END = re.compile(r"\r\n?|\n")


def split_lines(text: str) -> list[str]:
    """Lines as LSP counts them. `str.splitlines`, which pygls uses, also cuts at a form feed."""
    return _LINE_END.split(text)


@dataclass
class Document:
    language: str
    text: str
    unsaved: bool
    overlaid: File | None = None


class Documents:
    """Only a document with unsaved edits overlays the index: after a checkout, the others are out of date."""

    def __init__(self, daemon: Daemon, folders: Folders) -> None:
        self._daemon = daemon
        self._folders = folders
        self._open: dict[Path, Document] = {}
        self._of_revisions: dict[tuple[str, Path], Document] = {}

    def get(self, uri: str) -> Document | None:
        if key := _revision_key(uri):
            return self._of_revisions.get(key)
        path = path_of(uri)
        return self._open.get(path) if path else None

    def lines(self, uri: str) -> list[str]:
        """The lines as the editor has them, or will have once it opens the file."""
        document, path = self.get(uri), path_of(uri)
        return split_lines(document.text if document else (path and _saved(path)) or "")

    def open(self, uri: str, language: str, text: str) -> None:
        if key := _revision_key(uri):
            self._of_revisions[key] = Document(language, text, unsaved=False)
        elif path := path_of(uri):
            self._open[path] = Document(language, text, unsaved=_differs(path, text, if_unknown=False))
            self._sync(path)

    def change(self, uri: str, text: str) -> None:
        # An undo, or the editor's reloading a file, is a change that leaves nothing unsaved.
        if (path := path_of(uri)) and (document := self._open.get(path)):
            document.text, document.unsaved = text, _differs(path, text, if_unknown=True)
            self._sync(path)

    def save(self, uri: str) -> None:
        if (path := path_of(uri)) and (document := self._open.get(path)):
            document.unsaved = False
            self._sync(path)

    def close(self, uri: str) -> None:
        self.save(uri)
        if key := _revision_key(uri):
            self._of_revisions.pop(key, None)
        elif path := path_of(uri):
            self._open.pop(path, None)

    def sync_all(self) -> None:
        """Follow a change of the workspace's folders."""
        for path in self._open:
            self._sync(path)

    def _sync(self, path: Path) -> None:
        document = self._open[path]
        file = self._folders.own_file(path.as_uri()) if document.unsaved else None
        if document.overlaid and document.overlaid != file:
            self._daemon.overlay(document.overlaid, None)
        if file:
            # JSON can hold half of a surrogate pair, and the socket cannot.
            self._daemon.overlay(file, document.text.encode(errors="replace").decode())
        document.overlaid = file


def _revision_key(uri: str) -> tuple[str, Path] | None:
    """The same for every way to escape the URI of a file of another revision."""
    commit, working = split_revision(uri)
    return (commit, path) if commit and (path := path_of(working)) else None


def _saved(path: Path) -> str | None:
    """The file's text, if it is UTF-8. Only the editor knows how it would decode any other."""
    try:
        return path.read_text(encoding="utf-8-sig") if path.is_file() else ""
    except (OSError, UnicodeDecodeError):
        return None


def _differs(path: Path, text: str, if_unknown: bool) -> bool:
    if (saved := _saved(path)) is None:
        return if_unknown
    return saved.rstrip("\n") != _LINE_END.sub("\n", text).rstrip("\n")
