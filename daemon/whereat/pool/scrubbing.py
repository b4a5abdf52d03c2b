"""Takes secrets and e-mail addresses out of a question, before anything else sees it.

Four searches give spans of text: the known forms of tokens and credentials; a value after a word such as
"password", unless it is a plain word; random-looking runs; and the user's own provider keys. Overlapping
spans are merged, and each is replaced by `MARK`.
"""

import re
import unicodedata
from dataclasses import dataclass

from whereat.pool.randomness import is_random
from whereat.pool.settings import PoolSettings
from whereat.pool.text import without_controls

MARK = "[redacted]"

_PRIVATE_KEY = (
    r"-{4,5} ?BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-{4,5}(?s:.*?)(?:-{4,5} ?END [A-Z0-9 ]+-{4,5}|\Z)"
    r"|PuTTY-User-Key-File-\d(?s:.*)"
)
_TOKENS = (
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}",
    r"gh[pousr]_\w{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|ptt)-[\w.-]{16,}",
    r"(?:xox[a-z]|xapp)-[\w-]{10,}",
    r"sk-(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|sk-[\w-]*[A-Za-z0-9]{20}[\w-]*",
    r"[spr]k_(?:live|test)_\w{10,}|whsec_[\w+/=]{16,}",
    r"AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}",
    r"(?:npm|hf|gsk|r8|shp(?:at|ss|ca|pa)|do[opr]_v1|lin_api|sbp|ntn)_[A-Za-z0-9]{28,}",
    r"pypi-AgE[\w-]{20,}|tvly-[\w-]{16,}|dckr_pat_[\w-]{20,}|hv[sb]\.[\w-]{20,}",
    r"(?:SK|AC|key-|dapi)[0-9a-f]{32}|[0-9a-f]{32}-us\d+|AGE-SECRET-KEY-1\w+",
    r"SG\.[\w-]{16,}\.[\w-]{16,}|eyJ[\w-]{8,}\.[\w-]{2,}\.[\w.-]*|\d{8,10}:AA[\w-]{30,}",
    r"\$(?:2[aby]|argon2\w+|[156y])\$[\w$./+=,]{20,}",
)
_NAME = (
    r"(?:pass(?:word|wd|phrase)|pwd|(?<![a-z])pass|secret|token|credentials?|(?<![a-z])(?:auth|sig)|signature"
    r"|(?:api|access|account|private|secret|signing|encryption|license|master|app|auth|subscription)[ _-]?key"
    r"|(?-i:_KEY)|session_?id)(?:_?(?:base|hash|value|id|\d+))?"
)
_QUOTED = r"""\\"[^"]+?\\"|"(?:\\.|[^"\\])+"|'(?:\\.|''|[^'\\])+'|`[^`]+`|“[^”]+”"""
_VALUE = rf"(?P<secret>{re.escape(MARK)}|{_QUOTED}|\S+)"
_WITH_DIGIT = r"(?P<secret>(?=[^\s\d]*\d)\S{8,})"

# A pattern's group `secret`, or else all of its match, is removed.
BY_FORM = [
    re.compile(pattern)
    for pattern in (
        _PRIVATE_KEY,
        # Host and user go with the password: they name the user's own systems.
        r"(?i)(?<=://)(?P<secret>[^\s/:@]*:(?!\d+/)\S+@[^\s\"'`]+|[^\s/@]{16,}@[^\s\"'`]+)",
        r"(?i)\b(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?P<secret>\S+)",
        rf"(?<![A-Za-z0-9])(?:{'|'.join(_TOKENS)})",
        r"(?i)\bauthorization[\"']?\s*[:=]\s*[\"']?(?:bearer|basic|token)\s+(?P<secret>[^\s\"']{6,})",
        rf"(?i)\bbearer\s+{_WITH_DIGIT}",
    )
]
# What stands beside these values says that they are secret.
BY_NAME = [
    re.compile(pattern)
    for pattern in (
        r"(?i)\bcookie:\s*(?P<secret>[\w.-]+=[^\s;]+(?:;\s*[\w.-]+=[^\s;]+)*)",
        r"(?<!\S)(?:-u|--user)[ =][\"']?(?!\d+:\d)(?P<secret>[^\s:$]+:\S+)",
        r"\b(?:mysql\w*|mariadb)\b[^\n]{0,200}? -p(?P<secret>\S+)",
        r"\b(?:sshpass|(?:docker|podman) login\b[^\n]{0,200}?) -p ?(?P<secret>\S+)",
        rf"(?i)(?:password|identified by)\s+(?P<secret>{_QUOTED})",
        rf"(?i)<\w*{_NAME}>(?P<secret>[^<]+)</",
        rf"(?im){_NAME}:[ \t]*[|>][+-]?[ \t]*\n(?P<secret>(?:[ \t]+\S.*\n?)+)",
        rf"(?im)^[ \t]+[\w.-]*{_NAME}:[ \t]+(?P<secret>\S.*)$(?=\n)",
        rf"(?i){_NAME}\\?[\"'\]]*[ \t]*(?::=|=>|=(?!=))[ \t]*{_VALUE}",
        rf"(?i){_NAME}\\?[\"']\s*:\s*{_VALUE}",
        rf"(?i)(?:pass(?:word|wd|phrase)|[_-]{_NAME}|api[_-]?key)[ \t]*:(?!:)\s*{_VALUE}",
    )
]
_ADDRESS = re.compile(r"(?<![\w.%+-])(?!git@)[\w.%+-]+(?:@|%40)(?!\dx\.)(?:[^\W_][\w-]*\.)+[^\W\d_]{2,}\b")
# "Unexpected token: punc" and "my password is wrong" are prose, so here a value must not be a plain word.
_DOUBTFUL = re.compile(
    rf"(?i)(?:{_NAME}|\bkey)(?:[ \t]*[:=](?![:=])\s*|[ \t]+(?:(?:is|was)[ \t]+)?)"
    rf"(?=(?P<secret>{_QUOTED}|\S+))"
)
_OPTION = re.compile(rf"(?i)(?<!\S)--[\w-]*{_NAME}[ \t]+(?!-|(?:flag|option|argument)\b){_VALUE}")
NO_VALUE = re.compile(
    r"(?i)[\"']?(?:true|false|null|none|nil|str|string|\$\{?[A-Z_]+\}?|\$?\{\{.*|<\w+>|\*+|[|>{\[]-?"
    r"|(?:os\.environ|os\.getenv|process\.env)\b[^,]*)[\"']?[,;)}?]*"
)
_TERM_OF_ART = re.compile(
    r"(?i)v?\d+(?:\.[\dx]+)+|[a-z]+(?:[-_./](?:[a-z]+\d{0,3}|\d{1,3}))+"
    r"|(?:sha|aes|rsa|ecdsa|[hrep]s|ed|x|base|utf|oauth|pkcs|pbkdf|argon|u?int|rfc|python|win)\d{1,5}[a-z]{0,3}"
)

RUN = re.compile(r"[A-Za-z0-9+/_-]+={0,2}")


@dataclass(frozen=True)
class Scrubbed:
    text: str
    redactions: int
    dense: bool  # So much of it was secret that it is answered, but never stored.


def scrub(question: str, settings: PoolSettings) -> Scrubbed:
    text = unicodedata.normalize("NFKC", without_controls(question)).strip()
    spans = [
        match.span(match.lastgroup or 0)
        for pattern in (*BY_FORM, *BY_NAME, _ADDRESS, _OPTION)
        for match in pattern.finditer(text)
        if not NO_VALUE.fullmatch(match[match.lastgroup or 0])
    ]
    spans += [match.span("secret") for match in _DOUBTFUL.finditer(text) if is_password(match["secret"])]
    spans += [match.span() for match in RUN.finditer(text) if is_random(match[0], settings)]
    spans += [match.span() for key in _own_keys(settings) for match in re.finditer(re.escape(key), text)]

    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept.append(text[position:start])
        position = max(position, end)
    count, text = len(kept), MARK.join([*kept, text[position:]])
    share = count / max(1, len(text.split()))
    return Scrubbed(text, count, count >= settings.dense_secret_count or share > settings.dense_secret_share)


def _own_keys(settings: PoolSettings) -> list[str]:
    keys = (settings.brave_api_key, settings.tavily_api_key, settings.exa_api_key, settings.llm_api_key)
    return [key for key in keys if len(key) >= 12]


def is_password(value: str) -> bool:
    value = value.strip("\"'`.,;:?!()")
    wordlike = not re.search(r"\d|\w[!@#$%^&*]+\w", value) or _TERM_OF_ART.fullmatch(value)
    return len(value) >= 6 and not wordlike and "://" not in value
