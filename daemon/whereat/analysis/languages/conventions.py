"""The parts of a language's row that say what frameworks do with names. CONVENTIONS.md describes each key."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Template:
    """Where a text that is mostly markup holds code, and whose names that code sees."""

    scripts: str = ""
    expressions: str = ""
    foreign: str = ""
    tags: str = ""
    requests: str = ""
    binds: tuple[str, ...] = ()
    includes: str = ""
    reaches: frozenset[str] = frozenset()
    companions: tuple[str, ...] = ()
    helpers: str = ""
    is_component: bool = False


@dataclass(frozen=True, kw_only=True)
class Spelling:
    """A name that is defined in one form and used in another, as `get{Name}` is for `{name}`."""

    written: str
    defined: str
    kinds: frozenset[str] = frozenset()
    marker: str = ""
    quoted: bool = False


@dataclass(frozen=True, kw_only=True)
class Finders:
    """The members that a framework gives a type, and that lead to its instances."""

    find: frozenset[str] = frozenset()
    start: frozenset[str] = frozenset()
    keep: frozenset[str] = frozenset()
    one: frozenset[str] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Conventions:
    paths: str = ""
    file_names: str = ""
    files: tuple[str, ...] = ()
    spellings: tuple[Spelling, ...] = ()
    registrars: tuple[str, ...] = ()
    shared_providers: str = ""
    private_providers: str = ""
    auto_imports: tuple[str, ...] = ()
    finders: Finders = field(default_factory=Finders)
