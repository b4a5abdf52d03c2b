"""Secrets leave a question, and what only looks like one stays."""

import random
import string

import pytest

from whereat.pool.scrubbing import MARK, scrub
from whereat.pool.settings import PoolSettings

SETTINGS = PoolSettings()
ALPHANUMERIC = string.ascii_letters + string.digits


def noise(length, alphabet=ALPHANUMERIC, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


HEX = noise(32, "0123456789abcdef")
WORDY = "hunter" + "2x"


@pytest.mark.parametrize(
    "pieces",
    [
        ("AK", "IA", noise(16, string.ascii_uppercase)),
        ("gh", "p_", "a1" * 18),
        ("github", "_pat_", noise(22), "_", noise(59)),
        ("gl", "pat-", noise(20)),
        ("xo", "xb-", "1234567890-", noise(24)),
        ("s", "k-", "proj-", noise(48)),
        ("s", "k-or-v1-", HEX, HEX),
        ("s", "k_live_", noise(24)),
        ("AI", "za", noise(35)),
        ("h", "f_", noise(34, string.ascii_letters)),
        ("S", "K", HEX),
        ("ey", "J", noise(20), ".ey", "J", noise(30), ".", noise(43)),
        (noise(13), "/", noise(7, seed=1), "/", noise(18, seed=2)),
        ("someone", "@", "example.org"),
        ("имя", "@", "пример.example"),
    ],
    ids=lambda pieces: pieces[0],
)
def test_a_known_shape_is_removed_whole(pieces):
    scrubbed = scrub(f"why is {''.join(pieces)} refused by the server?", SETTINGS)
    assert (scrubbed.text, scrubbed.dense) == (f"why is {MARK} refused by the server?", False)


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("password=%s", "swordfish"),
        ("DB_PASSWORD = '%s'", "two words"),
        ('{"password": "%s", "port": 1}', 'a \\" b'),
        ('{\\"password\\":\\"%s\\"}', "swordfish"),
        ("{'clientSecret': '%s'}", "swordfish"),
        ("password: %s", "swordfish"),
        ("db:\n  password: %s\n  port: 1", "correct horse battery"),
        ("secret: |\n  %s\nport: 1", "swordfish"),
        ("token: %s", HEX),
        ("api key %s", HEX),
        ("my password is %s", WORDY),
        ("my password is %s", "hunter" + "2"),
        ("SECRET_KEY_BASE=%s", HEX),
        ("MAPS_KEY=%s", HEX),
        ("X-Api-Key: %s", HEX),
        ("https://example.org/v1?key=%s", HEX),
        ("tool --password %s", "swordfish"),
        ("mysql -u root -p%s", "swordfish"),
        ("curl -u admin:%s example.org", "swordfish"),
        ("<password>%s</password>", "swordfish"),
        ("CREATE USER x IDENTIFIED BY '%s'", "swordfish"),
        ("Authorization: Basic %s", "YTpi" + "Yw=="),
        ("Bearer %s", HEX),
        ("Cookie: a=1; sid=%s", HEX),
        ("postgres://app:%s@db.example/shop", "p@ss/word"),
        ("postgres://app:%s@db/shop", "12345"),
        ("redis://:%s@localhost:6379", "swordfish"),
        ("Server=db;User Id=sa;Pwd=%s;", "swordfish"),
        ("ｐａｓｓ\u200bword=%s", "swordfish"),
        ("-----BEGIN RSA PRIV" + "ATE KEY-----\n%s\n-----END RSA PRIV" + "ATE KEY-----", "swordfish"),
        ("-----BEGIN PRIV" + "ATE KEY-----\n%s", "swordfish"),
    ],
)
def test_a_value_is_removed_by_where_it_stands(form, secret):
    text = scrub(f"it fails with {form % secret} on start", SETTINGS).text
    assert text.startswith("it fails with ") and MARK in text
    assert not any(part in text for part in secret.split() if len(part) > 2)
    assert scrub(text, SETTINGS).text == text


@pytest.mark.parametrize(
    "text",
    [
        f"commit {noise(40, '0123456789abcdef')} broke the build",
        f"image sha256:{HEX}{HEX} not found",
        "v2.14.0-rc.1+build.20240101 and 0.0.0-20210101120000-abcdef123456",
        "x86_64-unknown-linux-gnu, armv7-unknown-linux-musleabihf, riscv64gc-unknown-none-elf",
        "thumbv8m.main-none-eabihf wasm32-wasip1-threads",
        "numpy-2.1.0-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl",
        "AbstractSingletonProxyFactoryBean InternalFrameTitlePaneMaximizeButtonWindowNotFocusedState",
        "XMLHttpRequestEventTarget ERR_SSL_VERSION_OR_CIPHER_MISMATCH TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
        "vkGetPhysicalDeviceQueueFamilyProperties2KHR glGetActiveUniformBlockiv _mm256_maskz_cvtepi32_ps",
        "NSURLSessionWebSocketTask kCVPixelFormatType_420YpCbCr8BiPlanarFullRange Pkcs12SafeContentsBag",
        "/usr/lib/x86_64-linux-gnu/libstdc++.so.6 GLIBCXX_3.4.29",
        "550e8400-e29b-41d4-a716-446655440000 is a UUID",
        "git@github.com:owner/repo.git react@18.2.0 @types/node icon@2x.png",
        "SyntaxError: Unexpected token: punc, or Unexpected token '<'",
        "my password is wrong after a password reset",
        "max_tokens=4096 sorted(items, key=len) if password == other",
        'password=None, token=${GH_TOKEN}, secret=os.environ["S"]',
        "generate a key ed25519, sign the token HS256, hash a password argon2id or password pbkdf2",
        "what does the --password flag do in docker run -u 1000:1000",
        "http://localhost:3000/@vite/client sk-learn-compatible-estimator-interface",
    ],
)
def test_what_only_looks_like_a_secret_stays(text):
    assert scrub(text, SETTINGS).text == text


@pytest.mark.parametrize(
    "alphabet",
    [ALPHANUMERIC, ALPHANUMERIC + "+/", ALPHANUMERIC + "-_", string.ascii_lowercase + string.digits],
    ids=["base62", "base64", "base64url", "base36"],
)
@pytest.mark.parametrize(("length", "most_missed"), [(24, 15), (32, 5), (40, 2)])
def test_nearly_every_random_string_is_removed(alphabet, length, most_missed):
    missed = [s for n in range(500) if not scrub(s := noise(length, alphabet, n), SETTINGS).redactions]
    assert len(missed) <= most_missed


def test_the_pools_own_keys_are_removed_whatever_their_shape():
    assert scrub(f"is {HEX} valid", PoolSettings(exa_api_key=HEX)).text == f"is {MARK} valid"


def test_density_and_length_are_settings():
    question = f"why do {noise(30)} and {noise(30, seed=1)} both fail to log me in"
    assert not scrub(question, SETTINGS).dense
    assert scrub(question, PoolSettings(dense_secret_count=2)).dense
    assert scrub(question, PoolSettings(dense_secret_share=0.1)).dense
    assert scrub(question, PoolSettings(secret_min_length=31)).text == question
