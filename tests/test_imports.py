import subprocess
import sys

ADDED_BY_IMPORT = """
import sys
import numpy.random
before = set(sys.modules)
import mlbasics
mlbasics.SGDClassifier().fit([[0], [1]], [0, 1])
print(*{name.split(".")[0] for name in set(sys.modules) - before})
"""


def test_the_algorithms_need_only_numpy_and_the_standard_library():
    added = subprocess.check_output([sys.executable, "-c", ADDED_BY_IMPORT], text=True)
    assert set(added.split()) - sys.stdlib_module_names - {"numpy"} == {"mlbasics"}
