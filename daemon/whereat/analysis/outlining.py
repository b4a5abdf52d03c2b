"""A text's symbols alone, as `analyze` would give them, in half the time. Old versions need no more."""

from whereat.analysis import masks, prose
from whereat.analysis.analyze import why_text_only
from whereat.analysis.captures import capture
from whereat.analysis.chunks import lines_of
from whereat.analysis.definitions import join_clauses, outline
from whereat.analysis.detection import PROSE_LANGUAGES, language_in
from whereat.analysis.imports import imports
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Symbol
from whereat.analysis.source import Source


def symbols_of(text: str, language: str) -> list[Symbol]:
    language = language or language_in(text)
    headings = prose.headings(lines_of(text), language) if language in PROSE_LANGUAGES else []
    if language not in LANGUAGES or why_text_only(text, language) == "minified":
        return headings
    language = masks.dialect(text, language)
    row, source = LANGUAGES[language], Source(text)
    source.data = masks.code(source.data, language)
    captures = capture(masks.parsable(source.data, language), language, only_symbols=True)
    aliases = {each.alias_start for each in imports(source, captures, row.separator)}
    symbols = outline(source, captures, aliases).symbols
    return (join_clauses(symbols) if row.clauses else symbols) + headings
