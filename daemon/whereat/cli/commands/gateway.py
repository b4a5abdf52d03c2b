"""`whereat gateway` and `whereat dashboard`. But for `run`, the gateway's commands work on its database."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from whereat.cli import output
from whereat.cli.parser import Parser
from whereat.protocol.errors import WhereatError

if TYPE_CHECKING:
    from whereat.gateway.repositories import ConnectedRepository
    from whereat.gateway.state import State

    Task = Callable[[State, Namespace], int]

_DEFAULT_NAMESPACE = "default"


def define_gateway(parser: Parser) -> None:
    examples = ["gateway key create --namespace acme", "gateway repo add URL --namespace acme", "gateway run"]
    run = parser.action("run", "Serve until interrupted").runs(_run, examples)
    run.add_argument("--port", type=int, default=8750, help="default: 8750; 0 takes any free one")
    run.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: loopback)")
    run.add_argument("--tls-cert", metavar="FILE", help="serve HTTPS with this certificate chain")
    run.add_argument("--tls-key", metavar="FILE", help="its private key")

    keys = parser.action("key", "Create, list or revoke keys")
    create = _task(keys, "create", "Print a new key", _create_key, _DEFAULT_NAMESPACE)
    create.add_argument("--label", default="", help="whose it is")
    create.add_argument("--admin", action="store_true", help="let it connect repositories and issue keys")
    create.add_argument("--per-minute", type=int, metavar="N", help="its rate limit; 0 is none")
    create.add_argument("--per-day", type=int, metavar="N", help="its daily quota; 0 is none")
    create.add_argument("--days", type=int, metavar="N", help="let it expire after so many days")
    _task(keys, "list", "List keys, without their secrets", _list_keys)
    _task(keys, "revoke", "End a key on every node", _revoke).add_argument("key", help="its id, or the key")

    repos = parser.action("repo", "Connect, list, sync or remove repositories")
    add = _task(repos, "add", "Connect a repository", _connect, _DEFAULT_NAMESPACE)
    add.add_argument("url", metavar="URL", help="https://…, ssh://…, git@HOST:PATH or file:///PATH")
    add.add_argument("--name", help="what agents call it (default: owner/repo, from the address)")
    add.add_argument("--token-stdin", action="store_true", help="read TOKEN or USER:TOKEN from stdin")
    reach = add.add_mutually_exclusive_group()
    reach.add_argument(
        "--public", action="store_const", const=True, help="let every namespace's keys read it"
    )
    reach.add_argument(
        "--private", dest="public", action="store_const", const=False, help="let only its own read it again"
    )
    _task(repos, "list", "List repositories and how their sync stands", _list_repositories)
    _task(repos, "sync", "Have one fetched now", _sync, _DEFAULT_NAMESPACE).add_argument("name")
    _task(repos, "remove", "Disconnect one", _disconnect, _DEFAULT_NAMESPACE).add_argument("name")

    spaces = parser.action("namespace", "List, change or remove namespaces")
    _on_state(spaces.action("list", "List namespaces"), _list_namespaces).set_defaults(namespace=None)
    change = _on_state(spaces.action("set", "Make or change a namespace"), _set_namespace)
    change.add_argument("namespace", metavar="NS")
    change.add_argument("--pool", choices=("common", "own"), help="which pool its keys ask")
    change.add_argument(
        "--provider-key", metavar="PROVIDER", help="read its key for brave, tavily, exa or llm from stdin"
    )
    remove = spaces.action("remove", "Delete a namespace with its keys, usage, repositories and own pool")
    _on_state(remove, _remove_namespace).add_argument("namespace", metavar="NS")

    pool = parser.action("pool", "Bring a pool over, or delete entries")
    _task(pool, "import", "Copy a SQLite pool in", _import_pool).add_argument("file", metavar="FILE")
    _task(pool, "forget", "Delete entries", _forget).add_argument("entries", nargs="+", metavar="ENTRY")
    _task(parser, "usage", "Show requests by day, key and method", _usage)


def define_dashboard(parser: Parser) -> None:
    parser.runs(_dashboard)
    parser.add_argument("--port", type=int, default=0, help="default: any free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _task(parent: Parser, name: str, summary: str, task: Task, namespace: str | None = None) -> Parser:
    parser = _on_state(parent.action(name, summary), task)
    about = f"default: {namespace}" if namespace else "only for this namespace"
    parser.add_argument("--namespace", metavar="NS", default=namespace, help=about)
    return parser


def _on_state(parser: Parser, task: Task) -> Parser:
    def run(args: Namespace) -> int:
        from whereat.gateway import namespaces
        from whereat.gateway.state import State

        if args.namespace is not None:
            args.namespace = namespaces.checked(args.namespace)
        with State() as state:
            return task(state, args)

    return parser.runs(run)


def _run(args: Namespace) -> int:
    from whereat.gateway.http import serving

    if args.tls_key and not args.tls_cert:
        raise WhereatError("bad_request", "--tls-key needs --tls-cert.", "Give both.")
    listener = serving.Listener(args.host, args.port, args.tls_cert, args.tls_key)
    serving.start_log()

    from whereat.server import lifecycle

    lifecycle.tune_process()

    from whereat.gateway import node
    from whereat.gateway.http.app import application

    with node.running() as running:
        app = application(running)
        _announce(args, listener.url)
        listener.serve(app)
    return 0


def _dashboard(args: Namespace) -> int:
    import threading
    import webbrowser

    from whereat.gateway.http import serving
    from whereat.gateway.http.dashboard import LocalSite

    site, listener = LocalSite(), serving.Listener("127.0.0.1", args.port)
    serving.start_log()
    _announce(args, url := listener.url + site.entrance)
    if not args.no_browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    listener.serve(site.application())
    return 0


def _announce(args: Namespace, url: str) -> None:
    _done(args, {"url": url}, url)
    output.note("Serving. Stop it with Ctrl-C.")


def _create_key(state: State, args: Namespace) -> int:
    from whereat.gateway.keys import Role, expiry

    if args.days is not None and not 0 < args.days < 100_000:
        raise WhereatError("bad_request", "--days is out of range.", "Give from 1 to 99999, or leave it out.")
    role: Role = "admin" if args.admin else "member"
    key = state.keys.create(
        args.namespace, args.label, role, args.per_minute, args.per_day, expiry(args.days)
    )
    return _done(args, {"key": key, "id": state.keys.by_secret(key).id, "namespace": args.namespace}, key)


def _list_keys(state: State, args: Namespace) -> int:
    rows = [
        key._asdict() | {"namespace": key.namespace.name, "state": key.state}
        for key in state.keys.all(args.namespace)
    ]
    return _listing(args, rows, ("id", "namespace", "role", "state", "per_minute", "per_day", "label"))


def _revoke(state: State, args: Namespace) -> int:
    key = state.keys.revoke(args.key, args.namespace)
    return _done(args, {"revoked": key}, f"Revoked {key}.")


def _connect(state: State, args: Namespace) -> int:
    from whereat.gateway import remotes

    remote = remotes.parse(args.url, _secret("Token") if args.token_stdin else "", by_operator=True)
    connected = state.repositories.connect(args.namespace, remote, args.name, args.public)
    stays = " It stays public, until you give --private." if connected.public and not args.public else ""
    return _done(
        args, _described(state, connected), f"Connected {connected.name} in {args.namespace}.{stays}"
    )


def _described(state: State, repository: ConnectedRepository) -> dict[str, object]:
    shown = ("name", "namespace", "url", "webhook_path", "webhook_secret")
    fields = {name: getattr(repository, name) for name in shown}
    return fields | {"public": bool(repository.public)} | state.jobs.report(repository.id).to_wire()


def _list_repositories(state: State, args: Namespace) -> int:
    rows = [_described(state, each) for each in state.repositories.all(args.namespace)]
    return _listing(args, rows, ("name", "namespace", "public", "state", "url", "error"))


def _sync(state: State, args: Namespace) -> int:
    state.jobs.request(state.repositories.named(args.namespace, args.name).id)
    return _done(args, {"queued": args.name}, f"A running gateway will now fetch {args.name}.")


def _disconnect(state: State, args: Namespace) -> int:
    state.repositories.remove(state.repositories.named(args.namespace, args.name))
    return _done(args, {"removed": args.name}, f"Removed {args.name}.")


def _list_namespaces(state: State, args: Namespace) -> int:
    rows = [
        {
            "name": each.name,
            "pool": "own" if each.own_pool else "common",
            "providers": sorted(each.provider_keys),
        }
        for each in state.namespaces.all()
        if args.namespace in (None, each.name)
    ]
    return _listing(args, rows, ("name", "pool", "providers"))


def _set_namespace(state: State, args: Namespace) -> int:
    from whereat.gateway import namespaces

    namespaces.create(state.database.run, args.namespace)
    if args.provider_key:
        state.namespaces.set_provider_key(args.namespace, args.provider_key, _secret("API key"))
    if args.pool:
        state.namespaces.choose_pool(args.namespace, own=args.pool == "own")
    return _list_namespaces(state, args)


def _remove_namespace(state: State, args: Namespace) -> int:
    name = state.namespaces.named(args.namespace).name
    # Or a later namespace of that name would inherit the entries.
    state.store(name).forget(None)
    state.namespaces.remove(name)
    return _done(args, {"removed": name}, f"Removed {name}.")


def _import_pool(state: State, args: Namespace) -> int:
    from whereat.gateway.transfer import import_pool

    counts = import_pool(args.file, state.store_of(args.namespace))
    return _done(args, counts, output.tally(counts))


def _forget(state: State, args: Namespace) -> int:
    counts = {"forgotten": state.store_of(args.namespace).forget(args.entries)}
    return output.report(args, counts, lambda: output.line(output.tally(counts)), counts["forgotten"] > 0)


def _usage(state: State, args: Namespace) -> int:
    rows = [use._asdict() for use in state.meters.usage(args.namespace)]
    return _listing(args, rows, ("day", "namespace", "key", "method", "requests", "label"))


def _secret(prompt: str) -> str:
    """Never an argument, which other users could see."""
    import getpass

    return (getpass.getpass(prompt + ": ") if sys.stdin.isatty() else sys.stdin.read()).strip()


def _done(args: Namespace, result: object, line: str) -> int:
    return output.report(args, result, lambda: output.line(line))


def _listing(args: Namespace, rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> int:
    table: list[Sequence[object]] = [[output.paint(name, "dim") for name in columns]]
    table += [[_cell(row[name]) for name in columns] for row in rows]
    return output.report(args, {"results": rows}, lambda: output.table(table))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, list) else "" if value is None else value
