"""`whereat setup`."""

from argparse import Namespace
from pathlib import Path

from whereat.agents.setup.targets import AGENTS
from whereat.cli import ledger, output
from whereat.cli.parser import Parser
from whereat_lsp.setup import EDITORS


def define_setup(parser: Parser) -> None:
    parser.runs(_setup, examples=["setup claude", "setup codex --print", "setup nvim --remove"])
    parser.add_argument("target", choices=[*AGENTS, *EDITORS], help="the agent or editor")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--print", action="store_true", help="change nothing; print what to add by hand")
    how.add_argument("--remove", action="store_true", help="take whereat's entry out again")


def _setup(args: Namespace) -> int:
    agent = AGENTS.get(args.target)
    entry = ledger.Entry(args.target, str(agent.file()) if agent else "")
    if args.print:
        said = agent.snippet() if agent else EDITORS[args.target].steps()
        if agent:
            output.note(f"Merge this into {entry.path}.")
    elif args.remove:
        said = remove(ledger.find(entry.kind, entry.path) or entry)
    else:
        said = _install(entry)
    result = {"target": args.target, "file": entry.path or None, "text": said}
    return output.report(args, result, lambda: output.lines(said))


def _install(entry: ledger.Entry) -> str:
    if agent := AGENTS.get(entry.kind):
        entry = entry._replace(own_table=not agent.has_table(Path(entry.path)))
        added = f"Added whereat to {entry.path}. It takes effect when {entry.kind} next starts."
        said = added if agent.install(Path(entry.path)) else f"whereat is already in {entry.path}."
    else:
        said = EDITORS[entry.kind].install()
    ledger.add(entry)
    return said


def remove(entry: ledger.Entry) -> str:
    """Undo one `setup`, and return what to tell the user."""
    if agent := AGENTS.get(entry.kind):
        found = agent.remove(Path(entry.path), drop_empty_table=entry.own_table)
        said = f"Removed whereat from {entry.path}." if found else f"whereat is not in {entry.path}."
    else:
        said = EDITORS[entry.kind].remove()
    ledger.discard(entry)
    return said
