"""Python's libraries, as pip installs them, through the socket and every client."""

import json
import platform
import shutil
from pathlib import Path

import pytest

from tests.agents.client import agent_in
from tests.harness import Repo
from tests.libraries.installing import landing, pip_install, place, wheel
from tests.lsp.editor import Editor
from whereat.gateway import policy
from whereat.protocol import methods
from whereat.protocol.errors import WhereatError

KILN = '''
    #- kiln/__init__.py
    from .oven import Oven, light
    #- kiln/oven.py
    from typing import Optional
    from clay.pots import Pot
    class Oven:
        def fire(self, degrees) -> Optional[Pot]:
            """Bakes what is on the shelf."""
            return Pot()
    def light():
        return Oven()
'''
CLAY = """
    #- clay/__init__.py
    #- clay/pots.py
    class Pot:
        def glaze(self): ...
    def throw(wheel):
        return wheel.spin()
"""
CLAY_STUBS = """
    #- clay-stubs/__init__.pyi
    #- clay-stubs/pots.pyi
    class Pot:
        def glaze(self) -> None: ...
    def throw(wheel) -> Pot: ...
"""
STUDIO = """
    #- .gitignore
    .venv
    #- README.md
    A studio.
    #- pyproject.toml
    [project]
    name = "studio"
    dependencies = ["pottery-kiln>=1", "easel"]
    #- studio/work.py
    import json
    from typing import Optional
    import easel
    import kiln
    from clay.pots import throw
    class Big(kiln.Oven):
        def run(self, wheel):
            self.fire(900).glaze()
            throw(wheel).glaze( )
    class Gun:
        def fire(self): ...
    def main(spare: Optional[Gun]):
        kiln.light().fire(1200)
        spare.fire()
        easel.paint(json.dumps(1))
"""
WORK = "studio/work.py"


@pytest.fixture(scope="module")
def studio(tmp_path_factory, daemon):
    folder = tmp_path_factory.mktemp("studio")
    repo = Repo(folder / "repo", daemon).init().commit(STUDIO)
    repo.site = pip_install(
        repo.path / ".venv",
        wheel(folder, "pottery-kiln", "1.2", KILN, readme="Let the stoneware cool overnight."),
        wheel(folder, "clay", "0.3", CLAY),
        wheel(folder, "types-clay", "0.3.1", CLAY_STUBS),
    )
    return repo


@pytest.fixture
def copy(studio, tmp_path):
    shutil.copytree(studio.path, tmp_path / "copy", symlinks=True)
    repo = Repo(tmp_path / "copy", studio.daemon)
    repo.site = repo.path / studio.site.relative_to(studio.path)
    return repo


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("import ^kiln", "pottery-kiln 1.2 kiln/__init__.py:1"),
        ("kiln.^light", "pottery-kiln 1.2 kiln/oven.py:7"),
        ("self.^fire", "pottery-kiln 1.2 kiln/oven.py:4"),
        ("light().^fire", "pottery-kiln 1.2 kiln/oven.py:4"),
        ("(900).^glaze", "clay 0.3 clay/pots.py:2"),
        ("(wheel).^glaze", "clay 0.3 clay/pots.py:2"),
        ("spare.^fire", "studio/work.py:11"),
    ],
)
def test_definition_follows_exports_bases_results_and_stubs(studio, marked, expected):
    assert landing(studio, WORK, marked) == [expected]


@pytest.mark.parametrize(
    ("marked", "start"), [("json.^dumps", "def dumps("), ("spare: ^Optional", "def Optional(")]
)
def test_the_standard_library_is_that_of_the_environment(studio, marked, start):
    [hit] = studio.hits("definition", **place(studio, WORK, marked), libraries=True)
    assert hit["library"] == {"name": "python", "version": platform.python_version()}
    assert Path(hit["root"], hit["path"]).read_text().split("\n")[hit["line"] - 1].startswith(start)


def test_definition_goes_on_from_a_librarys_file(studio):
    assert landing(studio, studio.site / "kiln/oven.py", "return ^Pot") == ["clay 0.3 clay/pots.py:1"]


@pytest.mark.parametrize("name", ["kiln.Oven.fire", "Oven.fire"])
def test_definition_by_a_name_that_the_repository_uses(studio, name):
    [hit] = studio.hits("definition", name=name, libraries=True)
    assert (hit["root"], hit["path"], hit["doc"]) == (
        str(studio.site),
        "kiln/oven.py",
        "Bakes what is on the shelf.",
    )


def test_a_package_that_is_not_installed_is_named(studio):
    answer = studio.call("definition", **place(studio, WORK, "easel.^paint"), libraries=True)
    assert (answer["results"], answer["not_installed"]) == ([], "easel")


def test_libraries_are_in_no_ordinary_answer(copy):
    before = copy.hits("search", query="fire the oven")
    assert landing(copy, WORK, "kiln.^light") and copy.hits("grep", pattern="Oven", library="kiln")

    assert landing(copy, WORK, "kiln.^light", libraries=False) == []
    assert copy.hits("search", query="fire the oven") == before
    assert copy.paths("symbols", query="glaze") == []


@pytest.mark.parametrize(
    ("method", "params", "expected"),
    [
        ("search", {"query": "cool stoneware overnight"}, "pottery_kiln-1.2.dist-info/METADATA"),
        ("symbols", {"query": "fire"}, "kiln/oven.py"),
        ("grep", {"pattern": "Pot\\b"}, "kiln/oven.py"),
        ("grep", {"pattern": "Oven", "within": ["kiln/__init__.py"]}, "kiln/__init__.py"),
        ("ast", {"pattern": "return $X", "language": "python"}, "kiln/oven.py"),
        ("files", {"query": "oven"}, "kiln/oven.py"),
        ("outline", {"path": "kiln/oven.py"}, "kiln/oven.py"),
        ("get", {"path": "kiln/oven.py"}, "kiln/oven.py"),
        ("definition", {"name": "fire"}, "kiln/oven.py"),
    ],
)
def test_library_reads_that_one_package(studio, method, params, expected):
    hits = studio.hits(method, library="Pottery_Kiln", **params)
    assert {(hit["root"], hit["path"], hit["library"]["version"]) for hit in hits} == {
        (str(studio.site), expected, "1.2")
    }


def test_references_of_a_librarys_symbol_are_our_uses(studio):
    for target in (
        place(studio, WORK, "self.^fire"),
        place(studio, studio.site / "kiln/oven.py", "def ^fire"),
        {"name": "Oven.fire", "library": "kiln"},
    ):
        hits = studio.hits("references", libraries=True, **target)
        assert [(hit["path"], hit["line"], hit["certainty"]) for hit in hits] == [
            (WORK, 8, "resolved"),
            (WORK, 13, "resolved"),
        ]
    hits = studio.hits(
        "references", libraries=True, include_definition=True, **place(studio, WORK, "kiln.^light")
    )
    assert [(hit["path"], hit["role"]) for hit in hits] == [("kiln/oven.py", "definition"), (WORK, "call")]


def test_packages_shows_what_is_installed(studio):
    hits = studio.hits("packages", libraries=True)
    assert {hit["name"]: hit["installed"] for hit in hits} == {"pottery-kiln": "1.2", "easel": None}


def test_a_librarys_frames_come_after_our_own(studio):
    trace = """Traceback (most recent call last):
  File "/srv/app/studio/work.py", line 13, in main
    kiln.light().fire(1200)
  File "/srv/env/lib/python3.9/site-packages/kiln/oven.py", line 6, in fire
    return Pot()
  File "/srv/env/lib/python3.9/site-packages/clay/pots.py", line 77, in throw
    return wheel.spin()
ValueError: too hot"""
    hits = studio.hits("search", query=trace, libraries=True)[:3]
    assert [(hit["path"], hit["focus"], hit.get("certainty")) for hit in hits] == [
        (WORK, 13, None),
        ("clay/pots.py", 3, "likely"),
        ("kiln/oven.py", 6, "resolved"),
    ]
    assert set(studio.paths("search", query=trace)) <= {WORK, "pyproject.toml", "README.md"}


def test_an_upgrade_an_edit_and_a_removal_show_in_the_next_answer(copy, tmp_path):
    assert landing(copy, WORK, "kiln.^light") == ["pottery-kiln 1.2 kiln/oven.py:7"]
    assert copy.paths("symbols", query="light", library="kiln") == ["kiln/oven.py"]

    pip_install(copy.path / ".venv", wheel(tmp_path, "pottery-kiln", "2.0", "#- kiln.py\ndef light(): ..."))
    assert landing(copy, WORK, "kiln.^light") == ["pottery-kiln 2.0 kiln.py:1"]
    assert copy.paths("symbols", query="light", library="kiln") == ["kiln.py"]

    (copy.site / "kiln.py").write_text("\ndef light():...\n")
    assert landing(copy, WORK, "kiln.^light") == ["pottery-kiln 2.0 kiln.py:2"]

    shutil.rmtree(copy.path / ".venv")
    assert (
        copy.call("definition", **place(copy, WORK, "kiln.^light"), libraries=True)["not_installed"] == "kiln"
    )


def test_a_version_is_analysed_once_as_far_as_it_is_reached_and_then_collected(studio, copy, new_daemon):
    daemon = new_daemon()
    for path in (studio.path, copy.path):
        assert landing(Repo(path, daemon), WORK, "kiln.^light") == ["pottery-kiln 1.2 kiln/oven.py:7"]

    assert [daemon.call("gc")["contents"] for _ in range(2)] == [0, 2]
    assert landing(Repo(copy.path, daemon), WORK, "kiln.^light") == ["pottery-kiln 1.2 kiln/oven.py:7"]

    daemon.stop()
    next(daemon.home.rglob("libraries/content.db")).write_bytes(b"damaged" * 1000)
    assert landing(Repo(copy.path, daemon), WORK, "kiln.^light") == ["pottery-kiln 1.2 kiln/oven.py:7"]


def test_an_environment_elsewhere_is_the_users_to_name(studio, new_repo, new_daemon):
    repo, environment = new_repo(STUDIO, new_daemon()), str(studio.path / ".venv")
    (repo.path / ".venv").symlink_to(environment)
    assert landing(repo, WORK, "kiln.^light") == []
    assert (
        "oven.py:7"
        in repo.run("def", "kiln.light", env=repo.daemon.env | {"VIRTUAL_ENV": environment}).stdout
    )

    repo.daemon.configure(f"python_environment = '{environment}'")
    assert landing(repo, WORK, "kiln.^light") == ["pottery-kiln 1.2 kiln/oven.py:7"]

    repo.write({".whereat.toml": f"python_environment = '{environment}'"})
    with pytest.raises(WhereatError, match="unknown key `python_environment`"):
        landing(repo, WORK, "kiln.^light")


def test_a_conda_environment(copy):
    (copy.path / ".venv/pyvenv.cfg").unlink()
    copy.write({f".venv/conda-meta/python-{platform.python_version()}-h1_0.json": "{}"})
    (copy.site.parent / "os.py").write_text("")
    (copy.site.parent / "json.py").write_text("def dumps(value): ...\n")

    assert landing(copy, WORK, "kiln.^light") == ["pottery-kiln 1.2 kiln/oven.py:7"]
    assert landing(copy, WORK, "json.^dumps") == [f"python {platform.python_version()} json.py:1"]


def test_only_a_packages_own_files_are_read(copy, tmp_path):
    (secret := tmp_path / "secret.py").write_text("hidden = 1\n")
    (copy.site / "kiln/linked.py").symlink_to(secret)
    (copy.site / "kiln/unlisted.py").write_text("hidden = 2\n")
    with (copy.site / "pottery_kiln-1.2.dist-info/RECORD").open("a") as record:
        record.write(f"kiln/linked.py,,\n../../../../../secret.py,,\n{secret},,\n")

    assert copy.hits("grep", pattern="hidden", library="kiln") == []
    for path in ("kiln/linked.py", "kiln/unlisted.py", "../../../../../secret.py", str(secret)):
        for params in ({"path": path, "library": "kiln"}, {"path": str(copy.site / path), "libraries": True}):
            with pytest.raises(WhereatError) as refusal:
                copy.call("get", **params)
            assert refusal.value.code == "not_found"


def test_an_editable_install_is_no_library(copy):
    origin = {"url": copy.path.as_uri(), "dir_info": {"editable": True}}
    (copy.site / "pottery_kiln-1.2.dist-info/direct_url.json").write_text(json.dumps(origin))
    with pytest.raises(WhereatError, match="No library `pottery-kiln` is installed"):
        copy.call("files", library="pottery-kiln")


@pytest.mark.parametrize("params", [{"library": "kiln"}, {"libraries": True}, {"python_environment": "env"}])
def test_the_gateway_lets_no_such_parameter_through(params):
    for method in (methods.DEFINITION, methods.GET, methods.SEARCH):
        with pytest.raises(WhereatError, match="There is no parameter"):
            policy.admitted(method, params)


def test_the_commands(studio):
    oven = studio.site.relative_to(studio.path) / "kiln/oven.py"
    assert studio.run("def", f"{WORK}:13:10").stdout == f"{oven}:7:5: def light():\n"
    assert studio.run("get", f"{oven}:7").stdout == "def light():\n"
    assert studio.run("get", "kiln/oven.py:7", "--library", "kiln").stdout == "def light():\n"
    assert (
        studio.run("grep", "def light", "kiln", "--library", "kiln").stdout == f"{oven}:7:1: def light():\n"
    )
    assert "comes from easel, which is not installed" in studio.run("def", "easel.paint").stderr
    assert "installed 1.2" in studio.run("packages", "--format", "tree").stdout


def test_the_language_server(studio):
    with Editor(studio.daemon, studio.path) as editor:
        editor.open(WORK)
        [location] = editor.at("definition", WORK, 7, 14)
        assert location["uri"] == (studio.site / "kiln/oven.py").as_uri()
        assert "kiln/oven.py:4 (pottery-kiln 1.2)" in editor.at("hover", WORK, 7, 14)["contents"]["value"]

        standard = Path(json.__file__).resolve()
        at = place(studio, standard, "cls = ^JSONEncoder")
        [location] = editor.at("definition", standard, at["line"] - 1, at["column"] - 1)
        assert location["uri"] == standard.with_name("encoder.py").as_uri()


def test_the_agents_tools(studio):
    oven = studio.site.relative_to(studio.path) / "kiln/oven.py"
    with agent_in(studio.path, studio.daemon) as agent:
        found = agent.text("find_symbol", query="kiln.Oven.fire", body=True)
        for expected in ("Library pottery-kiln 1.2", f"{oven}:4-6", "return Pot()", "self.fire(900)"):
            assert expected in found
        assert "def light" in agent.text("get_file", path=f"{oven}:7")
        assert "def dumps" in agent.text("get_file", symbol="json.dumps")
        assert "def light" in agent.text("get_file", path="kiln/oven.py", library="kiln")
        assert "clay/pots.py:2" in agent.text("text_pattern_search", query="glaze", library="clay")
        assert "comes from easel" in agent.text("find_symbol", query="easel.paint")
