"""Features whose library has no wheel for some systems, where whereat is installed without them."""

import functools
import importlib.util
import sys
from typing import NamedTuple

from whereat.protocol.errors import WhereatError


class Feature(NamedTuple):
    name: str
    module: str
    code: str
    pythons: str  # Those for which every system has a wheel.

    def absence(self) -> WhereatError | None:
        """Why this installation lacks the feature, or None if it has it."""
        if _is_installed(self.module):
            return None
        python = "{}.{}".format(*sys.version_info)
        return WhereatError(
            self.code,
            f"whereat is installed without {self.name}: {self.module} is missing from this Python {python}.",
            f"Install whereat again with Python {self.pythons}, as with `uv tool install --python 3.13 .`, "
            "and run `whereat daemon stop`.",
        )


MODEL = Feature("search by meaning", "onnxruntime", "no_model", "3.11 to 3.13")
PATTERNS = Feature("AST patterns", "ast_grep_py", "unavailable", "3.11 to 3.14")


@functools.cache
def _is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None
