"""What the settings, and caution about secrets, say of a path."""

import codecs
import re
from collections.abc import Iterable

from whereat.analysis.decoding import is_private_key
from whereat.analysis.detection import known_languages, language_of
from whereat.analysis.extraction import DOCUMENT_LANGUAGES, NO_READER, has_reader
from whereat.globs import Globs
from whereat.protocol.errors import WhereatError
from whereat.protocol.reasons import Reason
from whereat.settings import Settings

_KEY_FILE = re.compile(r"id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|.*\.(?:p12|pfx|ppk|jks)", re.I)
_UNTRACKED_SECRET = re.compile(
    r"\.env(?!.*\.(?:example|sample|template|dist)$)(?:\..*)?|.*\.(?:env|pem|key)"
    r"|\.(?:envrc|netrc|npmrc|pypirc|pgpass|git-credentials)",
    re.I,
)


class Rules:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.max_bytes = settings.max_file_bytes
        self.fingerprint = repr((settings.include, settings.max_file_bytes))
        self.readers = tuple(filter(has_reader, DOCUMENT_LANGUAGES))
        self._missed_readers: frozenset[str] = frozenset()
        self._include = _globs(settings.include, "include")
        self._exclude = _globs(settings.exclude, "exclude")
        self._languages = [
            (_globs([g], "languages"), _language(name)) for g, name in settings.languages.items()
        ]
        self._encodings = [
            (_globs([g], "encodings"), _encoding(name)) for g, name in settings.encodings.items()
        ]
        self._included_names = {glob.rpartition("/")[2] for glob in settings.include}
        # The literal start of each glob that names folders.
        self._included_starts = [re.split(r"[*?\[]", g.lstrip("/"))[0] for g in settings.include if "/" in g]

    def includes(self, path: str) -> bool:
        return self._include.match(path)

    def includes_from(self, folder: str) -> bool:
        """Whether `include` reaches into an ignored folder. As with `!` in git, a bare name does not."""
        folder += "/"
        return any(folder.startswith(start) or start.startswith(folder) for start in self._included_starts)

    def names(self, path: str) -> bool:
        """Whether `include` has a file by its own name, which alone lets a secret in."""
        return path.rpartition("/")[2] in self._included_names and self.includes(path)

    def refusal(self, path: str, tracked: bool) -> Reason | None:
        if self._exclude.match(path) and not self.includes(path):
            return Reason.EXCLUDED
        name = path.rpartition("/")[2]
        secret = _KEY_FILE.fullmatch(name) or (not tracked and _UNTRACKED_SECRET.fullmatch(name))
        return Reason.SECRET if secret and not self.names(path) else None

    def refusal_of_bytes(self, path: str, data: bytes) -> Reason | None:
        return self.refusal_of_content(path, len(data), is_private_key(data))

    def refusal_of_content(self, path: str, size: int, secret: bool) -> Reason | None:
        if size > self.max_bytes:
            return Reason.TOO_LARGE
        return Reason.SECRET if secret and not self.names(path) else None

    def reading(self, path: str) -> tuple[str, str]:
        """The encoding and the language to read a path in; empty where its bytes must tell."""
        language = (self._languages and _last_match(self._languages, path)) or language_of(path)
        if language not in DOCUMENT_LANGUAGES:
            return _last_match(self._encodings, path) if self._encodings else "", language
        if language in self.readers:
            return language, language
        self._missed_readers |= {language}
        return NO_READER, language

    def has_new_readers(self) -> bool:
        """Whether the library for a document that had to be skipped has been installed since."""
        return any(map(has_reader, self._missed_readers))


def _globs(lines: Iterable[str], key: str) -> Globs:
    try:
        return Globs(lines)
    except ValueError as error:
        hint = "In config.toml or .whereat.toml, write it as a line of a .gitignore."
        raise WhereatError("bad_settings", f"A glob in `{key}` is malformed: {error}.", hint) from error


def _last_match(table: list[tuple[Globs, str]], path: str) -> str:
    return next((value for globs, value in reversed(table) if globs.match(path)), "")


def _language(name: str) -> str:
    if name not in known_languages():
        raise WhereatError(
            "bad_settings",
            f"The setting `languages` names an unknown language, `{name}`.",
            f"In config.toml or .whereat.toml, use one of: {', '.join(known_languages())}.",
        )
    return name


def _encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, ValueError) as error:
        raise WhereatError(
            "bad_settings",
            f"The setting `encodings` names an unknown encoding, `{name}`.",
            "In config.toml or .whereat.toml, use a name such as utf-8, latin-1, gbk or shift_jis.",
        ) from error
    return codecs.lookup(name).name
