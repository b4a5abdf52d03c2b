"""`whereat setup`."""

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from whereat.agents.setup import editing, instructions
from whereat.agents.setup.targets import AGENTS, Agent, is_on_path
from whereat.cli import ledger, output
from whereat.cli.parser import Parser
from whereat.protocol import environment
from whereat.protocol.errors import WhereatError
from whereat.protocol.worktrees import top_of
from whereat_lsp.setup import EDITORS

# After an agent's name, it makes the ledger's kind for the lines in that agent's rules.
_RULES = "-instructions"


def define_setup(parser: Parser) -> None:
    parser.runs(
        _setup,
        examples=["setup claude", "setup codex --project --instructions", "setup nvim --remove"],
    )
    parser.add_argument("target", choices=[*AGENTS, *EDITORS], help="the agent or editor")
    parser.add_argument(
        "--project", action="store_true", help="in this repository's settings for the agent, not in yours"
    )
    parser.add_argument(
        "--instructions",
        action="store_true",
        help="also say when to use whereat, in the agent's rules or else this repository's AGENTS.md",
    )
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--print", action="store_true", help="change nothing; print what to add by hand")
    how.add_argument("--remove", action="store_true", help="take whereat's entry out again")


def _setup(args: Namespace) -> int:
    file = rules = None
    if agent := AGENTS.get(args.target):
        project = _project() if args.project else None
        file = agent.file(project)
        rules = (agent.rules(project) or agent.rules(_project())) if args.instructions else None
        act = _printed if args.print else _removed if args.remove else _installed
        said = "\n".join(act(args.target, agent, project, rules))
        if not (project or args.remove) and (note := environment.withheld_note()):
            output.note(note)
    else:
        said = _set_up_editor(args)
    result = {"target": args.target, "file": file and str(file), "rules": rules and str(rules), "text": said}
    return output.report(args, result, lambda: output.lines(said))


def _project() -> Path:
    if top := top_of(os.getcwd()):
        return Path(top)
    raise WhereatError(
        "not_found",
        "This goes into a project's own files, and the current folder is in no git repository.",
        "Run it in the repository, or name one with -C.",
    )


def _set_up_editor(args: Namespace) -> str:
    if args.project or args.instructions:
        message = "--project and --instructions are for coding agents."
        raise WhereatError("bad_request", message, "VS Code's agent is `whereat setup copilot`.")
    if args.print:
        return EDITORS[args.target].steps()
    if args.remove:
        return remove(ledger.Entry(args.target))
    said = EDITORS[args.target].install()
    ledger.add(ledger.Entry(args.target))
    return said


def _printed(name: str, agent: Agent, project: Path | None, rules: Path | None) -> Iterator[str]:
    output.note(
        f"Merge this into {agent.file(project)}" + (f", and the rest into {rules}." if rules else ".")
    )
    yield agent.snippet(project)
    if rules:
        yield instructions.TEXT


def _installed(name: str, agent: Agent, project: Path | None, rules: Path | None) -> Iterator[str]:
    file = agent.file(project)
    entry = ledger.Entry(name, str(file), own_table=not agent.has_table(file))
    changed = agent.install(project)
    ledger.add(entry)
    added = f"Added whereat to {file}. It takes effect when {name} next starts."
    yield added if changed else f"whereat is already in {file}."
    if project and not is_on_path():
        yield "`whereat` is not on your PATH, so the entry names this installation, which others lack."
    if rules:
        changed = instructions.add(rules)
        ledger.add(ledger.Entry(name + _RULES, str(rules)))
        yield f"Added when to use it to {rules}." if changed else f"{rules} already says when to use it."


def _removed(name: str, agent: Agent, project: Path | None, rules: Path | None) -> Iterator[str]:
    file = str(agent.file(project))
    yield remove(ledger.find(name, file) or ledger.Entry(name, file))
    if rules:
        yield remove(ledger.Entry(name + _RULES, str(rules)))
        return
    # Lines about tools that are gone would mislead, unless another agent reads them too.
    own = project / agent.project_rules if project else agent.rules(None)
    if own and (entry := ledger.find(name + _RULES, str(own))):
        if sum(os.path.realpath(each.path) == os.path.realpath(own) for each in ledger.entries()) > 1:
            ledger.discard(entry)
        else:
            yield remove(entry)


def remove(entry: ledger.Entry) -> str:
    """Undo one `setup`, and return what to tell the user."""
    if entry.kind in EDITORS:
        said = EDITORS[entry.kind].remove()
    else:
        file, agent = Path(entry.path), AGENTS.get(entry.kind)
        found = agent.remove(file, drop_empty_table=entry.own_table) if agent else instructions.remove(file)
        if found and agent and entry.own_table and file != agent.file(None):
            editing.delete_if_bare(file, "{}")
        said = f"Removed whereat from {file}." if found else f"whereat is not in {file}."
    ledger.discard(entry)
    return said
