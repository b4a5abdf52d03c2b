"""A namespace's own pages: its usage, and what its admin keys can change. None reaches another namespace."""

import time
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.responses import Response
from starlette.routing import BaseRoute

from whereat.gateway import meters, namespaces, policy, remotes, settings
from whereat.gateway.http import rendering
from whereat.gateway.http.endpoints import HttpRequest, route
from whereat.gateway.http.site import GatewaySite
from whereat.gateway.keys import Key
from whereat.gateway.listing import REPOSITORIES
from whereat.gateway.state import State
from whereat.protocol.errors import WhereatError

# Carries a new key over the redirect to the page that shows it, so that reloading that page issues no other.
_ISSUED_COOKIE, _ISSUED_SECONDS = "whereat_issued", 60
_SYNC_WAIT_SECONDS, _SYNC_LOOK_SECONDS = 10, 0.1

# Is given the namespace and the form's fields. It may return fields that tell the next page what it did.
_Change = Callable[[str, dict[str, str]], dict[str, str] | None]


class Question(NamedTuple):
    """What is asked before a change that cannot be undone."""

    title: str
    consequence: str
    action: str


class AccountPages:
    def __init__(self, state: State, site: GatewaySite) -> None:
        self._state, self._site = state, site

    def routes(self) -> list[BaseRoute]:
        changes: dict[str, _Change] = {
            "repositories": self._connect,
            "repositories/sync": self._sync,
            "repositories/remove": self._disconnect,
            "keys/revoke": self._revoke,
            "pool": self._choose_pool,
            "providers": self._set_provider_key,
        }
        return [
            route("GET /usage", self._usage),
            route("GET /admin", self._show),
            route("POST /admin/keys", self._issue),
            *(route(f"POST /admin/{path}", self._changing(path, change)) for path, change in changes.items()),
        ]

    def _usage(self, request: HttpRequest) -> Response:
        key = self._site.key(request)
        rows = [
            use
            for use in self._state.meters.usage(key.namespace.name)
            if key.role == "admin" or use.key == key.id
        ]
        frame = self._site.frame(request, key)
        return rendering.page("usage", frame, "/usage", key=key, rows=rows, days=meters.SHOWN_DAYS)

    def _admin(self, request: HttpRequest) -> Key:
        key = self._site.key(request)
        if key.role != "admin":
            raise WhereatError("forbidden", "This needs an admin key.", "The gateway's operator issues them.")
        return key

    def _show(self, request: HttpRequest) -> Response:
        key, issued = self._admin(request), request.raw.cookies.get(_ISSUED_COOKIE, "")
        is_own = any(
            issued.startswith(f"wat_{each.id}_") for each in self._state.keys.all(key.namespace.name)
        )
        response = self._overview(request, key, issued if is_own else "")
        if issued:
            response.delete_cookie(_ISSUED_COOKIE, "/admin")
        return response

    def _overview(
        self, request: HttpRequest, key: Key, issued: str = "", error: WhereatError | None = None
    ) -> Response:
        try:
            own_providers = sorted(key.namespace.provider_keys)
        except WhereatError:
            # This is the page on which keys that cannot be read are entered again.
            own_providers = []
        access, frame = self._site.visit(request, "code")
        return rendering.page(
            "admin",
            frame,
            "/admin",
            key=key,
            issued=issued,
            error=error,
            fields=request.fields,
            listed={each["name"]: each for each in access.call(REPOSITORIES, {})["results"]},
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
        # A program keeps no cookies, and reloads nothing.
        if request.bearer:
            return self._overview(request, key, secret)
        response, secure = rendering.redirect("/admin"), request.base_url.startswith("https:")
        response.set_cookie(
            _ISSUED_COOKIE,
            secret,
            _ISSUED_SECONDS,
            path="/admin",
            secure=secure,
            httponly=True,
            samesite="strict",
        )
        return response

    def _changing(self, path: str, change: _Change) -> Callable[[HttpRequest], Response]:
        """The Admin page's forms send `ask`. The question's own form sends the same fields without it."""

        def handle(request: HttpRequest) -> Response:
            key, fields = self._admin(request), request.fields
            if fields.pop("ask", "") and (question := self._question(key, path, fields)):
                frame = self._site.frame(request, key)
                return rendering.page("question", frame, "/admin", question=question, to=path, fields=fields)
            try:
                done = change(key.namespace.name, fields) or {}
            except WhereatError as error:
                shown = policy.shown_error(error)
                return rendering.failed(self._overview(request, key, error=shown), shown)
            return rendering.redirect(f"/admin?{urlencode(done)}".removesuffix("?"))

        return handle

    def _question(self, key: Key, path: str, fields: dict[str, str]) -> Question | None:
        if path == "repositories/remove":
            consequence = "No key will reach it, and its token, webhook and indexes will be deleted."
            return Question(f"Remove {fields.get('name')}?", consequence, "Remove")
        if path == "providers" and not fields.get("key", "").strip():
            consequence = "The API key was left empty, which deletes the one that is stored."
            return Question(f"Remove the key for {fields.get('provider')}?", consequence, "Remove")
        if path != "keys/revoke":
            return None
        keys, revoked = self._state.keys.all(key.namespace.name), fields.get("id")
        consequence = "Whatever uses it stops working at once, and for good."
        if [each.id for each in keys if (each.role, each.state) == ("admin", "active")] == [revoked]:
            consequence = (
                "It is the only admin key. You will be signed out, and only the operator can make another."
            )
        elif revoked == key.id:
            consequence = "It is your own, so you will be signed out."
        return Question(f"Revoke the key {revoked}?", consequence, "Revoke")

    def _connect(self, namespace: str, fields: dict[str, str]) -> dict[str, str]:
        remote = remotes.parse(fields.get("url", ""), fields.get("token", ""), by_operator=False)
        connected = self._state.repositories.connect(namespace, remote, fields.get("name", "").strip())
        return {"connected": connected.name}

    def _sync(self, namespace: str, fields: dict[str, str]) -> dict[str, str]:
        """Waits a little for the fetch, so that the next page can say how it went."""
        repository, began = self._state.repositories.named(namespace, fields.get("name", "")), time.time()
        self._state.jobs.request(repository.id)
        while not self._state.jobs.has_fetched(repository.id, began):
            if time.time() > began + _SYNC_WAIT_SECONDS:
                return {"syncing": repository.name}
            time.sleep(_SYNC_LOOK_SECONDS)
        return {"synced": repository.name}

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
