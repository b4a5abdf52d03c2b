"""Carries a model to a machine with no network, as one zip file."""

import shutil
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from whereat.embedding import model
from whereat.embedding.model import ModelFiles, ModelSettings
from whereat.protocol.errors import WhereatError

_VERSION = 1
_MANIFEST = "whereat-model.json"
_MEMBERS = ("network.onnx", model.TOKENIZER)
# These become parts of paths, so none may start with a dot or a slash.
_Part = Annotated[str, Meta(pattern=r"^\w[\w.-]*\Z")]
_Parts = Annotated[str, Meta(pattern=r"^\w[\w.-]*(/\w[\w.-]*)*\Z")]


class _Manifest(msgspec.Struct):
    version: int
    name: _Parts
    revision: _Parts
    commit: _Part
    file: _Parts
    digests: tuple[str, str]


def write(settings: ModelSettings, files: ModelFiles, target: Path) -> None:
    if settings.is_folder:
        raise WhereatError("bad_request", f"The model is the folder {settings.name}.", "Copy that folder.")
    folder = model.folder_of(settings)
    digests = model.digest(files.network), model.digest(files.tokenizer)
    file = files.network.relative_to(folder).as_posix()
    manifest = _Manifest(_VERSION, settings.name, settings.hub_revision, folder.name, file, digests)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        with zipfile.ZipFile(written := Path(scratch, "model.zip"), "w", strict_timestamps=False) as archive:
            archive.writestr(_MANIFEST, msgspec.json.encode(manifest))
            for path, member in zip(files, _MEMBERS, strict=True):
                archive.write(path, member)
        written.replace(target)


def install(source: Path) -> tuple[ModelSettings, ModelFiles]:
    """Puts the model where a download would have. Nothing there is replaced until all is checked."""
    try:
        with zipfile.ZipFile(source) as archive:
            return _unpack(archive, msgspec.json.decode(archive.read(_MANIFEST), type=_Manifest))
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError, ValueError, RuntimeError) as error:
        raise WhereatError(
            "bad_request",
            f"{source} is not a sound model file: {error}.",
            "Write it again with `whereat model export FILE`, by the same version of whereat.",
        ) from error


def _unpack(archive: zipfile.ZipFile, manifest: _Manifest) -> tuple[ModelSettings, ModelFiles]:
    settings = ModelSettings(name=manifest.name, revision=manifest.commit, file=manifest.file)
    if manifest.version != _VERSION or settings.is_folder:
        raise ValueError(f"it is of format {manifest.version}, for {manifest.name}")
    folder = model.folder_of(settings)
    files = ModelFiles(folder / manifest.file, folder / model.TOKENIZER)
    files.network.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        digests = model.DEFAULT_DIGESTS if settings.is_pinned else manifest.digests
        for member, digest in zip(_MEMBERS, digests, strict=True):
            with archive.open(member) as stream, Path(scratch, member).open("wb") as copy:
                shutil.copyfileobj(stream, copy)
            if model.digest(Path(scratch, member)) != digest:
                raise ValueError(f"the hash of {member} is wrong")
        for member, path in zip(_MEMBERS, files, strict=True):
            Path(scratch, member).replace(path)
    if manifest.revision != manifest.commit:
        reference = folder.parents[1] / "refs" / manifest.revision
        reference.parent.mkdir(parents=True, exist_ok=True)
        reference.write_text(manifest.commit)
    return settings, files
