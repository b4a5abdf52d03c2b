"""How the rules for names differ between the families of languages.

`Rules` has what most languages do, and the module here that has a family's name overrides it in a class
`FamilyRules`. Rules see one file at a time. What a list of words can say is in the language's row instead.
"""

import functools
import importlib
import importlib.util

from whereat.graph.names.families.rules import Rules


@functools.cache
def rules_of(family: str) -> Rules:
    if not importlib.util.find_spec(f"{__name__}.{family}"):
        return Rules()
    rules: Rules = importlib.import_module(f"{__name__}.{family}").FamilyRules()
    return rules
