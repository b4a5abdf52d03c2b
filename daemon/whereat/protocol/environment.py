"""Which of a process's variables the daemon, and the git that it runs, are given."""

import os
import re

from whereat.protocol import places

_GIT_SETTINGS = (
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_KEY_",
    "GIT_CONFIG_VALUE_",
)
_READ = re.compile(
    r"(?:WHEREAT|HF|HUGGINGFACE)_\w+|XDG_(?:CONFIG|CACHE|DATA|STATE)_HOME|SSL_CERT_(?:FILE|DIR)"
    r"|(?i:(?:https?|all|no)_proxy)",
    re.ASCII,
)
_SECRET_NAME = re.compile(r"_(?:KEY|TOKEN|SECRET|PASSWORD)$")
_LOGIN = re.compile(r"^(?:[\w+]+://[^/\s]+|[^/\s:]+:[^/\s]+)@|[?&]password=")
_HARMLESS_TO_GIT = re.compile(r"(?i)(?:safe|core|init|user|include|includeif)\.")


def without_git_locations() -> dict[str, str]:
    """Hooks inherit GIT_DIR and its kin, which would point every repository's git at one of them."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith(_GIT_SETTINGS)
    }


def to_record() -> dict[str, str]:
    """What an agent's entry or a hook must carry, since either may start the daemon with few variables."""
    variables = _read_by_daemon()
    return {name: value for name, value in variables.items() if name not in _withheld(variables)}


def withheld_note() -> str | None:
    """What to tell the user of the variables that `to_record` leaves out."""
    if not (names := _withheld(_read_by_daemon())):
        return None
    return (
        f"These may hold secrets, so they are not recorded: {', '.join(sorted(names))}. "
        f"A daemon that this starts may lack them. whereat's own keys can go in {places.config_file()}."
    )


def _read_by_daemon() -> dict[str, str]:
    variables = {name: value for name, value in sorted(os.environ.items()) if value and _READ.fullmatch(name)}
    variables |= {name: value for name, value in without_git_locations().items() if name.startswith("GIT_")}
    return variables | ({"WHEREAT_HOME": home} if (home := places.home()) else {})


def _withheld(variables: dict[str, str]) -> set[str]:
    names = {name for name, value in variables.items() if _SECRET_NAME.search(name) or _LOGIN.search(value)}
    # Git refuses a list of settings with a gap, so they stay or go together.
    listed = {name for name in variables if name.startswith(_GIT_SETTINGS[3:])}
    keys = (variables[name] for name in listed if name.startswith("GIT_CONFIG_KEY_"))
    return names | listed if names & listed or not all(map(_HARMLESS_TO_GIT.match, keys)) else names
