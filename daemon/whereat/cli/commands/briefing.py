"""`whereat context` and `whereat map`."""

from __future__ import annotations

from whereat.cli import asking, flags, hits, options, output, screen
from whereat.cli.output import paint
from whereat.protocol import methods
from whereat.protocol.snippets import map_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterator, Sequence

    from whereat.cli.parser import Parser
    from whereat.protocol.requests.briefing import ContextAnswer, MapAnswer
    from whereat.protocol.results import Hit


def define_context(parser: Parser) -> None:
    parser.runs(_context, examples=['context "lock an account after failed logins" --max-tokens 4000'])
    parser.add_argument("words", nargs="+", metavar="TASK", help="the task, in words; - reads stdin")
    flags.add(parser, methods.CONTEXT)


def define_map(parser: Parser) -> None:
    parser.runs(_map, examples=["map -n 50"])
    flags.add(parser, methods.MAP)


def _context(args: Namespace) -> int:
    answer = asking.about_code(args, methods.CONTEXT, task=options.query(args.words))
    lines, notes = (
        _briefing(answer),
        list(hits.gaps(args, answer, len(answer["results"]), "--max-tokens")),
    )
    if answer["confidence"] == "none":
        notes.append("No code matches the task well. Try other words, or name a symbol.")
    # Excerpts are read from the top, and their budget says how many are wanted.
    if lines and output.is_terminal() and not args.json and not screen.fits(lines, notes):
        notes.append(f"The best place is the first, above: {''.join(map(str, lines[0]))}")
    status = output.report(args, answer, lambda: output.print_lines(lines), bool(answer["results"]))
    for text in notes:
        output.note(text)
    return status


def _briefing(answer: ContextAnswer) -> list[Sequence[object]]:
    """The map leads on a terminal. In a pipe it comes last, since scripts read the first excerpt."""
    places: list[Sequence[object]] = [
        (paint(f"{hits.path_of(answer, entry)}:{entry['line']}:1:", "path"), f" [map] {map_line(entry)}")
        for entry in answer["map"]
    ]
    excerpts = list(_excerpts(answer))
    first, second = (places, excerpts) if output.is_terminal() else (excerpts, places)
    return [*first, (), *second] if first and second else first + second


def _excerpts(answer: ContextAnswer) -> Iterator[Sequence[object]]:
    for place, hit in enumerate(answer["results"]):
        if place:
            yield ()
        where = f"{hits.path_of(answer, hit)}:{hit['line']}:{hit['column']}:"
        yield paint(where, "path"), paint(f" [{hit['section']}] {hit.get('name', '')}".rstrip(), "dim")
        yield from hits.text_lines(hit)


def _map(args: Namespace) -> int:
    answer = asking.about_code(args, methods.MAP)
    status = output.report(args, answer, lambda: _print_map(answer))
    hits.note_pending(answer)
    return status


def _print_map(answer: MapAnswer) -> None:
    def place(hit: Hit) -> output.Painted:
        return paint(f"{hits.path_of(answer, hit)}:{hit['line']}", "path")

    output.fields(
        {
            "root": answer["root"],
            "branch": answer["branch"],
            "commit": answer["commit"],
            "languages": output.tally(answer["languages"]) or None,
        }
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
