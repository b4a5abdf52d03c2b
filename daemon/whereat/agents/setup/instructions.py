"""The lines in an agent's rules, such as AGENTS.md, that say when to use whereat."""

import re
from pathlib import Path

from whereat.agents.setup import editing

_START, _END = "<!-- whereat:start -->", "<!-- whereat:end -->"
TEXT = f"""{_START}
## Finding code

Where the `whereat` tools are on offer, use them before grep, glob and reading whole files.

- Start a task with `get_task_context`. Give it the task, the bug report or the stack trace as it is.
- `find_symbol` gives a definition, its overrides and its callers. `get_file` reads a symbol or lines.
- `get_history` says when and why a symbol changed, or where it went.
- After an edit, `branch_diff` with no arguments lists the calls that it broke and the tests to run.
{_END}
"""
# With the line break that `add` puts before it.
_BLOCK = re.compile(rf"(\r?\n)?{_START}(?:(?!{_START}).)*?{_END}(\r?\n)?", re.DOTALL)


def add(file: Path) -> bool:
    """Returns whether the file changed. Lines that an earlier release wrote are replaced where they stand."""
    return editing.edit(file, _with_block, editing.SHARED)


def remove(file: Path) -> bool:
    if changed := editing.edit(file, lambda text: _BLOCK.sub(_what_parts_the_rest, text)):
        editing.delete_if_bare(file)
    return changed


def _with_block(text: str) -> str:
    new_line = "\r\n" if "\r\n" in text else "\n"
    block = TEXT.replace("\n", new_line)
    if _BLOCK.search(text):
        return _BLOCK.sub(lambda old: (old[1] or "") + block, text)
    return text + new_line + block if text else block


def _what_parts_the_rest(block: re.Match[str]) -> str:
    """A line break, if the text before the block and that after it would otherwise become one line."""
    before, after = block.string[: block.start()], block.string[block.end() :]
    return (block[1] or "") if before and after and not before.endswith("\n") else ""
