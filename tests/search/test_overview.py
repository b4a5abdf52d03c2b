"""`map`: layout, entry points and important symbols."""


def test_opens_the_folders_that_hold_the_source(repo):
    sources = [f"src/main/shop/{name}.py" for name in ("cart/a", "cart/b", "tax/a", "tax/b")]
    repo.write(dict.fromkeys([*sources, "src/tests/a.py", "docs/a.md", "docs/releases/1.md"], "x = 1\n"))

    layout = repo.call("map")["layout"]

    assert [(each["path"], each["files"], each["role"]) for each in layout] == [
        ("docs", 2, "docs"),
        ("src/main/shop/cart", 2, "source"),
        ("src/main/shop/tax", 2, "source"),
        ("src/tests", 1, "test"),
    ]


def test_finds_entry_points_outside_tests(repo):
    repo.write("""
        #- package.json
        {"name": "shop",
         "bin": {"shop": "cli.js"}}
        #- tool/__main__.py
        import sys
        if __name__ == "__main__": ...
        #- cmd/serve/serve.go
        package main
        func main() {}
        #- tests/run.py
        def main(): ...
    """)

    found = [(hit["path"], hit["line"]) for hit in repo.call("map")["entry_points"]]

    assert found == [("package.json", 2), ("tool/__main__.py", 2), ("cmd/serve/serve.go", 2)]


def test_counts_users_through_a_packages_front_file_and_in_the_right_case(repo):
    repo.write("""
        #- shop/__init__.py
        from .core import Cart, settings
        #- shop/core.py
        class Settings: ...
        class Cart: ...
        settings = Settings()
        #- a.py
        from shop import Cart, settings
        #- tests/test_a.py
        from shop.core import Settings
    """)

    assert [(hit["name"], hit["users"]) for hit in repo.hits("map")] == [("Cart", 2), ("Settings", 0)]


def test_an_empty_repository_has_an_empty_map(repo):
    assert [repo.call("map")[part] for part in ("layout", "entry_points", "results")] == [[], [], []]
