"""`whereat hooks`."""

from argparse import Namespace

from whereat.cli import ledger, options, output
from whereat.cli.parser import Parser
from whereat.protocol import environment
from whereat_hooks import folder, installer, script


def define_hooks(parser: Parser) -> None:
    install = parser.action("install", "Add one line to this repository's hooks").runs(_install)
    install.add_argument(
        "--force",
        action="store_true",
        help="edit the hooks even if they are tracked or shared (core.hooksPath)",
    )
    parser.action("uninstall", "Put this repository's hooks back as they were").runs(_uninstall)
    parser.action("status", "Show which hooks tell whereat").runs(_status)


def _install(args: Namespace) -> int:
    hooks = folder.find(options.current_folder())
    script.write()
    if note := environment.withheld_note():
        output.note(note)
    if args.force or not hooks.shared:
        ledger.add(ledger.Entry("hooks", str(hooks.path)))
        installer.install(hooks.path)
    if missing := [name for name, done in _report(args, hooks).items() if not done]:
        output.note(
            f"{hooks.path} may be tracked or shared, so it is left alone. "
            f"Use --force, or add this line near the top of {', '.join(missing)}:"
        )
        if not args.json:
            output.line(script.line())
    return 0


def _uninstall(args: Namespace) -> int:
    hooks = folder.find(options.current_folder())
    entry = ledger.Entry("hooks", str(hooks.path))
    if not hooks.shared or ledger.find(entry.kind, entry.path):
        installer.uninstall(hooks.path)
        ledger.discard(entry)
    if any(_report(args, hooks).values()):
        output.note(f"These hooks may be tracked or shared. Delete the lines that end in `{script.MARK}`.")
    return 0


def _status(args: Namespace) -> int:
    _report(args, folder.find(options.current_folder()))
    return 0


def _report(args: Namespace, hooks: folder.HooksFolder) -> dict[str, bool]:
    state = installer.status(hooks.path)
    words = {True: output.paint("installed", "good"), False: output.paint("not installed", "warning")}
    output.report(
        args,
        {
            "installed": all(state.values()),
            "folder": str(hooks.path),
            "shared": hooks.shared,
            "hooks": state,
            "line": script.line(),
        },
        lambda: output.fields({"folder": hooks.path} | {name: words[done] for name, done in state.items()}),
    )
    return state
