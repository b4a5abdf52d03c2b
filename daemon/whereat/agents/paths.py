"""Turns the paths and globs that agents write into the socket's globs, which read as a .gitignore's lines."""

import os
import re
from fnmatch import fnmatchcase

_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_SPECIAL = re.compile(r"[\[\]*?\\]")
# Each pair of braces multiplies the globs, and the daemon tries every one on every path.
_MOST_EXPANSIONS = 256


def is_glob(path: str) -> bool:
    """Brackets alone are more often part of a name, as in `app/[id]/page.tsx`."""
    return "*" in path or "?" in path or bool(_BRACES.search(path))


def combined(places: list[str], globs: list[str], excluded: list[str]) -> list[str]:
    """One list for the files that are in one of the places, match one of the globs, and are not excluded."""
    unwanted = [each for each in places + globs if each.startswith("!")]
    unwanted += ["!" + each.removeprefix("!") for each in excluded]
    if not globs:
        return places + unwanted[len(unwanted) - len(excluded) :]
    places, globs = ([each for each in some if not each.startswith("!")] for some in (places, globs))
    return ([_below(place, glob) for place in places for glob in globs] or places + globs) + unwanted


def _below(place: str, glob: str) -> str:
    folder, glob = place.removesuffix("/**").rstrip("/").removeprefix("./"), glob.removeprefix("./")
    name = glob.removeprefix("**/")
    if folder in ("", ".") or glob.startswith(folder + "/"):
        return glob
    if any(fnmatchcase(os.path.basename(folder), each) for each in _expanded(name) if "." in each):
        return place
    return f"{folder}/**/{name.lstrip('/')}"


def from_top(root: str, path: str) -> str | None:
    """An absolute path inside the root, by whatever link, as it is from there. None for any other."""
    if not (os.path.isabs(root) and os.path.isabs(path)):
        return None
    for spelling in (os.path.normpath(path), os.path.realpath(path.replace("\0", ""))):
        if spelling == root or spelling.startswith(root + "/"):
            return spelling[len(root) + 1 :]
    return None


def as_globs(root: str, path: str) -> list[str]:
    """The globs that one path or glob stands for."""
    negation, path = ("!", path[1:]) if path.startswith("!") else ("", path)
    if (inside := from_top(root, path)) is not None:
        path = "/" + inside if inside else "."
    if path in (".", "./"):
        return [negation + "**"]
    spellings = [*_expanded(path), _SPECIAL.sub(r"\\\g<0>", path) if not is_glob(path) else path]
    return [negation + each for each in dict.fromkeys(spellings)]


def _expanded(glob: str) -> list[str]:
    """`*.{ts,tsx}` as `*.ts` and `*.tsx`."""
    done, waiting = list[str](), [glob]
    while waiting and len(done) + len(waiting) < _MOST_EXPANSIONS:
        if braces := _BRACES.search(each := waiting.pop()):
            before, after = each[: braces.start()], each[braces.end() :]
            waiting += [before + choice.strip() + after for choice in braces[1].split(",")]
        else:
            done.append(each)
    return done + waiting
