"""`whereat model`: the embedding model's files. It needs no daemon, so this shell's proxies hold."""

from argparse import Namespace
from pathlib import Path

from whereat.cli import output
from whereat.cli.parser import Parser
from whereat.embedding import archive, model
from whereat.protocol.errors import WhereatError


def define_model(parser: Parser) -> None:
    parser.action("status", "Say which model is set, and whether it is on this machine").runs(_status)
    parser.action("fetch", "Download the model, unless a sound copy is here").runs(_fetch)
    export = parser.action("export", "Write the model to one file, for a machine with no network")
    export.runs(_export, ["model export model.zip"]).add_argument("file", metavar="FILE", type=Path)
    install = parser.action("install", "Install a model that `model export` wrote")
    install.runs(_install, ["model install model.zip"]).add_argument("file", metavar="FILE", type=Path)


def _status(args: Namespace) -> int:
    settings = model.configured()
    files, reason, hint = None, None, None
    try:
        files = model.require(settings)
    except WhereatError as error:
        reason, hint = error.message, error.hint
    if not settings.enabled:
        reason, hint = model.why_off().message, model.why_off().hint
    result = {
        "name": settings.name,
        "ready": not reason,
        "reason": reason,
        "hint": hint,
        "path": files and str(files.network),
        "bytes": files and sum(path.stat().st_size for path in files),
        "identity": files and settings.identity,
    }
    shown = result | {"ready": "no" if reason else "yes"}
    return output.report(args, result, lambda: output.fields(shown), found=not reason)


def _fetch(args: Namespace) -> int:
    settings = model.configured()
    return _done(args, settings.name, model.fetch(settings).network, "is ready at")


def _export(args: Namespace) -> int:
    settings = model.configured()
    archive.write(settings, model.fetch(settings), args.file)
    return _done(args, settings.name, args.file.absolute(), "is written to")


def _install(args: Namespace) -> int:
    installed, files = archive.install(args.file)
    if model.locate(model.configured()) != files:
        output.note(f'Another model is set. To use this one, set name = "{installed.name}" under [model].')
    return _done(args, installed.name, files.network, "is ready at")


def _done(args: Namespace, name: str, path: Path, verb: str) -> int:
    return output.report(
        args, {"name": name, "path": str(path)}, lambda: output.line(f"{name} {verb} {path}")
    )
