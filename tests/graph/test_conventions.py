"""The uses that only a framework sees, outside `references`, whose cases are in `names/cases/`."""

import pytest

from tests.harness import split_files
from whereat.analysis.analyze import analyze
from whereat.analysis.languages import LANGUAGES
from whereat.analysis.vetting import vetted

PROJECT = split_files("""
    #- pottery/__init__.py
    #- pottery/urls.py
    urlpatterns = []
    #- pottery/kiln.py
    from django import template
    register = template.Library()
    def preheat(): ...
    @register.filter
    def degrees(n): ...
    def show(request): return render(request, "pottery/kiln.html"), open("pottery.txt")
    #- pottery/templates/pottery/kiln.html
    {% extends "pottery/base.html" %}
    <p>{{ heat|degrees }} degrees</p>
    #- pottery/templates/pottery/base.html
    <h1>Kilns</h1>
    <script>
    function fireKiln() { return 1; }
    </script>
    #- site_root/urls.py
    urlpatterns = [path("pots/", include("pottery.urls"))]
    #- tests/conftest.py
    import pytest
    from pottery.kiln import preheat
    @pytest.fixture
    def oven():
        return preheat()
    #- tests/test_firing.py
    def test_heat(oven):
        assert oven == 900
    #- ui/HeatGauge.vue
    <script>
    export default { props: { level: Number } };
    </script>
    #- ui/Shop.vue
    <script setup>
    import HeatGauge from './HeatGauge.vue';
    </script>
    <template><heat-gauge /></template>
    #- ui/Yard.vue
    <template><HeatGauge /></template>
    #- kiln.rb
    class Kiln < ApplicationRecord
      has_many :firings
      def used? = firings.any?
    end
    #- kiln.h
    UCLASS(Blueprintable)
    class POTTERY_API AKiln : public AActor
    {
        GENERATED_BODY()
    public:
        UPROPERTY(EditAnywhere, Category = "Heat")
        float PeakHeat;
        UFUNCTION(BlueprintCallable)
        void Light();
    };
""")
PAGE = "pottery/templates/pottery/kiln.html"


def places(hits):
    return [f"{hit['path']}:{hit['line']}" for hit in hits]


def test_a_definition_is_found_from_its_use(repo):
    repo.write(PROJECT)
    uses = {
        ("tests/test_firing.py", 1, 15): "tests/conftest.py:4",
        (PAGE, 2, 12): "pottery/kiln.py:5",
        ("ui/Shop.vue", 4, 12): "ui/HeatGauge.vue:1",
        ("ui/Yard.vue", 1, 12): "ui/HeatGauge.vue:1",
        ("kiln.rb", 3, 15): "kiln.rb:2",
    }
    for (path, line, column), place in uses.items():
        assert places(repo.hits("definition", path=path, line=line, column=column)) == [place]


def test_components_and_the_functions_of_a_page_are_symbols(repo):
    repo.write(PROJECT)
    assert places(repo.hits("symbols", query="HeatGauge")) == ["ui/HeatGauge.vue:1"]
    assert places(repo.hits("references", name="HeatGauge")) == [
        "ui/Shop.vue:2",
        "ui/Shop.vue:4",
        "ui/Yard.vue:1",
    ]
    assert {hit["name"] for hit in repo.hits("symbols", query="", path=["**/base.html"])} == {
        "Kilns",
        "fireKiln",
    }
    assert {hit["name"] for hit in repo.hits("symbols", query="", path=["kiln.h"])} == {
        "AKiln",
        "PeakHeat",
        "Light",
    }


def test_a_file_that_is_named_in_a_string_or_a_tag_is_a_dependency(repo):
    repo.write(PROJECT)
    users = {
        "pottery/urls.py": {"site_root/urls.py"},
        PAGE: {"pottery/kiln.py"},
        "pottery/templates/pottery/base.html": {PAGE},
        "ui/HeatGauge.vue": {"ui/Shop.vue", "ui/Yard.vue"},
        "pottery/__init__.py": set(),
    }
    for path, expected in users.items():
        assert {hit["path"] for hit in repo.hits("dependencies", target=path, direction="in")} == expected


def test_impact_reaches_a_test_through_its_fixture(repo):
    assert "tests/test_firing.py:1" in places(repo.write(PROJECT).hits("impact", target="preheat"))


def test_a_rename_reaches_templates_and_parameters(repo):
    repo.write(PROJECT)
    assert f"{PAGE}:2" in places(repo.hits("rename", target="pottery/kiln.py:5:5", new_name="celsius"))
    renamed = places(repo.hits("rename", target="tests/conftest.py:4:5", new_name="furnace"))
    assert renamed == ["tests/conftest.py:4", "tests/test_firing.py:1", "tests/test_firing.py:2"]


@pytest.mark.parametrize("language", [name for name, row in LANGUAGES.items() if row.container == "template"])
def test_a_template_that_is_cut_anywhere_has_sound_facts(language):
    text = (
        '---\nimport é from "./é"\n---\n<X v-for="a in b" @click="f(`${g}`)" (x)="h|p">{{ é.b(c) }}'
        '{% t "a" %}\n'
        "<%= r.s %>@code { int n; }{#each a as b}\n<script>function q() {}</script>"
    )
    for end in range(0, len(text), 3):
        found = analyze(text[:end], language).structure
        definitions = [each for each in found.symbols if each.kind != "heading"]
        assert vetted(text[:end], definitions, found.imports, found.facts), text[:end]
