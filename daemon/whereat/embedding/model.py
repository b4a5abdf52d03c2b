"""Which embedding model is wanted, where its files are, and how they are fetched and checked."""

import functools
import hashlib
import os
import re
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta

from whereat import settings as user_settings
from whereat.protocol import optional
from whereat.protocol.errors import WhereatError

DEFAULT_NAME = "Xenova/all-MiniLM-L6-v2"
TOKENIZER = "tokenizer.json"
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_DEFAULT_NETWORK = "onnx/model_quantized.onnx"
DEFAULT_DIGESTS = (
    "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
)
_USUAL_NETWORKS = (_DEFAULT_NETWORK, "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_SHA256 = re.compile(r"[0-9a-f]{64}")

REMEDY = (
    "Run `whereat model fetch`. With no network, run `whereat model export FILE` on another machine "
    "and `whereat model install FILE` here."
)


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path


class ModelSettings(msgspec.Struct, frozen=True):
    """The table `[model]`. `name` is a name on the Hugging Face hub, or a folder's absolute path."""

    enabled: bool = True
    name: str = DEFAULT_NAME
    revision: str = ""
    file: str = ""
    pooling: Literal["mean", "cls", "last"] = "mean"
    query_prefix: str = ""
    document_prefix: str = ""
    dimension: Annotated[int, Meta(ge=0, le=8192)] = 0
    max_tokens: Annotated[int, Meta(ge=8, le=8192)] = 128

    @property
    def is_folder(self) -> bool:
        return not _HUB_NAME.fullmatch(self.name)

    @property
    def hub_revision(self) -> str:
        return self.revision or (_DEFAULT_REVISION if self.name == DEFAULT_NAME else "main")

    @property
    def networks(self) -> tuple[str, ...]:
        """The ONNX files to look for, best first."""
        if self.file:
            return (self.file,)
        return (_DEFAULT_NETWORK,) if self.name == DEFAULT_NAME else _USUAL_NETWORKS

    @property
    def is_pinned(self) -> bool:
        return (self.name, self.hub_revision, *self.networks) == (
            DEFAULT_NAME,
            _DEFAULT_REVISION,
            _DEFAULT_NETWORK,
        )

    @property
    def identity(self) -> str:
        """Changes whenever vectors would. It follows the files' contents: read it once they are here."""
        source: tuple[str, ...] = DEFAULT_DIGESTS
        if not self.is_pinned:
            files = locate(self)
            source = tuple(map(digest, files)) if files else (self.name, self.revision, self.file)
        recipe = (*source, self.pooling, self.document_prefix, self.dimension, self.max_tokens)
        return hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]


def configured() -> ModelSettings:
    settings = user_settings.section("model", ModelSettings, "WHEREAT_MODEL_")
    return msgspec.structs.replace(settings, enabled=False) if optional.MODEL.absence() else settings


def why_off() -> WhereatError:
    """For settings that are not `enabled`."""
    hint = "Remove `enabled = false` under [model], or unset WHEREAT_MODEL_ENABLED."
    return optional.MODEL.absence() or WhereatError("no_model", "The embedding model is turned off.", hint)


def folder_of(settings: ModelSettings) -> Path:
    """Where the model's files are, or would be. Asking the hub's library would cost its import."""
    if settings.is_folder:
        return Path(os.path.expanduser(settings.name))
    variable = os.environ.get
    home = variable("HF_HOME") or os.path.join(variable("XDG_CACHE_HOME") or "~/.cache", "huggingface")
    cache = variable("HF_HUB_CACHE") or variable("HUGGINGFACE_HUB_CACHE") or os.path.join(home, "hub")
    top = Path(os.path.expandvars(os.path.expanduser(cache)), "models--" + settings.name.replace("/", "--"))
    try:
        return top / "snapshots" / (top / "refs" / settings.hub_revision).read_text().strip()
    except OSError:
        return top / "snapshots" / settings.hub_revision


def locate(settings: ModelSettings) -> ModelFiles | None:
    """The model's files if they are on this machine. It reads none of them."""
    folder = folder_of(settings)
    if folder.is_absolute() and os.path.isfile(folder / TOKENIZER):
        for name in settings.networks:
            if os.path.isfile(folder / name):
                return ModelFiles(folder / name, folder / TOKENIZER)
    return None


def require(settings: ModelSettings) -> ModelFiles:
    """The model's files, checked, with no network."""
    if files := locate(settings):
        return verify(files, settings)
    if not settings.is_folder:
        raise WhereatError("no_model", f"{settings.name} is not downloaded.", REMEDY)
    raise WhereatError(
        "no_model",
        f"{settings.name} is no folder with {TOKENIZER} and {' or '.join(settings.networks)}.",
        "Set `name` under [model] to such a folder's absolute path, or to OWNER/NAME on the hub.",
    )


def fetch(settings: ModelSettings, failed: bool = False) -> ModelFiles:
    """As `require`, but what is missing is downloaded, and what arrives damaged once more.

    If the model has `failed` to load, a file that no hash vouches for counts as damaged.
    """
    for _ in range(0 if settings.is_folder else 2):
        files = locate(settings)
        verdicts = _verdicts(files, settings) if files else {}
        doubted = [path for path, sound in verdicts.items() if sound is False or (failed and not sound)]
        if files and not doubted:
            return files
        _download(settings, doubted)
        failed = False
    return require(settings)


def verify(files: ModelFiles, settings: ModelSettings) -> ModelFiles:
    for path, sound in _verdicts(files, settings).items():
        if sound is False:
            raise damaged(path, settings, "its hash is wrong")
    return files


def _verdicts(files: ModelFiles, settings: ModelSettings) -> dict[Path, bool | None]:
    """Whether each file has the pinned hash, or the one that the hub named it by. None if it has no name."""
    verdicts = {}
    for path, pinned in zip(files, DEFAULT_DIGESTS, strict=True):
        # Only the first link: with Xet, a second leads to a file that is named by another kind of hash.
        named = path.readlink().name if path.is_symlink() and not settings.is_folder else ""
        expected = pinned if settings.is_pinned else named
        verdicts[path] = digest(path) == expected if _SHA256.fullmatch(expected) else None
    return verdicts


def damaged(path: Path, settings: ModelSettings, why: str) -> WhereatError:
    if settings.is_folder:
        return WhereatError("no_model", f"Cannot use {path}: {why}.", "Put a sound copy of the file there.")
    return WhereatError("no_model", f"The model's file {path.name} is damaged: {why}.", REMEDY)


def digest(path: Path) -> str:
    """The file's SHA-256, or empty if it cannot be read."""
    try:
        found = path.stat()
        return _digest(path, (found.st_size, found.st_mtime_ns, found.st_ctime_ns))
    except OSError:
        return ""


@functools.lru_cache(16)
def _digest(path: Path, stamp: tuple[int, ...]) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _download(settings: ModelSettings, again: list[Path]) -> None:
    """Other programs share the hub's cache, so only the hub's library replaces a file there."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    def get(name: str) -> Path | None:
        folder = folder_of(settings)
        try:
            return Path(
                hf_hub_download(
                    settings.name,
                    name,
                    revision=settings.hub_revision,
                    cache_dir=folder.parents[2],
                    force_download=folder / name in again,
                )
            )
        except RemoteEntryNotFoundError:
            return None
        # The hub's library lets its HTTP client's errors through, and they share no base class.
        except Exception as error:
            reason = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise WhereatError("no_model", f"Cannot download {settings.name}: {reason}.", REMEDY) from error

    if not (get(TOKENIZER) and any(map(get, settings.networks))):
        raise WhereatError(
            "no_model",
            f"{settings.name} does not have both {TOKENIZER} and {' or '.join(settings.networks)}.",
            "Choose a model that is published as ONNX, and name its file with `file` under [model].",
        )
