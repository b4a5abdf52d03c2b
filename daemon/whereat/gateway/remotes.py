"""Talks to a connected repository's remote. Credentials go in no file and on no command line."""

import base64
import os
import re
import signal
import subprocess
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from whereat.gateway import settings
from whereat.pool.text import one_line
from whereat.protocol.errors import WhereatError

_LISTING_SECONDS = 60
_WEB = re.compile(r"https?://[^\s/?#]+/[^\s?#]+")
_OTHER = re.compile(r"(ssh|git)://\w\S*|file:///.+|(\w[\w.-]*@)?\w[\w.-]*:(?![:-]|//)\S+")
_NO_USER = {
    "HOME": os.devnull,
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ASKPASS": "",
}
# They would point git at another repository than the clone.
_DROPPED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


class Remote(NamedTuple):
    url: str
    credentials: str  # `user:token`, or empty.
    host_credentials: bool  # Whether git may use this machine's SSH keys, helpers and files.

    def refs(self) -> str:
        """The branches, tags and HEAD as git lists them, which changes whenever one of them does."""
        patterns = ("HEAD", "refs/heads/*", "refs/tags/*")
        return self._run(["ls-remote", "--symref", "--", self.url, *patterns], _LISTING_SECONDS)

    def git(self, clone: str, *arguments: str) -> None:
        self._run([f"--git-dir={clone}", *arguments], settings.configured().fetch_seconds)

    def _run(self, arguments: list[str], seconds: float) -> str:
        with subprocess.Popen(
            ["git", *arguments],
            # Not in a repository, whose settings git would follow.
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=self._environment(),
            # With no terminal ssh cannot ask for a password, and a time-out can end all of git's children.
            start_new_session=True,
        ) as process:
            try:
                printed, said = process.communicate(timeout=seconds)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                printed, said = b"", f"no answer in {seconds:g} seconds".encode()
        if process.returncode:
            message = f"Cannot fetch {self.url}: {one_line(said.decode(errors='replace'), 300)}"
            raise WhereatError("fetch_failed", message, "Check the address. A private one needs a token.")
        return os.fsdecode(printed)

    def _environment(self) -> dict[str, str]:
        config = {"gc.autoDetach": "false", "maintenance.autoDetach": "false", "core.hooksPath": os.devnull}
        config |= {"http.lowSpeedLimit": "1", "http.lowSpeedTime": str(_LISTING_SECONDS)}
        if self.credentials:
            basic = base64.b64encode(self.credentials.encode()).decode()
            config["http.extraHeader"] = f"Authorization: Basic {basic}"
        if self.credentials or not self.host_credentials:
            # A redirect would carry the token, or the request, to a host that nobody named.
            config["http.followRedirects"] = "false"
        variables = {name: value for name, value in os.environ.items() if name not in _DROPPED}
        # After the operator's own, which may hold credentials.
        given = variables.get("GIT_CONFIG_COUNT", "")
        first = int(given) if self.host_credentials and given.isdecimal() else 0
        variables |= {"GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C", "GIT_CONFIG_COUNT": str(first + len(config))}
        for number, (key, value) in enumerate(config.items(), first):
            variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        if self.host_credentials:
            return variables | {"GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file"}
        return variables | _NO_USER | {"GIT_ALLOW_PROTOCOL": "https:http"}


def parse(url: str, token: str, by_operator: bool) -> Remote:
    """The operator may name any remote. An admin key may name only a web address on one of `git_hosts`."""
    url, token, host = url.strip(), token.strip(), None
    if token and ":" not in token:
        token = f"x-access-token:{token}"
    try:
        if url.isprintable() and _WEB.fullmatch(url) and "\\" not in url:
            parts = urlsplit(url)
            user, _, address = parts.netloc.rpartition("@")
            if user and not token:
                token = unquote(user) if ":" in user else unquote(user) + ":"
            url, host = parts._replace(netloc=address).geturl(), parts.hostname
        elif not (by_operator and url.isprintable() and _OTHER.fullmatch(url)):
            raise ValueError(url)
    except ValueError:
        others = ", ssh://…, git@HOST:PATH or file:///PATH" if by_operator else ""
        hint = f"Give https://HOST/PATH{others}."
        raise WhereatError("bad_request", "That is not the address of a repository.", hint) from None
    if not by_operator and host not in (hosts := settings.configured().git_hosts):
        hint = f"The hosts allowed: {', '.join(hosts)}. The operator adds others to `git_hosts`."
        raise WhereatError("bad_request", f"Repositories on {host} cannot be connected here.", hint)
    if token and not (host and token.isprintable()):
        raise WhereatError("bad_request", "A token is one line, for an https:// address.", "SSH takes none.")
    return Remote(url, token, by_operator)
