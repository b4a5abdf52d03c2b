"""`whereat grep` and `whereat ast`."""

from __future__ import annotations

from whereat.cli import asking, hits, options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from whereat.cli.parser import Parser


def define_grep(parser: Parser) -> None:
    parser.runs(
        _grep, examples=["grep 'def \\w+_password' -g 'src/**'", "grep -F --branch main -- --no-input"]
    )
    parser.add_argument(
        "pattern", metavar="PATTERN", help="in RE2's syntax: no backreferences or look-around"
    )
    parser.add_argument("-F", "--fixed-strings", action="store_true", help="take the pattern as plain text")
    parser.add_argument("-i", "--ignore-case", action="store_true", help="match either case")
    parser.add_argument("-w", "--word", action="store_true", help="match whole words only")
    parser.add_argument("-A", "--after", type=int, metavar="N", help="show N lines after each match")
    parser.add_argument("-B", "--before", type=int, metavar="N", help="show N lines before each match")
    options.add_filters(parser)


def define_ast(parser: Parser) -> None:
    parser.runs(_ast, examples=["ast '$X.filter($$$).count()' --lang python"])
    parser.add_argument(
        "pattern", metavar="PATTERN", help="code in which $X stands for one node, and $$$ for many"
    )
    options.add_filters(parser)


def _grep(args: Namespace) -> int:
    own = options.given(args, "pattern", "ignore_case", "word", "before", "after")
    return hits.show(args, asking.about_code(args, "grep", regex=not args.fixed_strings, **own))


def _ast(args: Namespace) -> int:
    return hits.show(args, asking.about_code(args, "ast", pattern=args.pattern))
