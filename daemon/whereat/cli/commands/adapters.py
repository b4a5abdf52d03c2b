"""`whereat lsp` and `whereat mcp`, which editors and agents start."""

import os
from argparse import Namespace

from whereat.cli.parser import Parser
from whereat.protocol.errors import WhereatError


def define_lsp(parser: Parser) -> None:
    parser.runs(_lsp)
    parser.add_argument("--stdio", action="store_true", help="the default, accepted because editors pass it")
    parser.add_argument("--clientProcessId", type=int, metavar="PID", help="exit when this process does")


def define_mcp(parser: Parser) -> None:
    parser.runs(_mcp, examples=["setup claude    # lets an agent start it"])
    parser.add_argument(
        "--root",
        action="append",
        default=[],
        metavar="DIR",
        help="serve this folder, not the client's roots or the current one; may be repeated",
    )
    parser.add_argument(
        "--text-only", action="store_true", help="send no structured content, which costs a model more tokens"
    )


def _lsp(args: Namespace) -> int:
    from whereat_lsp.main import run

    return run(args.clientProcessId)


def _mcp(args: Namespace) -> int:
    from whereat.agents.stdio.main import run

    roots = list(map(os.path.expanduser, args.root))
    for root in roots:
        if not os.path.isdir(root):
            raise WhereatError("not_found", f"{root} is not a folder.", "Give --root a repository's folder.")
    run(roots, args.text_only)
    return 0
