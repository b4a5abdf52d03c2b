"""Encrypts the credentials that the database holds, with a key that it does not."""

import base64
import contextlib
import hashlib
import os
import secrets
import tempfile
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken

from whereat.gateway import settings
from whereat.protocol.errors import WhereatError

_REMEDY = "Set WHEREAT_SECRET_KEY to one random value on every node, such as that of `openssl rand -hex 32`."


def seal(text: str) -> str:
    return text and _cipher().encrypt(text.encode()).decode()


def unseal(sealed: str) -> str:
    try:
        return sealed and _cipher().decrypt(sealed).decode()
    except InvalidToken as error:
        message = "Stored credentials were encrypted with another secret key."
        hint = "Put the earlier WHEREAT_SECRET_KEY back, or enter the credentials again."
        raise WhereatError("bad_settings", message, hint) from error


def _cipher() -> Fernet:
    configured = settings.configured()
    if configured.database_url and not configured.secret_key:
        raise WhereatError("bad_settings", "Credentials in PostgreSQL need a secret key.", _REMEDY)
    secret = configured.secret_key or _own_secret()
    return Fernet(base64.urlsafe_b64encode(hashlib.sha256(secret.encode()).digest()))


def _own_secret() -> str:
    file = Path(settings.data_folder(), "secret-key")
    if not file.exists():
        # A link appears whole, and never replaces the key that another process has just made.
        with tempfile.NamedTemporaryFile("w", dir=file.parent) as draft, contextlib.suppress(FileExistsError):
            print(secrets.token_hex(32), file=draft, flush=True)
            os.fsync(draft.fileno())
            os.link(draft.name, file)
    return file.read_text().strip()
