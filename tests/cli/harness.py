"""Runs texelbench-cli as a script would: on the CUDA device where TEXELBENCH_REQUIRE names it, else on the CPU device."""

import importlib
import json
import os
import shutil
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


def optional_module(name):
    try:
        return importlib.import_module(name)
    except ImportError:
        raise unittest.SkipTest(f"{name} is not installed") from None


def oiiotool(*arguments):
    if not shutil.which("oiiotool"):
        raise unittest.SkipTest("oiiotool is not installed")
    return subprocess.run(["oiiotool", *map(str, arguments)], capture_output=True, text=True, check=True).stdout


class CliTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.random = np.random.default_rng(1)

    def cli(self, *arguments, status=0, device=DEVICE, **options):
        """The verb's JSON object, after checking its exit code."""
        words = [str(word) for word in arguments]
        words += ["--json"] if "--device" in words or not device else ["--json", "--device", device]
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

    def measure(self, *arguments):
        """The exit code, processor seconds and peak megabytes of a verb on the CPU device."""
        # A child's peak starts from its parent's, so the verb is started from a fresh, small Python.
        script = ("import resource, subprocess, sys; status = subprocess.run(sys.argv[1:], capture_output=True).returncode;"
                  "use = resource.getrusage(resource.RUSAGE_CHILDREN); print([status, use.ru_utime + use.ru_stime, use.ru_maxrss / 1024])")
        return json.loads(subprocess.check_output([sys.executable, "-c", script, CLI, *arguments, "--device", "cpu"], cwd=self.folder))

    def write(self, name, contents):
        (self.folder / name).write_bytes(contents)
        return name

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
    # CTest counts 77 as a skip. A skipped subtest, which has a test_case, is not one.
    whole_tests = [test for test, _ in result.skipped if not hasattr(test, "test_case")]
    sys.exit(77 if len(whole_tests) >= result.testsRun else 0)
