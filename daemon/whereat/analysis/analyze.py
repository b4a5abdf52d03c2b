"""The whole analysis of one text: its structure, its chunks and their terms."""

import html
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from whereat.analysis import configuration, prose, syntax
from whereat.analysis.chunks import cut, lines_of
from whereat.analysis.detection import PROSE_LANGUAGES, language_in
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.masks import dialect
from whereat.analysis.model import Analysis, Chunk, Structure, Symbol
from whereat.analysis.terms import NAME_PHRASE, WHOLE_NAME, count_terms, name_terms, terms

# Raise it whenever a change of the code gives the same text another analysis. `digests` sees to the rest.
VERSION = 5

# The count of a `@@name` term says how prominent the definition is.
VALUE, METHOD, FUNCTION, TYPE = 1, 2, 3, 4
_TYPE_KINDS = frozenset(
    {"class", "struct", "interface", "trait", "enum", "type", "module", "object", "union"}
)

_MINIFIED_LINE = 500
_MINIFIED_SIZE = 4096
_GENERATED = re.compile(r"^\W{1,8}(?:@generated\b|.{0,80}generated\b.{0,120}\bDO NOT EDIT)", re.M)


class _Endings(dict[int, str]):
    def __missing__(self, count: int) -> str:
        return self.setdefault(count, f".{count} ")


_ENDINGS = _Endings()


def analyze(text: str, language: str, parse: bool = True, known: Structure | None = None) -> Analysis:
    """`parse=False` runs no grammar, for a text on which one has crashed or hung. `known` spares it."""
    language = language or language_in(text)
    if (row := LANGUAGES.get(language)) and LANGUAGES[other := dialect(text, language)].family != row.family:
        language = other  # Two languages share the extension.
    lines = lines_of(text)
    note = why_text_only(text, language) if language in LANGUAGES else ""
    structure = Structure()
    if language in LANGUAGES and not note and parse:
        structure = known or syntax.structure(text, language)
    if language in PROSE_LANGUAGES:
        # A page has headings beside the definitions of its scripts.
        symbols = sorted(
            structure.symbols + prose.headings(lines, language), key=attrgetter("line", "column")
        )
        structure, note = replace(structure, symbols=symbols), ""

    symbols = sorted(structure.symbols, key=attrgetter("line"))
    symbol_lines = [symbol.line for symbol in symbols]
    chunks, rows = [], []
    for line, end_line in cut(lines, symbols, language):
        body = "\n".join(lines[line - 1 : end_line])
        counts = count_terms(html.unescape(body) if language == "html" else body)
        chunks.append(Chunk(line, end_line, counts.total()))
        defined = symbols[bisect_left(symbol_lines, line) : bisect_left(symbol_lines, end_line + 1)]
        _add_names(counts, defined)
        rows.append(_row(counts))
    entries = configuration.outline(text, language) if parse else []
    return Analysis(language, structure, chunks, rows, note, entries)


def parsed(text: str, language: str, only_symbols: bool = False) -> Structure | None:
    """The grammar's share of `analyze`, which takes it as `known`."""
    language = language or language_in(text)
    is_code = language in LANGUAGES and not why_text_only(text, language)
    return syntax.structure(text, language, only_symbols) if is_code else None


def why_text_only(text: str, language: str) -> str:
    """Why code is not worth parsing, or empty."""
    # A notebook keeps its pictures on long lines.
    if language != "notebook" and len(text) > max(_MINIFIED_SIZE, _MINIFIED_LINE * (text.count("\n") + 1)):
        return "minified"
    head = text[:1024]
    return "generated" if "generated" in head and _GENERATED.search(head) else ""


def prominence(symbol: Symbol) -> int:
    if symbol.kind in _TYPE_KINDS:
        return TYPE
    if symbol.kind in ("function", "macro", prose.HEADING):
        return FUNCTION
    return METHOD if symbol.kind in ("method", "constructor") else VALUE


def _row(counts: dict[str, int]) -> str:
    # Two slices are several times faster than formatting each pair.
    pieces = [""] * (2 * len(counts))
    pieces[::2] = counts
    pieces[1::2] = map(_ENDINGS.__getitem__, counts.values())
    return "".join(pieces)[:-1]


def _add_names(counts: dict[str, int], symbols: Sequence[Symbol]) -> None:
    for symbol in symbols:
        if symbol.kind == prose.HEADING:
            # A mail's subject may be encoded in the text, and would not be found otherwise.
            counts.update({term: 1 for term in terms(symbol.name) if term not in counts})
            if " " in symbol.name:
                continue
        name, phrase = name_terms(symbol.name.rpartition(".")[2])
        if name:
            name = WHOLE_NAME + name
            counts[name] = max(counts.get(name, 0), prominence(symbol))
        if phrase:
            phrase = NAME_PHRASE + phrase
            counts[phrase] = counts.get(phrase, 0) + 1
