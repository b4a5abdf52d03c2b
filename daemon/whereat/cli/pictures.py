"""Draws the answers about dependencies as a tree, or as a Mermaid flowchart."""

from __future__ import annotations

from whereat.cli import hits, output
from whereat.cli.output import paint
from whereat.protocol.printable import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from whereat.protocol.requests.graph import DependenciesAnswer, NodeHit, ReachedHit
    from whereat.protocol.results import Hit, Origin


def name_of(hit: Hit) -> str:
    return ".".join(filter(None, (hit.get("container"), hit["name"])))


def place_of(answer: Origin, hit: Hit) -> str:
    return f"{hits.path_of(answer, hit)}:{hit['line']}"


def tree(answer: DependenciesAnswer) -> None:
    """Each hit under the one that it was reached from. One whose parent is on another page starts a tree."""
    targets = {hit["id"]: hit for hit in reversed(answer["targets"])}
    # By the whole path, since overloads share an id and may call each other.
    children: dict[tuple[str, ...], list[ReachedHit]] = {}
    for hit in answer["results"]:
        children.setdefault(tuple(hit["via"]), []).append(hit)

    def branches(via: tuple[str, ...], margin: str) -> None:
        below = children.pop(via, [])
        for hit in below:
            is_last = hit is below[-1]
            branch = paint(margin + ("└─ " if is_last else "├─ "), "dim")
            times = paint(f"  {hit['site_count']:,} uses" if hit["site_count"] > 1 else "", "dim")
            output.line(branch, *_describe(answer, hit, hit["site"]), times)
            branches((*via, hit["id"]), margin + ("   " if is_last else "│  "))

    while top := next(iter(children), None):
        output.line(*(_describe(answer, targets[top[-1]]) if top[-1] in targets else top[-1:]))
        branches(top, "")


def _describe(answer: Origin, hit: NodeHit, site: Hit | None = None) -> list[object]:
    doubt = paint(
        "" if hit.get("certainty", "resolved") == "resolved" else f"  {hit['certainty']}", "warning"
    )
    place = site if site and site["path"] == hit["path"] else hit
    if hit["kind"] == "file":
        return [paint(hits.path_of(answer, hit) if place is hit else place_of(answer, place), "path"), doubt]
    return [paint(name_of(hit), "bold"), "  ", paint(place_of(answer, place), "dim"), doubt]


def flowchart(arrows: Iterable[tuple[str, str]], marked: Iterable[str] = ()) -> None:
    """Arrows between labels. The `marked` labels stand out."""
    arrows, marked = list(dict.fromkeys(arrows)), set(marked)
    numbers = {label: n for n, label in enumerate(dict.fromkeys(end for arrow in arrows for end in arrow))}
    output.line("flowchart LR")
    for label, number in numbers.items():
        output.line(f'    n{number}["{_escaped(label)}"]', ":::marked" if label in marked else "")
    for start, end in arrows:
        output.line(f"    n{numbers[start]} --> n{numbers[end]}")
    if marked & numbers.keys():
        output.line("    classDef marked stroke-width:3px")


def _escaped(label: str) -> str:
    """Mermaid reads HTML, Markdown and its own entities inside a label."""
    return "".join(c if c.isalnum() or c in " ./:-" else f"#{ord(c)};" for c in printable(label))
