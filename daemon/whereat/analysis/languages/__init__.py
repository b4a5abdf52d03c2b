"""The table of languages: one row for each folder here. README.md describes rows and queries."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

FOLDER = Path(__file__).parent


@dataclass(frozen=True, kw_only=True)
class Library:
    """What the functions of a language's standard library do with the values that they are given."""

    item: frozenset[str] = frozenset()
    same: frozenset[str] = frozenset()
    keys: frozenset[str] = frozenset()
    values: frozenset[str] = frozenset()
    pairs: frozenset[str] = frozenset()
    numbered: frozenset[str] = frozenset()
    zipped: frozenset[str] = frozenset()
    gathered: frozenset[str] = frozenset()
    parts: tuple[frozenset[str], ...] = ()
    argument: frozenset[str] = frozenset()
    collection: frozenset[str] = frozenset()
    result: frozenset[str] = frozenset()
    results: frozenset[str] = frozenset()
    passes_items: frozenset[str] = frozenset()
    passes_two_items: frozenset[str] = frozenset()
    passes_item_second: frozenset[str] = frozenset()
    passes_itself: frozenset[str] = frozenset()
    adapters: frozenset[str] = frozenset()
    takes_item: frozenset[str] = frozenset()
    runs_inside: frozenset[str] = frozenset()
    tuples: frozenset[str] = frozenset()
    functions: frozenset[str] = frozenset()
    factories: frozenset[str] = frozenset()
    roots: frozenset[str] = frozenset()
    returns: dict[str, frozenset[str]] = field(default_factory=dict)
    literals: dict[str, str] = field(default_factory=dict)
    conversions: dict[str, frozenset[str]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Language:
    name: str
    grammar: str
    family: str
    queries: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    filenames: tuple[str, ...] = ()
    shebangs: tuple[str, ...] = ()
    container: Literal["", "html", "notebook"] = ""
    dialects: tuple[tuple[str, str], ...] = ()
    ignored: tuple[str, ...] = ()
    repairs: tuple[tuple[str, str], ...] = ()
    declaration: str = ""
    doc_types: bool = False
    comment: str = r"//|/\*|\*+(?![\w(*])|@"
    clauses: bool = False
    separator: str = "."
    visibility: Literal["file", "folder", "package", "global"] = "file"
    self_names: frozenset[str] = frozenset()
    super_names: frozenset[str] = frozenset()
    constructors: frozenset[str] = frozenset()
    implicit_self: bool = False
    function_locals: bool = False
    overloads: bool = False
    duck_typed: bool = False
    calls_skip_variables: bool = False
    wrapper_types: frozenset[str] = frozenset()
    unknown_types: frozenset[str] = frozenset()
    builtin_members: frozenset[str] = frozenset()
    library: Library = field(default_factory=Library)

    def query_source(self) -> str:
        files = [FOLDER / file for file in self.queries] or sorted((FOLDER / self.name).glob("*.scm"))
        return "\n".join(file.read_text("utf-8") for file in files)


def _row(name: str) -> dict[str, object]:
    own = tomllib.loads((FOLDER / name / "language.toml").read_text("utf-8"))
    if "like" not in own:
        return {"name": name, "family": name} | own
    model = _row(own.pop("like"))
    return model | {"name": name, "extensions": (), "filenames": (), "shebangs": (), "queries": ()} | own


LANGUAGES: dict[str, Language] = {
    file.parent.name: msgspec.convert(_row(file.parent.name), Language)
    for file in sorted(FOLDER.glob("*/language.toml"))
}
