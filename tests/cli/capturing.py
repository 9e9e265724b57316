"""Builds the programs of tests/capture, and captures them on a GPU."""
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import CLI, DEVICE, CliTest

SOURCES = Path(__file__).resolve().parents[1] / "capture"


@unittest.skipIf(DEVICE == "cpu", "it needs a GPU")
class CaptureTest(CliTest):
    builds = []

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.built = Path(folder.name)
        running = [subprocess.Popen(f"nvcc -arch=native {each}", shell=True, cwd=cls.built) for each in cls.builds]
        assert not any([build.wait() for build in running])

    def capture(self, command, *options, status=0, env=None, into="run"):
        self.done = subprocess.run([CLI, "capture", "-o", into, "--force", *options, "--", *command], cwd=self.folder, env=env, capture_output=True, text=True, timeout=90, check=False)
        self.assertEqual(self.done.returncode, status, self.done.stdout + self.done.stderr)
        self.events = self.cli("events", into, device=None)
        self.assertNotIn("agent failed", self.done.stderr)
        self.assertNotIn("could not be read", self.done.stderr)
        return self.events

    def last_values(self, array, *options):
        files = [s["file"] for event in self.events["events"] for s in event["snapshots"] if s["array"] == array]
        return self.load(files[-1], "--device", "cpu", *options)

    def last_texels(self, array, *options):
        return self.last_values(array, *options).ravel()

    def launches(self):
        return [event for event in self.events["events"] if event["kind"] == "launch"]
