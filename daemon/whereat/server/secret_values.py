"""Masks the secrets in the hits of an answer that is meant for a language model."""

import re
from typing import Any

from whereat.analysis.detection import language_of
from whereat.analysis.languages import LANGUAGES
from whereat.pool.masking import Kind, mask
from whereat.pool.scrubbing import MARK

_LISTS = ("results", "map")
_TEXTS = ("text", "signature", "doc", "why")
# Where a value needs no quotes.
_OF_SETTINGS = ("bash", "docker", "ini", "json", "make", "toml", "xml", "yaml")
# In these, as in SQL, a password may stand in a command or a connection string with no quotes of its own.
_WITH_BARE_VALUES = ("powershell", "terraform")
_SETTINGS_NAME = re.compile(r"(?:^|/)\.[^/]+$|\.(?:env|cnf|config)$")


def masked(answer: dict[str, Any]) -> dict[str, Any]:
    """A copy, in which `masked` counts the hits that had a secret."""
    lists = {name: list(map(_masked_hit, answer[name])) for name in _LISTS if name in answer}
    count = sum(old != new for name in lists for old, new in zip(answer[name], lists[name], strict=True))
    return answer | lists | {"masked": count} if count else answer


def _masked_hit(hit: dict[str, Any]) -> dict[str, Any]:
    kind = _kind_of(hit["path"])
    texts: dict[str, Any] = {name: mask(hit[name], kind) for name in _TEXTS if hit.get(name)}
    if "captures" in hit:
        # A capture is a value without its name, so only the whole text tells.
        shown, hidden = texts.get("text", ""), texts.get("text") != hit["text"]
        texts["captures"] = {
            name: MARK if hidden and part not in shown else part for name, part in hit["captures"].items()
        }
    if "site" in hit:
        texts["site"] = _masked_hit(hit["site"])
    return hit | texts


def _kind_of(path: str) -> Kind:
    language = language_of(path)
    if language in _OF_SETTINGS or (not language and _SETTINGS_NAME.search(path)):
        return "settings"
    row = LANGUAGES.get(language)
    return "code" if row and row.grammar and row.family not in _WITH_BARE_VALUES else "prose"
