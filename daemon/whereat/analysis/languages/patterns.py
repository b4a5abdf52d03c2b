"""The part of a language's row that stands in for a grammar. PATTERNS.md describes each key."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A regex that does the work of one pattern of a query. Its named groups are captures."""

    regex: str
    capture: str = ""
    inside: frozenset[str] = frozenset()
    until: str = ""
    each: str = ""
    set: dict[str, str | None] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Patterns:
    comments: str = ""
    strings: str = ""
    interpolated: str = ""
    access: str = ""
    before_call: str = ""
    brackets: str = "()[]{}"
    closing: str = r"[)\]}]|end\b"
    terms: dict[str, str] = field(default_factory=dict)
    rules: tuple[Rule, ...] = ()
