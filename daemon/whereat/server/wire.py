"""Encodes the daemon's messages, in which every string must be UTF-8."""

import msgpack

from whereat.protocol.exact_names import READABLE


def pack(message: object) -> bytes:
    try:
        packed: bytes = msgpack.packb(message)
    except UnicodeEncodeError:
        # Only now, since msgpack takes half as long again with an error handler.
        packed = msgpack.packb(message, unicode_errors=READABLE)
    return packed
