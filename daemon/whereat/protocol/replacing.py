"""Writes a file of the user's so that a kill or a full disk leaves the old one whole."""

import os
import stat
import tempfile


def replace_file(path: str, data: bytes, new_mode: int = 0o600) -> None:
    """A file that exists keeps its mode, and a link to it stays a link."""
    path = os.path.realpath(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    mode = stat.S_IMODE(os.stat(path).st_mode) if os.path.exists(path) else new_mode
    descriptor, draft = tempfile.mkstemp(dir=os.path.dirname(path), prefix=".whereat-")
    try:
        with open(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fchmod(descriptor, mode)
            os.fsync(descriptor)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise
