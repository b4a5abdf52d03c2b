"""Reads settings from the user's file, a repository's file and WHEREAT_* variables, in that order."""

import functools
import os
import tomllib
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from whereat.protocol import places
from whereat.protocol.errors import WhereatError
from whereat.protocol.worktrees import real_path

REPOSITORY_FILE = ".whereat.toml"
_SECTIONS = ("repository", "model", "pool", "gateway", "log")
_HARMLESS = ("include", "exclude", "languages", "encodings")
_MIB = 1024 * 1024

S = TypeVar("S", bound=msgspec.Struct)


class Settings(msgspec.Struct, frozen=True):
    """What is indexed, and with how much effort."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    languages: dict[str, str] = {}
    encodings: dict[str, str] = {}
    submodules: bool = True
    max_file_bytes: Annotated[int, Meta(ge=1, le=64 * _MIB)] = 4 * _MIB
    parse_seconds: Annotated[float, Meta(gt=0, le=3600)] = 20
    vector_budget: Annotated[int, Meta(ge=0)] = 200_000
    edge_budget: Annotated[int, Meta(ge=0)] = 64 * _MIB
    watcher: Literal["auto", "watchdog", "polling", "none"] = "auto"
    workers: Annotated[int, Meta(ge=0, le=256)] = 0
    worker_idle_seconds: Annotated[float, Meta(gt=0, le=1e6)] = 60
    standby_worker: bool = True
    idle_seconds: Annotated[float, Meta(gt=0, le=1e9)] = 3600
    grace_days: Annotated[float, Meta(ge=0)] = 7
    allow_broad_root: bool = False
    python_environment: str = ""


def load(root: str | None = None) -> Settings:
    """The settings in force, for the daemon as a whole or for one worktree or collection."""
    own = os.path.join(root, REPOSITORY_FILE) if root else None
    return _load(root, _stamped(places.config_file()), own and _stamped(own))


def load_or_default() -> Settings:
    """For background work, which has nobody to report a bad file to. Requests report it."""
    try:
        return load()
    except WhereatError:
        return Settings()


def section(name: str, kind: type[S], prefix: str = "WHEREAT_") -> S:
    """The table `name` of the user's file as a `kind`; the variable `prefix` + KEY overrides a key."""
    return _section(name, kind, prefix, _stamped(places.config_file()))  # type: ignore[return-value]


_Stamped = tuple[str, tuple[int, ...] | None]


def _stamped(path: str) -> _Stamped:
    try:
        found = os.stat(path)
    except OSError:
        return path, None
    return path, (found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino)


@functools.lru_cache(64)
def _load(root: str | None, user: _Stamped, own: _Stamped | None) -> Settings:
    table = _read(user)
    values = _checked({key: table[key] for key in table if key not in _SECTIONS}, Settings, user[0])
    for path, overrides in _table(table, "repository", user[0]).items():
        checked = _checked(overrides, Settings, f'{user[0]}, [repository."{path}"]')
        if real_path(os.path.expanduser(path)) == root:
            values |= checked
    # A link could point a stranger's repository at any file of the user's.
    if own and not os.path.islink(own[0]):
        values |= _within(values, _checked(_read(own), Settings, own[0], _HARMLESS))
    return Settings(**values | _variables(Settings, "WHEREAT_"))


def _within(user: dict[str, Any], repository: dict[str, Any]) -> dict[str, Any]:
    """A repository's globs add to the user's, and come first, so that what the user excludes stays out."""
    include, exclude = user.get("include", ()), user.get("exclude", ())
    if theirs := repository.get("include"):
        include = (*theirs, *("!" + glob for glob in exclude if not glob.startswith("!")), *include)
    return repository | {"include": include, "exclude": (*repository.get("exclude", ()), *exclude)}


@functools.lru_cache(64)
def _section(name: str, kind: type[msgspec.Struct], prefix: str, user: _Stamped) -> msgspec.Struct:
    values = _checked(_table(_read(user), name, user[0]), kind, f"{user[0]}, [{name}]")
    return kind(**values | _variables(kind, prefix))


def _read(file: _Stamped) -> dict[str, Any]:
    path, stamp = file
    if stamp is None or not os.path.isfile(path):
        return {}
    from whereat.analysis.decoding import decode

    try:
        with open(path, "rb") as stream:
            return tomllib.loads(decode(stream.read(_MIB)).text)
    except (OSError, ValueError, RecursionError) as error:
        raise WhereatError("bad_settings", f"{path}: {error}", "Mend the file; it is TOML.") from error


def _table(parent: dict[str, Any], name: str, where: str) -> dict[str, Any]:
    table = parent.get(name, {})
    if not isinstance(table, dict):
        raise WhereatError(
            "bad_settings", f"{where}: `{name}` is not a table.", f"Put its keys under [{name}]."
        )
    return table


def _checked(
    table: object, kind: type[msgspec.Struct], where: str, allowed: tuple[str, ...] = (), strict: bool = True
) -> dict[str, Any]:
    types = {field.name: field.type for field in msgspec.structs.fields(kind)}
    keys = f"The keys allowed there: {', '.join(allowed or types)}."
    if not isinstance(table, dict):
        raise WhereatError("bad_settings", f"{where}: expected a table.", keys)
    values = {}
    for key, value in table.items():
        if key not in (allowed or types):
            raise WhereatError("bad_settings", f"{where}: unknown key `{key}`.", keys)
        try:
            values[key] = msgspec.convert(value, types[key], strict=strict)
        except msgspec.ValidationError as error:
            raise WhereatError(
                "bad_settings",
                f"{where}: bad value for `{key}`: {error}.",
                f"It takes {describe(types[key])}.",
            ) from error
    return values


def _variables(kind: type[msgspec.Struct], prefix: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for field in msgspec.structs.fields(kind):
        if text := os.environ.get(name := prefix + field.name.upper()):
            value = text.split(",") if isinstance(field.default, tuple) else text
            values |= _checked({field.name: value}, kind, name, strict=False)
    return values


def describe(annotation: object) -> str:
    """The values that a type allows, in words."""
    return _describe(msgspec.inspect.type_info(annotation))


def _describe(info: msgspec.inspect.Type) -> str:
    kinds = msgspec.inspect
    match info:
        case kinds.LiteralType(values=values):
            return "one of " + ", ".join(map(str, values))
        case kinds.UnionType(types=types):
            return " or ".join(_describe(each) for each in types if not isinstance(each, kinds.NoneType))
        case kinds.IntType() | kinds.FloatType():
            bounds = (("above", info.gt), ("from", info.ge), ("up to", info.le))
            noun = "a whole number" if isinstance(info, kinds.IntType) else "a number"
            return " ".join([noun, *(f"{word} {bound}" for word, bound in bounds if bound is not None)])
        case kinds.BoolType():
            return "true or false"
        case kinds.CollectionType(item_type=item):
            return f"a list, each item {_describe(item)}"
        case kinds.DictType(value_type=value):
            return f"a table, each value {_describe(value)}"
    return "a string"
