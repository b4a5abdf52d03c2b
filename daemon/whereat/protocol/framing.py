"""MessagePack-RPC messages as bytes."""

import msgpack

REQUEST, RESPONSE, NOTIFICATION = 0, 1, 2
MAX_REQUEST_BYTES = 16 * 1024 * 1024


def pack(message: object) -> bytes:
    """Encode a client's message. A path that is not UTF-8 travels as its own bytes."""
    packed: bytes = msgpack.packb(message, unicode_errors="surrogateescape")
    return packed


def unpacker(**limits: int) -> msgpack.Unpacker:
    """A decoder to feed with a stream's bytes."""
    return msgpack.Unpacker(unicode_errors="surrogateescape", **limits)
