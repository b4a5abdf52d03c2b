"""Runs pytest under a profiler, and writes which test files ran each function.

    python profiled_pytest.py OUTPUT.json [PYTEST ARGUMENTS]

It runs in the package's own environment, in the package's folder. A test's fixtures count as the test. What
runs while modules are collected does not, since it would count for whichever file happened to come first.
"""

import inspect
import json
import os
import sys
import threading
from collections import defaultdict

import pytest


class Profiler:
    def __init__(self):
        # By id, since equal code objects can come from different files.
        self.code_by_test_file = defaultdict(dict)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item):
        ran = self.code_by_test_file[os.path.relpath(item.path)]

        def note(frame, event, argument):
            ran[id(frame.f_code)] = frame.f_code

        # A trace function that returns nothing is called once for each frame, and not for calls into C.
        threading.settrace(note)
        sys.settrace(note)
        yield
        sys.settrace(None)

    def functions(self):
        """Each function's path, first line and name, and the test files that ran it."""
        test_files = defaultdict(list)
        for test_file, ran in self.code_by_test_file.items():
            for code in ran.values():
                path, is_function = os.path.relpath(code.co_filename), code.co_flags & inspect.CO_OPTIMIZED
                if is_function and code.co_name.isidentifier() and not path.startswith(".."):
                    test_files[path, code.co_firstlineno, code.co_name].append(test_file)
        return [[*function, sorted(set(files))] for function, files in sorted(test_files.items())]


if __name__ == "__main__":
    sys.path[0] = os.getcwd()
    profiler = Profiler()
    pytest.main(["-q", "--tb=no", "-p", "no:cacheprovider", *sys.argv[2:]], plugins=[profiler])
    with open(sys.argv[1], "w") as output:
        json.dump(profiler.functions(), output)
