"""Schemas, infrastructure and the languages that patterns read, as a user meets them."""

import json

import pytest

from tests.harness import split_files

FILES = split_files("""
    #- lib/kiln.dart
    class Kiln {
      int start() => 1;
    }
    #- schema.graphql
    type Firing {
      heat: Int
    }
    #- Kiln.m
    @implementation Kiln
    - (void)startFiring {
    }
    @end
    #- kiln.proto
    syntax = "proto3";
    message FiringRequest {
      int32 heat = 1;
    }
    #- kiln.R
    peak_heat <- function(x) {
      max(x)
    }
    #- schema.sql
    CREATE TABLE firings (
      id integer PRIMARY KEY
    );
    #- variables.tf
    variable "kiln_count" {
      type = number
    }
    #- bin/cool
    #!/usr/bin/env perl
    sub cool_down { 1 }
""")
PLACES = {
    "Kiln": ("lib/kiln.dart", 1),
    "Firing": ("schema.graphql", 1),
    "startFiring": ("Kiln.m", 2),
    "FiringRequest": ("kiln.proto", 2),
    "peak_heat": ("kiln.R", 1),
    "firings": ("schema.sql", 1),
    "kiln_count": ("variables.tf", 1),
    "cool_down": ("bin/cool", 2),
}
# Makes a daemon as it was before these languages had rows, when SQL was a name for a kind of text.
WITHOUT_THE_ROWS = """
from whereat.analysis import detection
for name in ("dart", "graphql", "protobuf", "r", "sql", "terraform", "hcl", "perl"):
    del detection.LANGUAGES[name]
detection._WITHOUT_GRAMMAR["sql"] = ".sql"
"""


def places(repo, name):
    return {(hit["path"], hit["line"]) for hit in repo.hits("symbols", query=name) if hit["name"] == name}


def test_each_has_symbols(repo):
    repo.write(FILES)
    assert [name for name, place in PLACES.items() if place not in places(repo, name)] == []


def test_a_table_is_found_under_its_schema(repo):
    repo.write(
        {"a.sql": 'CREATE TABLE shop."users" (id int);\n', "b.sql": "CREATE TABLE [hr].[users] (id int);\n"}
    )
    found = [
        repo.paths("definition", name=name) for name in ("shop.users", "HR.Users", "[hr].[users]", "op.users")
    ]
    assert found == [["a.sql"], ["b.sql"], ["b.sql"], []]


def test_a_terraform_symbol_is_its_bare_label(repo):
    (hit,) = json.loads(repo.write(FILES).run("--json", "symbols", "var.kiln_count").stdout)["results"]
    assert (hit["name"], hit["container"]) == ("kiln_count", "var")


@pytest.mark.parametrize(("language", "path"), [("matlab", "heat.m"), ("objective-c", "Heat/main.m")])
def test_two_languages_share_an_extension(repo, language, path):
    repo.write(
        {"heat.m": "function y = heat(x)\n  y = x;\nend\n", "Heat/main.m": "int heat(void) { return 1; }\n"}
    )
    assert repo.paths("symbols", query="heat", language=language) == [path]


def test_an_index_from_before_a_language_was_added_picks_it_up(new_repo, new_daemon, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_THE_ROWS)
    daemon = new_daemon(PYTHONPATH=str(tmp_path))
    repo = new_repo(daemon=daemon).commit({path: text for path, text in FILES.items() if path != "Kiln.m"})
    wanted = {name: {place} for name, place in PLACES.items() if name != "startFiring"}
    assert {name: places(repo, name) for name in wanted} == {name: set() for name in wanted}
    assert repo.paths("symbols", query="firings", branch="HEAD") == []
    daemon.stop()
    (tmp_path / "sitecustomize.py").unlink()
    assert {name: places(repo, name) for name in wanted} == wanted
    assert repo.paths("symbols", query="firings", branch="HEAD")[0] == "schema.sql"


def test_the_variable_behind_a_property_in_a_header_is_a_use_of_it(repo):
    header = "@interface Kiln : NSObject\n@property int heat;\n@end\n"
    body = '#import "Kiln.h"\n@implementation Kiln\n- (void)fire { _heat = 1; }\n@end\n'
    body += "void f(void) { _heat; }\n"
    hits = repo.write({"Kiln.h": header, "Kiln.m": body}).hits("references", name="heat")
    assert [(hit["path"], hit["line"]) for hit in hits] == [("Kiln.m", 3)]
