"""The `[gateway]` table of the settings, and the gateway's folders."""

import os
from typing import Annotated

import msgspec
from msgspec import Meta

from whereat import settings
from whereat.protocol import places

MAX_COUNT = 2**31 - 1

_Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]
_Seconds = Annotated[float, Meta(ge=0.1, le=1e7)]
_Secret = Annotated[str, Meta(pattern=r"\A(.{16,})?\Z")]


class GatewaySettings(msgspec.Struct, frozen=True):
    database_url: Annotated[str, Meta(pattern=r"\A(postgres(ql)?://|\Z)")] = ""
    secret_key: _Secret = ""

    public_url: Annotated[str, Meta(pattern=r"\A(https?://[\w.:\[\]-]+/?)?\Z")] = ""
    allowed_hosts: tuple[str, ...] = ()
    trusted_proxies: tuple[str, ...] = ("127.0.0.1", "::1")

    per_minute: _Count = 1200
    per_day: _Count = 100_000

    poll_seconds: _Seconds = 60
    lease_seconds: _Seconds = 20
    fetch_seconds: _Seconds = 1800
    max_branches: Annotated[int, Meta(ge=1)] = 50
    git_hosts: tuple[str, ...] = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")

    signing_key: _Secret = ""
    public_pool: bool = False

    signup_terms: str = ""
    smtp_url: Annotated[str, Meta(pattern=r"\A(smtp(s|\+starttls)?://[^/]|\Z)")] = ""
    mail_from: str = ""
    signups_per_day: _Count = 100
    evaluation_per_minute: _Count = 30
    evaluation_per_day: _Count = 200
    evaluation_days: Annotated[int, Meta(ge=1, le=36_500)] = 14

    @property
    def signs_up(self) -> bool:
        return bool(self.signup_terms and self.smtp_url and self.mail_from)


def configured() -> GatewaySettings:
    return settings.section("gateway", GatewaySettings)


def cache_folder() -> str:
    """Clones and indexes, which a node can make again."""
    return os.path.join(places.home() or places.cache_folder(), "gateway")


def data_folder() -> str:
    """Accounts and pools, where there is no PostgreSQL."""
    return os.path.join(places.data_folder(), "gateway")
