"""The list of tools, as an agent is shown it. It imports nothing of the SDK, so that it is ready at once."""

import functools
from collections.abc import Callable
from typing import NamedTuple

from whereat.agents import parameters
from whereat.agents.parameters import REQUIRED, Parameter
from whereat.agents.replies import ToolAnswer
from whereat.agents.tools import briefing, graph, grepping, history, manual, reading, searching, symbols, web

INSTRUCTIONS = (
    "whereat indexes this repository's code and docs, and sees every save. Use it in place of grep, glob and "
    "reading whole files. Start a task with get_task_context. After an edit, call branch_diff. Every tool "
    'reads any branch, tag or commit with no checkout: repository=":v1.2". max_tokens is 2000 by default.'
)

_ABOUT_CODE: tuple[Callable[..., ToolAnswer], ...] = (
    briefing.get_task_context,
    symbols.find_symbol,
    reading.get_file,
    grepping.text_pattern_search,
    searching.intelligent_search,
    searching.semantic_search,
    searching.structural_search,
    graph.dependency_search,
    graph.analyze_dependencies,
    graph.branch_diff,
    history.get_history,
    briefing.repository_context,
)
_OF_THE_WEB: tuple[Callable[..., ToolAnswer], ...] = (web.web_search, web.web_stats)

DEFAULT_TOKENS = 2000
_PAGING = {"max_tokens": Parameter(int, bounds=range(100, 100_001)), "offset": Parameter(int, 0)}
# Claude Code shows only the name of any other tool, until the model searches for it.
_ALWAYS_SHOWN = {"_meta": {"anthropic/alwaysLoad": True}}
_REPOSITORY = {"repository": Parameter(str, about="[dir][:any revision]")}
_LIBRARY = {"library": Parameter(str, about="Installed package")}
_READ_LIBRARIES = (
    symbols.find_symbol,
    reading.get_file,
    grepping.text_pattern_search,
    searching.intelligent_search,
    searching.structural_search,
)


class Tool(NamedTuple):
    function: Callable[..., ToolAnswer]
    listed: dict[str, Parameter]
    about_code: bool  # Its first parameter is a `ToolCall`, and not an `Access`.

    @property
    def accepted(self) -> dict[str, Parameter]:
        """With those that agents send unasked, and that are not worth their tokens in the list."""
        unlisted = {"limit": Parameter(int, bounds=range(1, 100_001))}
        if self.about_code:
            unlisted["revision"] = Parameter(str)
        if "path" in self.listed:
            unlisted |= {"glob": Parameter(list), "exclude": Parameter(list)}
        return self.listed | {name: each for name, each in unlisted.items() if name not in self.listed}

    def entry(self) -> dict[str, object]:
        required = [name for name, each in self.listed.items() if each.default is REQUIRED]
        properties = {name: each.schema() for name, each in self.listed.items()}
        entry: dict[str, object] = {
            "name": self.function.__name__,
            "description": " ".join((self.function.__doc__ or "").split()),
            "inputSchema": {"type": "object", "properties": properties}
            | ({"required": required} if required else {}),
            "annotations": {"readOnlyHint": True, "openWorldHint": self.function is web.web_search},
        }
        return {**entry, **_ALWAYS_SHOWN} if self.function is briefing.get_task_context else entry


@functools.cache
def tools(with_web: bool) -> dict[str, Tool]:
    def tool(function: Callable[..., ToolAnswer]) -> Tool:
        about_code = function in _ABOUT_CODE
        shared = (
            (_LIBRARY if function in _READ_LIBRARIES else {}) | (_REPOSITORY if about_code else {}) | _PAGING
        )
        return Tool(function, parameters.of_function(function) | shared, about_code)

    functions = (*_ABOUT_CODE, manual.ask_whereat, *(_OF_THE_WEB if with_web else ()))
    return {function.__name__: tool(function) for function in functions}


def listing(with_web: bool) -> list[dict[str, object]]:
    """The `tools` of the answer to `tools/list`."""
    return [tool.entry() for tool in tools(with_web).values()]
