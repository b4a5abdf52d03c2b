"""`whereat search` and `whereat calibrate`."""

from __future__ import annotations

from whereat.cli import asking, hits, options, output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterator, Mapping
    from typing import Any

    from whereat.cli.parser import Parser

_MOST_ADVICE = 2
_NO_MATCH = "Nothing matches well"
_CHOICES = {
    "mode": (("auto", "hybrid", "semantic", "text", "structural", "graph"), "how to search"),
    "scope": (("all", "code", "docs"), "what to search"),
    "tests": (("auto", "include", "exclude", "only"), "auto ranks tests low unless the query asks for them"),
    "quality": (("balanced", "thorough"), "thorough takes longer and looks closer"),
    "cut": (("none", "knee", "calibrated"), "drop weak hits: after a fall in score, or below a threshold"),
    "fusion": (("learned", "rrf"), "how words and meaning are combined"),
}


def define_search(parser: Parser) -> None:
    parser.runs(
        _search,
        examples=[
            'search "where are passwords hashed"',
            "search --scope docs deploying behind a proxy",
            "search who calls make_password --branch v5.1",
            "search - < bug-report.txt",
        ],
    )
    parser.add_argument(
        "words", nargs="+", metavar="QUERY", help='words, a name, a "string" or a /regex/; - reads stdin'
    )
    for name, (choices, meaning) in _CHOICES.items():
        parser.add_argument(f"--{name}", choices=choices, help=f"{meaning} (default: {choices[0]})")
    parser.add_argument("--per-file", type=int, metavar="N", help="at most N hits from one file")
    parser.add_argument(
        "--since", metavar="WHEN", help="only files changed since a date, or within an age such as 3d"
    )
    parser.add_argument(
        "--boost-by-importance", action="store_true", help="favour files that much depends on"
    )
    parser.add_argument("--explain", action="store_true", help="show what each score is made of")
    options.add_filters(parser)


def define_calibrate(parser: Parser) -> None:
    parser.runs(_calibrate)
    options.add_view(parser)


def _search(args: Namespace) -> int:
    own = options.given(args, *_CHOICES, "per_file", "since", "boost_by_importance", "explain")
    answer = asking.about_code(args, "search", query=options.query(args.words), **own)
    return hits.show_ranked(args, answer, hits.grouped(answer, _remark), list(_notes(args, answer)))


def _notes(args: Namespace, answer: Mapping[str, Any]) -> Iterator[str]:
    if args.explain and not (args.json or output.is_terminal()):
        for hit in answer["results"]:
            yield f"{hits.path_of(answer, hit)}:{hit['line']}: {_remark(hit)}"
    if answer["confidence"] != "high":
        yield from _advice(answer)
    if args.mode in (None, "auto", "hybrid", "semantic") and "root" in options.parameters(args):
        yield from _missing_vectors(args, answer)


def _remark(hit: Mapping[str, Any]) -> str:
    name = hit.get("name", "")
    container = "" if hit.get("kind") == "heading" else hit.get("container", "")
    inside = [container, "" if name in hit["text"].partition("\n")[0] else name]
    parts = [f"in {'.'.join(filter(None, inside))}"] if any(inside) else []
    if duplicates := hit.get("duplicates"):
        parts.append(f"(also in {output.count(len(duplicates), 'other file')})")
    if explained := hit.get("explain"):
        parts += [f"score={hit['score']:.3g}", *(f"{name}={value:.3g}" for name, value in explained.items())]
    return " ".join(parts)


def _advice(answer: Mapping[str, Any]) -> Iterator[str]:
    reasons = [advice["reason"] for advice in answer["advice"]]
    if answer["confidence"] == "none" and not any(reason.startswith(_NO_MATCH) for reason in reasons):
        yield f"{_NO_MATCH}."
    for advice in answer["advice"][:_MOST_ADVICE]:
        if "everywhere" not in advice["params"] or asking.call("registered")["results"]:
            yield f"{advice['reason']} Try {_as_flags(advice['params'])}."


def _as_flags(params: Mapping[str, object]) -> str:
    flags = {"--" + name.replace("_", "-"): value for name, value in params.items() if name != "root"}
    return " ".join(
        flag if value is True else f"{flag} {value}" if value else f"without {flag}"
        for flag, value in flags.items()
    )


def _missing_vectors(args: Namespace, answer: Mapping[str, Any]) -> Iterator[str]:
    """Say so if the ranking was by words alone, or by only some of the vectors."""
    if answer["results"] and all("mode" in hit for hit in answer["results"]):
        return
    if "semantic" not in answer["modes"]:
        model = asking.about_code(args, "status", path=None, language=None)["model"]
        if not model["ready"]:
            yield f"Ranked by words alone. {model['reason']}"
            return
    if left := answer["pending"]["vectors"]:
        yield f"Ranking will improve: {output.count(left, 'chunk')} still to embed, in the background."


def _calibrate(args: Namespace) -> int:
    result = asking.about_code(args, "calibrate")
    shown = {
        "threshold": result["floor"],
        "kept": f"{result['kept']:.0%} of {result['probes']} queries made from this repository's own text",
        "refused": f"{result['refused']:.0%} of queries about other things",
        "model": result["model"] or "none",
    }
    return output.report(args, result, lambda: output.fields(shown))
