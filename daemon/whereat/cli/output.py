"""Writes to stdout and stderr. Whatever a file or a name holds stays text there."""

from __future__ import annotations

import os
import sys

from whereat.protocol.printable import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import TextIO

    from whereat.protocol.errors import WhereatError

_STYLES = {
    "bold": "1",
    "dim": "2",
    "good": "32",
    "bad": "1;31",
    "warning": "33",
    "path": "1;35",
    "number": "32",
    "kind": "36",
    "match": "1;31",
}


class Painted:
    """Text with the name of its style: a part of a line."""

    def __init__(self, text: str, style: str) -> None:
        self.text = text
        self.style = style

    def __str__(self) -> str:
        return self.text


def paint(text: object, style: str) -> Painted:
    """A part for `line`, `fields` or `table` that has a colour on a terminal. `_STYLES` has the names."""
    return Painted(str(text), style)


def is_terminal() -> bool:
    return sys.stdout.isatty()


def width() -> int:
    try:
        return max(os.get_terminal_size().columns, 40)
    except OSError:
        return 100


def line(*parts: object) -> None:
    """Print the parts, with nothing between them, as one line of stdout."""
    _write(sys.stdout, parts)


def print_lines(lines: Iterable[Sequence[object]]) -> None:
    """Print each list of parts as `line` does."""
    for parts in lines:
        _write(sys.stdout, parts)


def lines(text: str) -> None:
    for each in text.removesuffix("\n").split("\n"):
        line(each)


def note(text: str) -> None:
    """Tell the user something that is not a result."""
    _write(sys.stderr, note_line(text))


def aside(text: str) -> None:
    """A further line of a note."""
    _write(sys.stderr, [text])


def note_line(text: str) -> Sequence[object]:
    return [paint("note: ", "warning"), text]


def problem(error: WhereatError) -> None:
    for label, text in ((paint("error: ", "bad"), error.message), (paint("hint: ", "dim"), error.hint)):
        for each in filter(None, text.split("\n")):
            _write(sys.stderr, [label, each])


def table(rows: Iterable[Sequence[object]]) -> None:
    """Print rows with their columns lined up."""
    rows = list(rows)
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = list(row)
        while cells and not str(cells[-1]):
            cells.pop()
        padded = [
            (cell, " " * (size - len(str(cell)) + 2)) for cell, size in zip(cells, widths, strict=False)
        ]
        line(*[part for pair in padded for part in pair][:-1])


def fields(values: Mapping[str, object]) -> None:
    """Print a label and a value on each line, but for values that are None."""
    table((paint(label, "dim"), value) for label, value in values.items() if value is not None)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {number:,}" for name, number in counts.items())


def as_json(result: object) -> None:
    import base64
    import json

    sys.stdout.write(json.dumps(result, default=lambda data: base64.b64encode(data).decode()) + "\n")


def report(args: Namespace, result: object, render: Callable[[], object], found: bool = True) -> int:
    """Print a result as JSON if that was asked for, else by `render`. Returns the exit status."""
    if args.json:
        as_json(result)
    else:
        render()
    return 0 if found else 1


def _write(stream: TextIO, parts: Iterable[object]) -> None:
    terminal = stream.isatty()
    coloured = terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    pieces = []
    for part in parts:
        text = printable(str(part))
        if coloured and text and isinstance(part, Painted):
            text = f"\x1b[{_STYLES[part.style]}m{text}\x1b[0m"
        pieces.append(text)
    if stream is sys.stderr:
        sys.stdout.flush()
    # A pipe gets the very bytes of a name that is not UTF-8, so that the next program can open the file.
    errors = "backslashreplace" if terminal else "surrogateescape"
    stream.buffer.write("".join(pieces).encode("utf-8", errors) + b"\n")
    if terminal or stream is sys.stderr:
        stream.buffer.flush()
