"""Queries from stdin, and how long one may be."""

import pytest

TEXT = "größe der Bestellung\r\nfür Österreich\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "latin-1"])
@pytest.mark.parametrize("command", ["search", "context"])
def test_reads_the_query_in_any_encoding(repo, command, encoding):
    repo.write({"a.py": "def größe():\n    return 'Österreich'\n", "b.py": "def der(): ...\n"})

    piped = repo.run(command, "-", "--json", input=TEXT.encode(encoding), text=False)

    assert piped.returncode == 0
    assert piped.stdout == repo.run(command, TEXT.replace("\r", "").strip(), "--json", text=False).stdout


def test_bad_bytes_do_not_stop_it(shop):
    done = shop.run("search", "-", input=b"digest_secret \xff\xfe\x81\0", text=False)

    assert done.stdout.startswith(b"shop/accounts.py:4:")
    assert all(line.startswith(b"note: ") for line in done.stderr.splitlines())


@pytest.mark.parametrize("command", ["search", "context"])
@pytest.mark.parametrize(
    ("text", "said"),
    [
        pytest.param("", "no text on stdin", id="empty"),
        pytest.param(" \n", "no text on stdin", id="blank"),
        pytest.param("a" * 200_001, "200000 characters. Send the part", id="long"),
        pytest.param("a" * 2_000_000, "200000 characters. Send the part", id="endless"),
    ],
)
def test_refuses_no_text_and_too_much(shop, command, text, said):
    done = shop.run(command, "-", input=text)

    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("error: ")
    assert said in done.stderr


@pytest.mark.parametrize("command", ["search", "context"])
def test_takes_the_longest_text(shop, command):
    text = "hash a password".ljust(200_000 - 4) + "salt"

    assert shop.run(command, "-", input=text + "\n").stdout.startswith("shop/accounts.py:")
