"""Makes an MCP server of the tools."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable
from contextlib import closing, suppress
from typing import Annotated, Any

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, ToolAnnotations
from pydantic import Field

from whereat.agents.access import Access
from whereat.agents.replies import ToolAnswer, as_json_value, reply
from whereat.agents.tool_call import ToolCall
from whereat.agents.tools import briefing, graph, manual, reading, searching, web
from whereat.protocol import VERSION, methods
from whereat.protocol.errors import WhereatError
from whereat.protocol.printable import printable

_INSTRUCTIONS = (
    "whereat indexes this repository's code and docs on every branch. Each answer reflects all that was "
    "saved before the call, so there is nothing to refresh. Prefer it to grep and to reading whole files: "
    "start a task with get_task_context, find things with intelligent_search or find_symbol, and read just "
    "one symbol with get_file."
)

_ABOUT_CODE: tuple[Callable[..., ToolAnswer], ...] = (
    searching.intelligent_search,
    searching.semantic_search,
    reading.find_symbol,
    briefing.get_task_context,
    searching.structural_search,
    searching.text_pattern_search,
    graph.dependency_search,
    graph.analyze_dependencies,
    reading.get_file,
    briefing.repository_context,
    graph.branch_diff,
)
_PROGRESS_SECONDS = 1

_Repository = Annotated[
    str | None, Field(description="A path or name, then :branch if wanted. Default: this one")
]
_MaxTokens = Annotated[int, Field(ge=100, le=100_000)]
_Offset = Annotated[int, Field(ge=0, le=10**9, description="From the last page's end")]


def build(access_for: Callable[..., Any], with_web: bool) -> MCPServer[Any]:
    """`access_for` is a resolver of the SDK's that gives a call its `Access`; it may take the `Context`."""
    server: MCPServer[Any] = MCPServer(
        "whereat", instructions=_INSTRUCTIONS, version=VERSION, log_level="WARNING"
    )
    for tool in (*_ABOUT_CODE, manual.ask_whereat, *((web.web_search, web.web_stats) if with_web else ())):
        server.add_tool(
            _served(tool, access_for),
            name=tool.__name__,
            description=" ".join((tool.__doc__ or "").split()),
            annotations=ToolAnnotations(read_only_hint=True, open_world_hint=tool is web.web_search),
            structured_output=False,
        )
    return server


def _served(
    tool: Callable[..., ToolAnswer], access_for: Callable[..., Any]
) -> Callable[..., Awaitable[CallToolResult]]:
    """The tool as the SDK sees it: without its first parameter, and with those that all tools share."""

    async def serve(context: Context, access: Access, **arguments: Any) -> CallToolResult:
        offset, max_tokens = arguments.pop("offset"), arguments.pop("max_tokens")
        try:
            with closing(access):
                if tool not in _ABOUT_CODE:
                    return reply(
                        await _in_thread(lambda: tool(access, **arguments)), offset, max_tokens, [], {}
                    )
                repository = arguments.pop("repository")
                tool_call = await _in_thread(lambda: ToolCall(access, repository, offset, max_tokens))
                return await _with_progress(context, tool_call, lambda: _answer(tool, tool_call, arguments))
        except WhereatError as error:
            raise ToolError(
                as_json_value(printable(f"{error.message} {error.hint} ({error.code})"))
            ) from error

    shared: list[tuple[str, object, object]] = [
        *([("repository", _Repository, None)] if tool in _ABOUT_CODE else []),
        ("max_tokens", _MaxTokens, 2000),
        ("offset", _Offset, 0),
        ("context", Context, inspect.Parameter.empty),
        ("access", Annotated[Any, Resolve(access_for)], inspect.Parameter.empty),
    ]
    parameters = list(inspect.signature(tool).parameters.values())[1:]
    parameters += [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
        for name, annotation, default in shared
    ]
    serve.__name__ = tool.__name__
    serve.__annotations__ = {each.name: each.annotation for each in parameters}
    serve.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return serve


def _answer(
    tool: Callable[..., ToolAnswer], tool_call: ToolCall, arguments: dict[str, Any]
) -> CallToolResult:
    tool_answer = tool(tool_call, **arguments)
    return reply(tool_answer, tool_call.offset, tool_call.max_tokens, tool_call.heading(), tool_call.origin)


async def _in_thread(work: Callable[[], Any]) -> Any:
    # A cancelled call leaves its thread behind, which ends as soon as the access is closed.
    return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)


async def _with_progress(
    context: Context, tool_call: ToolCall, work: Callable[[], CallToolResult]
) -> CallToolResult:
    reporter = asyncio.create_task(_report_progress(context, tool_call))
    try:
        result: CallToolResult = await _in_thread(work)
        return result
    finally:
        reporter.cancel()


async def _report_progress(context: Context, tool_call: ToolCall) -> None:
    reported: int | None = None
    # Whatever fails here fails in the tool too, which reports it.
    with suppress(WhereatError):
        while True:
            await anyio.sleep(_PROGRESS_SECONDS)
            status = await _in_thread(lambda: tool_call.ask_without_heading(methods.STATUS, wait_ms=0))
            left, done = status["pending"]["files"], status["files"]
            if left and (reported is None or done > reported):
                await context.report_progress(reported := done, done + left, "Indexing files")
