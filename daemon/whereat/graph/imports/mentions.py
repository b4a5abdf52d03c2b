"""The files that a text names without importing them: a template, a component, or a module in a string."""

import re

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.model import Import
from whereat.graph.imports.resolver import Files, Resolver
from whereat.graph.imports.tree import folder_of, join, nearest
from whereat.store.view import View

_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])")


def mentioned(view: View, resolver: Resolver, file: int, mention: Import) -> Files:
    conventions, written = LANGUAGES[view.language(file)].conventions, mention.module
    importer, tree = view.path(file), resolver.tree
    folder, slash, name = written.rpartition("/")
    fields = {
        "path": written,
        "folder": folder + slash,
        "name": name,
        "slashed": written.replace(".", "/"),
        "Name": "".join(word[:1].upper() + word[1:] for word in written.split("-")),
        "uncapitalized": name[:1].lower() + name[1:],
        "kebab": _HUMP.sub("-", written).lower(),
    }
    for form in conventions.files:
        path = form.format_map(fields)
        if form == "import":
            found = resolver.module(view, file, mention._replace(name=""))
        elif form == "dotted":
            found = _module(view, resolver, file, mention)
        elif form.startswith("./"):
            found = tree.files(join(folder_of(importer), path.lstrip("/")))
        else:
            found = tree.files(nearest(tree.files_ending(path.lstrip("/")), importer))
        if found:
            return found
    return ()


def _module(view: View, resolver: Resolver, file: int, mention: Import) -> Files:
    """Of `a.b.Class.method`, the longest start that is a module. One word alone may be a coincidence."""
    module, colon, _ = mention.module.partition(":")
    parts = module.split(".")
    for count in range(len(parts), max(len(parts) - 3, 0 if colon else 1), -1):
        if found := resolver.module(view, file, mention._replace(module=".".join(parts[:count]), name="")):
            return found
    return ()
