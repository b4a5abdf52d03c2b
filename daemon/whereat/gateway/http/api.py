"""The routes for programs: JSON methods, webhooks, citation links and the health check."""

import hmac
from typing import Any

import msgspec
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute

from whereat.gateway import links, policy
from whereat.gateway.http.endpoints import HttpRequest, route
from whereat.gateway.key_access import KeyAccess
from whereat.gateway.node import Node
from whereat.logs import tolerating
from whereat.protocol.errors import WhereatError
from whereat.server import wire

# The most that GitHub sends.
_WEBHOOK_BYTES = 25 * 1024 * 1024

# A score may be one of numpy's floats, which MessagePack takes as it is.
_encode = msgspec.json.Encoder(enc_hook=float).encode


class Api:
    def __init__(self, node: Node) -> None:
        self._node, self._state = node, node.state

    def routes(self) -> list[BaseRoute]:
        return [
            route("POST /v1/{method}", self._method),
            route("POST /webhooks/github/{repository}", self._webhook, _WEBHOOK_BYTES),
            route("GET /r/{host}/{token}", self._citation),
            route("GET /healthz", self._health),
        ]

    def _method(self, request: HttpRequest) -> Response:
        key = self._state.keys.by_secret(request.bearer)
        method = policy.served(request.raw.path_params["method"])
        self._state.meters.spend(key, str(method))
        return json_response(
            KeyAccess(self._node, key, request.base_url).call(method, _parameters(request.body))
        )

    def _webhook(self, request: HttpRequest) -> Response:
        repository = self._state.repositories.by_id(request.raw.path_params["repository"])
        given = request.raw.headers.get("x-hub-signature-256", "").removeprefix("sha256=")
        expected = hmac.new(repository.webhook_secret.encode() if repository else b"", request.body, "sha256")
        if not (hmac.compare_digest(given.encode(), expected.hexdigest().encode()) and repository):
            hint = "Give the webhook the address and secret that `whereat gateway repo list --json` shows."
            raise WhereatError("unauthorized", "The signature is missing or wrong.", hint)
        # Nothing in the body is believed: the remote itself says what changed.
        if queued := request.raw.headers.get("x-github-event", "push") in ("push", "create", "delete"):
            self._state.jobs.request(repository.id)
        return json_response({"queued": queued}, 202 if queued else 200)

    def _citation(self, request: HttpRequest) -> Response:
        citation = links.verified(**request.raw.path_params)
        # A HEAD is a link checker, not a reader; and a reader gets there even with the database down.
        if request.raw.method == "GET":
            with tolerating(WhereatError):
                self._state.store(citation.pool).click(citation.entry, citation.url)
        return RedirectResponse(citation.url, 302)

    def _health(self, request: HttpRequest) -> Response:
        self._state.database.run("SELECT 1")
        return json_response({"status": "ok"})


def json_response(content: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    try:
        body = _encode(content)
    except UnicodeEncodeError:
        # A name is not UTF-8, and msgspec takes no error handler. It is shown as it is on the socket.
        body = _encode(msgspec.msgpack.decode(wire.pack(content)))
    return Response(body, status, headers, "application/json")


def _parameters(body: bytes) -> dict[str, Any]:
    """The method's parameters, with `repository` taken apart into `root`, which is its name, and `branch`."""
    try:
        params = msgspec.json.decode(body.strip() or b"{}", type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        hint = 'Send an object, such as {"repository": "owner/repo", "query": "…"}.'
        raise WhereatError("bad_request", f"The body is not a JSON object: {error}.", hint) from error
    spelled = params.pop("repository", None)
    if params.pop("root", None) is not None or not isinstance(spelled, str | None):
        raise WhereatError("bad_request", "Name a `repository`, not a `root`.", "Give owner/repo[:branch].")
    name, _, branch = (spelled or "").partition(":")
    if branch and params.get("branch") not in (None, branch):
        raise WhereatError(
            "bad_request", "Two branches are named.", "Give one, in `branch` or after the colon."
        )
    return params | {"root": name or None} | ({"branch": branch} if branch else {})
