"""The connected repositories, and which of them a namespace can see."""

import re
import secrets
from typing import NamedTuple

from whereat.gateway import namespaces, vault
from whereat.gateway.remotes import Remote
from whereat.gateway.storage.database import Database
from whereat.protocol.errors import WhereatError

_NAME = re.compile(r"(?=.{1,200}\Z)\w[\w.-]*(/[\w.-]+)*")


class ConnectedRepository(NamedTuple):
    id: str
    namespace: str
    name: str
    url: str
    sealed_credentials: str
    host_credentials: bool
    public: bool
    webhook_secret: str
    refs: str  # A digest of the refs as the last sync fetched them. A node with others fetches too.

    @property
    def remote(self) -> Remote:
        return Remote(self.url, vault.unseal(self.sealed_credentials), bool(self.host_credentials))

    @property
    def is_local(self) -> bool:
        """Whether its address is a path on the gateway's machine, which no key may see."""
        return self.url.startswith("file:")

    @property
    def webhook_path(self) -> str:
        return f"/webhooks/github/{self.id}"


class Repositories:
    def __init__(self, database: Database) -> None:
        self._database = database

    def connect(
        self, namespace: str, remote: Remote, name: str | None, public: bool | None = None
    ) -> ConnectedRepository:
        """Connect a remote that answers. Connecting it again replaces its token, and `public` if given."""
        name = name or "/".join(re.split("[/:]+", remote.url.rstrip("/").removesuffix(".git"))[-2:])
        if not _NAME.fullmatch(name):
            hint = "Give a name such as owner/repo, of letters, digits, dots, dashes and slashes."
            raise WhereatError("bad_request", f"`{name[:80]}` cannot name a repository.", hint)
        sealed = vault.seal(remote.credentials)
        remote.refs()
        with self._database.transaction() as run:
            namespaces.create(run, namespace)
            rival = "SELECT 1 FROM repositories WHERE name = ? AND public AND namespace <> ?"
            rows = not (public and run(rival, name, namespace)) and run(
                "INSERT INTO repositories VALUES (?, ?, ?, ?, ?, ?, ?, ?, '') ON CONFLICT (name, namespace)"
                " DO UPDATE SET credentials = excluded.credentials,"
                " public = coalesce(?, repositories.public),"
                " host_credentials = excluded.host_credentials WHERE repositories.url = excluded.url"
                " RETURNING *",
                *(secrets.token_hex(8), namespace, name, remote.url, sealed, remote.host_credentials),
                *(bool(public), secrets.token_hex(24), public),
            )
            if not rows:
                hint = "Choose another name, or remove that repository first."
                raise WhereatError("conflict", f"Another repository is named `{name}`.", hint)
            connected = ConnectedRepository(*rows[0])
            job = "INSERT INTO sync_jobs (repository) VALUES (?) ON CONFLICT (repository)"
            run(f"{job} DO UPDATE SET pushed = TRUE", connected.id)
        return connected

    def all(self, namespace: str | None = None) -> list[ConnectedRepository]:
        return self._select("namespace = coalesce(?, namespace) ORDER BY namespace, name", namespace)

    def visible(self, namespace: str) -> list[ConnectedRepository]:
        """A namespace's own repository hides a public one of the same name."""
        repositories = self._select(
            "namespace = ? OR public ORDER BY name, namespace = ?", namespace, namespace
        )
        return list({each.name: each for each in repositories}.values())

    def named(self, namespace: str, name: str, or_public: bool = False) -> ConnectedRepository:
        condition = "name = ? AND (namespace = ? OR public AND ?) ORDER BY namespace <> ?"
        if _NAME.fullmatch(name) and (
            repositories := self._select(condition, name, namespace, or_public, namespace)
        ):
            return repositories[0]
        # The same words for every name, so that the reply tells nothing about it.
        hint = "`repository_context`, `POST /v1/repositories` and the Repositories page list those on offer."
        raise WhereatError("not_found", "There is no such repository.", hint)

    def by_id(self, repository: str) -> ConnectedRepository | None:
        return next(iter(self._select("id = ?", repository)), None) if repository.isalnum() else None

    def publish(self, repository: str, refs: str) -> None:
        self._database.run(
            "UPDATE repositories SET refs = ? WHERE id = ? AND refs <> ?", refs, repository, refs
        )

    def remove(self, repository: ConnectedRepository) -> None:
        self._database.run("DELETE FROM repositories WHERE id = ?", repository.id)

    def _select(self, condition: str, *values: object) -> list[ConnectedRepository]:
        rows = self._database.run(f"SELECT * FROM repositories WHERE {condition}", *values)
        return [ConnectedRepository(*row) for row in rows]
