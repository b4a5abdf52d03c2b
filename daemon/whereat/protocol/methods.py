"""The table of the socket's methods: each one's name, request type, answer type, and who may call it.

The server validates and dispatches by this table, the gateway takes from it what it serves, commands take
their flags from it, and mypy knows from it what `client.call(methods.SEARCH, ...)` returns.

Every command imports this module, and `typing` and `dataclasses` would add a third to a command's time. So
the types are named in annotations only, and are not loaded until somebody asks a row for them.
"""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Generic, Literal, Self, TypeVar

    from whereat.protocol.requests import (
        base,
        briefing,
        edits,
        graph,
        history,
        indexes,
        lookup,
        navigation,
        pool,
        search,
    )

    RequestT = TypeVar("RequestT", covariant=True)
    AnswerT = TypeVar("AnswerT", covariant=True)
else:
    RequestT = AnswerT = None

    class Generic:
        def __class_getitem__(cls, arguments):
            return cls


class Method(str, Generic[RequestT, AnswerT]):
    """A method's name, which knows its types.

    `gateway` says what a gateway's caller must have in reach to call it: the `code` of a repository, or a
    `pool`. With neither, only the user's own socket has the method.
    """

    gateway: Literal["code", "pool"] | None

    def __new__(cls, name: str, gateway: Literal["code", "pool"] | None = None) -> Self:
        method = super().__new__(cls, name)
        method.gateway = gateway
        return method

    def request_type(self, load: Callable[[str], object] = import_module) -> type:
        """`load` gives a module by its name."""
        request, _ = _type_names(self)
        return _load_type(request, load)

    def answer_type(self) -> type:
        _, answer = _type_names(self)
        return _load_type(answer, import_module)


def _type_names(method: str) -> list[str]:
    """The two names in the annotation of a method's row, such as `search.SearchRequest`."""
    return _ANNOTATIONS[method.upper()].removeprefix("Method[").removesuffix("]").split(", ")


def _load_type(dotted: str, load: Callable[[str], object]) -> type:
    module, name = dotted.split(".")
    declared: type = getattr(load(f"whereat.protocol.requests.{module}"), name)
    return declared


# A row's constant is its method's name in capitals.

SEARCH: Method[search.SearchRequest, search.SearchAnswer] = Method("search", "code")
CALIBRATE: Method[base.ViewRequest, search.CalibrateAnswer] = Method("calibrate")

SYMBOLS: Method[lookup.SymbolsRequest, lookup.SymbolsAnswer] = Method("symbols", "code")
FILES: Method[lookup.FindFilesRequest, lookup.FindFilesAnswer] = Method("files", "code")
GREP: Method[lookup.GrepRequest, lookup.GrepAnswer] = Method("grep", "code")
AST: Method[lookup.AstRequest, lookup.AstAnswer] = Method("ast", "code")
OUTLINE: Method[lookup.OutlineRequest, lookup.OutlineAnswer] = Method("outline", "code")
GET: Method[lookup.GetRequest, lookup.GetAnswer] = Method("get", "code")

DEFINITION: Method[navigation.DefinitionRequest, navigation.DefinitionAnswer] = Method("definition", "code")
REFERENCES: Method[navigation.ReferencesRequest, navigation.ReferencesAnswer] = Method("references", "code")
HIERARCHY: Method[navigation.HierarchyRequest, navigation.HierarchyAnswer] = Method("hierarchy", "code")

DEPENDENCIES: Method[graph.DependenciesRequest, graph.DependenciesAnswer] = Method("dependencies", "code")
IMPACT: Method[graph.ImpactRequest, graph.ImpactAnswer] = Method("impact", "code")
CYCLES: Method[graph.CyclesRequest, graph.CyclesAnswer] = Method("cycles", "code")
IMPORTANCE: Method[graph.FilesRequest, graph.ImportanceAnswer] = Method("importance", "code")
PACKAGES: Method[graph.PackagesRequest, graph.PackagesAnswer] = Method("packages", "code")
DIFF: Method[graph.DiffRequest, graph.DiffAnswer] = Method("diff", "code")

RENAME: Method[edits.RenameRequest, edits.RenameAnswer] = Method("rename", "code")
UNUSED: Method[edits.UnusedRequest, edits.UnusedAnswer] = Method("unused", "code")

LOG: Method[history.LogRequest, history.LogAnswer] = Method("log", "code")
BLAME: Method[history.BlameRequest, history.BlameAnswer] = Method("blame", "code")

CONTEXT: Method[briefing.ContextRequest, briefing.ContextAnswer] = Method("context", "code")
MAP: Method[briefing.MapRequest, briefing.MapAnswer] = Method("map", "code")

HELLO: Method[base.NoParameters, indexes.Hello] = Method("hello")
INDEX: Method[indexes.IndexRequest, indexes.IndexAnswer] = Method("index")
STATUS: Method[indexes.StatusRequest, indexes.Status] = Method("status", "code")
SUBSCRIBE: Method[base.ViewRequest, indexes.Progress] = Method("subscribe")
BRANCHES: Method[base.ViewRequest, indexes.BranchesAnswer] = Method("branches", "code")
REGISTER: Method[indexes.RegisterRequest, indexes.Registration] = Method("register")
UNREGISTER: Method[indexes.UnregisterRequest, indexes.Registration] = Method("unregister")
REGISTERED: Method[base.NoParameters, indexes.Registrations] = Method("registered")
GC: Method[base.NoParameters, indexes.GcAnswer] = Method("gc")
FORGET: Method[indexes.ForgetRequest, indexes.ForgetAnswer] = Method("forget")
EXPORT: Method[lookup.ExportRequest, lookup.ExportAnswer] = Method("export")
IMPORT: Method[lookup.ImportRequest, lookup.ImportAnswer] = Method("import")

WEB: Method[pool.WebRequest, pool.WebAnswer] = Method("web", "pool")
WEB_STATUS: Method[base.NoParameters, pool.WebStatus] = Method("web_status", "pool")
WEB_STATS: Method[base.NoParameters, pool.WebStatsAnswer] = Method("web_stats", "pool")
WEB_LIST: Method[pool.WebPageRequest, pool.WebListAnswer] = Method("web_list", "pool")
WEB_ENTRY: Method[pool.WebEntryRequest, pool.WebEntry] = Method("web_entry", "pool")
WEB_FORGET: Method[pool.WebForgetRequest, pool.WebForgetAnswer] = Method("web_forget")
WEB_EXPORT: Method[pool.WebPageRequest, pool.WebExportAnswer] = Method("web_export")
WEB_IMPORT: Method[pool.WebImportRequest, pool.WebImportAnswer] = Method("web_import")

_ANNOTATIONS: dict[str, str] = globals()["__annotations__"]
TABLE: dict[str, Method[object, object]] = {
    str(row): row for row in list(globals().values()) if isinstance(row, Method)
}
