"""Shows what differs in a long signature, as `git diff --word-diff` would, alike in every client."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from whereat.protocol.requests.graph import ChangeHit, SignaturePart

_LONG = 80
_MARKS = {"old": "[-{}-]", "new": "{{+{}+}}"}


def is_long(parts: Sequence[SignaturePart]) -> bool:
    return any(sum(len(part["text"]) for part in parts if part["side"] != other) > _LONG for other in _MARKS)


def of_long(hit: ChangeHit) -> str | None:
    """None unless the hit has a long signature that differs."""
    parts = hit.get("signature_parts", ())
    return "".join(text for text, _ in marked(parts)) if is_long(parts) else None


def marked(parts: Sequence[SignaturePart]) -> Iterator[tuple[str, str]]:
    """Each part's text and side. Of the parameters that stay, only those beside a difference are kept."""
    for number, part in enumerate(parts):
        text, side = part["text"], part["side"]
        if side != "both":
            yield _MARKS[side].format(text), side
            continue
        name, bracket, rest = text.partition("(") if number == 0 else ("", "", text)
        pieces = rest.split(", ")
        # A difference at a parameter's edge leaves an empty piece beside it.
        first = 0 if number == 0 else 2 if not pieces[0] else 1
        last = 1 if number == len(parts) - 1 or pieces[-1] else 2
        if len(pieces) > first + last + 1:
            pieces[first:-last] = ["…"]
        yield name + bracket + ", ".join(pieces), side
