"""`whereat context` and `whereat map`."""

from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from whereat.cli import asking, hits, options, output, screen
from whereat.cli.output import paint
from whereat.cli.parser import Parser


def define_context(parser: Parser) -> None:
    parser.runs(_context, examples=['context "lock an account after failed logins" --max-tokens 4000'])
    parser.add_argument("words", nargs="+", metavar="TASK", help="the task, in words; - reads stdin")
    parser.add_argument("--max-tokens", type=int, metavar="N", help="the budget (default: 2000)")
    options.add_view(parser)


def define_map(parser: Parser) -> None:
    parser.runs(_map, examples=["map -n 50"])
    options.add_view(parser)


def _context(args: Namespace) -> int:
    answer = asking.about_code(args, "context", task=options.query(args.words), max_tokens=args.max_tokens)
    lines, notes = (
        list(_excerpts(answer)),
        list(hits.gaps(args, answer, len(answer["results"]), "--max-tokens")),
    )
    if answer["confidence"] != "high":
        notes.append("No code matches the task well. Try other words, or name a symbol.")
    # Excerpts are read from the top, and their budget says how many are wanted.
    if lines and output.is_terminal() and not args.json and not screen.fits(lines, notes):
        notes.append(f"The best excerpt is the first, above: {''.join(map(str, lines[0]))}")
    status = output.report(args, answer, lambda: output.print_lines(lines), bool(answer["results"]))
    for text in notes:
        output.note(text)
    return status


def _excerpts(answer: Mapping[str, Any]) -> Iterator[Sequence[object]]:
    for place, hit in enumerate(answer["results"]):
        if place:
            yield ()
        where = f"{hits.path_of(answer, hit)}:{hit['line']}:{hit['column']}:"
        yield paint(where, "path"), paint(f" [{hit['section']}] {hit.get('name', '')}".rstrip(), "dim")
        yield from hits.text_lines(hit)


def _map(args: Namespace) -> int:
    answer = asking.about_code(args, "map")
    status = output.report(args, answer, lambda: _print_map(answer))
    hits.note_gaps(args, answer | {"truncated": False})
    return status


def _print_map(answer: Mapping[str, Any]) -> None:
    def place(hit: Mapping[str, Any]) -> output.Painted:
        return paint(f"{hits.path_of(answer, hit)}:{hit['line']}", "path")

    output.fields(
        {name: answer[name] for name in ("root", "branch", "commit")}
        | {"languages": output.tally(answer["languages"]) or None}
    )
    sections: dict[str, list[tuple[object, ...]]] = {
        "Layout": [
            (
                paint(hits.path_of(answer, each) + "/", "path"),
                output.count(each["files"], "file"),
                each["language"],
                each["role"],
            )
            for each in answer["layout"]
        ],
        "Entry points": [(place(hit), hit["text"].strip()) for hit in answer["entry_points"]],
        "Important symbols": [
            (
                place(hit),
                paint(hit["kind"], "kind"),
                hit["name"],
                paint(output.count(hit["users"], "user"), "dim"),
            )
            for hit in answer["results"]
        ],
    }
    for title, rows in sections.items():
        if rows:
            output.line()
            output.line(paint(title, "bold"))
            output.table(("", *row) for row in rows)
