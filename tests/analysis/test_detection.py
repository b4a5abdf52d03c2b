import pytest

from whereat.analysis.detection import known_languages, languages_named


@pytest.mark.parametrize(
    ("names", "languages"),
    [
        ("ts TS TypeScript", ("typescript", "tsx")),
        ("tsx", ("tsx",)),
        ("py Python python3", ("python",)),
        ("js jsx node", ("javascript",)),
        ("go golang", ("go",)),
        ("rs", ("rust",)),
        ("rb", ("ruby",)),
        ("kt", ("kotlin",)),
        ("cs C#", ("csharp",)),
        ("c++ cxx", ("cpp",)),
        ("sh shell zsh", ("bash",)),
        ("yml", ("yaml",)),
        ("md", ("markdown", "mdx")),
        ("Dockerfile", ("docker",)),
        ("klingon readme .", ()),
    ],
)
def test_a_language_goes_by_its_usual_names(names, languages):
    assert {languages_named(name) for name in names.split()} == {languages}


def test_every_language_goes_by_its_own_name():
    assert all(languages_named(name)[0] == name for name in known_languages())
    assert languages_named("") == ()
