"""Sums up a view for a newcomer: its folders, where its programs start, and its most used symbols."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import cast

import numpy as np

from whereat.analysis.analyze import FUNCTION, prominence
from whereat.analysis.roles import Role, role_of
from whereat.graph.documents import json_table, strings, table, toml_table
from whereat.graph.file_graph import Check, file_graph
from whereat.graph.importance import importance
from whereat.protocol.exact_names import with_path
from whereat.protocol.requests.briefing import Folder, ImportantSymbol
from whereat.protocol.results import Hit, MaybeSymbolHit
from whereat.store import attributes, roles
from whereat.store.arrays import Mask
from whereat.store.hits import hit_at, located_at, symbol_hit
from whereat.store.view import View

_MOST_FOLDERS = 30
_MOST_ENTRY_POINTS = 10
_FEWEST_CENTRAL_FILES = 80
_SYMBOLS_PER_FILE = 2
_MOST_READ = 100
_SYMBOLS_WEIGHED_PER_FILE = 100


def layout(view: View) -> list[Folder]:
    """The top folders, and those inside any that holds most of the source, as `src/` often does."""
    role, source = attributes.as_declared(view, roles.of_files(view)), _source(view)
    folders: dict[str, list[int]] = {}
    opened, files = "", np.flatnonzero(view.present).tolist()
    while inside := _by_folder(view, files, opened):
        folders |= inside
        # With no file of its own, an opened folder would only repeat what the rows below it say.
        if sum(map(len, inside.values())) == len(files):
            folders.pop(opened.rstrip("/"), None)
        largest = max(inside, key=lambda folder: source[inside[folder]].sum())
        if 2 * source[inside[largest]].sum() <= source.sum():
            break
        opened, files = largest + "/", inside[largest]
    kept = sorted(folders, key=lambda folder: -len(folders[folder]))[:_MOST_FOLDERS]
    return [_described(view, path, folders[path], role[folders[path]].tolist()) for path in sorted(kept)]


def entry_points(view: View) -> list[MaybeSymbolHit]:
    """What manifests declare, then main modules and functions; the nearest to the root first."""
    source = _source(view)
    found: list[Hit] = []
    for file, path in enumerate(view.paths.names):
        name = path.rpartition("/")[2]
        if name in ("pyproject.toml", "package.json") and view.present[file]:
            found += _declared(view, file) if role_of(path.removesuffix(name) + "_") == Role.SOURCE else []
        elif name == "__main__.py" and source[file] and view.lines(file):
            guards = (line for line, text in enumerate(view.lines(file), 1) if text.startswith("if __name__"))
            found.append(hit_at(view, file, next(guards, 1), 1, 1))
    mains = [*view.symbols_named("main"), *view.symbols_named("Main")]
    found += [
        symbol_hit(view, each)
        for each in mains
        if source[each.file] and each.symbol.kind in ("function", "method")
    ]
    nearest = sorted(found, key=lambda hit: hit["path"].count("/"))[:_MOST_ENTRY_POINTS]
    return cast(list[MaybeSymbolHit], nearest)


def important_symbols(view: View, wanted: int, check: Check) -> list[ImportantSymbol]:
    """The top-level types and functions of the most central files, by how many source files use each."""
    source, graph = _source(view), file_graph(view, check)
    ranked = np.argsort(-importance(view, check), kind="stable")
    found: list[ImportantSymbol] = []
    for file in ranked[source[ranked]][: max(wanted, _FEWEST_CENTRAL_FILES)].tolist():
        check()
        # Two steps, since a package's front file often hands on the names of the files behind it.
        direct = {edge.source for edge in graph.importers(file) if source[edge.source]}
        near = direct | {
            edge.source for each in direct for edge in graph.importers(each) if source[edge.source]
        }
        public = {
            symbol.name: ordinal
            for ordinal, symbol in enumerate(view.symbols(file))
            if prominence(symbol) >= FUNCTION
            and not symbol.name.startswith("_")
            and _is_top_level(view, file, ordinal)
        }
        names = list(public)[:_SYMBOLS_WEIGHED_PER_FILE]
        naming = {name: sorted(near.intersection(view.files_naming(name)) - {file}) for name in names}
        leading = sorted(names, key=lambda name: -len(naming[name]))[: 2 * _SYMBOLS_PER_FILE]
        users = Counter({name: _spelling_it(view, name, naming[name]) for name in leading})
        for name, count in users.most_common(_SYMBOLS_PER_FILE):
            found.append({**symbol_hit(view, located_at(view, file, public[name])), "users": count})
    return sorted(found, key=lambda hit: -hit["users"])


def _spelling_it(view: View, name: str, files: list[int]) -> int:
    """The index of names ignores case, so `settings` would count for `Settings`. Many files are sampled."""
    sample = files[:: len(files) // _MOST_READ + 1]
    return round(sum(name.encode() in view.data(file) for file in sample) * len(files) / max(len(sample), 1))


def _source(view: View) -> Mask:
    found: Mask = view.present & (attributes.as_declared(view, roles.of_files(view)) == Role.SOURCE)
    return found


def _is_top_level(view: View, file: int, ordinal: int) -> bool:
    """Inside nothing but namespaces."""
    symbols = view.symbols(file)
    holder = symbols[ordinal].container.rpartition(".")[2]
    return not holder or all(each.kind in ("module", "namespace") for each in symbols if each.name == holder)


def _by_folder(view: View, files: list[int], parent: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for file in files:
        name, slash, _ = view.path(file).removeprefix(parent).partition("/")
        if slash:
            found.setdefault(parent + name, []).append(file)
    return found


def _described(view: View, path: str, files: list[int], their_roles: list[int]) -> Folder:
    """Translations and other data do not count while there is anything else, nor tests beside much source."""
    pairs = list(zip(files, their_roles, strict=True))
    telling = [pair for pair in pairs if pair[1] < Role.DATA] or pairs
    language = Counter(view.language(file) for file, _ in telling).most_common(1)[0][0]
    counts = Counter(Role.DOCS if role == Role.RELEASE_NOTES else role for _, role in telling)
    role = min(role for role, count in counts.items() if 2 * count >= max(counts.values()))
    return Folder(
        **with_path(path), files=len(files), language=language or "other", role=Role(role).name.lower()
    )


def _declared(view: View, file: int) -> Iterator[Hit]:
    """The lines of a manifest that name a program or a main module."""
    text = view.text(file)
    if view.path(file).endswith(".toml"):
        document = toml_table(text)
        tables = (("project", "scripts"), ("project", "gui-scripts"), ("tool", "poetry", "scripts"))
        values = [value for keys in tables for value in table(document, *keys).values()]
    else:
        document = json_table(text)
        values = [document.get("main"), document.get("bin"), *table(document, "bin").values()]
    for value in dict.fromkeys(strings(values)):
        if match := re.search(f"[\"']{re.escape(value)}[\"']", text):
            column = match.start() - text.rfind("\n", 0, match.start())
            yield hit_at(view, file, text.count("\n", 0, match.start()) + 1, column, column + len(match[0]))
