"""The workspace's folders, and the way between the editor's URIs and the daemon's roots and paths."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit

from whereat.protocol.worktrees import real_path, top_of
from whereat_lsp.daemon import File

REVISION_SCHEME = "whereat"
# In place of a commit, for the text that is extracted from a PDF or a Word file on disk.
WORKTREE = "worktree"


def path_of(uri: str) -> Path | None:
    """The local file that a URI names. pygls's own reading loses bytes that are not UTF-8."""
    parts = urlsplit(uri)
    return Path(os.fsdecode(unquote_to_bytes(parts.path))) if parts.scheme == "file" else None


def split_revision(uri: str) -> tuple[str | None, str]:
    """The commit of `whereat://COMMIT/PATH`, and the URI of that path in the working tree."""
    parts = urlsplit(uri)
    return (parts.netloc, f"file://{parts.path}") if parts.scheme == REVISION_SCHEME else (None, uri)


def _worktree_around(folder: Path) -> Path | None:
    top = top_of(str(folder))
    return Path(top) if top else None


class Folders:
    def __init__(self) -> None:
        # Keyed as the editor spells them, which may be through a link. The daemon knows real paths only.
        self._real: dict[Path, Path] = {}
        # By root: the tops of the submodules that the daemon searches with it.
        self.submodules: dict[Path, set[Path]] = {}

    def add(self, uri: str) -> None:
        if folder := path_of(uri):
            self._real[folder] = Path(real_path(str(folder)))

    def remove(self, uri: str) -> None:
        if folder := path_of(uri):
            self._real.pop(folder, None)

    def roots(self) -> list[Path]:
        """Each worktree or plain folder once, however many of the folders are in it."""
        return list(dict.fromkeys(_worktree_around(real) or real for real in self._real.values()))

    def outermost(self, top: Path) -> Path:
        """The root whose answers include a worktree's files: its parent, if it is a submodule of one."""
        parents = (root for root in self.roots() if top in self.submodules.get(root, ()))
        return min(parents, default=top)

    def names(self) -> dict[str, str]:
        """For each root, the shortest end of its path that no other root has."""
        roots = self.roots()
        names = {}
        for root in roots:
            ends = (root.parts[-length:] for length in range(1, len(root.parts) + 1))
            others = [other.parts for other in roots if other != root]
            own = next(end for end in ends if all(other[-len(end) :] != end for other in others))
            names[str(root)] = str(Path(*own))
        return names

    def file(self, uri: str) -> File | None:
        """As questions about code name it, so that a submodule's symbol has its uses in the parent too."""
        if not (file := self.own_file(uri)):
            return None
        root = self.outermost(file.root)
        return File(root, (file.root / file.path).relative_to(root).as_posix())

    def own_file(self, uri: str) -> File | None:
        """In its innermost worktree. None outside the workspace, lest a library's repository be indexed."""
        if not (path := path_of(uri)):
            return None
        real = Path(real_path(str(path)))
        for root in self.roots():
            if root in real.parents:
                top = _worktree_around(real.parent) or root
                return File(top, real.relative_to(top).as_posix())
        return None

    def uri(self, real: Path) -> str:
        """Spelled as the editor does, or it would open a second copy of a file that it has open."""
        for spelled, folder in self._real.items():
            if real.is_relative_to(folder):
                return (spelled / real.relative_to(folder)).as_uri()
        return real.as_uri()
