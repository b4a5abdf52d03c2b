"""Writes a file so that a kill or a full disk leaves the old one whole."""

import contextlib
import os
import stat
from collections.abc import Iterator


@contextlib.contextmanager
def replacing(path: str, new_mode: int | None = None) -> Iterator[str]:
    """An empty draft, which takes the path's place if the block ends well.

    A file that exists keeps its mode, and a link to it stays a link. A new one has `new_mode` or the default.
    """
    path = os.path.realpath(path)
    mode = stat.S_IMODE(os.stat(path).st_mode) if os.path.exists(path) else new_mode
    draft = os.path.join(os.path.dirname(path), f".whereat-{os.urandom(8).hex()}")
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666 if mode is None else 0o600)
    try:
        yield draft
        if mode is not None:
            os.fchmod(descriptor, mode)
        os.fsync(descriptor)
        os.replace(draft, path)
    except BaseException:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)
        raise
    finally:
        os.close(descriptor)


def replace_file(path: str, data: bytes, new_mode: int = 0o600) -> None:
    """As `replacing`, for bytes that are at hand. The folder is made if it is missing."""
    os.makedirs(os.path.dirname(os.path.realpath(path)), exist_ok=True)
    with replacing(path, new_mode) as draft, open(draft, "wb") as stream:
        stream.write(data)
