"""Resolves all the names of one file.

Uses that the matcher cannot tell apart are one class: they are spelled and used alike, and resolve alike. A
class's id is a digest of just that, in stable ids, so it is the same in every file. A search then asks the
matcher once for each class, and not for each use. Uses of locals are left out.

Each file is resolved in a project of its own, so that what was read is exactly what its result follows from.
"""

from collections.abc import Mapping

import numpy as np

from whereat.analysis.facts import Link
from whereat.graph import traits
from whereat.graph.edges import ids, records
from whereat.graph.edges.outlines import bindings_part
from whereat.graph.edges.recording import RecordingProject
from whereat.graph.edges.records import CLASS, EDGE, USE, ClassKind, FileEdges, FileUses, UseFlag
from whereat.graph.imports.tree import folder_of
from whereat.graph.names import lookup, members, searching, signatures
from whereat.graph.names.code import Code, code_of
from whereat.graph.names.matcher import ReferenceMatcher
from whereat.graph.names.model import (
    Definition,
    External,
    Function,
    Instance,
    Module,
    Resolution,
    This,
    TypeScope,
)
from whereat.graph.names.project import Project
from whereat.graph.nodes import owner
from whereat.store.view import View

_LINKS_OF_A_LOCAL = {Link.LOCAL, Link.PARAMETER, Link.OPTIONAL, Link.TYPE, Link.VALUE, Link.ITEMS}


def resolve_file(view: View, file: int) -> FileEdges:
    project = RecordingProject(view, file)
    packed = records.pack_uses(_FileResolver(view, project, file).run())
    return FileEdges(project.reads(), records.pack_lookups(project.lookups), packed)


def class_id(signature: int, receiver: str) -> int:
    """Also gives the signature back from a class's id."""
    return signature ^ ids.digest(receiver) if receiver else signature


def call_shape(code: Code, start: int) -> object:
    """What decides which signatures a call can fit, where a guess takes that into account."""
    if not code.language.overloads or (arguments := signatures.arguments_of(code, start)) is None:
        return None
    heads = (code.head(span) for span in code.links_of(start).get(Link.MEMBER, ()))
    is_on_type = any(head is not None and code.name(head).lstrip("_")[:1].isupper() for head in heads)
    return is_on_type, *(tuple(field for field in each if not isinstance(field, tuple)) for each in arguments)


def folder_for_guess(project: Project, file: int, found: Resolution) -> str | None:
    """Whether an import that leads nowhere can mislead depends on the manifests above its file."""
    matters = found.values and not found.definitions and project[file].rules.manifests
    return folder_of(project.path(file)) if matters else None


def ordinals_by_start(view: View, file: int) -> Mapping[int, int]:
    return view.derived(file, _ordinals_by_start, 0.3)


def _ordinals_by_start(view: View, file: int) -> Mapping[int, int]:
    code, symbols = code_of(view, file), view.symbols(file)
    return {code.offset(each.line, each.column): n for n, each in enumerate(symbols)} if code else {}


class _FileResolver:
    def __init__(self, view: View, project: RecordingProject, file: int) -> None:
        self._view, self._project, self._file = view, project, file
        self._defined = {symbol.name for symbol in view.symbols(file)}
        self._ordinals: dict[int, Mapping[int, int]] = {}
        self._classes: dict[object, int | None] = {}
        # By class: its name, its receiver's name and its kind.
        self._described: dict[int, tuple[str, str, ClassKind]] = {}
        self._edges: list[tuple[int, int, int]] = []

    def run(self) -> FileUses:
        view, file = self._view, self._file
        uses = self._uses() if self._project.parsed(file) else {}
        order = sorted(self._described, key=lambda each: (self._described[each], each))
        names = _numbered([self._described[each][0] for each in order])
        receivers = _numbered(["", *(self._described[each][1] for each in order)])
        classes = [
            (each, names[name], receivers[receiver], kind)
            for each, (name, receiver, kind) in zip(
                order, map(self._described.__getitem__, order), strict=True
            )
        ]
        symbol_ids = [ids.symbol_id(view, file, ordinal) for ordinal in range(len(view.symbols(file)))]
        return FileUses(
            "\0".join(names),
            "\0".join(receivers),
            np.array(classes, CLASS).tobytes(),
            np.array([(n, *use) for n, each in enumerate(order) for use in uses[each]], USE).tobytes(),
            np.array(self._edges, EDGE).tobytes(),
            "\0".join(ids.descriptors(view, file)),
            np.array(symbol_ids, "<u8").tobytes(),
            traits.of_file(view, file).tobytes(),
        )

    def _uses(self) -> dict[int, list[tuple[int, ...]]]:
        view, file, code = self._view, self._file, self._project[self._file]
        headers = traits.function_headers(view, file)
        uses: dict[int, list[tuple[int, ...]]] = {}
        for start, number in code.facts.tokens.T.tolist():
            name = code.facts.names[number]
            if (found := self._class_of(start, name)) is not None:
                role, place = searching.role_at(code, start, name), code.position(start)
                flags = UseFlag.RENAMES if searching.is_renaming(code, start, name) else 0
                if role in ("definition", "mention") or place in headers:
                    flags |= UseFlag.NO_STEP
                use = start, *place, owner(view, file, place[0]).ordinal, searching.ROLES.index(role), flags
                uses.setdefault(found, []).append(use)
        return uses

    def _class_of(self, start: int, name: str) -> int | None:
        """None for a use that can mean no symbol."""
        code = self._project[self._file]
        links, receiver, call = code.links_of(start), "", None
        # Many names are `self` or bind a local, which shows without resolving them.
        binds_local = Link.LOCAL in links and links.keys() <= _LINKS_OF_A_LOCAL
        if (binds_local or name in code.language.self_names) and name not in self._defined:
            return None
        found = lookup.resolve(self._project, self._file, start)
        if found.definitions:
            # Only where overloads are told apart can a receiver rule out an override.
            found = found if code.language.overloads else found._replace(receivers=())
        else:
            heads = (code.head(span) for span in links.get(Link.MEMBER, ()))
            receiver = " ".join(code.name(head) for head in heads if head is not None)
            call = call_shape(code, start)
        form = name, tuple(sorted(links)), code.is_called(start, name), start in code.import_at, call
        key = form, receiver, found
        if key not in self._classes:
            meant = found.definitions + found.candidates
            is_local = found.complete and found.definitions and all(map(self._is_local, meant))
            self._classes[key] = None if is_local else self._new_class(start, name, form, receiver, found)
        return self._classes[key]

    def _new_class(self, start: int, name: str, form: object, receiver: str, found: Resolution) -> int:
        project, file = self._project, self._file
        # A guess depends on whether the file has a definition of its own.
        home = project.path(file) if not found.definitions and name in self._defined else ""
        signature = ids.digest(
            form,
            project[file].facts.language,
            home,
            folder_for_guess(project, file, found),
            self._stable(found),
        )
        if (own := class_id(signature, receiver)) in self._described:
            return own
        symbols = {
            each: n for each in found.definitions + found.candidates if (n := self._ordinal(each)) is not None
        }
        for definition, ordinal in symbols.items():
            named = self._view.symbols(definition.file)[ordinal].name
            matcher = ReferenceMatcher(project, named, frozenset({definition}), dispatch=True)
            if (certainty := matcher.certainty(file, start, name)) is not None:
                self._edges.append((own, ids.symbol_id(self._view, definition.file, ordinal), certainty))
        if not (symbols and found.complete):
            is_untyped = found.receivers and not found.complete and not found.definitions
            kind = ClassKind.UNTYPED if is_untyped else ClassKind.OTHER
        else:
            is_member = any(members.declaring_types(project, each) for each in found.definitions)
            kind = ClassKind.MEMBER if is_member else ClassKind.SYMBOL
        self._described[own] = name, receiver, kind
        return own

    def _is_local(self, definition: Definition) -> bool:
        is_plain = definition.start >= 0 and self._ordinal(definition) is None
        return is_plain and not members.declaring_types(self._project, definition)

    def _ordinal(self, definition: Definition) -> int | None:
        file, start = definition
        if start < 0:
            return None
        if file not in self._ordinals:
            self._ordinals[file] = ordinals_by_start(self._view, file)
        if file != self._file:
            part = bindings_part(self._project[file].name(start))
            self._project.parts_read(self._project.path(file)).add(part)
        return self._ordinals[file].get(start)

    def _stable(self, value: object) -> object:
        """A resolution, or a part of one, with stable ids in the place of slots and offsets."""
        project = self._project
        match value:
            case Definition(file=file, start=start):
                if (ordinal := self._ordinal(value)) is not None:
                    return ids.symbol_id(self._view, file, ordinal)
                around = (project[file].container(start), project[file].name(start)) if start >= 0 else ()
                return project.path(file), around
            case TypeScope(file=file, scope=index) | Function(file=file, scope=index):
                scope = project[file].scope(index)
                return type(value).__name__, self._stable(Definition(file, max(scope.name, scope.start)))
            case Instance(type=own_type):
                return self._stable(own_type)
            case This(type=own_type, is_super=is_super):
                return is_super, self._stable(own_type)
            case Module(file=file, imported=imported):
                return imported.module, [
                    project.path(each) for each in project.imported_files(file, imported)
                ]
            case External(origin=origin, literal=literal, is_member=is_member):
                # Only the last two parts of a name outside can say anything of the repository's own.
                parts = 2 if project[self._file].rules.imports_can_mislead else 1
                return origin.split(".")[-parts:], literal, is_member
            case Resolution():
                return [self._stable(field) for field in value]
            case tuple():
                return list({ascii(each): each for each in map(self._stable, value)}.values())
        return value


def _numbered(strings: list[str]) -> dict[str, int]:
    return {string: number for number, string in enumerate(dict.fromkeys(strings))}
