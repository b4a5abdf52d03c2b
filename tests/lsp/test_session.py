"""Unsaved buffers, folders, options, progress, and the lives of the adapter and the daemon."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from tests.harness import Repo, has_exited, wait_until
from tests.lsp.editor import Editor, folder

SAVED = {"a.py": "def saved(): ...\n"}
TYPED = "def typed(): ...\n"


def test_an_unsaved_edit_is_seen_by_its_editor_alone_until_it_is_closed(repo, edit):
    editor = edit(repo.commit(SAVED))
    editor.open("a.py")
    editor.change("a.py", TYPED + "# half a pair: \ud83d\n")
    assert (editor.names("typed"), editor.names("saved")) == (["typed"], [])
    assert repo.hits("symbols", query="typed") == []
    editor.notify("textDocument/didClose", textDocument=editor.document("a.py"))
    assert (editor.names("typed"), editor.names("saved")) == ([], ["saved"])


def test_a_buffer_with_nothing_unsaved_does_not_hide_a_change_on_disk(repo, edit):
    editor = edit(repo.commit(dict.fromkeys(("opened.py", "undone.py", "written.py"), SAVED["a.py"])))
    for name in ("opened.py", "undone.py", "written.py"):
        editor.open(name)
    editor.change("undone.py", TYPED)
    editor.change("written.py", TYPED)
    assert editor.names("typed") == ["typed"] * 2
    editor.change("undone.py", SAVED["a.py"])
    repo.write({"written.py": TYPED})
    editor.notify("textDocument/didSave", textDocument=editor.document("written.py"))
    assert editor.names("typed") == ["typed"]
    repo.write(dict.fromkeys(("opened.py", "undone.py", "written.py"), "def pulled(): ...\n"))
    assert editor.names("pulled") == ["pulled"] * 3


def test_folders_come_and_go(new_repo, edit):
    first, second = new_repo({"a.py": "def item_a(): ...\n"}), new_repo({"sub/b.py": "def item_b(): ...\n"})
    second.call("index", wait="text")
    editor = edit(first)
    added = [folder(second.path), folder(second.path / "sub")]
    editor.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": []})
    assert editor.names("item_") == ["item_a", "item_b"]
    editor.notify("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": [folder(first.path)]})
    assert editor.names("item_") == ["item_b"]


def test_a_hit_names_its_folder_where_there_are_several(repo, tmp_path, edit):
    twin = Repo(tmp_path / "twin" / repo.path.name, repo.daemon)
    repo.commit(SAVED).git("worktree", "add", "-q", "--detach", twin.path)
    hits = edit(repo, twin).request("whereat/symbols", query="saved")["results"]
    assert [hit["where"] for hit in hits] == [f"{tmp_path.name}/repo0 • a.py:1", "twin/repo0 • a.py:1"]


def test_the_folder_with_the_surest_answer_goes_first(new_repo, edit):
    weak, sure = new_repo({"a.py": "# A parcel.\n"}), new_repo({"b.py": "def weigh_parcel(): ...\n"})
    answer = edit(weak, sure).request("whereat/search", query="weigh_parcel")
    assert ([hit["path"] for hit in answer["results"]], answer["gaps"]) == (["b.py", "a.py"], [])


def test_a_folder_that_cannot_be_indexed_is_reported_and_spoils_no_other(repo, tmp_path):
    repo.commit(SAVED).call("index", wait="text")
    with Editor(repo.daemon, tmp_path / "gone", repo.path) as editor:
        assert editor.names("saved") == ["saved"]
        [failed] = wait_until(lambda: [s for s in editor.told("whereat/didChangeStatus") if s["error"]])
        assert failed["root"] == str(tmp_path / "gone")


def test_capabilities_are_turned_off_by_language(repo, edit):
    repo.commit(SAVED | {"b.js": "function b() {}\n"})
    editor = edit(repo, options={"disable": {"python": ["hover"], "*": ["callHierarchy"]}})
    editor.open("a.py")
    editor.open("b.js", language="javascript")

    def answered(request):
        return [bool(editor.at(request, *where)) for where in (("a.py", 0, 5), ("b.js", 0, 9))]

    assert answered("hover") == [False, True]
    assert answered("definition") == [True, True]
    assert answered("prepareCallHierarchy") == [False, False]
    editor.notify(
        "workspace/didChangeConfiguration", settings={"whereat": {"disable": {"javascript": ["hover"]}}}
    )
    assert answered("hover") == [True, False]


def test_a_bad_option_is_named(repo, edit):
    editor = edit(repo.commit(SAVED), options={"disable": {"python": ["hoover"]}})
    assert "hoover" in editor.told("window/showMessage")[0]["message"]
    assert editor.names("saved") == ["saved"]


def test_a_list_that_is_cut_says_so(repo, edit):
    editor = edit(repo.commit({"a.py": "def f(): ...\n" + "f()\n" * 3}), options={"referenceLimit": 2})
    assert len(editor.references("a.py", 0, 4)) == 2
    assert "cut at 2 places" in editor.told("window/showMessage")[0]["message"]


def test_references_wait_for_the_first_index_and_show_its_progress(new_repo, new_daemon):
    filler = "".join(f"def g{number}(x):\n    return [x + {number}]\n" for number in range(150))
    users = {f"use{number}.py": f"from a import saved\n# {number}\n{filler}" for number in range(300)}
    repo = new_repo(SAVED | users, daemon=new_daemon())
    with Editor(repo.daemon, repo.path) as editor:
        assert len(editor.references("a.py", 0, 5)) == len(users)
        wait_until(lambda: [step["value"]["kind"] for step in editor.told("$/progress")][-1:] == ["end"])
        assert editor.told("$/progress")[0]["value"]["title"] == f"Indexing {repo.path.name}"


def test_the_status_follows_a_switch_of_branch(repo, edit):
    editor = edit(repo.commit(SAVED))
    wait_until(lambda: editor.status().get("branch") == "main")
    repo.git("switch", "-qc", "other")
    assert wait_until(lambda: editor.status()["branch"] == "other")


def test_a_request_can_be_cancelled_while_the_daemon_hangs(new_repo, new_daemon, edit):
    repo = new_repo(SAVED, daemon=new_daemon())
    editor, pid = edit(repo), repo.daemon.pid
    assert editor.names("saved") == ["saved"]
    os.kill(pid, signal.SIGSTOP)
    try:
        number = editor.send("workspace/symbol", query="saved")
        editor.notify("$/cancelRequest", id=number)
        assert editor.reply(number)["error"]["code"] == -32800
    finally:
        os.kill(pid, signal.SIGCONT)
    assert editor.names("saved") == ["saved"]


def test_unsaved_edits_outlive_the_daemon(new_repo, new_daemon, edit):
    repo = new_repo(SAVED, daemon=new_daemon())
    editor = edit(repo)
    editor.open("a.py", TYPED)
    assert editor.names("typed") == ["typed"]
    repo.daemon.kill()
    assert editor.names("typed") == ["typed"]

    repo.daemon.stop()
    wait_until(lambda: "has stopped" in (editor.status()["error"] or ""))
    repo.call("status")
    wait_until(lambda: editor.status()["branch"] == "main")
    assert editor.names("typed") == ["typed"]


def test_it_exits_when_told_to(repo, edit):
    editor = edit(repo.commit(SAVED))
    editor.reply(editor.send("shutdown"))
    editor.notify("exit")
    assert editor.process.wait() == 0


def test_it_exits_when_the_editor_is_killed(repo):
    repo.commit(SAVED)
    script = f"""
        import pathlib, sys
        from tests.harness import Daemon
        from tests.lsp.editor import Editor
        editor = Editor(Daemon({str(repo.daemon.home)!r}), pathlib.Path({str(repo.path)!r}))
        editor.open("a.py", {TYPED!r})
        print(editor.process.pid, *editor.names("typed"), flush=True)
        sys.stdin.read()
    """
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", dedent(script)], cwd=Path(__file__).parents[2], **pipes
    ) as editor:
        adapter, found = editor.stdout.readline().split()
        editor.kill()
    assert found == b"typed"
    wait_until(lambda: has_exited(int(adapter)))
    assert repo.hits("symbols", query="typed") == []


def test_a_folder_that_is_no_repository_is_reported_once_and_not_at_every_hover(daemon, tmp_path):
    (tmp_path / "a.py").write_text(TYPED)
    with Editor(daemon, tmp_path) as editor:
        assert editor.at("hover", "a.py", 0, 5) is None
        assert editor.names("typed") == editor.names("?typed") == []
        assert "whereat collection add" in wait_until(editor.status)["error"]


def test_typing_makes_a_new_file_searchable_but_not_a_file_of_secrets(repo, edit):
    editor = edit(repo.commit(SAVED).write({".env": ""}))
    for name in (".env", "new.py"):
        editor.open(name, TYPED)
    assert [hit["path"] for hit in editor.request("whereat/search", query='"typed"')["results"]] == ["new.py"]


def test_requests_outside_initialize_and_shutdown_are_refused_as_the_specification_says(daemon, tmp_path):
    with Editor(daemon) as editor:

        def code(method, **params):
            return editor.reply(editor.send(method, **params)).get("error", {}).get("code")

        start = {"capabilities": {}, "rootUri": tmp_path.as_uri()}
        editor.notify("textDocument/didClose", textDocument={"uri": "file:///a.py"})
        assert code("workspace/symbol", query="a") == code("whereat/search") == code("shutdown") == -32002
        assert len(editor.received) == 3
        assert (code("initialize", **start), code("initialize", **start)) == (None, -32600)
        assert (code("shutdown"), code("workspace/symbol", query="a")) == (None, -32600)


def test_exit_with_no_shutdown_gives_1(daemon):
    with Editor(daemon) as editor:
        editor.notify("exit")
        assert editor.process.wait() == 1


def test_it_ends_with_the_process_that_a_flag_names_though_its_input_stays_open(daemon, tmp_path):
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as parent,
        Editor(daemon, tmp_path, flags=["--stdio", f"--clientProcessId={parent.pid}"]) as editor,
    ):
        parent.communicate()
        assert editor.process.wait() == 1
