"""Reads trees and blobs with the `git` program."""

import io
from collections.abc import Sequence

from whereat.protocol.reasons import Reason
from whereat.sources.git_program import fields, git


class Objects:
    """Those of the repository that git finds from a folder, given some options."""

    def __init__(self, folder: str, *options: str) -> None:
        self.where = folder, *options

    def tree(self, commit: str) -> tuple[dict[str, bytes | Reason], dict[str, str]]:
        """Each path's blob id, or the reason why it is not a file. And the commit of each gitlink."""
        found: dict[str, bytes | Reason] = {}
        gitlinks = {}
        for entry in fields(git(*self.where, "ls-tree", "-r", "-z", "--full-tree", commit)):
            head, _, path = entry.partition("\t")
            if head.startswith("100"):
                found[path] = bytes.fromhex(head[12:])
            elif head.startswith("120"):
                found[path] = Reason.LINK
            else:
                found[path], gitlinks[path] = Reason.NESTED, head.rpartition(" ")[2]
        return found, gitlinks

    def read(self, blobs: Sequence[bytes], max_bytes: int) -> list[bytes | Reason]:
        """Each blob's bytes, or the reason why they are not read."""
        names = [blob.hex().encode() + b"\n" for blob in blobs]
        sizes: list[bytes] = []
        while len(sizes) < len(names):
            # In a partial clone git exits at a blob that it would have to download.
            asked = b"".join(names[len(sizes) :])
            sizes += git(
                *self.where, "cat-file", "--batch-check=%(objectsize)", stdin=asked, ok=(0, 128)
            ).splitlines()
            sizes += [b"missing"] * (len(sizes) < len(names))
        small = [size.isdigit() and int(size) <= max_bytes for size in sizes]
        asked = b"".join(name for name, wanted in zip(names, small, strict=True) if wanted)
        stream = io.BytesIO(git(*self.where, "cat-file", "--batch=%(objectsize)", stdin=asked))
        return [
            stream.read(int(stream.readline()) + 1)[:-1]
            if wanted
            else (Reason.TOO_LARGE if size.isdigit() else Reason.ABSENT)
            for size, wanted in zip(sizes, small, strict=True)
        ]
