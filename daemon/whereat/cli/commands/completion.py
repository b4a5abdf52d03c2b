"""`whereat completion`: shtab writes a shell's script from the parsers of all commands."""

import argparse
from argparse import Namespace

import shtab

from whereat.cli import output
from whereat.cli.parser import Parser, define
from whereat.cli.table import COMMANDS

_FILES = ("FILE", "PATH", "PATH[:A-B]", "NAME|PATH:LINE:COL", "TARGET")
_REVISIONS = ("REV", "BASE", "HEAD")
_LIST_REFS = "git rev-parse --symbolic --branches --tags --remotes 2>/dev/null"
# Not `shtab.cmd`: a ref's name may hold `$(…)`, which bash and zsh would then run.
_REFS = {
    "bash": "_whereat_refs",
    "zsh": "_whereat_refs",
    "fish": f"({_LIST_REFS})",
    "preamble": {
        "bash": f"""_whereat_refs() {{
  {_LIST_REFS} | while IFS= read -r ref; do
    [[ $ref == "$1"* ]] && printf '%q\\n' "$ref"
  done
}}""",
        "zsh": f'_whereat_refs() {{ compadd -- ${{(f)"$({_LIST_REFS})"}} }}',
    },
}
# What to offer for an argument, by its name in the help.
_OFFERS = {"DIR": shtab.DIRECTORY} | dict.fromkeys(_FILES, shtab.FILE) | dict.fromkeys(_REVISIONS, _REFS)


def define_completion(parser: Parser) -> None:
    parser.runs(
        _completion,
        examples=[
            "completion bash > ~/.local/share/bash-completion/completions/whereat",
            "completion zsh > ~/.zfunc/_whereat    # a folder of $fpath",
            "completion fish > ~/.config/fish/completions/whereat.fish",
        ],
    )
    parser.add_argument("shell", choices=("bash", "zsh", "fish"))


def _completion(args: Namespace) -> int:
    whole = Parser("whereat", "")
    for name, (_, summary) in COMMANDS.items():
        define(name, whole.action(name, summary))
    _add_offers(whole, args.shell)
    script = shtab.complete(whole, args.shell)
    if args.shell == "zsh":
        # shtab writes a list of operands as one operand that excludes any further ones.
        script = script.replace('"(*)::', '"*:').replace('"(*):', '"*:')
    return output.report(args, {"script": script}, lambda: output.lines(script))


def _add_offers(parser: argparse.ArgumentParser, shell: str) -> None:
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for inner in action.choices.values():
                _add_offers(inner, shell)
        elif offer := _OFFERS.get(str(action.metavar)):
            action.complete = offer  # type: ignore[attr-defined]
        elif shell == "zsh" and not (action.option_strings or action.choices):
            # Where an operand has no list, not even an empty one, zsh shows options but inserts none.
            action.complete = {"zsh": "()"}  # type: ignore[attr-defined]
