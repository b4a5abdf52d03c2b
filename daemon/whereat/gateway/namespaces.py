"""Namespaces: who shares repositories, which pool they ask, and whose provider keys a miss spends."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from whereat.gateway import vault
from whereat.gateway.storage.database import Database, Run
from whereat.pool import settings as pool_settings
from whereat.protocol.errors import WhereatError

COMMON_POOL = "_common"  # No namespace can have this name.
SEARCH_PROVIDERS = ("brave", "tavily", "exa")
PROVIDERS = (*SEARCH_PROVIDERS, "llm")

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}")


class Namespace(NamedTuple):
    name: str
    own_pool: bool = False
    sealed_keys: str = ""

    @property
    def pool(self) -> str:
        return self.name if self.own_pool else COMMON_POOL

    @property
    def provider_keys(self) -> dict[str, str]:
        return dict(json.loads(vault.unseal(self.sealed_keys) or "{}"))


def pool_settings_with(own_keys: Mapping[str, str]) -> pool_settings.PoolSettings:
    """The operator's settings, with a namespace's keys. One that searches on its own key never falls back."""
    changes = {f"{provider}_api_key": key for provider, key in own_keys.items()}
    if own_keys.keys() & SEARCH_PROVIDERS:
        changes = {f"{provider}_api_key": "" for provider in SEARCH_PROVIDERS} | {"searxng_url": ""} | changes
    return replace(pool_settings.configured(), **changes)


def checked(name: str) -> str:
    """A namespace's name as it is stored: in lower case, since its pool may be a file."""
    if not _NAME.fullmatch(name):
        hint = "Use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit."
        raise WhereatError("bad_request", f"`{name[:80]}` cannot name a namespace.", hint)
    return name.lower()


def create(run: Run, name: str) -> bool:
    """Make a namespace unless it is there, and say whether it is new."""
    return bool(run("INSERT INTO namespaces (name) VALUES (?) ON CONFLICT DO NOTHING RETURNING name", name))


class Namespaces:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Namespace]:
        return [Namespace(*row) for row in self._database.run("SELECT * FROM namespaces ORDER BY name")]

    def named(self, name: str) -> Namespace:
        for row in self._database.run("SELECT * FROM namespaces WHERE name = ?", name):
            return Namespace(*row)
        hint = "`whereat gateway namespace list` has the names."
        raise WhereatError("not_found", f"There is no namespace `{name}`.", hint)

    def choose_pool(self, name: str, own: bool) -> None:
        self._database.run("UPDATE namespaces SET own_pool = ? WHERE name = ?", own, name)

    def set_provider_key(self, name: str, provider: str, key: str) -> None:
        """An empty key takes the provider's away."""
        if provider not in PROVIDERS or not re.fullmatch(r"[!-~]{0,500}", key):
            hint = f"Give one of {', '.join(PROVIDERS)}, and its key as one word."
            raise WhereatError("bad_request", "That is not a provider and its key.", hint)
        try:
            keys = self.named(name).provider_keys
        except WhereatError as error:
            # Keys that can no longer be read must not keep new ones out.
            if error.code != "bad_settings":
                raise
            keys = {}
        keys = {each: value for each, value in (keys | {provider: key}).items() if value}
        sealed = vault.seal(json.dumps(keys)) if keys else ""
        self._database.run("UPDATE namespaces SET provider_keys = ? WHERE name = ?", sealed, name)

    def remove(self, name: str) -> None:
        """With its keys, their usage and its repositories."""
        self._database.run("DELETE FROM namespaces WHERE name = ?", name)
