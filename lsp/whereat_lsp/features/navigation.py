"""From the name under the cursor to its definition, its documentation and its uses."""

import re
from collections.abc import Sequence

from lsprotocol import types

from whereat.protocol import libraries, methods
from whereat.protocol.results import Hit, SymbolHit
from whereat_lsp.options import Capability
from whereat_lsp.session import Session

_HOVER_LIMIT = 3
_GUESSES_NAMED = 3


async def definition(session: Session, params: types.DefinitionParams) -> list[types.Location] | None:
    hits, not_installed = await _definitions(session, "definition", params)
    if not_installed:
        session.warn(f"The name comes from {not_installed}, which is not installed for this project.")
    if hits and _is_guess(hits[0]):
        # An editor jumps to whatever it is given.
        places = ", ".join(f"{hit['path']}:{hit['line']}" for hit in hits[:_GUESSES_NAMED])
        more = f" and {len(hits) - _GUESSES_NAMED:,} more" if hits[_GUESSES_NAMED:] else ""
        session.warn(
            f"Nothing shows what {hits[0]['name']} means here. The name is defined at {places}{more}."
        )
        return None
    return _locations(session, hits)


async def references(session: Session, params: types.ReferenceParams) -> list[types.Location] | None:
    hits = []
    for target in session.targets_with_libraries("references", params.text_document.uri, params.position):
        asked = {**target, "include_definition": params.context.include_declaration}
        hits += await session.find(methods.REFERENCES, asked, whole=True)
    return _locations(session, hits)


async def implementation(session: Session, params: types.ImplementationParams) -> list[types.Location] | None:
    if target := session.target("implementation", params.text_document.uri, params.position):
        target["direction"] = "implementations"
    return _locations(session, await session.find(methods.HIERARCHY, target, whole=True))


async def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    if not (hits := (await _definitions(session, "hover", params))[0][:_HOVER_LIMIT]):
        return None
    document = session.documents.get(params.text_document.uri)
    cards = (_card(hit, document.language if document else "") for hit in hits)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, "\n\n---\n\n".join(cards)))


async def _definitions(
    session: Session, capability: Capability, params: types.DefinitionParams | types.HoverParams
) -> tuple[list[SymbolHit], str]:
    """The hits, and else the package that the name comes from if that is not installed."""
    for target in session.targets_with_libraries(capability, params.text_document.uri, params.position):
        answer = await session.unless_absent(session.ask(methods.DEFINITION, target))
        if answer:
            return answer["results"], "" if answer["results"] else answer.get("not_installed", "")
    return [], ""


def _locations(session: Session, hits: Sequence[Hit]) -> list[types.Location] | None:
    return list(map(session.places().location, hits)) or None


def _is_guess(hit: Hit) -> bool:
    return hit.get("certainty") == "name_only"


def _card(hit: SymbolHit, language: str) -> str:
    about = f"{hit['doc']}\n\n{hit['path']}:{hit['line']}".lstrip()
    if "library" in hit:
        about += f" ({libraries.title(hit['library'])})"
    if _is_guess(hit):
        about += " (a guess: only the name is the same)"
    return f"{_fenced(hit['signature'] or hit['name'], language)}\n{_fenced(about, 'text')}"


def _fenced(text: str, language: str) -> str:
    """A block that the text cannot end, so that a comment's links and images stay text."""
    fence = max(["``", *re.findall("`+", text)], key=len) + "`"
    return f"{fence}{language}\n{text}\n{fence}"


HANDLERS = {
    types.TEXT_DOCUMENT_DEFINITION: definition,
    types.TEXT_DOCUMENT_REFERENCES: references,
    types.TEXT_DOCUMENT_IMPLEMENTATION: implementation,
    types.TEXT_DOCUMENT_HOVER: hover,
}
