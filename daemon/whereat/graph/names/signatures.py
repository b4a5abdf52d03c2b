"""A function's parameters, a call's arguments, and whether the two fit. Nothing here looks at another file.

Arguments with a label go to the parameter of that name, and the others to the free parameters from left to
right. A spread may fill any that are left, so with one a call is never said to lack an argument.
"""

from enum import Enum
from typing import NamedTuple

from whereat.analysis.facts import KIND, SPAN, Link, Span
from whereat.graph.names.code import Code

_MARKS = (Link.PARAMETER, Link.UNNAMED_BEFORE)


class Kind(Enum):
    ORDINARY = "ordinary"
    POSITIONAL = "positional"  # Cannot be given by name.
    NAMED = "named"  # Can only be given by name.
    REST = "rest"  # Takes all further arguments.
    KEYWORDS = "keywords"  # Takes all further labels.
    RECEIVER = "receiver"  # What the function is called on.


class Parameter(NamedTuple):
    span: Span
    name: str  # Empty for a pattern, or where only the type is written.
    label: str  # What a call names it.
    kind: Kind
    has_default: bool

    @property
    def is_required(self) -> bool:
        return not self.has_default and self.kind not in (Kind.REST, Kind.KEYWORDS)


class Argument(NamedTuple):
    span: Span  # Of the value.
    label: str
    is_spread: bool
    is_trailing: bool


class Misfit(NamedTuple):
    """Why a call does not fit, in words that follow "the call"."""

    reason: str


def parameters(code: Code, scope: int) -> tuple[Parameter, ...]:
    """Of a function, or of a type that lists its constructor's in its header."""
    return code.of_scope(_read, scope)


def parameters_of(code: Code, start: int) -> tuple[Parameter, ...] | None:
    """Of the function that the name at a place defines. None if it defines none."""
    scope = code.function_named(start)
    return None if scope is None else parameters(code, scope)


def _read(code: Code, index: int) -> tuple[Parameter, ...]:
    scope = code.scope(index)
    table = code.links_between(scope.start, scope.body if scope.body > scope.start else scope.end)
    marked = (table[KIND] >= _MARKS[0]) & (table[KIND] <= _MARKS[1])
    found: list[Parameter] = []
    kind = Kind.ORDINARY
    for span in sorted(set(zip(*table[SPAN, marked].tolist(), strict=True))):
        if next(code.scopes_around(span[0]))[0] != index and index not in _own_scopes(code, span):
            continue
        links = code.links(*span)
        if Link.UNNAMED_BEFORE in links:
            found = [each._replace(kind=Kind.POSITIONAL, label="") for each in found]
        elif Link.NAMED_AFTER in links:
            kind = Kind.NAMED
        else:
            found.append(_parameter(code, span, kind))
            if Link.REST in links:
                kind = Kind.NAMED
                if Link.KEYWORDS in links:
                    found.append(found[-1]._replace(kind=Kind.KEYWORDS))
    if found and found[0].kind != Kind.REST and code.rules.takes_receiver(code, scope):
        found[0] = found[0]._replace(kind=Kind.RECEIVER)
    return tuple(found)


def _own_scopes(code: Code, span: Span) -> list[int]:
    """A parameter that is only a function's type starts where that type's own scope does."""
    return [code.scope(inner).parent for inner in code.scopes_spanning(span)]


def _parameter(code: Code, span: Span, kind: Kind) -> Parameter:
    links = code.links(*span)
    # A declarator has its name somewhere inside, and a pattern has several, none of them the parameter's.
    is_pattern = Link.TUPLE in links or Link.CONTEXTUAL in links
    bound = (at for at in code.names_between(*span) if max(code.links_of(at), default=0) >= Link.LOCAL)
    name = "" if is_pattern else code.name(next(bound, -1))
    label = name
    if labels := links.get(Link.LABEL):
        label = code.name(labels[0][0]).removeprefix("_" if labels[0][1] - labels[0][0] == 1 else "")
        kind = Kind.ORDINARY if code.rules.requires_labels else Kind.NAMED
    for link, marked in (
        (Link.KEYWORDS, Kind.KEYWORDS),
        (Link.REST, Kind.REST),
        (Link.RECEIVER, Kind.RECEIVER),
    ):
        kind = marked if link in links else kind
    return Parameter(span, name, label, kind, Link.OPTIONAL in links)


def arguments(code: Code, call: Span) -> tuple[Argument, ...] | None:
    """None where they are not written, as in `Type::method`, or not recorded."""
    links = code.links(*call)
    if Link.PASSED not in links and Link.TRAILING not in links:
        return None
    found = [_argument(code, span) for span in sorted(set(links.get(Link.PASSED, ())))]
    if code.rules.passes_trailing_function:
        found += [Argument(span, "", False, True) for span in sorted(set(links.get(Link.TRAILING, ())))]
    return tuple(found)


def arguments_of(code: Code, start: int) -> tuple[Argument, ...] | None:
    """Of the call whose callee is the name at a place. None if there is none."""
    call = code.call_of(start + len(code.name(start)))
    return None if call is None else arguments(code, call)


def _argument(code: Code, span: Span) -> Argument:
    first = code.links_of(span[0])
    if Link.KEY in first and not first[Link.KEY]:
        return Argument(next(iter(first.get(Link.VALUE, ())), span), code.name(span[0]), False, False)
    return Argument(span, "", Link.SPREAD in code.links(*span), False)


def match(
    signature: tuple[Parameter, ...],
    given: tuple[Argument, ...],
    *,
    by_labels: bool = False,
    passes_receiver: bool = False,
) -> list[Parameter | None] | Misfit:
    """The parameter that each argument goes to, which is None from a spread on.

    `by_labels` is the family's `requires_labels`. With `passes_receiver` the first argument is the receiver,
    as in `Type.method(value)`.
    """
    free = [each for each in signature if passes_receiver or each.kind != Kind.RECEIVER]
    if by_labels:
        return _match_in_order(free, given)
    labels = {argument.label for argument in given if argument.label}
    matched: list[Parameter | None] = []
    spread = False
    for argument in given:
        spread |= argument.is_spread
        if argument.label:
            choices = [each for each in free if each.label == argument.label and each.kind != Kind.KEYWORDS]
            choices += [each for each in free if each.kind == Kind.KEYWORDS]
            if not choices:
                is_taken = any(each and each.label == argument.label for each in matched)
                return Misfit(
                    f"passes {argument.label} twice"
                    if is_taken
                    else f"passes {argument.label}, which is no parameter"
                )
        elif spread:
            matched.append(None)
            continue
        elif argument.is_trailing:
            choices = [each for each in free[-1:] if each.label not in labels]
        else:
            choices = [each for each in free if each.kind not in (Kind.NAMED, Kind.KEYWORDS)]
        if not choices:
            return Misfit("passes too many arguments")
        matched.append(choices[0])
        if choices[0].kind not in (Kind.REST, Kind.KEYWORDS):
            free.remove(choices[0])
    return matched if spread else _lacking(free) or matched


def _match_in_order(free: list[Parameter], given: tuple[Argument, ...]) -> list[Parameter | None] | Misfit:
    matched: list[Parameter | None] = []
    for argument in given:
        if (
            matched
            and (last := matched[-1])
            and last.kind == Kind.REST
            and not (argument.label or argument.is_trailing)
        ):
            matched.append(last)
            continue
        # A trailing function has no label, and goes to the next parameter that needs a value, or the last.
        while (
            free
            and not free[0].is_required
            and (len(free) > 1 if argument.is_trailing else free[0].label != argument.label)
        ):
            del free[0]
        if not free:
            return Misfit(
                f"passes {argument.label}, which is no parameter"
                if argument.label
                else "passes too many arguments"
            )
        if not argument.is_trailing and free[0].label != argument.label:
            return Misfit(f"lacks {free[0].label or free[0].name}")
        matched.append(free.pop(0))
    return _lacking(free) or matched


def _lacking(free: list[Parameter]) -> Misfit | None:
    names = [each.name or "an argument" for each in free if each.is_required]
    return Misfit(f"lacks {', '.join(names)}") if names else None


def misfit(code: Code, start: int, signature: tuple[Parameter, ...]) -> str | None:
    """Why the call at a name does not fit a signature: empty if it does, and None if that cannot be told."""
    given = arguments_of(code, start)
    if given is None:
        return None
    outcome = match(signature, given, by_labels=code.rules.requires_labels)
    if (
        isinstance(outcome, Misfit)
        and signature[:1]
        and signature[0].kind == Kind.RECEIVER
        and _is_on_type(code, start)
    ):
        outcome = match(signature, given, passes_receiver=True)
    if isinstance(outcome, Misfit):
        return outcome.reason
    return None if any(argument.is_spread for argument in given) else ""


def _is_on_type(code: Code, start: int) -> bool:
    """Whether a call looks like `Type.method(value)`, and not like that of a constructor."""
    heads = (code.head(span) for span in code.links_of(start).get(Link.MEMBER, ()))
    is_method = not code.name(start)[:1].isupper() or code.language.overloads
    return is_method and any(head is not None and code.name(head).lstrip("_")[:1].isupper() for head in heads)
