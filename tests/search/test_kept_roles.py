from unittest import mock

import numpy as np

from tests.search.views import view_of
from whereat.analysis.roles import Role
from whereat.store import roles
from whereat.store.index_file import IndexFile
from whereat.store.layer import Layer
from whereat.store.paths import PathTable
from whereat.store.view import About, View

PATHS = [f"{folder}/{number}.py" for folder in ("src", "tests") for number in range(1000)]


def opened(file, paths):
    layer = Layer(view_of({}).layers[0].store, np.zeros(len(paths), np.int32))
    return View(About(root="/repository", notes=IndexFile(str(file), "store")), PathTable(paths), [layer])


def test_kept_roles_serve_only_the_same_paths_and_release(tmp_path):
    roles.keep(opened(file := tmp_path / "index.db", PATHS))
    with mock.patch.object(roles, "role_of", lambda path: Role.DATA):
        assert roles.of_files(opened(file, PATHS)).tolist() == [Role.SOURCE] * 1000 + [Role.TEST] * 1000
        assert set(roles.of_files(opened(file, [*PATHS[1:], "src/new.py"]))) == {Role.DATA}
        with mock.patch.object(roles, "VERSION", "99.0.0"):
            assert set(roles.of_files(opened(file, PATHS))) == {Role.DATA}


def test_keeping_roles_in_a_closed_index_is_no_failure(tmp_path):
    view = opened(tmp_path / "index.db", PATHS)
    view.about.notes.close()
    roles.keep(view)
    assert "roles" not in opened(tmp_path / "index.db", PATHS).about.notes
