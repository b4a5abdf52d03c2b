"""Resolves names in a language where a use spells out its definition's container, as Terraform's do.

`var.size` is the symbol `size` with the container `var`, in any file of the same folder. A block that holds
an import stands for the imported folder: its keys are that folder's inputs, and its members the outputs.
"""

from whereat.analysis.facts import Link
from whereat.analysis.languages import Addresses
from whereat.graph.imports.tree import folder_of
from whereat.graph.names import lookup, modules
from whereat.graph.names.code import Code
from whereat.graph.names.model import UNRESOLVED, Definition, External, Resolution
from whereat.graph.names.project import Project

# Known to be none of the repository's definitions, such as a provider's attribute.
_FOREIGN = Resolution(values=(External(is_member=True),))
# `data.aws_ami.base` has a container of two parts, and none is longer.
_LONGEST_CONTAINER = 2


def resolve(project: Project, file: int, start: int, row: Addresses) -> Resolution:
    code = project[file]
    name, links = code.name(start), code.links_of(start)
    if max(links, default=0) >= Link.LOCAL:
        return Resolution((Definition(file, start),))
    for receiver, _ in links.get(Link.KEY, ()):
        return _of_imported(project, Definition(file, receiver), row.inputs, name)
    if Link.KEY in links:
        return _in_folder(project, file, row.inputs, name)
    if not links.get(Link.MEMBER):
        return _local(code, file, start) or _FOREIGN
    path = _receivers(code, start)
    if len(path) > _LONGEST_CONTAINER:
        return _FOREIGN
    if _local(code, file, path[0]):
        return UNRESOLVED
    found = _in_folder(project, file, ".".join(map(code.name, path)), name)
    if found.definitions:
        return found
    for block in lookup.resolve(project, file, path[-1]).definitions:
        return _of_imported(project, block, row.outputs, name)
    return _FOREIGN


def _receivers(code: Code, start: int) -> list[int]:
    """The names before a member, as far back as a container reaches and one more."""
    path = [start]
    while len(path) <= _LONGEST_CONTAINER + 1 and (before := code.links_of(path[0]).get(Link.MEMBER)):
        path.insert(0, before[0][0])
    return path[:-1]


def _local(code: Code, file: int, start: int) -> Resolution | None:
    table = code.bindings(code.name(start))
    around = (each for index, _ in code.scopes_around(start) for each in table.get(index, ()))
    return next((Resolution((Definition(file, b.start),)) for b in around if b.link == Link.LOCAL), None)


def _of_imported(project: Project, block: Definition, container: str, name: str) -> Resolution:
    code = project[block.file]
    scope = code.scope_named(block.start)
    statement = code.import_from(block.start)
    if (
        scope is None
        or not statement
        or code.offset(statement.line, statement.column) >= code.scope(scope).end
    ):
        return _FOREIGN
    for other in modules.files_of(project, block.file, statement)[:1]:
        return _in_folder(project, other, container, name)
    # A module from a registry may be a release of one that is here.
    return UNRESOLVED


def _in_folder(project: Project, file: int, container: str, name: str) -> Resolution:
    folder, family = folder_of(project.path(file)), project.family(file)
    found = tuple(
        definition
        for each in project.symbols(name)
        if each.symbol.container == container
        and folder_of(project.path(each.file)) == folder
        and project.family(each.file) == family
        and (definition := project.definition(each))
    )
    own = tuple(each for each in found if each.file == file)
    return Resolution(own or found, likely=len(own or found) > 1) if found else UNRESOLVED
