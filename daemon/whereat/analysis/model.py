"""What the analysis of one text yields."""

from dataclasses import dataclass, field
from typing import NamedTuple

MAX_CHUNKS = 1 << 12
MAX_SYMBOLS = 1 << 20
# The `name` of an import that is only a string or a tag, which may name a file.
MENTIONED = "?"


class Symbol(NamedTuple):
    """A definition or a heading. Lines and columns count from 1, columns in code points."""

    name: str
    kind: str
    container: str  # The names around it, joined by dots; empty at the top level.
    line: int  # Where the name is.
    column: int
    first_line: int  # The whole definition, with its decorators.
    last_line: int
    signature: str
    doc: str


class Import(NamedTuple):
    """One name, or one whole module, that a file brings in."""

    module: str  # As written, without quotes: `..models`, `./a`, `crate::a::b`, `linux/fs.h`, `java.util`.
    name: str  # What is taken from the module: empty for the module itself, `*` for all that it has.
    alias: str  # The name that it binds here; empty where it binds none.
    line: int
    column: int


class Chunk(NamedTuple):
    """A run of whole lines that is searched as one."""

    line: int
    end_line: int
    length: int  # How many terms it holds, repeats counted.


@dataclass(frozen=True)
class Structure:
    """What a grammar, or the headings of prose, tell of a text."""

    symbols: list[Symbol] = field(default_factory=list)  # In the order of the text.
    imports: list[Import] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # Each distinct name that code defines or uses.
    facts: bytes = b""  # References, scopes and bindings, packed for `analysis.facts` to read.


@dataclass(frozen=True)
class Analysis:
    language: str
    structure: Structure
    chunks: list[Chunk]
    # For each chunk, its distinct terms as `term.count`, joined by spaces. A term holds lower-case ASCII
    # letters, digits, `_`, `@` and non-ASCII characters.
    terms: list[str]
    note: str = ""  # Why there is text only, such as `minified`.
    configuration: list[Symbol] = field(default_factory=list)  # Its keys, selectors, targets or stages.
