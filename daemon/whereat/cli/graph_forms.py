"""Prints each answer about the graph in its three forms: a tree, a list and a Mermaid picture."""

from __future__ import annotations

import os
import re

from whereat.cli import hits, output, pictures
from whereat.cli.output import paint
from whereat.cli.pictures import name_of, place_of
from whereat.protocol import gaps, signature_marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from whereat.protocol.requests.graph import (
        ChangeHit,
        Companion,
        CyclesAnswer,
        DependenciesAnswer,
        DiffAnswer,
        ImpactAnswer,
        ImportanceAnswer,
        PackageHit,
        PackagesAnswer,
        SignaturePart,
        TestCommand,
        TestHit,
    )
    from whereat.protocol.results import Hit, Origin

_INWARD = ("in", "importers", "callers", "subtypes")
_CHANGE_STYLES = {"removed": "bad", "signature": "warning", "moved": "kind", "body": "dim", "added": "good"}
_SIDE_STYLES = {"both": "dim", "old": "bad", "new": "good"}
_TESTS_SHOWN = _DOCS_SHOWN = 15
_NAMES_SHOWN = 2
_WAY_SHOWN = 4


def _list_line(answer: Origin, hit: Hit, label: str = "", text: str | None = None) -> None:
    """`text` stands in for the hit's own."""
    text = (hit["text"] if text is None else text).partition("\n")[0]
    output.line(f"{place_of(answer, hit)}:{hit['column']}: ", f"{label}: {text.strip()}" if label else text)


def walk_list(answer: DependenciesAnswer) -> None:
    for hit in answer["results"]:
        site = hit["site"]
        if hit["kind"] == "file" and site["path"] != hit["path"]:
            # A file's first line says nothing of why it is listed.
            _list_line(answer, hit, f"used by {place_of(answer, site)}", site["text"])
        else:
            _list_line(answer, hit)


def test_paths(answer: ImpactAnswer | DiffAnswer) -> None:
    for test in answer["tests"]:
        output.line(hits.path_of(answer, test))


def test_commands(answer: ImpactAnswer | DiffAnswer) -> None:
    for command in answer["test_commands"]:
        output.line(_from_here(answer, command))


def _from_here(answer: Origin, command: TestCommand) -> str:
    """A line for a POSIX shell in the current folder."""
    import shlex

    folder = os.path.relpath(os.path.join(answer["root"] or "", command["folder"]))
    return (
        command["command"] if folder == "." else f"(cd {shlex.quote('./' + folder)} && {command['command']})"
    )


def _tests_section(answer: ImpactAnswer | DiffAnswer, dangling: Sequence[Hit] | None = None) -> None:
    if tests := answer["tests"]:
        output.line()
        output.line(paint("Tests to run, nearest first", "bold"))
        output.table(
            ("", paint(hits.path_of(answer, test), "path"), paint(_why(test, dangling), "dim"), _names(test))
            for test in tests[:_TESTS_SHOWN]
        )
        if len(tests) > _TESTS_SHOWN:
            output.line(paint(f"  and {len(tests) - _TESTS_SHOWN:,} more; --tests lists all", "dim"))
            output.line(paint("  --test-commands prints how to run them", "dim"))
        elif answer["test_commands"]:
            output.line()
            test_commands(answer)


def _names(test: TestHit) -> str:
    shown = test["names"][:_NAMES_SHOWN]
    others = test["name_count"] - len(shown)
    return ", ".join(shown) + (f" and {others:,} more" if others else "")


def _why(test: TestHit, dangling: Sequence[Hit] | None) -> str:
    """How a test was reached. Only a diff has a list of `dangling` uses."""
    if test["via"]:
        way = [re.split("[:/]", each)[-1] for each in test["via"]]
        way = way if len(way) <= _WAY_SHOWN else [*way[: _WAY_SHOWN - 2], "…", way[-1]]
        return " ← ".join(way) + (" (a guess)" if test["certainty"] == "name_only" else "")
    if dangling is None:
        return "the target"
    return "dangling" if any(hit["path"] == test["path"] for hit in dangling) else "changed"


def impact_tree(answer: ImpactAnswer) -> None:
    pictures.tree(answer)
    _companions_section(answer, "Usually changed with this")
    _tests_section(answer)


def _companions_section(answer: ImpactAnswer | DiffAnswer, title: str) -> None:
    if companions := answer["usually_changed"]:
        output.line()
        output.line(paint(title, "bold"))
        output.table(
            ("", paint(hits.path_of(answer, each), "path"), paint(_how_often(answer, each), "dim"))
            for each in companions
        )


def _how_often(answer: Origin, companion: Companion) -> str:
    other = hits.path_of(answer, companion["changed_with"])
    return f"in {companion['count']} of {companion['total']} commits to {other}"


def walk_picture(answer: DependenciesAnswer) -> None:
    """An arrow points at what is depended on."""
    arrows = [(other, hit["id"]) for hit in answer["results"] for other in (hit["via"][-1], *hit["also_via"])]
    if answer["direction"] in _INWARD:
        arrows = [(end, start) for start, end in arrows]
    pictures.flowchart(arrows, (target["id"] for target in answer["targets"]))


def base_of(answer: DiffAnswer) -> str:
    base = answer["base"]
    return f"{base['name']} ({base['commit'][:10]})" if base["commit"] else "the repository was made"


def diff_tree(answer: DiffAnswer) -> None:
    if not answer["files"]:
        return
    summary = answer["summary"]
    counts = "".join(f", {summary[how]:,} {how}" for how in _CHANGE_STYLES if summary[how])
    output.line(paint(f"Since {base_of(answer)}: {output.count(summary['files'], 'file')}{counts}", "bold"))
    by_path: dict[str, list[ChangeHit]] = {}
    for hit in answer["results"]:
        by_path.setdefault(hits.path_of(answer, hit), []).append(hit)
    for path, changes in by_path.items():
        output.line()
        output.line(paint(path, "path"))
        _change_lines(sorted(changes, key=lambda hit: hit["line"]))
    others = [file for file in answer["files"] if hits.path_of(answer, file) not in by_path]
    if others and not answer["truncated"]:
        output.line()
        output.line(paint("Other files", "bold"))
        output.table(("", file["change"], paint(hits.path_of(answer, file), "path")) for file in others)
    if answer["dangling"]:
        output.line()
        output.line(paint("Dangling references", "bad"))
        output.table(
            ("", paint(place_of(answer, hit), "path"), hit["text"].strip()) for hit in answer["dangling"]
        )
    _broken_sections(answer)
    _docs_section(answer)
    _companions_section(answer, "Usually changed with these, and not in your branch")
    _tests_section(answer, answer["dangling"])


def _broken_sections(answer: DiffAnswer) -> None:
    for is_unchecked, title in ((False, paint("Broken", "bad")), (True, paint("Check by hand", "warning"))):
        if found := [hit for hit in answer["broken"] if (hit["problem"] == "unchecked") == is_unchecked]:
            output.line()
            output.line(title)
            for hit in found:
                output.line("  ", paint(place_of(answer, hit), "path"), "  ", hit["text"].strip())
                output.line(paint(f"      {gaps.why_broken(hit)}", "dim"))


def _docs_section(answer: DiffAnswer) -> None:
    if docs := answer["docs"]:
        output.line()
        output.line(paint("Docs that mention what changed", "warning"))
        output.table(
            ("", paint(place_of(answer, hit), "path"), gaps.why_outdated(hit)) for hit in docs[:_DOCS_SHOWN]
        )
        if len(docs) > _DOCS_SHOWN:
            output.line(paint(f"  and {len(docs) - _DOCS_SHOWN:,} more; --format list has all", "dim"))


def _change_lines(changes: list[ChangeHit]) -> None:
    """The members of a type that came, went or moved as a whole are left out."""
    whole = {(name_of(hit), hit["change"]) for hit in changes if hit["change"] not in ("body", "signature")}
    for hit in changes:
        how, remark = hit["change"], ""
        if (hit["container"], how) in whole:
            continue
        if how == "moved":
            remark = f"  from {hit['before']['id']}"
        elif "renamed_to" in hit:
            remark = f"  now {hit['renamed_to']}?"
        start = paint(f"{hit['line']:>6}  ", "number"), paint(f"{how:<11}", _CHANGE_STYLES[how])
        output.line(*start, f"{hit['kind']} {name_of(hit)}", paint(remark, "dim"))
        if parts := hit.get("signature_parts"):
            output.print_lines((f"{'':19}", *line) for line in _signature_lines(parts))


def _signature_lines(parts: list[SignaturePart]) -> Iterator[Sequence[object]]:
    """Both signatures in full if they are short. Otherwise one line, with only what is near a difference."""
    if signature_marks.is_long(parts):
        yield [paint(text, _SIDE_STYLES[side]) for text, side in signature_marks.marked(parts)]
        return
    for sign, own in (("- ", "old"), ("+ ", "new")):
        shown = (part for part in parts if part["side"] in ("both", own))
        yield paint(sign, "dim"), *(paint(part["text"], _SIDE_STYLES[part["side"]]) for part in shown)


def diff_list(answer: DiffAnswer) -> None:
    for hit in answer["results"]:
        _list_line(answer, hit, hit["change"], signature_marks.of_long(hit))
    for use in answer["dangling"]:
        _list_line(answer, use, "dangling")
    for site in answer["broken"]:
        label = "unchecked" if site["problem"] == "unchecked" else "broken"
        _list_line(answer, site, f"{label} ({gaps.why_broken(site)})")
    for doc in answer["docs"]:
        _list_line(answer, doc, f"doc ({gaps.why_outdated(doc)})")
    for each in answer["usually_changed"] or ():
        output.line(f"{hits.path_of(answer, each)}:1:1: usually changed too: {_how_often(answer, each)}")
    for test in answer["tests"]:
        _list_line(answer, test, "test", _why(test, answer["dangling"]))


def diff_picture(answer: DiffAnswer) -> None:
    changed = {hit["id"]: f"{hit['change']}: {hit['id']}" for hit in answer["results"]}
    arrows = [(hit["path"], hit["id"]) for hit in answer["results"]]
    arrows += [(f"dangling: {hit['path']}:{hit['line']}", hit["missing"]) for hit in answer["dangling"]]
    arrows += [
        (f"broken: {hit['path']}:{hit['line']}", hit["changed"])
        for hit in answer["broken"]
        if hit["problem"] != "unchecked"
    ]
    arrows += [(f"doc: {hit['path']}", hit["changed"]) for hit in answer["docs"]]
    for test in answer["tests"]:
        arrows += zip([*test["via"][1:], test["id"]], test["via"], strict=False)
    pictures.flowchart(((changed.get(a, a), changed.get(b, b)) for a, b in arrows), changed.values())


def cycles_tree(answer: CyclesAnswer) -> None:
    for hit in answer["results"]:
        if hit is not answer["results"][0]:
            output.line()
        output.line(paint(f"{hit['size']:,} files import each other. The shortest cycle:", "bold"))
        output.table(
            ("", paint(place_of(answer, step), "path"), step["text"].strip()) for step in hit["cycle"]
        )


def cycles_list(answer: CyclesAnswer) -> None:
    for number, hit in enumerate(answer["results"], 1):
        for step in hit["cycle"]:
            _list_line(answer, step, f"cycle {number}")


def cycles_picture(answer: CyclesAnswer) -> None:
    rounds = [[step["path"] for step in hit["cycle"]] for hit in answer["results"]]
    pictures.flowchart(arrow for paths in rounds for arrow in zip(paths, paths[1:] + paths[:1], strict=True))


def ranks(answer: ImportanceAnswer) -> None:
    output.table(
        (
            f"{hit['score']:.4f}",
            paint(hits.path_of(answer, hit), "path"),
            output.count(hit["importers"], "importer"),
        )
        for hit in answer["results"]
    )


def ranks_list(answer: ImportanceAnswer) -> None:
    for hit in answer["results"]:
        _list_line(answer, hit, text=f"{hit['score']:.4f}")


def _installed(hit: PackageHit) -> str:
    if "installed" not in hit:
        return ""
    return "not installed" if hit["installed"] is None else f"installed {hit['installed']}"


def packages_table(answer: PackagesAnswer) -> None:
    has_installed = any(hit.get("installed") for hit in answer["results"])
    output.table(
        (
            paint(hit["name"], "bold"),
            hit["version"][:30],
            *([_installed(hit)] if has_installed else []),
            hit["group"],
            output.count(hit["file_count"], "file"),
            paint(place_of(answer, hit), "path"),
        )
        for hit in answer["results"]
    )


def packages_list(answer: PackagesAnswer) -> None:
    for hit in answer["results"]:
        _list_line(answer, hit)


def package_users(answer: PackagesAnswer) -> None:
    for hit in answer["results"]:
        output.line(
            paint(hit["name"], "bold"),
            f" {hit['version']}  ",
            *([_installed(hit), "  "] if hit.get("installed") else []),
            paint(place_of(answer, hit), "dim"),
        )
        output.table(("", paint(place_of(answer, use), "path"), use["text"].strip()) for use in hit["uses"])


def package_uses(answer: PackagesAnswer) -> None:
    for hit in answer["results"]:
        for use in hit["uses"]:
            _list_line(answer, use)


def packages_picture(answer: PackagesAnswer) -> None:
    packages = answer["results"]
    arrows = [(use["path"], hit["name"]) for hit in packages for use in hit["uses"] or [hit]]
    pictures.flowchart(arrows, (hit["name"] for hit in packages))
