"""Runs an example on one device and on 1 to 5 ranks, and compares what they save.

Usage: examples_agree.py MPIEXEC PLAIN_PROGRAM MPI_PROGRAM ARGUMENT...
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

launcher, plain, spread, *arguments = sys.argv[1:]


def result_of(*command):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, *arguments, "--save", "result.npy"], check=True, cwd=folder)
        return np.load(Path(folder) / "result.npy")


expected = result_of(plain)
assert expected.std() > 0.01
for ranks in range(1, 6):
    np.testing.assert_allclose(result_of(launcher, "-n", str(ranks), spread), expected, rtol=0, atol=1e-6)
