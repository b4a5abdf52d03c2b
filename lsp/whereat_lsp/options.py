"""What a client may choose, in `initializationOptions` or in the settings' `whereat` section."""

from typing import Annotated, Literal

import msgspec

from whereat.protocol.requests.base import MAX_LIMIT

Capability = Literal[
    "documentSymbol",
    "hover",
    "definition",
    "references",
    "implementation",
    "rename",
    "callHierarchy",
    "typeHierarchy",
    "workspaceSymbol",
]


class Options(msgspec.Struct, frozen=True, rename="camel"):
    # By the client's language id, or `*` for every language.
    disable: dict[str, frozenset[Capability]] = {}
    reference_limit: Annotated[int, msgspec.Meta(ge=1, le=MAX_LIMIT)] = 10_000

    def allows(self, capability: Capability, language: str = "*") -> bool:
        return not any(capability in self.disable.get(key, ()) for key in ("*", language))
