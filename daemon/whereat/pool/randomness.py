"""Tells a random string from words, numbers and hashes that are joined together.

A run must be long and have high entropy, but so do many identifiers. So each pair of neighbouring characters
also adds evidence: a pair that is common in source code speaks for a name, and a rare pair, or a switch
between digits and letters, for a secret.
"""

import itertools
import math
import re
from collections import Counter

from whereat.pool.settings import PoolSettings

# The 250 commonest pairs of letters in the words of source code: 91% of the pairs there, 37% of random ones.
_FOLLOWERS = (
    "a:bcdgiklmnprstuvy b:aeilorsu c:acehiklorstu d:abdefilorsu e:abcdefgilmnopqrstvwxy f:aefilorsu "
    "g:aehilnorsu h:aeiort i:abcdefglmnoprstvz k:aeis l:adeilostuy m:abeimopsu n:acdefgiknostuv "
    "o:abcdfgiklmnoprstuvw p:aehiloprstu q:u r:acdegiklmnoprstuvy s:acdehiklopstuy t:acefhiloprstuy "
    "u:abcefilmnprst v:aei w:aceio x:pt y:ps z:e"
)
_COMMON_PAIRS = frozenset(row[0] + second for row in _FOLLOWERS.split() for second in row[2:])
_DIGEST = re.compile(r"(?i)(?:0x|g)?[0-9a-f]*")
_LONGEST_ABBREVIATION = 12


def is_random(run: str, settings: PoolSettings) -> bool:
    """Whether a run of the characters of base64 is likely to be a secret."""
    parts = [part for part in re.split(r"[/_+=-]", run) if not _DIGEST.fullmatch(part)]
    letters = "".join(parts)
    if len(run) < settings.secret_min_length or _entropy(letters) < settings.secret_min_entropy:
        return False
    # Constants, paths and target triples are short parts, each in one case, however odd their spelling.
    one_case = all(part in (part.lower(), part.upper()) for part in parts)
    if one_case and max(map(len, parts), default=0) <= _LONGEST_ABBREVIATION:
        return False
    log_odds = sum(_log_odds(a, b, part.isupper()) for part in parts for a, b in itertools.pairwise(part))
    return log_odds >= max(4, len(letters) / 6)


def _entropy(text: str) -> float:
    return -sum(count / len(text) * math.log2(count / len(text)) for count in Counter(text).values())


def _log_odds(a: str, b: str, in_capitals: bool) -> float:
    """Roughly the log of how much likelier these neighbours are in noise than in a name."""
    if a.isdigit() or b.isdigit():
        return float(a.isdigit() != b.isdigit())
    if a.islower() and b.isupper():
        return 0.5
    return (-1 if (a + b).lower() in _COMMON_PAIRS else 1.5) + 0.5 * ((a + b).isupper() and not in_capitals)
