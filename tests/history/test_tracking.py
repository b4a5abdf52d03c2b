"""Where the text alone finds a symbol in another version, the parser finds the same."""

from hypothesis import given, settings
from hypothesis import strategies as st

from whereat.analysis.outlining import symbols_of
from whereat.history.tracking import tracked

PYTHON = {
    "tops": ["class A:", "class B(A):"],
    "above": [[], [""], ["    @cached"], ["", "    # Why."]],
    "header": "    def {}(self):",
    "statements": [
        ["        go()"],
        ["        if a:", "            b()"],
        ["", "        c = 1"],
        ["        # Why."],
    ],
    "closers": (["        return 1"], []),
}
JAVA = {
    "tops": ["class A {", "class B {"],
    "above": [[], [""], ["    @Override"], ["", "    // Why."]],
    "header": "    void {}() {{",
    "statements": [
        ["        go();"],
        ["        if (a) {", "            b();", "        }"],
        ["        // Why."],
    ],
    "closers": (["    }"], ["}"]),
}


@st.composite
def programs(draw, parts):
    lines = []
    for top in draw(st.lists(st.sampled_from(parts["tops"]), min_size=1, unique=True)):
        lines.append(top)
        for name in draw(st.lists(st.sampled_from("fgh"), min_size=1, unique=True)):
            lines += [*draw(st.sampled_from(parts["above"])), parts["header"].format(name)]
            lines += [
                line
                for each in draw(st.lists(st.sampled_from(parts["statements"]), max_size=2))
                for line in each
            ]
            lines += parts["closers"][0]
        lines += parts["closers"][1]
    return lines


def test_it_agrees_with_the_parser():
    found = []

    @settings(max_examples=300)
    @given(st.data(), st.sampled_from([("python", PYTHON), ("java", JAVA)]))
    def check(data, language):
        new, old = (data.draw(programs(language[1])) for _ in range(2))
        news, olds = (symbols_of("\n".join(lines) + "\n", language[0]) for lines in (new, old))
        for symbol in filter(None, (tracked(new, each, old) for each in news)):
            assert symbol[:-1] in [each[:-1] for each in olds]
            found.append(symbol)

    check()
    assert len(found) > 100
