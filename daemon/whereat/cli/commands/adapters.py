"""`whereat lsp` and `whereat mcp`, which editors and agents start."""

from argparse import Namespace

from whereat.cli.parser import Parser


def define_lsp(parser: Parser) -> None:
    parser.runs(_lsp)
    parser.add_argument("--stdio", action="store_true", help="the default, accepted because editors pass it")
    parser.add_argument("--clientProcessId", type=int, metavar="PID", help="exit when this process does")


def define_mcp(parser: Parser) -> None:
    parser.runs(_mcp, examples=["setup claude    # lets an agent start it"])


def _lsp(args: Namespace) -> int:
    from whereat_lsp.main import run

    return run(args.clientProcessId)


def _mcp(args: Namespace) -> int:
    from whereat.agents.stdio import run

    run()
    return 0
