"""Reads stack traces and compilers' diagnostics into frames, innermost first.

Nearly every tool prints a place as a path and a line, in one of a few spellings. What differs is where the
function's name stands: after the place (Python, Ruby), before it (Node, the JVM, .NET, gdb), on the line
above (Go, Rust, gcc) or in the next frame (PHP). So each line is tried against a table of forms, and a line
that holds only a function's name is remembered for the place that follows.
"""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple
from urllib.parse import unquote

# No frame is longer, and some of the patterns would be slow on a line of minified code.
_LONGEST_LINE = 600
_PATH = r"(?<![\w@~./\\+%-])(?P<path>(?:[A-Za-z]:(?=[\\/]))?[\w@~./\\+%\[\]-]*\w\.[A-Za-z]\w{0,9})"
_SPACED_PATH = r"(?P<path>(?:[A-Za-z]:)?[^:]+?)"
_SCHEME = r"(?:[\w-]+:///?)?"
_LINE = r"(?P<line>\d{1,7})"
_COLUMN = r"(?::\d+)?"
_CALLED = r"(?:async |new )?(?P<function>[^\s(]+)(?: \[as \w+\])?"


@dataclass(frozen=True)
class Frame:
    """A place as another program printed it. Any part may be missing, or be another version's."""

    path: str = ""
    line: int = 0
    function: tuple[str, ...] = ()  # The names around the function, and then its own.
    is_cited: bool = False  # Whether a person wrote it into a sentence or a link, and no program printed it.


class Traces(NamedTuple):
    frames: tuple[Frame, ...]
    other_lines: list[str]  # The text without its frames, and without the source lines that they quote.


class _Form(NamedTuple):
    pattern: re.Pattern[str]
    outermost_first: bool = False


_FORMS = [
    _Form(re.compile(pattern), outermost_first)
    for pattern, outermost_first in (
        # Python, IPython in two generations, and pytest.
        (rf'File "(?P<path>[^"]+)", line {_LINE}(?:,? in (?P<function>\S+))?', True),
        (rf"^\s*File {_SPACED_PATH}:{_LINE}, in (?P<function>[^\s(]+)", True),
        (r"^\s*(?P<path>\S+\.py)c? in (?P<function>[\w.<>]+)(?:\(|\s*$)", True),
        (rf"^\s*(?P<path>\S+\.py):{_LINE}:(?: in (?P<function>\S+)| [A-Z]\w+)?\s*$", True),
        # The JVM, whose frames name a package and a bare file.
        (
            rf"\bat (?:\S*/)?(?P<method>[\w$.<>-]+)\((?:(?P<file>\w+\.\w+)(?::{_LINE})?|Unknown Source)\)",
            False,
        ),
        # .NET, with and without debugging symbols.
        (rf"^\s*at (?P<function>[^\s(]+)\([^()]*\)(?: in {_SPACED_PATH}:line {_LINE})?\s*$", False),
        # Node and Chrome, then Firefox and Safari.
        (rf"\bat {_CALLED} \({_SCHEME}(?P<path>[^()]+?)(?:\?\S*)?:{_LINE}:\d+\)", False),
        (rf"^\s*(?P<function>[\w$./<]*)@{_SCHEME}(?P<path>\S+?)(?:\?\S*)?:{_LINE}:\d+", False),
        # Ruby.
        (rf"{_PATH}:{_LINE}:in [`'](?:[\w ()]+ in )?(?P<function>[^']+)'", False),
        # PHP names the function that a line calls, and not the one that holds it.
        (rf"^\s*#\d+ {_SPACED_PATH}\({_LINE}\): (?P<callee>[^(]+)\(", False),
        # gdb and the sanitizers.
        (rf"^\s*#\d+ +(?:0x\w+ in )?(?P<function>[\w:~]+) ?(?:\(.*\) )?(?:at )?{_PATH}:{_LINE}", False),
    )
]
# Diagnostics, the second lines of Go's and Rust's frames, links to a line, and a bare `path:line`.
_PLACE = re.compile(
    rf"{_PATH}(?::(?:line )?|#L|\((?=\d+(?:,\d+)*\) ?(?::|$))|,? (?:on )?line ){_LINE}{_COLUMN}"
)
_GO_FUNCTION = re.compile(
    r"^\s*(?:created by )?(?:\S*/)?(?P<function>\w+\.[\w.()*\[\]]+?)(?:\([^()]*\)| in goroutine \d+)$"
)
_RUST_FUNCTION = re.compile(r"^\s*\d+: +(?:0x\w+ - )?(?P<function>[\w<].*::.*)$")
_IN_FUNCTION = re.compile(r"In (?:member )?function [‘'`](?:[^(’']* )?\W*(?P<function>[\w:~]+)")
_IN_A_SENTENCE = re.compile(r"^(?!.*panicked at)(?!.*\b(?:Uncaught|PHP) ).*?(?:\b[a-z]+ ){3}")
_INCLUDED_FROM = re.compile(r"In file included from |^\s+from \S+:\d+[,:]$")
_BANNER = re.compile(
    r"Traceback \(most recent|^\s*(?:goroutine \d+ \[|[sS]tack (?:back)?trace:|#\d+ \{main\}|--- End of )"
    r"|^\s*(?:\.\.\. \d+ (?:more|common)|at .*\)$|note: run with `RUST_BACKTRACE|The above exception was)"
    r"|^\s*During handling of the above"
)
# The trace that follows one of these is nearer to the fault than those before it.
_DEEPER = re.compile(r"^\s*(?:Caused by: |During handling of the above)")
_ARROW = re.compile(r"^\s*-*> +(\d{1,7}) ")
_NUMBERED = re.compile(r"^\s*(?:\d+(?: |$)|\|)|^[\s~^]+$")
_HOST = re.compile(r"\w+://[\w.-]+\.[a-z]+:\d+|\b[\w.-]+\.(?:com|org|net|io|dev|local|internal):\d+")

# What compilers make of closures, generic code and asynchronous methods.
_MADE_UP = re.compile(
    r"<\w*>[cd]__\w*|MoveNext$|::h[0-9a-f]{16}$|\{+closure[^}]*\}+|\.(?:func|gowrap)\d+[.\d]*$|\[[^\]]*\]|`\d+"
    r"|lambda\$|\$(?:\d+|default|suspendImpl|lambda\S*)|\.invoke(?:Suspend)?$| as [^>]*>|<[a-z (]\S*>$"
)
_COMPILED_METHOD = re.compile(r"<(\w+)>[bdg]__\S*")
_CONSTRUCTOR = re.compile(r"(\w+)\.(?:<(?:cl)?init>|\.c?ctor)$")
_NAME = re.compile(r"[^\W\d]\w*[?!]?")


def read_traces(lines: list[str]) -> Traces:
    reader = _Reader()
    for line in lines:
        reader.read(line)
    return Traces(
        tuple(dict.fromkeys(frame for trace in (*reader.traces, reader.cited) for frame in trace)),
        reader.other_lines,
    )


class _Reader:
    def __init__(self) -> None:
        self._trace: list[Frame] = []
        self.traces = [self._trace]
        self.cited: list[Frame] = []
        self.other_lines: list[str] = []
        self._head = ""  # The last line, if it held only a function's name.
        self._in_function = ""  # What gcc last said that its diagnostics are about.
        self._outermost_first = False
        self._quotes_source = False

    def read(self, line: str) -> None:
        head, self._head = self._head, ""
        if len(line) > _LONGEST_LINE or not self._is_of_a_trace(line, head):
            self.other_lines.append(line)

    def _is_of_a_trace(self, line: str, head: str) -> bool:
        if _DEEPER.match(line) or ("Traceback (" in line and self._trace):
            self._trace = []
            self.traces.insert(0 if _DEEPER.match(line) else len(self.traces), self._trace)
        if "." in line and (self._read_frame(line) or self._read_places(line, head)):
            return True
        if head and "::" in head:
            self._trace.append(Frame(function=_names(head)))
        if self._read_quoted_source(line):
            return True
        if found := _IN_FUNCTION.search(line):
            self._in_function = found["function"]
            return True
        if found := _GO_FUNCTION.match(line) or _RUST_FUNCTION.match(line):
            self._head = found["function"]
            # Go's form is also that of a call in pasted code.
            return "::" in self._head or bool(self._trace)
        return bool(_BANNER.search(line))

    def _read_frame(self, line: str) -> bool:
        for pattern, outermost_first in _FORMS:
            if found := pattern.search(line):
                parts = {name: value for name, value in found.groupdict().items() if value}
                if "callee" in parts and self._trace:
                    self._trace[-1] = replace(self._trace[-1], function=_names(parts["callee"]))
                self._trace.insert(0 if outermost_first else len(self._trace), _frame(parts))
                self._outermost_first = self._quotes_source = outermost_first
                if message := line[found.end() :].partition(": ")[2]:
                    self.other_lines.append(message)
                return True
        return False

    def _read_places(self, line: str, head: str) -> bool:
        places = list(_PLACE.finditer(_HOST.sub("", line)))
        if places and not _INCLUDED_FROM.search(line):
            function = head or self._in_function
            frames = [_frame({**place.groupdict(), "function": function}) for place in places]
            if "#L" in line or (not head and _IN_A_SENTENCE.search(line[: places[0].start()])):
                self.cited += [replace(frame, is_cited=True) for frame in frames]
            else:
                self._trace += frames
            if not head:
                self.other_lines.append(_PLACE.sub(" ", line))
        return bool(places)

    def _read_quoted_source(self, line: str) -> bool:
        """Python shows a frame's line below it. IPython and compilers show several, with their numbers."""
        follows_a_frame, self._quotes_source = self._quotes_source, False
        if not self._trace:
            return False
        if self._outermost_first and (arrow := _ARROW.match(line)):
            self._trace[0] = replace(self._trace[0], line=int(arrow[1]))
            return True
        return bool(_NUMBERED.match(line)) or (follows_a_frame and line[:1].isspace())


def _frame(parts: dict[str, str]) -> Frame:
    path, function = parts.get("path", ""), parts.get("function") or parts.get("method", "")
    if "file" in parts:
        path = "/".join([*function.split(".")[:-2], parts["file"]])
    return Frame(unquote(path.strip()).replace("\\", "/"), int(parts.get("line", 0)), _names(function))


def _names(function: str) -> tuple[str, ...]:
    """`shop.(*Cart).Total.func1`, `Cart.lambda$total$0` and `Cart.<Total>d__3` name a class and a method."""
    plain = _CONSTRUCTOR.sub(r"\1.\1", _COMPILED_METHOD.sub(r"\1", function))
    if plain.endswith(("<anonymous>", "<module>")):
        return ()
    return tuple(_NAME.findall(_MADE_UP.sub(".", plain)))
