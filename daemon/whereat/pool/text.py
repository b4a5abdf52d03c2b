"""Makes text from outside harmless to store and show."""

import re

# Escape codes and direction overrides act on a terminal; zero-width characters could hide a secret's shape.
_UNSEEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff"
    "\ud800-\udfff\U000e0000-\U000e007f]"
)
_WEB_ADDRESS = re.compile(r"https?://[^\s/?#]\S{0,2000}", re.IGNORECASE)


def without_controls(text: str) -> str:
    return re.sub(r"\r\n?|[\v\f]", "\n", _UNSEEN.sub("", text))


def one_line(text: str, longest: int) -> str:
    line = " ".join(without_controls(text).split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def is_web_address(url: str) -> bool:
    """Whether a link is safe to offer: `javascript:` and `file:` are not."""
    return bool(_WEB_ADDRESS.fullmatch(url)) and url == without_controls(url)


def host_of(url: str) -> str:
    """Where a browser would go for a web address: not its `user@`, and not past a backslash."""
    authority = re.split(r"[/?#\\]", url.partition("://")[2], maxsplit=1)[0]
    return re.sub(r":\d*\Z", "", authority.rpartition("@")[2]).lower() or "-"
