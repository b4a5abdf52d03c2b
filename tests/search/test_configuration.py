"""The outline of configuration files, and its place in `symbols`."""

import textwrap

import pytest

from tests.search.views import view_of
from whereat.analysis import configuration
from whereat.analysis.detection import language_of
from whereat.search.symbols import with_configuration

OUTLINES = {
    "compose.yaml": (
        """\
        # note: none
        services:
          web: &web
            "image": nginx:1.2  # a: b
            command: |
              echo: 1

              more: 2
            ports:
            - target: 80
              mode: host
            labels: {a: 1,
              b: 2}
          {{- if .Values.db }}
          db:
            <<: *web
        ---
        a b:
          - c: 1
        """,
        "services 2-16|services>web 3-13|services.web>image 4-4|services.web>command 5-8|"
        "services.web>ports 9-11|services.web.ports>target 10-10|services.web.ports>mode 11-11|"
        "services.web>labels 12-13|services>db 15-16|a b 18-19|a b>c 19-19",
    ),
    "playbook.yml": (
        """\
        - run: |
            no: 1
          args:
          - "nor: 1"
          - >
            nor: 2
          - # nor: 3
            a: 1
          - - b: 2
        - &last
          run: x
        """,
        "run 1-2|args 3-9|args>a 8-8|args>b 9-9|run 11-11",
    ),
    "tsconfig.json": (
        """\
        { // "not": 1
          "compilerOptions": {
            "paths": {"@/*": ["src/*", {"in": 1}]},
            "url": "http://a/{\\"b\\": 1}",
          },
          /* "nor": { */ strict: true
        }
        """,
        "compilerOptions 2-5|compilerOptions>paths 3-3|compilerOptions.paths>@/* 3-3|"
        "compilerOptions.paths.@/*>in 3-3|compilerOptions>url 4-4|strict 6-6",
    ),
    "pyproject.toml": (
        '''\
        name = """
        no = 1
        """
        [tool."a.b"]
        lint.select = [
          ["x"],
          {in = {a = ",no = 1"}, "b".c = 2}, {in = 3}, # ]
        ]
        [tool.c]
        [[bin]]
        path = "a"
        [bin.more]
        [last]
        serde = { version = "1", x = { y = [
        ] }, z.w = 1 }
        ''',
        "name 1-3|tool 4-9|tool>a.b 4-8|tool.a.b>lint 5-8|tool.a.b.lint>select 5-8|"
        "tool.a.b.lint.select>in 7-7|tool.a.b.lint.select>b 7-7|"
        "tool.a.b.lint.select>in 7-7|tool>c 9-9|"
        "bin 10-12|bin>path 11-11|bin>more 12-12|last 13-15|last>serde 14-15|"
        "last.serde>version 14-14|last.serde>x 14-15|last.serde.x>y 14-15|"
        "last.serde>z 15-15|last.serde.z>w 15-15",
    ),
    "site.scss": (
        """\
        @use "a{b}";
        /* .no { */
        .card, a:is(.b, .c) >
            [d="e,f"] {
          background: url(//a/b;c.png);
          &:hover { width: #{$w}; }
        }
        @keyframes spin { from { top: 0 } }
        @media (min-width: 1px) {
          #top { top: 0 }
        }
        """,
        '.card 3-7|a:is(.b, .c) > [d="e,f"] 3-7|.card>&:hover 6-6|@keyframes spin 8-8|'
        "@media (min-width: 1px) 9-11|@media (min-width: 1px)>#top 10-10",
    ),
    "Makefile.am": (
        """\
        URL := http://a
        LIST = a \\
        b:c
        .PHONY: all
        all check: lib
        \techo a: b

        \techo c
        define RULE
        no: x
        endef
        all: CFLAGS += -g
        %.o $(OUT)/a:: %.c
        """,
        "all 5-8|check 5-8|%.o 13-13|$(OUT)/a 13-13",
    ),
    "Dockerfile.dev": (
        """\
        FROM --platform=$P golang:1 AS build
        RUN python - <<EOF
        from a import b as c
        EOF

        from scratch as final
        COPY --from=build /a /a
        FROM final
        FROM \\
          final AS last
        """,
        "build 1-4|final 6-7|last 10-10",
    ),
}


def outline(path, text):
    view = view_of({path: text})
    for each in (entries := view.outline(0)):
        assert view.lines(0)[each.line - 1][each.column - 1 :].startswith(each.name.split()[0])
    return [f"{each.container}>{each.name} {each.line}-{each.last_line}".lstrip(">") for each in entries]


def found(view, query, limit=20, kind=None):
    matches = with_configuration(view, query, limit, kind, lambda: None)
    return [f"{view.path(each.located.file)}:{each.located.symbol.name}" for each in matches]


@pytest.mark.parametrize("path", OUTLINES)
def test_each_format(path):
    text, entries = OUTLINES[path]
    assert outline(path, textwrap.dedent(text)) == entries.split("|")


@pytest.mark.parametrize("path", OUTLINES)
def test_a_file_cut_anywhere_has_entries_within_it(path):
    text = textwrap.dedent(OUTLINES[path][0])
    for end in range(len(text)):
        lines = text[:end].count("\n") + 1
        entries = configuration.outline(text[:end], language_of(path))
        assert all(each.line <= each.last_line <= lines for each in entries)


def test_keys_go_five_deep():
    assert outline("a.yml", "".join(f"{' ' * n}k{n}:\n" for n in range(7)))[-1] == "k0.k1.k2.k3>k4 5-7"


def test_locks_fixtures_data_and_large_files_add_none():
    text = '{"heat": 1}\n'
    paths = "package-lock.json pnpm-lock.yaml npm-shrinkwrap.json app/fixtures/a.json tests/a.json a.json"
    files = dict.fromkeys(paths.split(), text) | {"rows.jsonl": text * 2, "list.json": f"[{text}]"}
    files |= {"large.json": text + "\n" * 65536, "pylock.toml": "heat = 1\n", "tests/Makefile": "heat:\n"}
    view = view_of(files)
    assert found(view, "heat") == found(view, "") == ["tests/Makefile:heat", "a.json:heat"]
    assert [path for file, path in enumerate(view.paths.names) if view.outline(file)] == [
        "a.json",
        "tests/Makefile",
    ]


def test_entries_rank_after_code():
    files = {
        "a.yml": "kiln:\n  heat: 1\n  mhz: 2\nroom:\n  heat: 2\n  heater: 3\n  rphx: 4\n",
        "tests/b.py": "def preheat(): ...\ndef head(): ...\n"
        "def max_heat_zone(): ...\ndef run_pre_hook(): ...\n",
    }
    view = view_of(files)
    every = ["tests/b.py:max_heat_zone", "tests/b.py:preheat", "a.yml:heat", "a.yml:heat", "a.yml:heater"]
    assert [found(view, "heat", limit) for limit in range(1, 7)] == [every[:n] for n in range(1, 7)]
    assert found(view, "mhz") == ["a.yml:mhz"]
    assert found(view, "heatre") == ["a.yml:heater"]
    assert found(view, "rph") == ["tests/b.py:run_pre_hook", "a.yml:rphx"]
    assert found(view, "kiln.heat") == ["a.yml:heat"]
    assert found(view, "kiln.") == ["a.yml:heat", "a.yml:mhz"]
    assert found(view, "heat", kind="key") == every[2:]
    assert found(view, "heat", kind="function") == every[:2]


def test_through_the_daemon(new_repo):
    text = "kiln:\n  fire:\n    cone: 6\n"
    saved = {"a.yml": text, "b.yml": text.replace("\n", "\r\n").encode("utf-16")}
    repo = new_repo(saved | {"a.py": "def fire(): ...\n", "b.py": "fire()\n"})
    hits = [(hit["path"], hit["kind"], hit["container"]) for hit in repo.hits("symbols", query="fire")]
    assert hits == [("a.py", "function", ""), ("a.yml", "key", "kiln"), ("b.yml", "key", "kiln")]
    assert [hit["depth"] for hit in repo.hits("outline", path="b.yml")] == [0, 1, 2]
    assert repo.hits("grep", pattern="cone", enclosing=True)[0]["container"] == "kiln.fire"
    assert repo.paths("definition", name="fire") == ["a.py"]
    assert repo.paths("symbols", query="cone", all_branches=True) == ["a.yml", "b.yml"]
    repo.write({"a.yml": "kiln: {}\n"})
    assert repo.paths("symbols", query="cone") == ["b.yml"]
