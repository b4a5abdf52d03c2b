"""`whereat uninstall`."""

import os
import shutil
from argparse import Namespace
from pathlib import Path

from whereat.cli import ledger, output
from whereat.cli.commands import setup
from whereat.cli.parser import Parser
from whereat.protocol import launch, places
from whereat.protocol.errors import WhereatError
from whereat_hooks import installer, script


def define_uninstall(parser: Parser) -> None:
    parser.runs(_uninstall, examples=["uninstall --dry-run --purge"])
    parser.add_argument("--dry-run", action="store_true", help="change nothing; list what would go")
    parser.add_argument(
        "--purge",
        action="store_true",
        help="also delete the indexes, settings, names, logs, answer pool and gateway data",
    )


def _uninstall(args: Namespace) -> int:
    entries, stored = ledger.entries(), _stored() if args.purge else []
    if not args.dry_run:
        _take_back_all(entries)
        for path in _stored() if args.purge else []:
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink(missing_ok=True)
    rows = [{"kind": each.kind, "path": each.path} for each in entries]
    rows += [{"kind": "stored", "path": str(path)} for path in stored]
    verb = "would remove" if args.dry_run else "removed"
    output.report(
        args,
        {"dry_run": args.dry_run, "results": rows},
        lambda: output.table((verb, row["kind"], row["path"]) for row in rows),
    )
    if not rows:
        output.note("No hook or set-up entry is installed.")
    if not args.dry_run:
        kept = (
            "The model stays in the Hugging Face cache"
            if args.purge
            else "Indexes and settings stay (--purge)"
        )
        output.note(f"{kept}. Remove the program with what installed it, as in `uv tool uninstall whereat`.")
    return 0


def _take_back_all(entries: list[ledger.Entry]) -> None:
    """One entry that fails does not keep the others in place, and stays on the list."""
    script.remove()
    launch.stop()
    failures = 0
    for entry in entries:
        try:
            _take_back(entry)
        except (WhereatError, OSError) as error:
            output.problem(
                error if isinstance(error, WhereatError) else WhereatError("unavailable", str(error))
            )
            failures += 1
    if failures:
        raise WhereatError(
            "incomplete",
            f"{failures} of {len(entries)} could not be taken back, and nothing was purged.",
            "Mend what is named above, and run this again.",
        )


def _take_back(entry: ledger.Entry) -> None:
    if entry.kind == "hooks":
        installer.uninstall(Path(entry.path))
        ledger.discard(entry)
    else:
        setup.remove(entry)


def _stored() -> list[Path]:
    """Never WHEREAT_HOME itself, which may hold files of the user's."""
    paths = [
        places.config_file(),
        places.cache_folder(),
        os.path.dirname(places.log_file()),
        places.data_folder(),
    ]
    if home := places.home():
        paths += [os.path.join(home, "gateway"), os.path.join(home, "run")]
    return [Path(path) for path in paths if os.path.lexists(path)]
