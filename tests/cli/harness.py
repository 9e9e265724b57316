"""Runs texelbench-cli as a script would: on the CUDA device where TEXELBENCH_REQUIRE names it, else on the CPU device."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

CLI = os.path.abspath(os.environ["TEXELBENCH_CLI"])
DEVICE = "cuda:0" if "cuda" in os.environ.get("TEXELBENCH_REQUIRE", "") else "cpu"
PUBLIC_FILES = os.environ.get("TEXELBENCH_TEST_FILES")


def public_file(name):
    if not PUBLIC_FILES:
        raise unittest.SkipTest("TEXELBENCH_TEST_FILES is not set")
    return Path(PUBLIC_FILES).resolve() / name


class CliTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.random = np.random.default_rng(1)

    def cli(self, *arguments, status=0, **options):
        """The verb's JSON object, after checking its exit code."""
        words = [str(word) for word in arguments]
        words += ["--json"] if "--device" in words else ["--json", "--device", DEVICE]
        done = subprocess.run([CLI, *words], cwd=self.folder, capture_output=True, check=False, **options)
        self.assertEqual(done.returncode, status, f"{words}: {done.stderr.decode(errors='replace')}")
        answer = json.loads(done.stdout)
        self.assertEqual(answer["version"], 1)
        return answer

    def refused(self, *arguments, status, saying, **options):
        self.assertIn(saying, self.cli(*arguments, status=status, **options)["error"]["message"])

    def load(self, *arguments):
        """What the input becomes, as NumPy reads it from a .npy output. The verb's answer is kept in self.answer."""
        self.answer = self.cli("convert", *arguments, "-o", "loaded.npy", "--force")
        return np.load(self.folder / "loaded.npy")

    def noted(self):
        return " ".join(self.answer.get("notes", []))

    def noise(self, *shape, dtype=np.uint8):
        return self.random.integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)

    def assertSame(self, actual, expected):
        self.assertEqual(actual.shape, np.shape(expected))
        np.testing.assert_array_equal(actual, expected)


def main():
    result = unittest.main(exit=False).result
    if not result.wasSuccessful():
        sys.exit(1)
    # CTest counts 77 as a skip.
    sys.exit(77 if len(result.skipped) >= result.testsRun else 0)
