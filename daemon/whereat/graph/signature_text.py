"""A symbol's signature however long it is, and the parts in which two differ."""

import difflib
import re
from collections.abc import Sequence

from whereat.analysis.definitions import MAX_SIGNATURE
from whereat.analysis.model import Symbol
from whereat.protocol.requests.graph import SignaturePart

_MOST_LINES = 200
_LONGEST = 20_000
# What the analysis strips from the end of a signature that it has cut.
_SLACK = 4
_STRING_OR_COMMENT = re.compile(r"""("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?:^|\s)(?://|#(?:\s|$)).*""")
_PADDING = re.compile(r"(?<=[(\[]) |,? (?=[)\]])")
# A parameter is compared as a whole, so that a new one is not pieced together from its neighbours.
_PIECE = re.compile(r"[^,()]+|, ?|[()]")


def whole_signature(lines: Sequence[str], symbol: Symbol) -> str:
    """One that the analysis has cut is read on from the file, to the line that closes its parameters."""
    if len(symbol.signature) < MAX_SIGNATURE - _SLACK or "(" not in symbol.signature:
        return symbol.signature
    header, depth = [], 0
    for line in lines[symbol.line - 1 : min(symbol.last_line, symbol.line + _MOST_LINES)]:
        header.append(_STRING_OR_COMMENT.sub(lambda match: match[1] or "", line[:_LONGEST]))
        code = _STRING_OR_COMMENT.sub("", header[-1])
        if (depth := depth + code.count("(") - code.count(")")) <= 0:
            break
    header[0] = header[0][symbol.column - 1 :]
    modifiers = re.split(rf"(?<!\w){re.escape(symbol.name)}(?!\w)", symbol.signature)[0]
    return (modifiers + _PADDING.sub("", " ".join(" ".join(header).split()))).rstrip(" :{=;")[:_LONGEST]


def differences(old: str, new: str) -> list[SignaturePart]:
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    matcher = difflib.SequenceMatcher(lambda piece: piece.startswith(","), before, after, autojunk=False)
    parts: list[SignaturePart] = []
    for how, start, end, new_start, new_end in matcher.get_opcodes():
        parts.append({"text": "".join(before[start:end]), "side": "both" if how == "equal" else "old"})
        if how != "equal":
            parts.append({"text": "".join(after[new_start:new_end]), "side": "new"})
    return [part for part in parts if part["text"]]
