"""Finds the files that an import names.

A family of languages (the `family` of a language's row) is resolved by the class `FamilyResolver` in the
module here that has the family's name. A family with no module is resolved by `module_path`.
"""

import functools
import importlib
import importlib.util

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import MENTIONED, Import
from whereat.graph.imports.mentions import mentioned
from whereat.graph.imports.resolver import Files, Resolver
from whereat.store.view import View


def resolve(view: View, file: int, imported: Import) -> Files:
    """The files of the module that an import of `file` names. Empty if it is not in this repository."""
    view = view.whole
    resolver = resolver_for(view, view.language(file))
    if imported.name == MENTIONED:
        return _present(view, mentioned(view, resolver, file, imported))
    return _present(view, resolver.module(view, file, imported))


def submodule(view: View, file: int, imported: Import) -> Import | None:
    """The import of `imported.name` as a module, as in `from package import module`.

    None where the language has no such thing. `resolve` tells whether the module exists.
    """
    return resolver_for(view.whole, view.language(file)).submodule(imported)


def resolver_for(view: View, language: str) -> Resolver:
    """The same object for as long as the view's paths, and the manifests that it read, stay the same."""
    return view.carried(_current, LANGUAGES[language].family)


def _present(view: View, files: Files) -> Files:
    return tuple(file for file in files if view.present.item(file))


def _current(view: View, earlier: Resolver | None, family: str) -> Resolver:
    return earlier if earlier and earlier.holds_for(view) else _resolver_class(family)(view, family)


@functools.cache
def _resolver_class(family: str) -> type[Resolver]:
    name = family if importlib.util.find_spec(f"{__name__}.{family}") else "module_path"
    found: type[Resolver] = importlib.import_module(f"{__name__}.{name}").FamilyResolver
    return found
