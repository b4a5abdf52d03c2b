"""Unpacks what the stores keep compressed."""

import threading

import zstandard

_of_thread = threading.local()


def decompressed(packed: bytes) -> bytes:
    # Making a decompressor takes as long as most blobs do, and threads cannot share one.
    if not hasattr(_of_thread, "decompressor"):
        _of_thread.decompressor = zstandard.ZstdDecompressor()
    data: bytes = _of_thread.decompressor.decompress(packed)
    return data
