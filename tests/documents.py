"""Makes small PDF and Word files."""

import ctypes
import io

import docx
import pypdfium2


def pdf(*pages):
    """Each page is a text of some lines. An empty one is as a scan is to a reader of text."""
    document, raw = pypdfium2.PdfDocument.new(), pypdfium2.raw
    for text in pages:
        page = document.new_page(600, 800)
        for number, line in enumerate(text.splitlines()):
            shown = raw.FPDFPageObj_NewTextObj(document, b"Helvetica", 10)
            units = ctypes.create_string_buffer(f"{line}\0".encode("utf-16-le"))
            raw.FPDFText_SetText(shown, ctypes.cast(units, raw.FPDF_WIDESTRING))
            raw.FPDFPageObj_Transform(shown, 1, 0, 0, 1, 20, 780 - 14 * number)
            raw.FPDFPage_InsertObject(page, shown)
        page.gen_content()
    return _saved(document)


def locked_pdf():
    """No password fits its keys, so it is as one whose password the reader lacks."""
    keys = "/Filter /Standard /V 1 /R 2 /P -4 /O <{0}> /U <{0}>".format("ab" * 32)
    return pdf("Secret").replace(b"/Root", f"/Encrypt << {keys} >> /Root".encode())


def word(*blocks):
    """A block is a paragraph, a heading as `## Title`, or the XML of an element of the body."""
    document = docx.Document()
    for block in blocks:
        hashes, _, title = block.partition(" ")
        if block.startswith("<"):
            body = docx.oxml.parse_xml(f"<w:body {docx.oxml.ns.nsdecls('w', 'm')}>{block}</w:body>")
            document.element.body.sectPr.addprevious(body[0])
        elif set(hashes) == {"#"}:
            document.add_heading(title, len(hashes))
        else:
            document.add_paragraph(block)
    return _saved(document)


def _saved(document):
    document.save(stream := io.BytesIO())
    return stream.getvalue()
