"""Makes text from a repository safe to show."""

# The C0 and C1 controls but the tab, the separators that some readers take for a line's end, and the marks
# that turn the direction of what follows.
_CONTROLS = (
    *range(9),
    *range(10, 32),
    *range(0x7F, 0xA0),
    0x2028,
    0x2029,
    *range(0x202A, 0x202F),
    *range(0x2066, 0x206A),
)
_ESCAPES = {code: repr(chr(code))[1:-1] for code in _CONTROLS}


def printable(text: str) -> str:
    r"""One line, with each control character spelled out, as in `\x1b` and `\n`."""
    return text if text.isprintable() else text.translate(_ESCAPES)
