"""The argument parser of one command."""

from __future__ import annotations

import argparse
import importlib
import os

from whereat.cli import output
from whereat.cli.table import COMMANDS
from whereat.protocol import places
from whereat.protocol.errors import WhereatError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, NoReturn


def _formatter(prog: str) -> argparse.HelpFormatter:
    # argparse makes a formatter for every argument, and imports shutil unless it is told the width.
    return argparse.RawDescriptionHelpFormatter(
        prog, max_help_position=30, width=min(output.width(), 110) - 2
    )


class Parser(argparse.ArgumentParser):
    """Has the options of every command, `-C` and `--json`."""

    def __init__(self, prog: str, description: str, **settings: Any) -> None:
        settings |= {"formatter_class": _formatter, "allow_abbrev": False}
        super().__init__(prog=prog, description=description, **settings)
        self._actions_by_name: argparse._SubParsersAction[Parser] | None = None
        # With no default, a sub-command's parser cannot undo what was typed before its name.
        unset = argparse.SUPPRESS
        self.add_argument("-C", dest="folder", metavar="DIR", default=unset, help="run as if started in DIR")
        self.add_argument("--json", action="store_true", default=unset, help="print the result as JSON")

    def runs(self, function: Callable[[argparse.Namespace], int], examples: Sequence[str] = ()) -> Parser:
        """Name the command's function, and the examples that end its help, each without `whereat`."""
        self.set_defaults(run=function)
        if examples:
            self.epilog = "examples:" + "".join(f"\n  whereat {each}" for each in examples).replace("%", "%%")
        return self

    def action(self, name: str, summary: str) -> Parser:
        """The parser of a sub-command."""
        if self._actions_by_name is None:
            self._actions_by_name = self.add_subparsers(title="actions", required=True, prog=self.prog)
        return self._actions_by_name.add_parser(name, help=summary, description=summary)

    def read(self, argv: list[str], args: argparse.Namespace) -> None:
        """As `parse_args`, but a list of operands may go on after an option, as in `grep tax -i shop`."""
        _, left = self.parse_known_args(argv, args)
        lists = [each.dest for each in self._actions if not each.option_strings and each.nargs in ("*", "+")]
        end = left.index("--") if "--" in left else len(left)
        if unknown := [word for word in left[:end] if word.startswith("-")] if lists else left:
            self.error(f"unrecognized arguments: {' '.join(unknown)}")
        if left:
            setattr(args, lists[-1], [*getattr(args, lists[-1]), *left[:end], *left[end + 1 :]])

    def error(self, message: str) -> NoReturn:
        raise WhereatError("bad_request", message, f"See `{self.prog} --help`.")


def define(name: str, parser: Parser) -> None:
    """Give a parser the arguments of a command."""
    module, _ = COMMANDS[name]
    getattr(importlib.import_module(f"whereat.cli.commands.{module}"), f"define_{name}")(parser)


def enter(folder: str) -> None:
    """Carry out `-C`."""
    if home := places.home():
        os.environ["WHEREAT_HOME"] = home
    try:
        os.chdir(folder)
    except OSError as error:
        raise WhereatError(
            "not_found", f"Cannot enter {folder}: {error.strerror}.", "Give -C a folder."
        ) from error
