"""Turns the daemon's hits into LSP's places, and LSP's positions into the daemon's columns."""

import functools
import os
from pathlib import Path
from typing import cast

from lsprotocol import types
from pygls.workspace import PositionCodec

from whereat.protocol.commit_words import SHORT_ID
from whereat.protocol.requests.search import SearchHit
from whereat.protocol.results import Hit, SymbolHit
from whereat.protocol.snippets import is_document, section_of
from whereat_lsp.documents import Documents, split_lines
from whereat_lsp.folders import REVISION_SCHEME, WORKTREE, Folders

_COMMIT_DIGITS = 12
_TITLE_LENGTH = 80
_KINDS = {kind.name.lower(): kind for kind in types.SymbolKind} | {
    "heading": types.SymbolKind.String,
    "section": types.SymbolKind.String,
    "selector": types.SymbolKind.Class,
    "stage": types.SymbolKind.Module,
    "target": types.SymbolKind.Function,
    "macro": types.SymbolKind.Function,
    "trait": types.SymbolKind.Interface,
    "type": types.SymbolKind.Class,
}


class RevisionHit(Hit, total=False):
    """What the language server adds to a hit of the daemon's."""

    revision: str | None  # The commit that the place is in, if it is not in the working tree.


def kind_of(hit: Hit) -> types.SymbolKind:
    return _KINDS.get(hit.get("kind", "file").replace("_", ""), types.SymbolKind.Object)


def title_of(hit: Hit) -> str:
    """A hit in one short line: its commit, its symbol or heading, or else how its text starts."""
    if commit := cast(SearchHit, hit).get("commit"):
        return f"{commit[:SHORT_ID]} {cast(SearchHit, hit)['subject']}"
    return section_of(hit) or hit.get("name") or " ".join(hit["text"].split())[:_TITLE_LENGTH] or hit["path"]


class Places:
    """For the hits of one answer, each with its `root`."""

    def __init__(self, folders: Folders, documents: Documents, codec: PositionCodec) -> None:
        self._folders = folders
        self._lines = functools.cache(documents.lines)
        self._codec = codec
        self._folder_names = functools.cache(folders.names)

    def where(self, hit: Hit) -> str:
        """The path and line for a person to read, after the folder's name if there are several."""
        names = self._folder_names()
        folder = f"{names.get(hit['root'], Path(hit['root']).name)} • " if len(names) > 1 else ""
        return f"{folder}{hit['path']}:{hit['line']}"

    def column(self, uri: str, position: types.Position) -> int:
        line = "".join(self._lines(uri)[position.line : position.line + 1])
        # Past the end of the text that we have, as on another revision, a unit is taken for a character.
        if (beyond := position.character - self._codec.client_num_units(line)) >= 0:
            return len(line) + int(beyond) + 1
        return (
            self._codec.position_from_client_units([line], types.Position(0, position.character)).character
            + 1
        )

    def uri(self, hit: Hit) -> str:
        uri = self._folders.uri(Path(hit["root"], os.fsdecode(hit.get("path_bytes", hit["path"]))))
        if (commit := cast(RevisionHit, hit).get("revision")) and "library" not in hit:
            return f"{REVISION_SCHEME}://{commit[:_COMMIT_DIGITS]}{uri.removeprefix('file://')}"
        return uri

    def text_uri(self, hit: Hit) -> str:
        """For the plug-ins, which can show the extracted text that a hit in a PDF or a Word file is in."""
        uri = self.uri(hit)
        is_extracted = is_document(hit["path"]) and "library" not in hit
        return uri.replace("file://", f"{REVISION_SCHEME}://{WORKTREE}", 1) if is_extracted else uri

    def range(self, hit: Hit) -> types.Range:
        lines = split_lines(hit["text"])
        if "text_column" in hit:
            lines[0] = self._cut_off(hit, lines[0]) + lines[0]
        last = hit["end_line"] - hit["line"]
        return types.Range(
            self._position(hit["line"], hit["column"], lines[0]),
            self._position(hit["end_line"], hit["end_column"], lines[last] if last < len(lines) else ""),
        )

    def location(self, hit: Hit) -> types.Location:
        # A PDF or a Word file does not have the lines of its extracted text.
        start = types.Position(0, 0)
        return types.Location(
            self.uri(hit), types.Range(start, start) if is_document(hit["path"]) else self.range(hit)
        )

    def whole_range(self, symbol: SymbolHit) -> types.Range:
        """All the lines of a definition."""
        first, last = symbol["span"]
        text = self._line(symbol, last)
        end = self._position(last, len(text) + 1, text)
        return types.Range(types.Position(first - 1, 0), max(end, self.range(symbol).end))

    def _cut_off(self, hit: Hit, kept: str) -> str:
        """The start of a very long line, which the hit lacks. Another revision's is taken to be ASCII."""
        length = hit["text_column"] - 1
        line = self._line(hit, hit["line"])
        return line[:length] if line.startswith(kept, length) else " " * length

    def _line(self, hit: Hit, number: int) -> str:
        return "".join(self._lines(self.uri(hit))[number - 1 : number])

    def _position(self, line: int, column: int, text: str) -> types.Position:
        before = text[: column - 1]
        return types.Position(line - 1, self._codec.client_num_units(before) + column - 1 - len(before))
