"""The one error type that crosses the socket."""


class WhereatError(Exception):
    """A failure with a stable `code` for programs, and a `hint` that says what to do."""

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return self.message

    def to_wire(self) -> dict[str, str]:
        return {"code": self.code, "message": self.message, "hint": self.hint}


def did_you_mean(names: list[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"Did you mean {', '.join(others)} or {last}?" if others else f"Did you mean {last}?"
