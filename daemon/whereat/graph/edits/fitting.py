"""Whether one call still fits a function whose signature has changed.

The number and the labels of the arguments are checked, and which parameter each goes to. Types are not: a
call that passes something to a parameter whose type changed is `unchecked`, as is any other that cannot be
told.
"""

import re
from typing import Literal, NamedTuple

from whereat.analysis.facts import Link
from whereat.graph.names import calls, inference, lookup, signatures
from whereat.graph.names.model import Definition
from whereat.graph.names.project import Project
from whereat.graph.names.signatures import Kind, Misfit, Parameter

Problem = Literal["call", "override", "unchecked"]
Matched = list[Parameter | None]


class Verdict(NamedTuple):
    problem: Problem
    reason: str


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    types: dict[Parameter, str]  # As written, without white space.
    rest: str  # The header outside the brackets: modifiers, and the type of the result.

    @property
    def shape(self) -> list[tuple[str, str, Kind, bool, str]]:
        return [(*each[1:], self.types[each]) for each in self.parameters]

    @property
    def passed(self) -> list[Parameter]:
        """Those that a call's brackets hold."""
        return [each for each in self.parameters if each.kind != Kind.RECEIVER]


def signature_of(project: Project, definition: Definition, header: str = "") -> Signature | None:
    """Of a function, or of a type whose header has its constructor's parameters."""
    code = project[definition.file]
    parameters = signatures.parameters_of(code, definition.start)
    if parameters is None and (scope := code.scope_named(definition.start)) is not None:
        parameters = signatures.parameters(code, scope) or None
    if parameters is None:
        return None
    text = project.view.text(definition.file)
    types = {
        each: "".join("".join(text[start:end] for start, end in calls.written_type(code, each)).split())
        for each in parameters
    }
    return Signature(parameters, types, _outside_brackets(header, code.name(definition.start)))


def _outside_brackets(header: str, name: str) -> str:
    found = re.search(rf"{re.escape(name)}\b[^(]*\(", header)
    start, depth = found.end() if found else len(header), 1
    for end in range(start, len(header)):
        depth += (header[end] == "(") - (header[end] == ")")
        if not depth:
            return "".join((header[:start] + header[end:]).split())
    return "".join(header[:start].split()) + ")"


def match(project: Project, call: Definition, signature: Signature) -> Matched | Misfit | None:
    """The parameter of each argument of the call at a name. None if the arguments are not known."""
    code = project[call.file]
    given = signatures.arguments_of(code, call.start)
    if given is None:
        return None
    first = signature.parameters[:1]
    passes = bool(first) and first[0].kind == Kind.RECEIVER and _passes_receiver(project, call, first[0])
    return signatures.match(
        signature.parameters, given, by_labels=code.rules.requires_labels, passes_receiver=passes
    )


def _passes_receiver(project: Project, call: Definition, receiver: Parameter) -> bool:
    """As in `Type.method(value)`. A class method is given its type without a word."""
    code = project[call.file]
    line, column = code.position(call.start)
    if project.view.lines(call.file)[line - 1][: column - 1].endswith("::"):
        return True
    if receiver.name in ("cls", "mcs", "klass") or _names_type(project, call):
        return False
    spans = code.links_of(call.start).get(Link.MEMBER, ())
    names = (code.last_name(span) for span in spans if Link.CALL not in code.links(*span))
    return any(at is not None and _names_type(project, Definition(call.file, at)) for at in names)


def _names_type(project: Project, name: Definition) -> bool:
    definitions = lookup.resolve(project, *name).definitions
    return any(each.start >= 0 and inference.opens_type(project, each) for each in definitions)


def judge(
    project: Project, call: Definition, old: Signature | None, new: Signature, is_edited: bool
) -> Verdict | None:
    """None if the call fits. It `is_edited` if the base does not have it as it is now."""
    after = match(project, call, new)
    if after is None:
        return Verdict("unchecked", "its arguments are not known")
    before = match(project, call, old) if old else None
    if isinstance(after, Misfit):
        if isinstance(before, Misfit) and not is_edited:
            return Verdict("unchecked", f"{after.reason}, but did not fit before either")
        return Verdict("call", after.reason)
    if None in after:
        return Verdict("unchecked", "spreads its arguments")
    if old is None:
        return None
    if isinstance(before, list) and not is_edited:
        names = {each.name for each in old.parameters} & {each.name for each in new.parameters} - {""}
        for was, now in zip(before, after, strict=True):
            if was and now and was.name != now.name and was.name in names:
                return Verdict("call", f"passes as {now.name} what was {was.name}")
    retyped = _retyped(old, new)
    if changed := next((each for each in after if each in retyped), None):
        return Verdict("unchecked", f"the type of {changed.name or 'a parameter'} changed")
    if old.rest != new.rest:
        return Verdict("unchecked", "the result or a modifier changed")
    if old.shape == new.shape:
        return Verdict("unchecked", "a default, or another detail of a parameter, changed")
    return None


def _retyped(old: Signature, new: Signature) -> set[Parameter]:
    """A parameter is the old one of its name, or else the one in its place if that name is gone."""
    named = {each.name: each for each in old.parameters if each.name}
    kept = {each.name for each in new.parameters} - {""}
    placed = {at: each for at, each in enumerate(old.parameters) if each.name not in kept}
    pairs = ((named.get(each.name) or placed.get(at), each) for at, each in enumerate(new.parameters))
    return {now for was, now in pairs if was and old.types[was] != new.types[now]}


def refusal(override: Signature, parent: Signature) -> str:
    """Why an override cannot take all the calls that its parent takes. Empty if it can."""
    kinds, mine, theirs = {each.kind for each in override.parameters}, override.passed, parent.passed
    placed = (Kind.ORDINARY, Kind.POSITIONAL)
    room = sum(each.kind in placed for each in mine)
    extra = [] if Kind.REST in kinds else [each for each in theirs if each.kind in placed][room:]
    if Kind.KEYWORDS not in kinds:
        labels = {each.label for each in mine}
        extra += (each for each in theirs if each.kind == Kind.NAMED and each.label not in labels)
    if extra:
        return f"does not take {', '.join(each.name or 'an argument' for each in extra)}, as its parent does"
    if Kind.REST in {each.kind for each in theirs}:
        return ""
    needed = [each.name or "an argument" for each in mine[len(theirs) :] if each.is_required]
    return f"needs {', '.join(needed)}, which its parent does not take" if needed else ""
