"""Views over a real store in memory, for tests that need no daemon."""

import numpy as np

from whereat.analysis.analyze import analyze
from whereat.analysis.detection import language_of
from whereat.store import database
from whereat.store.content import ContentStore
from whereat.store.layer import Layer
from whereat.store.paths import PathTable
from whereat.store.records import Key, Record, hash_text, pack
from whereat.store.view import About, View


def view_of(files, store=None):
    """Views of one `store` stand for its branches."""
    store = store or ContentStore(database.IN_MEMORY)
    paths, analyses = PathTable(files), []
    for path in paths.names:
        text = files[path]
        key = Key(hash_text(text), "", language_of(path))
        store.add([Record(key, text_hash=key.blob, analysis=pack(text, analyze(text, key.language)))])
        analyses.append(store.catalog.find(key))
    return View(About(root="/repository"), paths, [Layer(store, np.array(analyses, np.int32))])


def with_trigrams(view):
    while view.layers[0].store.add_trigrams():
        pass
    return view
