"""Recognises the queries that have an exact answer: a definition, its uses, its impact, or a pattern."""

import enum
import re
from typing import NamedTuple

from whereat.protocol.requests.base import MAX_QUERY_LENGTH


class Intent(enum.Enum):
    LISTING = enum.auto()  # Of all that the operators let through, where a query has nothing else.
    STRING = enum.auto()
    REGEX = enum.auto()
    DEFINITION = enum.auto()
    REFERENCES = enum.auto()
    SUBTYPES = enum.auto()
    IMPACT = enum.auto()
    IMPORTERS = enum.auto()
    IMPORTS = enum.auto()


class Route(NamedTuple):
    intent: Intent
    target: str

    @property
    def mode(self) -> str:
        if self.intent in (Intent.STRING, Intent.REGEX):
            return "text"
        return "structural" if self.intent in (Intent.DEFINITION, Intent.LISTING) else "graph"


_LONGEST_QUESTION = 300
_KIND = (
    "(?:class|function|method|struct|interface|trait|enum|type|macro|constant|variable|symbol|module|file)"
)
_TARGET = rf"""(?:the )?(?:{_KIND} )?[`'"]?([\w$@][\w$./:#>-]*?)(?:\(\))?[`'"]?(?: {_KIND})?"""
_REQUEST = "(?:(?:find|show|list|go to|(?:what|where)(?: is|'s| are)) )?(?:me )?(?:all )?(?:the )?"
_WHERE = "(?:where is|where's|where are|find where|where)"
_WHO = "(?:who|what|(?:which|what) (?:code|files?|modules?|functions?|methods?|classes))"
_QUESTIONS = {
    Intent.DEFINITION: (
        f"{_WHERE} X (?:is )?(?:defined|declared)",
        f"{_REQUEST}(?:definitions?|declarations?) (?:of|for) X",
        f"{_REQUEST}X (?:definition|declaration)",
        f"(?:find|show|go to|where is|where's) (?:me )?(?:the )?{_KIND} X",
        "(?:class|def|fn|func|function|struct|interface|trait|enum) X",
    ),
    Intent.REFERENCES: (
        f"{_WHERE} X (?:is )?(?:used|called|referenced|invoked|instantiated)(?: from)?",
        f"{_WHO} (?:calls?|uses?|references?|invokes?) X",
        f"{_REQUEST}(?:callers|calls|call sites|uses|usages?|references) (?:of|to|for) X",
    ),
    Intent.SUBTYPES: (
        f"{_REQUEST}(?:subclasses|subtypes|implementations|implementers) of X",
        f"{_WHO} (?:extends?|implements?|subclass(?:es)?|inherits? from) X",
    ),
    Intent.IMPACT: (
        "what (?:(?:would|will|could|might) )?(?:breaks?|happens?|(?:is|be) affected) (?:if|when) "
        "(?:i|we|you) (?:change|modify|edit|remove|delete|rename) X",
        "what (?:(?:would|will) )?(?:breaks?|(?:is|be) affected) (?:if|when) X (?:changes|is changed)",
        "what is affected by (?:changing )?X",
        f"{_REQUEST}(?:impact|blast radius) of (?:(?:changing|modifying|removing|deleting|renaming) )?X",
        f"{_WHO} depends? on X",
        f"{_REQUEST}dependents of X",
    ),
    Intent.IMPORTERS: (f"{_WHO} (?:imports?|includes?) X", f"{_WHERE} X (?:is )?imported"),
    Intent.IMPORTS: ("what does X (?:import|include|depend on)", f"{_REQUEST}(?:dependencies|imports) of X"),
}
_PATTERNS = {
    intent: re.compile("|".join(form.replace("X", _TARGET) for form in forms), re.I)
    for intent, forms in _QUESTIONS.items()
}


def route_of(query: str) -> Route | None:
    text = query.strip()
    if len(text) > MAX_QUERY_LENGTH or len(text.splitlines()) > 1:
        return None
    inner = text[1:-1]
    if inner.strip() and text[0] == text[-1] == '"' and '"' not in inner:
        return Route(Intent.STRING, inner)
    # A pasted comment may start and end with a slash too.
    if inner.strip() and text[0] == text[-1] == "/" and inner[0] not in "*/":
        return Route(Intent.REGEX, inner)
    question = " ".join(text.split()).rstrip("?. ")
    if len(question) <= _LONGEST_QUESTION:
        for intent, pattern in _PATTERNS.items():
            if found := pattern.fullmatch(question):
                return Route(intent, found[found.lastindex or 0])
    return None
