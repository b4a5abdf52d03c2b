"""Turns a PDF or a Word file into the text that is indexed, which has its pages or headings as `# Title`."""

import importlib.util
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from whereat.analysis.decoding import unify_line_ends
from whereat.protocol.reasons import Reason

PAGE = "Page "
_NO_TEXT = "[No text on this page: it is scanned or blank]"
# A document's key has its language for an encoding, or this while the library for it is not installed. So
# what was stored of it then, or by a release that took it for binary, is not found again.
NO_READER = "no reader"

_MODULES = {"pdf": "pypdfium2", "docx": "docx"}
DOCUMENT_LANGUAGES = tuple(_MODULES)
# In bytes, when a Word file is unpacked. Its parsed XML takes several times as much memory.
_MOST_GROWTH = 64 * 1024 * 1024
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_TEXT = {_WORD + "t", "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"}
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
# A second copy of a text box, for older programs.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_CHARACTERS = {_WORD + "tab": "\t", _WORD + "br": "\n", _WORD + "cr": "\n", _WORD + "noBreakHyphen": "-"}
_NOT_OWN_TEXT = {_WORD + "pPr", _WORD + "txbxContent", _WORD + "moveFrom", _FALLBACK}
_BODY_LEVEL = 9
# Word keeps an encrypted file in a container of its older format, under this name.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# PDFium marks the hyphen of a word that it has joined across two lines.
_UNPRINTED = re.compile("[\0-\b\v\f\x0e-\x1f\xad\ufffe\uffff]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def has_reader(language: str) -> bool:
    """Not cached, as the extra may be installed while the daemon runs."""
    return importlib.util.find_spec(_MODULES[language]) is not None


def extract(data: bytes, language: str) -> str | Reason:
    """The text, or why there is none. A library may also raise anything on a damaged file."""
    try:
        return _pdf(data) if language == "pdf" else _docx(data)
    except ImportError:
        # Such as from the unrelated package `docx`.
        return Reason.NO_EXTRA


def pages_without_text(lines: Sequence[str]) -> list[int]:
    """Of a PDF, by its extracted text."""
    return [
        int(heading.removeprefix(f"# {PAGE}"))
        for heading, first in zip(lines, lines[2:], strict=False)
        if first == _NO_TEXT and heading.startswith("#")
    ]


def _pdf(data: bytes) -> str | Reason:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        return Reason.ENCRYPTED if is_locked else Reason.BROKEN
    pages = []
    with document:
        for page in document:
            pages.append(_cleaned(page.get_textpage().get_text_range()))
            page.close()
    if not any(pages):
        return Reason.SCANNED
    return _joined(f"# {PAGE}{number}\n\n{page or _NO_TEXT}" for number, page in enumerate(pages, 1))


def _docx(data: bytes) -> str | Reason:
    import docx
    from docx.oxml import parse_xml

    if not zipfile.is_zipfile(stream := io.BytesIO(data)):
        return Reason.ENCRYPTED if _ENCRYPTED in data else Reason.BROKEN
    package = zipfile.ZipFile(stream)
    if sum(part.file_size for part in package.infolist()) > len(data) + _MOST_GROWTH:
        return Reason.TOO_LARGE
    is_strict = _STRICT.search(package.read("_rels/.rels"))
    document = docx.Document(_in_usual_namespaces(package) if is_strict else stream)
    levels = {style.style_id: _style_level(style) for style in document.styles}
    blocks = list(_blocks(document.element.body, levels))
    for related in document.part.rels.values():
        kind = related.reltype.rpartition("/")[2]
        if kind in ("footnotes", "endnotes") and (
            notes := _joined(_blocks(parse_xml(related.target_part.blob), {}))
        ):
            blocks += [f"# {kind.title()}", notes.rstrip()]
    return _joined(blocks) or Reason.SCANNED


def _in_usual_namespaces(package: zipfile.ZipFile) -> io.BytesIO:
    """Word's "Strict Open XML" has the same elements under other names, which python-docx does not know."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
        for name in package.namelist():
            copy.writestr(
                name, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", package.read(name))
            )
    return stream


def _blocks(element: Any, levels: dict[str, int]) -> Iterator[str]:
    """Paragraphs and rows of tables, also those in text boxes and content controls."""
    for child in element.iterchildren("*"):
        if child.tag == _WORD + "tr":
            cells = (" ".join(" ".join(_blocks(cell, {})).split()) for cell in child.iterchildren("*"))
            yield " | ".join(filter(None, cells))
        elif child.tag != _FALLBACK:
            if child.tag == _WORD + "p" and (text := _cleaned("".join(_own_text(child)))):
                level = _level(child, levels.get(_property(child, "pStyle"), _BODY_LEVEL))
                yield f"{'#' * (level + 1)} {' '.join(text.split())}" if level < _BODY_LEVEL else text
            yield from _blocks(child, levels)


def _own_text(element: Any) -> Iterator[str]:
    """As it reads with all tracked changes accepted."""
    for child in element.iterchildren("*"):
        if child.tag in _TEXT:
            yield child.text or ""
        elif child.tag not in _NOT_OWN_TEXT:
            yield _CHARACTERS.get(child.tag, "")
            yield from _own_text(child)


def _style_level(style: Any, steps: int = 10) -> int:
    """From 0, for a top heading. `steps` ends a circle of styles that are based on each other."""
    if named := re.fullmatch(r"title|heading ([1-9])", style.name or "", re.I):
        return int(named[1] or 1) - 1
    base = getattr(style, "base_style", None)
    return _level(style.element, _style_level(base, steps - 1) if base and steps else _BODY_LEVEL)


def _level(element: Any, inherited: int) -> int:
    own = _property(element, "outlineLvl")
    return int(own) if own.isdecimal() else inherited


def _property(element: Any, name: str) -> str:
    found = element.find(f"{_WORD}pPr/{_WORD}{name}")
    return "" if found is None else str(found.get(_WORD + "val", ""))


def _cleaned(text: str) -> str:
    """A line that starts with `#` is indented, so that it is no heading."""
    text = _UNPRINTED.sub("", unify_line_ends(text)).translate(_LIGATURES).strip()
    return re.sub("(?m)^#", " #", text)


def _joined(blocks: Iterable[str]) -> str:
    return "\n".join(f"{block}\n" for block in blocks if block)
