"""Times semble, under a Python that has it: `python semble_timer.py ROOT TOKENIZER BRANCH < queries.json`.

Its model is a table of random numbers of its own model's shape, which costs the same to run.
"""

import json
import os
import subprocess
import sys
import tempfile
import time


def main(root, tokenizer_file, other_branch, scratch):
    os.environ |= {"SEMBLE_MODEL_NAME": scratch + "/model", "SEMBLE_CACHE_LOCATION": scratch + "/cache"}
    os.environ["HF_HUB_OFFLINE"] = "1"
    import numpy as np
    from model2vec import StaticModel
    from semble import SembleIndex
    from semble.cache import save_index_to_cache
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(tokenizer_file)
    tokenizer.no_padding()
    table = np.random.default_rng(0).standard_normal((tokenizer.get_vocab_size(), 256), np.float32)
    StaticModel(table, tokenizer, normalize=True).save_pretrained(scratch + "/model")

    def timed(work, *arguments):
        began = time.perf_counter()
        return work(*arguments), time.perf_counter() - began

    index, first = timed(SembleIndex.from_path, root)
    index.search("warm up")
    searches = [timed(index.search, query)[1] for query in json.load(sys.stdin)]
    save_index_to_cache(index, root)
    subprocess.run(["git", "-C", root, "checkout", "-q", other_branch], check=True)
    switch = timed(SembleIndex.from_path, root)[1]
    subprocess.run(["git", "-C", root, "checkout", "-q", "-"], check=True)
    print(json.dumps({"first": first, "searches": searches, "switch": switch}))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(*sys.argv[1:], folder)
