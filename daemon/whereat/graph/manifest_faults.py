"""Names the manifests that do not parse, and whose packages an answer therefore lacks."""

import tomllib
from collections.abc import Callable, Iterator
from xml.etree import ElementTree

from whereat.analysis.roles import Role, role_of
from whereat.graph.imports.tree import folder_of, join
from whereat.graph.manifests import reader_of
from whereat.protocol import jsonc
from whereat.store.view import View

_PARSERS: dict[str, Callable[[str], object]] = {
    "toml": tomllib.loads,
    "json": jsonc.loads,
    "xml": ElementTree.fromstring,
}
_MOST_NAMED = 10


def faults(view: View) -> list[str]:
    found = list(_faults(view))
    more = len(found) - _MOST_NAMED
    return found[:_MOST_NAMED] + ([f"More manifests do not parse: {more:,}."] if more > 0 else [])


def _faults(view: View) -> Iterator[str]:
    for file, path in enumerate(view.paths.names):
        parse = _PARSERS.get(path.rpartition(".")[2])
        if (
            parse
            and reader_of(path)
            and view.present[file]
            and role_of(join(folder_of(path), "_")) != Role.GENERATED
        ):
            try:
                parse(view.text(file))
            except (ValueError, RecursionError, ElementTree.ParseError) as error:
                yield f"{path} does not parse, so its packages are left out: {error}."
