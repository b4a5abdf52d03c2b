"""Finds a token such as `3.14.2` or `C#` letter for letter. The index of words holds only its parts.

The trigram index and those parts narrow the files down, and a scan of their text confirms each.
"""

import math
import re
from collections.abc import Iterable

from whereat.search.anchors.anchor import Anchor
from whereat.store.view import View

# A token that is in more files than this is no longer rare, and its parts rank them well enough.
_MOST_FILES = 24
_MOST_BYTES_SCANNED = 4 << 20
_IN_ANOTHER_CASE = 0.7
# `3.14` is not in `3.14.2`, nor `POT-5` in `POT-54`, nor `C+` in `C++`.
_BEFORE = re.compile(rb"[\w@]$|\d\.$")
_AFTER = re.compile(rb"[\w+#]|\.\d|-[a-zA-Z]")


def of_token(view: View, token: str, files: Iterable[int]) -> list[Anchor]:
    """Its first place in each of some files, likeliest first. The rarer it is, the stronger they are."""
    wanted, room = token.encode(), _MOST_BYTES_SCANNED
    anchors = []
    for file in files:
        data = view.data(file)
        if (at := _find(data, wanted)) >= 0:
            anchors.append(Anchor(file, data.count(b"\n", 0, at) + 1, 1))
        elif (at := _find(data.lower(), wanted.lower())) >= 0:
            anchors.append(Anchor(file, data.count(b"\n", 0, at) + 1, _IN_ANOTHER_CASE))
        if len(anchors) > _MOST_FILES or (room := room - len(data)) < 0:
            break
    rarity = 1 - math.log(len(anchors) or 1) / math.log(_MOST_FILES**2)
    return [anchor._replace(strength=anchor.strength * rarity) for anchor in anchors]


def _find(data: bytes, token: bytes) -> int:
    at = -1
    while (at := data.find(token, at + 1)) >= 0:
        runs_on_before = _BEFORE.search(data[max(0, at - 2) : at]) and token[:1] not in b".#"
        if not runs_on_before and not _AFTER.match(data, at + len(token)):
            break
    return at
