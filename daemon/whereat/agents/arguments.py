"""Reads a call's arguments as they were meant: agents also use the names of their own grep, glob and read."""

import difflib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from whereat.agents import paths
from whereat.agents.parameters import REQUIRED, Parameter
from whereat.protocol.errors import WhereatError, did_you_mean

# A spelling stands for the first of these parameters that the tool has, unless it is a parameter itself.
_SPELLINGS = {
    "query": "pattern q name names symbol symbol_name task question text search search_term target "
    "description",
    "symbol": "symbols name names symbol_name function",
    "glob": "globs include includes include_pattern file_pattern glob_pattern file_glob pattern",
    "path": "paths file files file_path file_paths filepath filename file_name target_file absolute_path "
    "relative_path dir directory folder query",
    "exclude": "excludes exclude_pattern",
    "line": "start_line line_start from_line first_line start line_number",
    "end_line": "line_end to_line last_line end",
    "context": "c context_lines lines_of_context",
    "before": "b before_context context_before",
    "after": "a after_context context_after",
    "ignore_case": "i case_insensitive ignorecase",
    "word": "w whole_word word_regexp",
    "regex": "is_regex is_regexp use_regex regexp",
    "multiline": "u multi_line",
    "output": "output_mode mode",
    "language": "lang type file_type",
    "limit": "head_limit max_results max_count top_k k num_results",
    "max_tokens": "budget token_budget tokens",
    "repository": "repo root cwd workdir project",
    "library": "package lib dependency",
    "head": "to branch",
    "base": "from since against",
    "revision": "branch rev ref commit tag",
    "references": "include_references refs callers",
    "body": "bodies include_body include_bodies include_source with_body",
    "tests": "include_tests",
    "depth": "max_depth",
    "new_name": "rename_to newname",
}
# A switch that stands for a parameter, with that parameter's value when the switch is on and when it is off.
_SWITCHES: dict[str, tuple[str, object, object]] = {
    "case_sensitive": ("ignore_case", False, True),
    "fixed_strings": ("regex", False, True),
    "literal": ("regex", False, True),
    "count": ("output", "count", None),
    "files_only": ("output", "files", None),
    "files_with_matches": ("output", "files", None),
}
_FILES = ("path", "file", "file_path")
_RANGES = ("lines", "range", "line_range", "view_range")
# They ask for line numbers, which every answer has.
_NEEDLESS = ("n", "line_numbers")
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def read(parameters: Mapping[str, Parameter], sent: Mapping[str, object], notes: list[str]) -> dict[str, Any]:
    """A value for each parameter. What was not taken as it was sent is said in `notes`."""
    values: dict[str, Any] = {}
    # A parameter's own name wins over another spelling of it.
    for spelled, given in sorted(sent.items(), key=lambda item: item[0] not in parameters):
        word = _WORD_START.sub("_", spelled).lower().strip("-_").replace("-", "_")
        if given is None or word in _NEEDLESS:
            continue
        meant = list(_meanings(parameters, word, given))
        if not meant:
            near = difflib.get_close_matches(word, parameters, n=2)
            offer = did_you_mean(near) if near else f"This takes: {', '.join(parameters)}."
            notes.append(f"Ignored `{spelled[:40]}`. {offer}")
        for name, value in meant:
            if name in values:
                notes.append(f"Ignored `{spelled}`, as `{name}` is given too.")
            elif value is not None and (value != "" or parameters[name].default is REQUIRED):
                values[name] = _bounded(name, parameters[name], parameters[name].read(spelled, value), notes)
    for name, parameter in parameters.items():
        if values.setdefault(name, parameter.default) is REQUIRED:
            raise WhereatError("bad_request", f"`{name}` is missing.")
    if "glob" in values:
        values["path"] = paths.combined(*(values.pop(name) or [] for name in ("path", "glob", "exclude")))
    return values


def _meanings(parameters: Mapping[str, Parameter], word: str, value: object) -> Iterator[tuple[str, object]]:
    named = (name for name in _SPELLINGS if name in parameters and word in _SPELLINGS[name].split())
    if name := word if word in parameters else next(named, None):
        yield name, value
    elif word in _FILES and "depth" in parameters:
        # The tools that walk the graph take a file as their query.
        yield "query", value
    elif word in _SWITCHES and _SWITCHES[word][0] in parameters:
        name, when_on, when_off = _SWITCHES[word]
        yield name, when_on if Parameter(bool).read(word, value) else when_off
    elif word in _RANGES and "end_line" in parameters:
        # In `[10, -1]`, the end is the file's.
        yield from zip(("line", "end_line"), re.findall(r"(?<![ ,]-)\b\d+", str(value)), strict=False)


def _bounded(name: str, parameter: Parameter, value: Any, notes: list[str]) -> Any:
    if parameter.kind is not int or value in parameter.bounds:
        return value
    # For a limit or an end, zero and less commonly mean that there is none.
    if value <= 0 and name in ("limit", "end_line"):
        return parameter.default
    nearest = min(max(value, parameter.bounds[0]), parameter.bounds[-1])
    notes.append(f"`{name}` was taken as {nearest}, the nearest that it can be.")
    return nearest
