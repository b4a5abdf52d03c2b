"""Finds a symbol in another version of the code: under its own name, or moved, or renamed.

Mostly the text alone shows where it is. Only otherwise is the other version parsed.
"""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.layout import squeezed
from whereat.analysis.model import Symbol
from whereat.graph.signature_text import whole_signature
from whereat.history import tracking
from whereat.history.past import File, Past, Place, Unreadable
from whereat.history.subjects import new_side, old_texts
from whereat.protocol.requests.history import Change
from whereat.sources.commits import ChangedFile

# How alike two symbols' words must be, if they have the same full name, the same last name, or neither.
_LIKENESS_IF_MOVED, _LIKENESS_IF_REHOUSED, _LIKENESS_IF_RENAMED = 0.4, 0.55, 0.7
# Short definitions are alike by chance, unless a name or a container links them.
_FEWEST_WORDS_NEARBY, _FEWEST_WORDS_ELSEWHERE = 3, 10
_MOST_FILES_PARSED = 6
_SHORTEST_TELLING_LINE = 12
_MOST_TELLING_LINES = 20
_VALUES = ("variable", "constant", "field", "variant")
_WORD = re.compile(r"\w+")


class SymbolSubject:
    def counterpart(self, past: Past, place: Place, other: File) -> Place | None:
        if tracked := tracking.tracked(past.lines(place.file), _symbol(place), past.lines(other)):
            return Place.of(other, tracked)
        symbol = _symbol(place)
        olds = _namesakes(past, other, symbol)
        start = "".join(symbol.signature.partition(symbol.name)[:2])
        is_no_new_overload = past.text(place.file).count(start) <= past.text(other).count(start)
        if len(olds) == 1 and (is_no_new_overload or _symbol(olds[0]).signature == symbol.signature):
            return olds[0]
        # Overloads share a name, so those that are most alike are paired first.
        news = (_namesakes(past, place.file, symbol) or [place]) if olds else []
        pairs = sorted(
            ((old, new) for old in olds for new in news),
            key=lambda pair: _closeness(past, *pair),
            reverse=True,
        )
        paired: set[Place] = set()
        for old, new in pairs:
            if old not in paired and new not in paired:
                if _symbol(new).line == symbol.line:
                    return old
                paired |= {old, new}
        return None

    def origin(self, past: Past, place: Place, changes: Sequence[ChangedFile]) -> Place | None:
        best, found = 0.0, None
        try:
            for change, old in _likely_files(past, place, changes):
                for gone in left_out(past, old, new_side(change)):
                    if (likeness := _likeness(past, gone, place)) > best:
                        best, found = likeness, gone
        except Unreadable:
            if not found:
                raise
        return found

    def difference(self, past: Past, old: Place, new: Place) -> Change | None:
        before, after = _symbol(old), _symbol(new)
        if before.name != after.name:
            return "renamed"
        if old.file.path != new.file.path or before.container != after.container:
            return "moved"
        if past.lines_at(old) == past.lines_at(new):
            return None
        if past.differ_in_layout_alone(old, new):
            return "layout"
        return "body" if _header(past, old) == _header(past, new) else "signature"


def left_out(past: Past, old: File, new: File | None) -> list[Place]:
    """The symbols of one version whose names the other lacks."""
    kept = {(each.container, each.name) for each in past.symbols(new)} if new else set()
    return [Place.of(old, each) for each in past.symbols(old) if (each.container, each.name) not in kept]


def _symbol(place: Place) -> Symbol:
    assert place.symbol
    return place.symbol


def _header(past: Past, place: Place) -> str:
    symbol = _symbol(place)
    signature = whole_signature(past.lines(place.file), symbol)
    return squeezed(signature.partition("=")[0] if symbol.kind in _VALUES else signature)


def _namesakes(past: Past, file: File, symbol: Symbol) -> list[Place]:
    symbols = past.symbols(file) if symbol.name in past.text(file) else ()
    return [Place.of(file, s) for s in symbols if s.name == symbol.name and s.container == symbol.container]


def _closeness(past: Past, old: Place, new: Place) -> tuple[bool, float]:
    likeness = Indel.normalized_similarity(_words(past, old), _words(past, new))
    return _header(past, old) == _header(past, new), likeness


def _words(past: Past, place: Place) -> list[str]:
    """Without its own name, which a rename changes in recursive calls too."""
    name = _symbol(place).name
    return [word for word in _WORD.findall("\n".join(past.lines_at(place))) if word != name]


def _likely_files(
    past: Past, place: Place, changes: Sequence[ChangedFile]
) -> Iterator[tuple[ChangedFile, File]]:
    """The old files that lost the symbol's name, or most of its lines."""
    name, path = _symbol(place).name, place.file.path
    lines = {line.strip() for line in past.lines_at(place)}
    telling = sorted(
        (line for line in lines if len(line) >= _SHORTEST_TELLING_LINE), key=lambda s: (-len(s), s)
    )
    signs = [name, *telling[:_MOST_TELLING_LINES]]
    language, scored, absent = _family(past.language(path)), [], None
    alike = [each for each in changes if _family(past.language(each.path)) in (language, "")]
    try:
        for change, old, text in old_texts(past, alike):
            if change.path == path:
                scored.append((len(signs) + 1, True, change, old))
            elif held := [sign for sign in signs if sign in text]:
                now = past.text_or_empty(new_side(change))
                if lost := sum(text.count(sign) > now.count(sign) for sign in held):
                    scored.append((lost, change.path.endswith(path.rpartition("/")[2]), change, old))
    except Unreadable as error:
        absent = error
    scored.sort(key=lambda each: each[:2], reverse=True)
    yield from ((change, old) for _, _, change, old in scored[:_MOST_FILES_PARSED])
    if absent:
        raise absent


def _family(language: str) -> str:
    """A move may take JavaScript to TypeScript, or C to C++."""
    return LANGUAGES[language].family if language in LANGUAGES else language


def _likeness(past: Past, old: Place, new: Place) -> float:
    """0 unless `new` may well be what became of `old`. More than 1 if a name links them."""
    before, after = _symbol(old), _symbol(new)
    if (before.kind in _VALUES) != (after.kind in _VALUES):
        return 0
    words, other_words = _words(past, old), _words(past, new)
    likeness, count = Indel.normalized_similarity(words, other_words), min(len(words), len(other_words))
    is_same_file, is_same_container = old.file.path == new.file.path, before.container == after.container
    if before.name == after.name and is_same_container:
        return 2 + likeness if likeness >= _LIKENESS_IF_MOVED else 0
    if before.name == after.name:
        is_telling = is_same_file or likeness == 1 or count >= _FEWEST_WORDS_ELSEWHERE
        return 1 + likeness if is_telling and likeness >= _LIKENESS_IF_REHOUSED else 0
    if count < _FEWEST_WORDS_ELSEWHERE:
        is_nearby = is_same_file and is_same_container and count >= _FEWEST_WORDS_NEARBY
        return likeness if is_nearby and likeness == 1 else 0
    return likeness if likeness >= _LIKENESS_IF_RENAMED else 0
