"""Exchanges .npy files with NumPy, compares printing with NumPy's, and reads the trace. Usage: against_numpy.py LOOKING_TEST"""

import itertools
import json
import os
import pickle
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

ECHO = sys.argv.pop()
TYPES = "b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 c8 c16".split()
RANDOM = np.random.default_rng(1)


def random_array(code, shape):
    kind = np.dtype(code)
    if kind.kind in "iu":
        return RANDOM.integers(np.iinfo(kind).min, np.iinfo(kind).max, shape, kind, endpoint=True)
    real, imaginary = RANDOM.normal(size=(2, *shape))
    return np.asarray({"b": real > 0, "f": real, "c": real + 1j * imaginary}[kind.kind]).astype(kind)


class Exchange(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.expected = {}

    def write(self, code, values, version=None, name=None):
        path = self.folder / f"{code}-{name or len(self.expected)}.npy"
        with open(path, "wb") as file:
            np.lib.format.write_array(file, values, version)
        self.expected[path] = values
        return path

    def echo(self, **environment):
        return subprocess.run([ECHO, "--run_test=npy_echo", "--", *self.expected], check=True, env=os.environ | environment, capture_output=True)

    def assert_saved_as(self, path, values):
        saved = np.load(f"{path}.saved")
        self.assertEqual((saved.dtype, saved.shape), (values.dtype, values.shape), path)
        self.assertEqual(saved.tobytes(), values.tobytes(), path)

    def test_every_type_version_and_order_comes_back(self):
        for code, version, order, bytes_order in itertools.product(TYPES, [(1, 0), (2, 0), (3, 0)], "CF", "<>"):
            self.write(code, random_array(code, (2, 3, 5)).astype(bytes_order + code, order), version)
        for code, shape in itertools.product(TYPES, [(), (0,), (3, 0, 2), (1,) * 8]):
            self.write(code, random_array(code, shape))
        # More than two of the pieces in which a file streams.
        self.write("f8", random_array("f8", (1500, 1501)).astype(">f8", "F"))
        self.echo()
        for path, values in self.expected.items():
            self.assert_saved_as(path, values.astype(values.dtype.newbyteorder("=")))

    def test_a_file_widens_only_where_nothing_is_lost(self):
        for source, target in itertools.product(TYPES, TYPES):
            self.write(target, random_array(source, (9,)))
        self.echo()
        for path, values in self.expected.items():
            target = np.dtype(path.name.split("-")[0])
            # NumPy calls 64-bit integers to doubles safe, which loses digits.
            rounds = values.dtype.kind in "iu" and values.itemsize == 8 and target.kind in "fc"
            if np.can_cast(values.dtype, target) and not rounds:
                self.assert_saved_as(path, values.astype(target))
            else:
                self.assertIn("would lose values", Path(f"{path}.txt").read_text(), (values.dtype, target))

    def test_printing_is_numpys(self):
        for code, shape in itertools.product(["b1", "i1", "i8", "u4", "f4", "f8", "c8", "c16"], [(40,), (3, 4), (2, 2, 3)]):
            self.write(code, random_array(code, shape))
        for shape in [(1000,), (1001,), (40, 50), (7, 6, 30), (2, 600), (0, 3)]:
            self.write("f8", random_array("f8", shape).round(2))
        for values in [[1, 2.5, np.nan, -np.inf], [1e-7, 1], [1e200, 1e-5, 0], [0, -0.0], [123456.5, 1000], [np.nan]]:
            self.write("f8", np.array(values, "f8"))
        self.echo()
        for path, values in self.expected.items():
            self.assertEqual(Path(f"{path}.txt").read_text().rsplit(", shape ", 1)[0], str(values))

    def test_other_files_name_their_cause(self):
        causes = {self.write("f8", np.array([{}, 1], object)): "pickled",
                  self.write("f8", np.zeros(2, [("a", "f8")])): "records",
                  self.write("f8", np.array(["text"])): "<U4",
                  self.write("f8", np.zeros((1,) * 9)): "axes"}
        for cause, save in {"npz": np.savez, "pickled": lambda file, values: pickle.dump(values, file),
                            "no .npy": np.savetxt}.items():
            path = self.write("f8", np.zeros(3))
            with open(path, "wb") as file:
                save(file, np.zeros(3))
            causes[path] = cause
        self.echo()
        for path, cause in causes.items():
            self.assertIn(cause, Path(f"{path}.txt").read_text())

    def test_the_trace_is_json_in_which_names_stay_text(self):
        path = self.write("f4", np.ones((4, 5), "f4", "F"), name='"}, \\ \t\n größe 粒子')
        self.write("f4", np.ones(3, "f4"), name=os.fsdecode(b"latin \xe9"))
        run = self.echo(VEXLITE_TRACE=str(self.folder / "run.json"), VEXLITE_PROFILE="1")
        self.assertIn(b"GB/s", run.stderr)
        spans = [each for each in json.loads((self.folder / "run.json").read_text("utf-8")) if each["ph"] == "X"]
        self.assertIn(path.name, [each["name"] for each in spans])
        commands = [each for each in spans if "command" in each["args"]]
        self.assertIn(path.name, [each["args"]["region"] for each in commands])
        for earlier, later in zip(commands, commands[1:]):
            self.assertLessEqual(earlier["ts"] + earlier["dur"], later["ts"] + 0.002)


unittest.main()
