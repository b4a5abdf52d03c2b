"""The estimate of a language model's tokens by which every budget is kept."""

_BYTES_PER_TOKEN = 4


def count_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // _BYTES_PER_TOKEN)
