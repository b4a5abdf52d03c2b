"""JSON-RPC messages on stdin and stdout, one on each line."""

import json
import sys
import threading
from collections.abc import Iterator
from typing import Any

Message = dict[str, Any]

_writing = threading.Lock()


def received() -> Iterator[Message | str]:
    """Each message, or the line itself if it is none."""
    for raw in sys.stdin.buffer:
        line = raw.decode(errors="replace")
        try:
            message = json.loads(line)
        except (ValueError, RecursionError):
            message = None
        yield message if isinstance(message, dict) else line


def write(line: str) -> None:
    with _writing:
        sys.stdout.buffer.write(line.encode())
        sys.stdout.buffer.flush()


def as_line(message: Message) -> str:
    return json.dumps(message, separators=(",", ":")) + "\n"


def send(**message: object) -> None:
    write(as_line({"jsonrpc": "2.0", **message}))


def part(message: object, *keys: str) -> Any:
    """What is under some nested keys, or None, whatever shape the message has."""
    for key in keys:
        message = message.get(key) if isinstance(message, dict) else None
    return message


def envelope(message: Message, key: str) -> Any:
    """Since 2026-07-28 there is no handshake, and every request says what `initialize` did."""
    return part(message, "params", "_meta", f"io.modelcontextprotocol/{key}")
