"""Makes an MCP server of the tools, with the SDK."""

import asyncio
import difflib
import re
from collections.abc import Awaitable, Callable, Mapping
from contextlib import closing, suppress
from typing import Any, TypeVar

import anyio
from mcp import types
from mcp.server import Server, ServerRequestContext

from whereat.agents import arguments, catalog
from whereat.agents.access import Access
from whereat.agents.replies import Page, Reply, as_json_value, reply
from whereat.agents.tool_call import ToolCall
from whereat.protocol import VERSION, methods
from whereat.protocol.errors import WhereatError, did_you_mean
from whereat.protocol.printable import printable

# These show their model the structured content in place of the text, which costs twice the budget.
_HIDES_TEXT = re.compile(r"claude[- ]code|codex", re.IGNORECASE)
_PROGRESS_SECONDS = 1

T = TypeVar("T")
Context = ServerRequestContext[Any, Any]


def build(access_for: Callable[..., Access], with_web: bool, text_only: bool = False) -> Server[Any]:
    """`access_for` gives a call its `Access`, and may block. Over HTTP it is given the request."""

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        notes: list[str] = []
        lean = text_only or _wants_text_only(context)
        try:
            tool = _named(catalog.tools(with_web), params.name)
            values = arguments.read(tool.accepted, params.arguments or {}, notes)
            access = access_for(context.request) if context.request else await _in_thread(access_for)
            with closing(access):
                text, data = await _answer(context, tool, access, values, notes, lean)
        except WhereatError as error:
            said = " ".join(filter(None, [error.message, error.hint, *notes, f"({error.code})"]))
            content = types.TextContent(text=as_json_value(printable(said)))
            return types.CallToolResult(content=[content], is_error=True)
        result = types.CallToolResult(content=[types.TextContent(text=as_json_value(text))])
        if not lean:
            result.structured_content = as_json_value(data)
        return result

    return Server(
        "whereat",
        version=VERSION,
        instructions=catalog.INSTRUCTIONS,
        on_call_tool=call_tool,
        on_list_tools=_always(types.ListToolsResult.model_validate({"tools": catalog.listing(with_web)})),
        # Some clients ask for these whatever is on offer, and take a refusal for a broken server.
        on_list_prompts=_always(types.ListPromptsResult(prompts=[])),
        on_list_resources=_always(types.ListResourcesResult(resources=[])),
        on_list_resource_templates=_always(types.ListResourceTemplatesResult(resource_templates=[])),
    )


def _always(result: T) -> Callable[[Context, object], Awaitable[T]]:
    async def handle(context: Context, params: object) -> T:
        return result

    return handle


def _wants_text_only(context: Context) -> bool:
    """Over HTTP with no sessions, an older protocol's call does not say who sent it. Its headers do."""
    client, request = context.session.client_params, context.request
    if client and _HIDES_TEXT.match(client.client_info.name):
        return True
    return request is not None and (
        "text-only" in request.query_params or bool(_HIDES_TEXT.match(request.headers.get("user-agent", "")))
    )


def _named(tools: Mapping[str, catalog.Tool], name: str) -> catalog.Tool:
    if name in tools:
        return tools[name]
    near = difflib.get_close_matches(name[:100], tools, n=2)
    hint = did_you_mean(near) if near else f"The tools: {', '.join(tools)}."
    raise WhereatError("unknown_method", f"There is no tool `{name[:100]}`.", hint)


async def _answer(
    context: Context, tool: catalog.Tool, access: Access, values: dict[str, Any], notes: list[str], lean: bool
) -> Reply:
    limit = None if "limit" in tool.listed else values.pop("limit")
    page = Page(values.pop("offset"), values.pop("max_tokens") or catalog.DEFAULT_TOKENS, limit, lean)
    if not tool.about_code:
        return reply(await _in_thread(lambda: tool.function(access, **values)), page, [], notes, {})

    where = values.pop("repository"), values.pop("revision"), values.get("path") or []
    library = values.pop("library", None)
    tool_call = await _in_thread(lambda: ToolCall(access, *where, page, notes, library))

    def work() -> Reply:
        tool_answer = tool.function(tool_call, **values)
        return reply(tool_answer, page, tool_call.heading(), notes, tool_call.origin)

    reporter = asyncio.create_task(_report_progress(context, tool_call))
    try:
        return await _in_thread(work)
    finally:
        reporter.cancel()


async def _in_thread(work: Callable[[], T]) -> T:
    # A cancelled call leaves its thread behind, which ends as soon as the access is closed.
    return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)


async def _report_progress(context: Context, tool_call: ToolCall) -> None:
    reported: int | None = None
    # Whatever fails here fails in the tool too, which reports it.
    with suppress(WhereatError):
        while True:
            await anyio.sleep(_PROGRESS_SECONDS)
            status = await _in_thread(lambda: tool_call.ask_without_heading(methods.STATUS, wait_ms=0))
            left, done = status["pending"]["files"], status["files"]
            if left and (reported is None or done > reported):
                await context.session.report_progress(reported := done, done + left, "Indexing files")
