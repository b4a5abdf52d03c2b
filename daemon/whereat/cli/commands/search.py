"""`whereat search` and `whereat calibrate`."""

from __future__ import annotations

from whereat.cli import asking, flags, hits, options, output
from whereat.protocol import methods
from whereat.protocol.errors import did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterator, Mapping

    from whereat.cli.parser import Parser
    from whereat.protocol.requests.search import SearchAnswer, SearchHit

_MOST_ADVICE = {"high": 0, "low": 1, "none": 2}
_NO_MATCH = "Nothing matches well"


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
    flags.add(parser, methods.SEARCH)


def define_calibrate(parser: Parser) -> None:
    parser.runs(_calibrate)
    flags.add(parser, methods.CALIBRATE)


def _search(args: Namespace) -> int:
    answer = asking.about_code(args, methods.SEARCH, query=options.query(args.words))
    if answer["modes"] == ["history"]:
        from whereat.cli.commands.history import show_commits

        return show_commits(args, answer, answer["gaps"])  # type: ignore[arg-type]
    return hits.show_ranked(args, answer, hits.grouped(answer, _remark), list(_notes(args, answer)))


def _notes(args: Namespace, answer: SearchAnswer) -> Iterator[str]:
    if args.explain and not (args.json or output.is_terminal()):
        for hit in answer["results"]:
            yield f"{hits.path_of(answer, hit)}:{hit['line']}: {_remark(hit)}"
    if answer["results"] and answer["suggestions"]:
        yield f"There is no exact answer, so these are ranked. {did_you_mean(answer['suggestions'])}"
    yield from answer["gaps"]
    yield from _advice(answer)
    if args.mode in (None, "auto", "hybrid", "semantic") and not (
        args.in_ or args.everywhere or args.library
    ):
        yield from _missing_vectors(args, answer)


def _remark(hit: SearchHit) -> str:
    name = hit.get("name", "")
    container = "" if hit.get("kind") == "heading" else hit.get("container", "")
    inside = [container, "" if name in hit["text"].partition("\n")[0] else name]
    parts = [f"in {'.'.join(filter(None, inside))}"] if any(inside) else []
    if duplicates := hit.get("duplicates"):
        parts.append(f"(also in {output.count(len(duplicates), 'other file')})")
    if explained := hit.get("explain"):
        parts += [f"score={hit['score']:.3g}", *(f"{name}={value:.3g}" for name, value in explained.items())]
    return " ".join(parts)


def _advice(answer: SearchAnswer) -> Iterator[str]:
    reasons = [advice["reason"] for advice in answer["advice"]]
    if answer["confidence"] == "none" and not any(reason.startswith(_NO_MATCH) for reason in reasons):
        yield f"{_NO_MATCH}."
    # How the query was read is always said.
    most = _MOST_ADVICE[answer["confidence"]] + sum("verbatim" in each["params"] for each in answer["advice"])
    for advice in answer["advice"][:most]:
        if "query" in advice["params"]:
            yield advice["reason"]
        elif "everywhere" not in advice["params"] or asking.call(methods.REGISTERED)["results"]:
            yield f"{advice['reason']} Try {_as_flags(advice['params'])}."


def _as_flags(params: Mapping[str, object]) -> str:
    typed = {"--" + name.replace("_", "-"): value for name, value in params.items() if name != "root"}
    return " ".join(
        flag if value is True else f"{flag} {value}" if value else f"without {flag}"
        for flag, value in typed.items()
    )


def _missing_vectors(args: Namespace, answer: SearchAnswer) -> Iterator[str]:
    """Say so if the ranking was by words alone, or by only some of the vectors."""
    if answer["results"] and all("mode" in hit for hit in answer["results"]):
        return
    if "semantic" not in answer["modes"]:
        # `status` would wait for the references, which a first search has not.
        model = asking.about_code(args, methods.STATUS, wait_ms=0)["model"]
        if not model["ready"]:
            yield f"Ranked by words alone. {model['reason']}"
            return
    if left := answer["pending"]["vectors"]:
        yield f"Ranking will improve: {output.count(left, 'chunk')} still to embed, in the background."


def _calibrate(args: Namespace) -> int:
    result = asking.about_code(args, methods.CALIBRATE)
    shown = {
        "threshold": result["floor"],
        "kept": f"{result['kept']:.0%} of {result['probes']} queries made from this repository's own text",
        "refused": f"{result['refused']:.0%} of queries about other things",
        "model": result["model"] or "none",
    }
    return output.report(args, result, lambda: output.fields(shown))
