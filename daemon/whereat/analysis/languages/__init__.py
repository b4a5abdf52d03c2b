"""The table of languages: one row for each folder here. README.md describes rows and queries."""

import functools
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from whereat.analysis.languages.conventions import Conventions, Template
from whereat.analysis.languages.patterns import Patterns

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
    methods: dict[str, frozenset[str]] = field(default_factory=dict)
    literals: dict[str, str] = field(default_factory=dict)
    conversions: dict[str, frozenset[str]] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Addresses:
    """The containers of what a folder takes from those that import it, and of what it gives them."""

    inputs: str
    outputs: str


@dataclass(frozen=True, kw_only=True)
class Language:
    name: str
    grammar: str = ""
    family: str
    queries: tuple[str, ...] = ()
    extensions: tuple[str, ...] = ()
    filenames: tuple[str, ...] = ()
    shebangs: tuple[str, ...] = ()
    container: Literal["", "template", "notebook"] = ""
    dialects: tuple[tuple[str, str], ...] = ()
    ignored: tuple[str, ...] = ()
    repairs: tuple[tuple[str, str], ...] = ()
    declaration: str = ""
    doc_types: bool = False
    comment: str = r"//|/\*|\*+(?![\w(*])|@"
    clauses: bool = False
    ignores_case: bool = False
    separator: str = "."
    visibility: Literal["file", "folder", "package", "global"] = "file"
    addresses: Addresses | None = None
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
    template: Template = field(default_factory=Template)
    conventions: Conventions = field(default_factory=Conventions)
    patterns: Patterns = field(default_factory=Patterns)

    def query_source(self) -> str:
        files = [FOLDER / file for file in self.queries] or _queries(self.name)
        return "\n".join(file.read_text("utf-8") for file in files)


def _queries(name: str) -> list[Path]:
    return sorted((FOLDER / name).glob("*.scm"))


@functools.cache
def _row(name: str) -> dict[str, Any]:
    own = tomllib.loads((FOLDER / name / "language.toml").read_text("utf-8"))
    if (conventions := FOLDER / name / "conventions.toml").exists():
        own["conventions"] = tomllib.loads(conventions.read_text("utf-8"))
    if "like" not in own:
        return {"name": name, "family": name} | own
    model = _row(own.pop("like"))
    own |= {key: model.get(key, {}) | own.get(key, {}) for key in ("template", "conventions")}
    # A template is parsed as its host language is.
    queries = model.get("queries") or [f"{model['name']}/{each.name}" for each in _queries(model["name"])]
    fresh = {"name": name, "extensions": (), "filenames": (), "shebangs": (), "queries": ()}
    is_template = (model | own).get("container") == "template"
    return model | fresh | ({"queries": queries, "dialects": ()} if is_template else {}) | own


LANGUAGES: dict[str, Language] = {
    file.parent.name: msgspec.convert(_row(file.parent.name), Language)
    for file in sorted(FOLDER.glob("*/language.toml"))
}
_row.cache_clear()
