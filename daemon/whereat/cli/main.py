"""Finds the command that was typed, runs it, and turns its failures into a message and an exit status."""

from __future__ import annotations

import argparse
import os
import sys

from whereat.cli import output
from whereat.cli.parser import Parser, define, enter
from whereat.cli.table import COMMANDS, GROUPS
from whereat.protocol import VERSION
from whereat.protocol.errors import WhereatError

_INTERRUPTED, _BROKEN_PIPE = 130, 141


def main(argv: list[str] | None = None) -> int:
    args = argparse.Namespace(json=False, folder=None)
    try:
        status = _run(sys.argv[1:] if argv is None else argv, args)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes stdout again as it exits, and would report that failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(args, WhereatError("unavailable", f"{where}{error.strerror or error}."))
    except WhereatError as error:
        return _fail(args, error)
    # Python's own status for this would be 1, which a script takes for "nothing found".
    except Exception as error:
        import traceback

        place = traceback.extract_tb(error.__traceback__)[-1]
        message = f"{error!r} at {place.filename}:{place.lineno}"
        return _fail(args, WhereatError("internal", message, "This is a fault in whereat. Please report it."))


def _run(argv: list[str], args: argparse.Namespace) -> int:
    before, name, after = _split(argv)
    if name == "help" and after:
        name, after = after[0], [*after[1:], "--help"]
    if name in ("--version", "-V"):
        output.line(f"whereat {VERSION}")
        return 0
    if name in ("", "help", "--help", "-h"):
        _overview()
        return 0 if name else 2
    if name not in COMMANDS:
        raise _unknown(name)
    _, summary = COMMANDS[name]
    parser = Parser(f"whereat {name}", summary + ".")
    define(name, parser)
    try:
        parser.read(before + after, args)
        if args.folder:
            enter(args.folder)
        status: int = args.run(args)
    except WhereatError as error:
        if name != "grep":
            raise
        from whereat.cli.grep_habits import explained

        raise explained(error, before, after) from error
    return status


def _split(argv: list[str]) -> tuple[list[str], str, list[str]]:
    """The command's name, with the `-C` and `--json` before it and all that is after it."""
    at = 0
    while at < len(argv) and (argv[at] == "--json" or argv[at].startswith("-C")):
        at += 2 if argv[at] == "-C" else 1
    return argv[:at], "".join(argv[at : at + 1]), argv[at + 1 :]


def _overview() -> None:
    output.line("usage: whereat [-C DIR] [--json] COMMAND ...")
    output.line()
    output.line('Answers "where is it?" about a git repository, on any branch. It needs no set-up:')
    output.line('  whereat search "where are passwords hashed"')
    for title, commands in GROUPS.items():
        output.line()
        output.line(output.paint(title, "bold"))
        for name, (_, summary) in commands.items():
            output.line(f"  {name:<12}{summary}")
    output.line()
    output.line(
        "`whereat COMMAND --help` has the options. Exit status: 0 found or done, 1 nothing found, 2 error."
    )


def _unknown(name: str) -> WhereatError:
    import difflib

    close = difflib.get_close_matches(name, COMMANDS, n=1)
    hint = f"Did you mean `whereat {close[0]}`?" if close else "`whereat --help` lists them."
    return WhereatError("bad_request", f"There is no command `{name}`.", hint)


def _fail(args: argparse.Namespace, error: WhereatError) -> int:
    if args.json:
        output.as_json({"error": error.to_wire()})
    output.problem(error)
    return 2
