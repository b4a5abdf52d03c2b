"""A text's symbols alone, as `analyze` would give them, in half the time. Old versions need no more."""

from whereat.analysis import prose, syntax
from whereat.analysis.analyze import why_text_only
from whereat.analysis.chunks import lines_of
from whereat.analysis.detection import PROSE_LANGUAGES, language_in
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Symbol


def symbols_of(text: str, language: str) -> list[Symbol]:
    language = language or language_in(text)
    headings = prose.headings(lines_of(text), language) if language in PROSE_LANGUAGES else []
    if language not in LANGUAGES or why_text_only(text, language) == "minified":
        return headings
    return syntax.structure(text, language, only_symbols=True).symbols + headings
