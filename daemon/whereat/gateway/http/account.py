"""A namespace's own pages: its usage, and what its admin keys can change. None reaches another namespace."""

from collections.abc import Callable

from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute

from whereat.gateway import meters, namespaces, remotes, settings
from whereat.gateway.http import rendering
from whereat.gateway.http.endpoints import HttpRequest, route
from whereat.gateway.http.site import GatewaySite, frame_for
from whereat.gateway.keys import Key
from whereat.gateway.state import State
from whereat.protocol.errors import WhereatError


class AccountPages:
    def __init__(self, state: State, site: GatewaySite) -> None:
        self._state, self._site = state, site

    def routes(self) -> list[BaseRoute]:
        changes = {
            "repositories": self._connect,
            "repositories/sync": self._sync,
            "repositories/remove": self._disconnect,
            "keys/revoke": self._revoke,
            "pool": self._choose_pool,
            "providers": self._set_provider_key,
        }
        return [
            route("GET /usage", self._usage),
            route("GET /admin", lambda request: self._overview(request, self._admin(request))),
            route("POST /admin/keys", self._issue),
            *(route(f"POST /admin/{path}", self._changing(change)) for path, change in changes.items()),
        ]

    def _usage(self, request: HttpRequest) -> Response:
        key = self._site.key(request)
        rows = [
            use
            for use in self._state.meters.usage(key.namespace.name)
            if key.role == "admin" or use.key == key.id
        ]
        return rendering.page("usage", frame_for(key), "/usage", key=key, rows=rows, days=meters.SHOWN_DAYS)

    def _admin(self, request: HttpRequest) -> Key:
        key = self._site.key(request)
        if key.role != "admin":
            raise WhereatError("forbidden", "This needs an admin key.", "The gateway's operator issues them.")
        return key

    def _overview(self, request: HttpRequest, key: Key, issued: str = "") -> Response:
        try:
            own_providers = sorted(key.namespace.provider_keys)
        except WhereatError:
            # This is the page on which keys that cannot be read are entered again.
            own_providers = []
        return rendering.page(
            "admin",
            frame_for(key),
            "/admin",
            key=key,
            issued=issued,
            base_url=request.base_url,
            keys=self._state.keys.all(key.namespace.name),
            repositories=self._state.repositories.all(key.namespace.name),
            git_hosts=settings.configured().git_hosts,
            providers=namespaces.PROVIDERS,
            own_providers=own_providers,
        )

    def _issue(self, request: HttpRequest) -> Response:
        """The new key's limits and life are within its issuer's own."""
        key, fields = self._admin(request), request.fields
        secret = self._state.keys.create(
            key.namespace.name,
            fields.get("label", ""),
            "admin" if "admin" in fields else "member",
            _within(request.number("per_minute"), key.per_minute),
            _within(request.number("per_day"), key.per_day),
            key.expires_at,
        )
        return self._overview(request, key, secret)

    def _changing(self, change: Callable[[str, dict[str, str]], None]) -> Callable[[HttpRequest], Response]:
        def handle(request: HttpRequest) -> Response:
            change(self._admin(request).namespace.name, request.fields)
            return RedirectResponse("/admin", 303)

        return handle

    def _connect(self, namespace: str, fields: dict[str, str]) -> None:
        remote = remotes.parse(fields.get("url", ""), fields.get("token", ""), by_operator=False)
        self._state.repositories.connect(namespace, remote, fields.get("name", "").strip())

    def _sync(self, namespace: str, fields: dict[str, str]) -> None:
        self._state.jobs.request(self._state.repositories.named(namespace, fields.get("name", "")).id)

    def _disconnect(self, namespace: str, fields: dict[str, str]) -> None:
        self._state.repositories.remove(self._state.repositories.named(namespace, fields.get("name", "")))

    def _revoke(self, namespace: str, fields: dict[str, str]) -> None:
        self._state.keys.revoke(fields.get("id", ""), namespace)

    def _choose_pool(self, namespace: str, fields: dict[str, str]) -> None:
        if fields.get("pool") not in ("common", "own"):
            raise WhereatError("bad_request", "No pool was chosen.", "`pool` is common or own.")
        self._state.namespaces.choose_pool(namespace, own=fields["pool"] == "own")

    def _set_provider_key(self, namespace: str, fields: dict[str, str]) -> None:
        self._state.namespaces.set_provider_key(
            namespace, fields.get("provider", ""), fields.get("key", "").strip()
        )


def _within(wanted: int | None, ceiling: int) -> int:
    """The limit that was asked for, held to the issuer's own. 0 means no limit."""
    return min(filter(None, (wanted, ceiling)), default=0)
