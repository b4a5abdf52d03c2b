"""Turns a name from one form into another, as `getPeakHeat` into `peakHeat` or `heat-gauge` into `HeatGauge`.

A form is a text around one of `{name}`, `{Name}`, `{snake}` and `{kebab}`.
"""

import functools
import re
from collections.abc import Collection, Iterable

from whereat.analysis.languages import LANGUAGES
from whereat.analysis.languages.conventions import Spelling
from whereat.graph.names.model import Definition
from whereat.graph.names.project import Project

_FORM = re.compile(r"(.*)\{(name|Name|snake|kebab)\}(.*)")
_SHAPES = {"name": r"[a-z_]\w*", "Name": r"[A-Z]\w*", "snake": r"[a-z][a-z\d_]*", "kebab": r"[a-z][a-z\d-]*"}
_HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])")


@functools.lru_cache(1 << 12)
def converted(name: str, source: str, target: str) -> str:
    """Empty if the name does not have the form `source`."""
    (before, case, after), (prefix, wanted, suffix) = _parts(source), _parts(target)
    if not (match := re.fullmatch(f"{re.escape(before)}({_SHAPES[case]}){re.escape(after)}", name)):
        return ""
    core = match[1]
    if case in ("snake", "kebab"):
        core = "".join(word.capitalize() for word in re.split("[-_]", core))
    if wanted in ("snake", "kebab"):
        core = _HUMP.sub("_" if wanted == "snake" else "-", core).lower()
    first = core[:1].upper() if wanted == "Name" else core[:1].lower()
    return prefix + first + core[1:] + suffix


def _parts(form: str) -> tuple[str, ...]:
    if not (match := _FORM.fullmatch(form)):
        raise ValueError(f"The spelling `{form}` has none of {{name}}, {{Name}}, {{snake}} and {{kebab}}")
    return match.groups()


def is_in_force(project: Project, spelling: Spelling, definitions: Iterable[Definition]) -> bool:
    """Whether a file that defines the name shows that it uses the framework."""
    return not spelling.marker or any(project[file].occurrences(spelling.marker) for file, _ in definitions)


def written_as(
    project: Project, name: str, definitions: Collection[Definition], kinds: Collection[str]
) -> dict[str, set[str]]:
    """The other names that may mean some definitions, each with the languages that write it so."""
    families = {project.family(file) for file, _ in definitions}
    found: dict[str, set[str]] = {}
    for row in LANGUAGES.values():
        for each in row.conventions.spellings if row.family in families else ():
            if (not each.kinds or not each.kinds.isdisjoint(kinds)) and is_in_force(
                project, each, definitions
            ):
                found.setdefault(converted(name, each.defined, each.written), set()).add(row.name)
    return {written: languages for written, languages in found.items() if written not in ("", name)}
