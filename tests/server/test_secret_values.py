"""A secret does not turn up unasked in what a language model is given, and code stays readable."""

import pytest

from tests.agents.client import agent_in
from whereat.pool.masking import mask
from whereat.server import secret_values

TOKEN = "ghp_" + "a1B2" * 9
FILES = {
    "application.yml": "database:\n  user: shop\n  password: hunter2\n  port: 5432\n",
    "db.py": 'def connect(database):\n    """Opens the database."""\n    return login(password="sesame42")\n',
}


@pytest.mark.parametrize(
    ("kind", "text", "masked"),
    [
        ("settings", "db:\n  password: plain words\n  port: 1", "db:\n  password: [redacted]\n  port: 1"),
        ("settings", "spring.datasource.password=hunter2", "spring.datasource.password=[redacted]"),
        ("settings", '{"api_key": "abcdef", "a": 1}', '{"api_key": "[redacted]", "a": 1}'),
        ("settings", "<password>abc</password>", "<password>[redacted]</password>"),
        ("settings", "secret: |\n  one\n  two\nnext: 1", "secret: |\n  [redacted]\n  [redacted]\nnext: 1"),
        ("code", 'connect("pg://me:pw@db/x")', 'connect("pg://[redacted]")'),
        ("code", f"SECRET_KEY = 'abcd'  # {TOKEN}", "SECRET_KEY = '[redacted]'  # [redacted]"),
        ("code", f'token = "{TOKEN}"', 'token = "[redacted]"'),
        ("prose", "Log in with password=hunter2", "Log in with password=[redacted]"),
    ],
)
def test_a_secret_is_masked_and_lines_keep_their_places(kind, text, masked):
    assert mask(text, kind) == masked


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("code", 'token = next(tokens)\npassword = form["password"]\nlogin(password=password, secret="")'),
        ("code", 'def f(password: str, token=None): return f"pg://{user}:{password}@{host}"'),
        ("code", 'token = "("\nAUTHOR = "ann@example.com"'),
        ("settings", "db:\n  password: ${DB_PASSWORD}\n  token: ''\npassword:\n  length: 8"),
        ("prose", "Then password = hashers.pbkdf2(raw), and the token: it expires."),
    ],
)
def test_what_is_no_secret_stays(kind, text):
    assert mask(text, kind) == text


@pytest.mark.parametrize("path", ["seed.sql", "deploy.ps1", "prod.tfvars"])
def test_a_password_with_no_quotes_is_masked_in_scripts(path):
    answer = secret_values.masked({"results": [{"path": path, "text": "login password=hunter2"}]})
    assert answer["results"][0]["text"] == "login password=[redacted]"


def test_context_masks_and_says_so_while_get_and_grep_are_exact(repo):
    done = repo.commit(FILES).run("context", "database password in application.yml")
    assert ("password: [redacted]" in done.stdout, "[redacted]" in done.stderr) == (True, True)
    assert not any(secret in done.stdout for secret in ("hunter2", "sesame42"))
    assert "hunter2" in repo.run("get", "application.yml").stdout
    assert "hunter2" in repo.run("grep", "password").stdout
    found = repo.call("ast", pattern="login(password=$X)", language="python", mask_secrets=True)
    assert (found["masked"], found["results"][0]["captures"]) == (1, {"X": "[redacted]"})


def test_the_agents_searches_mask_and_say_so(repo):
    asked = [
        ("intelligent_search", {"query": "database password"}),
        ("semantic_search", {"query": "database password"}),
        ("get_task_context", {"query": "database password in application.yml"}),
        ("structural_search", {"query": "login($$$)", "language": "python"}),
    ]
    with agent_in(repo.commit(FILES).path, repo.daemon) as agent:
        for tool, arguments in asked:
            said = agent.result(tool, **arguments).model_dump_json()
            assert ("hunter2" in said, "sesame42" in said, "Secrets are shown" in said) == (
                False,
                False,
                True,
            )
        assert "hunter2" in agent.text("text_pattern_search", query="password")
