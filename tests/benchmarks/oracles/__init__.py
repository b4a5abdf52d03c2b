"""Other tools' answers to "what uses this symbol?", which the references benchmark takes as the truth."""

import hashlib
import shelve
from typing import NamedTuple


class Case(NamedTuple):
    """Places are (path, line, column), counted from 1."""

    name: str
    definition: tuple
    uses: set
    unjudged: set
    shares_name: bool


def remembered(cache, tool, files):
    """A lasting dictionary for one tool's answers about exactly these files."""
    digest = hashlib.sha256(tool.encode() + b"".join(file.read_bytes() for file in files)).hexdigest()
    cache.mkdir(parents=True, exist_ok=True)
    return shelve.open(str(cache / digest[:16]))
