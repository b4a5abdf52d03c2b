"""What may pass between a caller and the server: methods, parameters, and the words of a failure."""

import base64
import contextlib
import dataclasses
import functools
import logging
import os
from collections.abc import Mapping
from typing import Any

from whereat.gateway import settings
from whereat.pool.providers import NoProviderAnswered
from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.server import methods


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Lists of what is allowed, so that nothing that the socket gains is served before somebody has looked at it.
ABOUT_CODE = _words("""
    ast branches context cycles definition dependencies diff files get grep hierarchy impact importance map
    outline packages references search status symbols
""")
ABOUT_POOL = _words("web web_entry web_list web_stats web_status")
METHODS = ABOUT_CODE | ABOUT_POOL | {"repositories"}
PARAMETERS = _words("""
    after all_branches base before boost_by_importance branch column context count cut depth direct direction
    end_line entry explain files_with_matches fusion head ignore_case include_deferred include_definition kind
    language limit line max_tokens min_certainty mode name offset path pattern per_file quality query question
    refresh regex reject_entry scope since target task tests wait_ms within word
""")
MAX_WAIT_MS = 60_000

_HOST_FIELDS = ("folder", "watcher", "watcher_limit")
_POOL_OFF = "The answer pool is off, because no search provider is configured. Nothing was sent."
_OPERATORS_OWN = _words(
    "bad_settings damaged disk_full git_failed internal newer_format no_model refused unavailable"
)

log = logging.getLogger(__name__)


class _Withheld(WhereatError):
    """Stands for a failure that is in the log."""


def check_method(method: str) -> None:
    if method not in METHODS:
        hint = f"The methods: {', '.join(sorted(METHODS))}."
        raise WhereatError("unknown_method", f"The gateway has no method `{method[:100]}`.", hint)


def admitted(method: str, params: Mapping[str, object]) -> dict[str, object]:
    """The parameters to send on. The server checks their values."""
    given = {name: value for name, value in params.items() if value is not None}
    allowed = _parameters(method)
    for name in given.keys() - allowed:
        takes = ", ".join(["repository"] * (method in ABOUT_CODE) + allowed) or "none"
        typed = "repository" if name == "root" else name[:100]
        raise WhereatError("bad_request", f"There is no parameter `{typed}`.", f"This takes: {takes}.")
    paths = [given.get("path"), given.get("target")]
    if isinstance(within := given.get("within"), list | tuple):
        paths += within
    with contextlib.suppress(ValueError):
        paths.append(os.fsdecode(base64.b64decode(str(given.get("path_bytes", "")))))
    # The server would follow this machine's links to see whether such a path leads into the repository.
    if any(isinstance(path, str) and path.startswith("/") for path in paths):
        raise WhereatError("bad_request", "A path starts with `/`.", "Give it from the repository's top.")
    if isinstance(wait := given.get("wait_ms"), int) and wait > MAX_WAIT_MS:
        given["wait_ms"] = MAX_WAIT_MS
    return given


@functools.cache
def _parameters(method: str) -> list[str]:
    names = [field.name for field in dataclasses.fields(methods.look_up(method).request)]
    return [name for name in names if name in PARAMETERS] + ["path_bytes"] * ("path" in names)


def shown_answer(answer: dict[str, Any], name: str) -> dict[str, Any]:
    """An answer about code, with the repository's name in place of all that tells of this machine."""
    shown = {key: value for key, value in answer.items() if key not in _HOST_FIELDS}
    shown |= {"root": name, "repository": name}
    if "worktrees" in shown:
        shown["worktrees"] = []
    if "model" in shown:
        shown["model"] = {"ready": shown["model"]["ready"]}
    if "advice" in shown:
        shown["advice"] = [each for each in shown["advice"] if each["params"].keys() <= PARAMETERS]
    return shown


def shown_error(error: WhereatError) -> WhereatError:
    """What a caller is told. A failure that only the operator can mend goes to the log."""
    if isinstance(error, _Withheld):
        return error
    if isinstance(error, NoProviderAnswered):
        return NoProviderAnswered(error.code, error.message, "Try again later, or check the provider keys.")
    if error.code == "pool_off":
        return WhereatError(error.code, _POOL_OFF, "Ask the gateway's operator for one.")
    if error.code in _OPERATORS_OWN or tells_of_host(error.message + error.hint):
        log.error("%s %s", error.message, error.hint)
        hint = "Try again. If it lasts, tell the operator, whose log has the reason."
        return _Withheld(error.code, "The gateway cannot answer that now.", hint)
    return error


def tells_of_host(text: str) -> bool:
    folders = settings.cache_folder(), places.data_folder(), places.config_file()
    return any(mark in text for mark in ("Cannot use PostgreSQL", *folders))
