"""What may pass between a caller and the server: methods, parameters, answers, and the words of a failure.

Only what `protocol.methods` and its types declare for the gateway passes, so nothing that the socket gains is
served before somebody has looked at it.
"""

import base64
import contextlib
import functools
import logging
import os
from collections.abc import Iterator, Mapping
from typing import cast

from whereat.gateway import settings, shared_fields
from whereat.gateway.listing import REPOSITORIES
from whereat.pool.providers import NoProviderAnswered
from whereat.protocol import methods, places
from whereat.protocol.errors import WhereatError
from whereat.protocol.methods import Method
from whereat.protocol.requests.search import SearchAnswer
from whereat.server import validation

SERVED: dict[str, Method[object, object]] = {
    name: method for name, method in methods.TABLE.items() if method.gateway
} | {REPOSITORIES: REPOSITORIES}
MAX_WAIT_MS = 60_000

_POOL_OFF = "The answer pool is off, because no search provider is configured. Nothing was sent."
_OPERATORS_OWN = frozenset(
    {
        "bad_settings",
        "damaged",
        "disk_full",
        "git_failed",
        "internal",
        "newer_format",
        "no_model",
        "refused",
        "unavailable",
    }
)

log = logging.getLogger(__name__)


class _Withheld(WhereatError):
    """Stands for a failure that is in the log."""


def served(name: str) -> Method[object, object]:
    if name not in SERVED:
        hint = f"The methods: {', '.join(sorted(SERVED))}."
        raise WhereatError("unknown_method", f"The gateway has no method `{name[:100]}`.", hint)
    return SERVED[name]


def admitted(method: Method[object, object], params: Mapping[str, object]) -> dict[str, object]:
    """The parameters to send on. The server checks their values."""
    given = {name: value for name, value in params.items() if value is not None}
    allowed = _parameters(method)
    for name in given.keys() - allowed:
        takes = ", ".join(["repository", *allowed] if method.gateway == "code" else allowed) or "none"
        typed = "repository" if name == "root" else name[:100]
        raise WhereatError("bad_request", f"There is no parameter `{typed}`.", f"This takes: {takes}.")
    # The server would follow this machine's links to see whether such a path leads into the repository.
    if any(isinstance(path, str) and path.startswith("/") for path in _paths(method, given)):
        raise WhereatError("bad_request", "A path starts with `/`.", "Give it from the repository's top.")
    if isinstance(wait := given.get("wait_ms"), int) and wait > MAX_WAIT_MS:
        given["wait_ms"] = MAX_WAIT_MS
    return given


@functools.cache
def _parameters(method: Method[object, object]) -> list[str]:
    names = [name.rstrip("_") for name in shared_fields.of(method.request_type())]
    return [*names, "path_bytes"] if "path" in names else names


def _paths(method: Method[object, object], given: Mapping[str, object]) -> Iterator[object]:
    """The values of the parameters that name files."""
    for name, parameter in validation.parameters(method.request_type()).items():
        if parameter.metadata.get("holds") == "path":
            value = given.get(name)
            yield from value if isinstance(value, list | tuple) else [value]
    # The server refuses what is not base64.
    with contextlib.suppress(ValueError):
        yield os.fsdecode(base64.b64decode(str(given.get("path_bytes", ""))))


def shown_answer(method: Method[object, object], answer: object) -> dict[str, object]:
    """A copy of an answer with only the fields that its type declares as shared."""
    return shared_fields.copy(method.answer_type(), answer)


def shown_about_code(method: Method[object, object], answer: object, name: str) -> dict[str, object]:
    """The same, with the repository's name where the socket has a folder of this machine."""
    shown = shown_answer(method, answer) | {"root": name, "repository": name}
    if method == methods.BRANCHES:
        shown["worktrees"] = []
    if method == methods.SEARCH:
        allowed = set(_parameters(method))
        shown["advice"] = [
            each for each in cast(SearchAnswer, shown)["advice"] if each["params"].keys() <= allowed
        ]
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
