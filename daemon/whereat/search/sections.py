"""Says where in a PDF or a Word file a hit is, since its line is only one of the extracted text."""

from whereat.analysis.extraction import DOCUMENT_LANGUAGES, PAGE
from whereat.protocol.results import HitT
from whereat.protocol.snippets import is_document
from whereat.store.excerpts import symbols_between
from whereat.store.view import View


def with_section(view: View, hit: HitT) -> HitT:
    # By the name first, as an answer can have a hundred thousand hits.
    if not is_document(hit["path"]):
        return hit
    file = view.paths.slots[hit["path"]]
    language = view.language(file)
    if language in DOCUMENT_LANGUAGES and (around := symbols_between(view, file, hit["line"], hit["line"])):
        if language == "pdf":
            hit["page"] = int(around[-1].name.removeprefix(PAGE))
        else:
            hit["heading"] = around[-1].name
    return hit
