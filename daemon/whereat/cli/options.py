"""Options that many commands share, and the socket parameters that they stand for."""

from __future__ import annotations

import os

from whereat.protocol.errors import WhereatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from whereat.cli.parser import Parser

# The most that the daemon allows. Its own constants would cost the import of dataclasses.
_UNTIL_DONE_MS = 86_400_000
ALL_RESULTS = 100_000


def add_branch(parser: Parser) -> None:
    parser.add_argument(
        "-b", "--branch", metavar="REV", help="a branch, tag or commit (default: the working tree)"
    )


def add_view(parser: Parser) -> None:
    """The options of every command about code."""
    add_branch(parser)
    parser.add_argument("-n", "--limit", type=int, metavar="N", help="show at most N results")
    parser.add_argument("--offset", type=int, metavar="N", help="skip the first N results")
    parser.add_argument(
        "--wait-ms",
        type=int,
        default=_UNTIL_DONE_MS,
        metavar="MS",
        help="wait at most this long for files still being indexed (default: until they are done)",
    )


def add_filters(parser: Parser) -> None:
    """The options of the commands that search many files, those of `add_view` among them."""
    add_view(parser)
    parser.add_argument(
        "-g",
        "--path",
        action="append",
        dest="globs",
        metavar="GLOB",
        help="only files that match, from the repository's top; may be repeated",
    )
    parser.add_argument(
        "-l", "--lang", "--language", dest="language", metavar="NAME", help="only this language"
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--in",
        action="append",
        dest="names",
        metavar="NAME",
        help="search this named repository or collection; may be repeated",
    )
    where.add_argument(
        "--everywhere", action="store_true", help="search all named repositories and collections"
    )


def given(args: Namespace, *names: str) -> dict[str, object]:
    """The options that are named as their parameters are."""
    return {name: getattr(args, name, None) for name in names}


def parameters(args: Namespace) -> dict[str, object]:
    """The shared options, as far as the command has them, by their names on the socket."""
    found = given(args, "branch", "limit", "offset", "wait_ms", "language")
    found["path"] = getattr(args, "globs", None)
    if getattr(args, "names", None):
        return found | {"in": args.names}
    return found | (
        {"everywhere": True} if getattr(args, "everywhere", False) else {"root": current_folder()}
    )


def query(words: list[str]) -> str:
    """The words as one text. `-` alone stands for stdin."""
    if words != ["-"]:
        return " ".join(words)
    from whereat.cli.stdin import read_query

    return read_query()


def current_folder() -> str:
    try:
        return os.getcwd()
    except FileNotFoundError as error:
        raise WhereatError(
            "not_found", "The current folder no longer exists.", "Change to another."
        ) from error


def absolute(path: str) -> str:
    """A path as it was typed, in the form that the daemon knows: with no link in its folders."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)
