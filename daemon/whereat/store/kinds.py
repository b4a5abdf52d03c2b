"""Finds the files that define a symbol of some kind."""

import numpy as np

from whereat.store.arrays import Mask
from whereat.store.reader import ids_in
from whereat.store.schema import SYMBOL_BITS
from whereat.store.view import View

_ANALYSES = f"SELECT group_concat(DISTINCT id >> {SYMBOL_BITS}) FROM symbols WHERE kind = ?"


def files_with_kind(view: View, kind: str) -> Mask:
    files = np.zeros(len(view.paths), np.bool_)
    for layer in view.layers:
        files |= np.isin(layer.analyses, ids_in(layer.reader.rows(_ANALYSES, (kind,))[0][0]))
    return files
