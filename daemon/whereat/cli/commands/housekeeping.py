"""`whereat doctor`, `gc` and `forget`."""

from __future__ import annotations

from whereat.cli import asking, options, output
from whereat.protocol import methods

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from typing import Final

    from whereat.cli.parser import Parser

_COLLECTED: Final = ("repositories", "branches", "worktrees", "contents")
_STYLES = {"ok": "good", "note": "warning", "failed": "bad"}


def define_doctor(parser: Parser) -> None:
    parser.runs(_doctor, examples=["doctor"])


def _doctor(args: Namespace) -> int:
    from whereat.cli import checks

    findings = checks.run_all(options.current_folder())
    healthy = all(finding.status != "failed" for finding in findings)

    def render() -> None:
        rows: list[tuple[object, ...]] = []
        for name, status, detail, remedy in findings:
            rows.append((output.paint(status, _STYLES[status]), name, detail))
            rows += [("", "", output.paint(remedy, "bold"))] if remedy else []
        output.table(rows)

    output.report(args, {"ok": healthy, "checks": [finding._asdict() for finding in findings]}, render)
    return 0 if healthy else 2


def define_gc(parser: Parser) -> None:
    parser.runs(_collect, examples=["gc"])


def _collect(args: Namespace) -> int:
    result = asking.call(methods.GC)
    removed = {name: result[name] for name in _COLLECTED}
    shown = {
        "removed": output.tally(removed),
        "freed": _size(result["freed_bytes"]),
        "kept": _size(result["bytes"]),
    }
    return output.report(args, result, lambda: output.fields(shown))


def define_forget(parser: Parser) -> None:
    parser.runs(_forget, examples=["forget ~/src/old-project"])
    parser.add_argument(
        "path", nargs="?", default=".", metavar="PATH", help="a path in the repository, which may be gone"
    )


def _forget(args: Namespace) -> int:
    result = asking.call(methods.FORGET, root=options.absolute(args.path))
    said = f"Nothing is stored of {result['root']}."
    if result["forgotten"]:
        said = f"Forgot {result['root']}, and freed {_size(result['freed_bytes'])}."
    return output.report(args, result, lambda: output.line(said), found=result["forgotten"])


def _size(count: int) -> str:
    return f"{count / 1e6:,.1f} MB"
