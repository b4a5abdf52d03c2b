"""Makes results fit for the wire, where every string must be UTF-8."""

import os

import msgpack


def pack(message: object) -> bytes:
    try:
        packed: bytes = msgpack.packb(message)
    except UnicodeEncodeError:
        packed = msgpack.packb(with_path_bytes(message))
    return packed


def with_path_bytes(value: object) -> object:
    """A copy in which a name that is not UTF-8 is readable, and a `path` has its true bytes beside it."""
    if isinstance(value, str):
        return value.encode(errors="surrogateescape").decode(errors="replace")
    if isinstance(value, list | tuple):
        return [with_path_bytes(item) for item in value]
    if isinstance(value, dict):
        copy = {with_path_bytes(key): with_path_bytes(item) for key, item in value.items()}
        for key in ("path", "root"):
            if isinstance(value.get(key), str) and copy[key] != value[key]:
                copy[key + "_bytes"] = os.fsencode(value[key])
        return copy
    return value
