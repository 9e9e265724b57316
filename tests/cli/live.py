"""Runs programs that use the clients, with sockets in a folder of the test's own."""
import json
import os
import signal
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np
from harness import CLI, DEVICE, CliTest

ROOT = Path(__file__).resolve().parents[2]
WINDOW = str(Path(CLI).with_name("texelbench"))
PRELUDE = "import os, sys, time\nimport numpy as np\nimport texelbench as tb\n"


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.01)


def python(script):
    return [sys.executable, "-B", "-c", PRELUDE + textwrap.dedent(script)]


def read_snapshot(path):
    """A type that NumPy lacks comes as its bytes."""
    if path.endswith(".npy"):
        return np.load(path)
    contents = Path(path).read_bytes()
    length = int.from_bytes(contents[:8], "little")
    (entry,) = json.loads(contents[8:8 + length]).values()
    return np.frombuffer(contents[8 + length:], np.uint8).reshape(*entry["shape"][:-1], -1)


class LiveTest(CliTest):
    def setUp(self):
        super().setUp()
        self.sockets = self.folder / "texelbench"
        unset = {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "TEXELBENCH_LIVE", "TEXELBENCH_SOCKET", "RANK"}
        self.environment = {name: value for name, value in os.environ.items() if name not in unset}
        self.environment |= {"XDG_RUNTIME_DIR": str(self.folder), "PYTHONPATH": f"{ROOT}/app/clients/python:{ROOT}/tests/live", "PYTHONDONTWRITEBYTECODE": "1"}
        self.environment |= {f"XDG_{kind}_HOME": str(self.folder / "home") for kind in ["CONFIG", "STATE", "CACHE"]}

    def start(self, command, **variables):
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment | variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE, text=True)
        self.addCleanup(lambda: (process.kill(), process.__exit__(None, None, None)))
        return process

    def finish(self, process, status=0):
        """Returns its output. What it said on standard error is kept in self.said."""
        output, self.said = process.communicate(timeout=400)
        self.assertEqual(process.returncode, status, output + self.said)
        return output

    def run_program(self, command, status=0, **variables):
        return self.finish(self.start(command, **variables), status)

    def listen(self, command, status=0, **variables):
        self.output = self.run_program([CLI, "listen", "-o", "run", "--force", "--", *command], status, **variables)
        return self.snapshots()

    def snapshots(self):
        self.events = self.cli("events", "run", device=None)
        return [snapshot for event in self.events["events"] for snapshot in event["snapshots"]]

    def start_window(self):
        (self.sockets / "window").unlink(missing_ok=True)
        window = self.start([WINDOW, "--device", DEVICE], QT_QPA_PLATFORM="offscreen")
        wait_until((self.sockets / "window").exists)
        return window

    def start_recorder(self, as_window=False, **variables):
        """Clients take it for a window, and so drop frames, where it has a window's name."""
        recorder = self.start([CLI, "listen", "-o", "run", "--force"], **variables)
        self.assertIn("Listening", recorder.stderr.readline())
        if as_window:
            (self.sockets / "recorder").rename(self.sockets / "window")
        return recorder

    def stop_recorder(self, recorder):
        recorder.send_signal(signal.SIGCONT)
        recorder.send_signal(signal.SIGINT)
        self.finish(recorder)
        return self.snapshots()

    def assertSameBits(self, actual, expected, name=""):
        self.assertEqual((actual.dtype, actual.shape), (expected.dtype, expected.shape), name)
        self.assertTrue(actual.tobytes() == expected.tobytes(), name)

    def assertAsExpected(self, snapshots):
        """Each equals the file of its name in expected/, and has the figures that NumPy finds."""
        self.assertEqual(sorted(each["name"] for each in snapshots), sorted(path.stem for path in self.folder.glob("expected/*")))
        for snapshot in snapshots:
            expected = np.load(self.folder / f"expected/{snapshot['name']}.npy")
            self.assertSameBits(read_snapshot(snapshot["file"]), expected, snapshot["name"])
            if not snapshot["file"].endswith(".npy"):
                continue
            with np.errstate(all="ignore"):
                values = (np.stack([expected.real, expected.imag]) if np.iscomplexobj(expected) else expected).astype(np.longdouble)
            finite = values[np.isfinite(values)]
            self.assertEqual((snapshot["nans"], snapshot["infinities"]), (np.isnan(values).sum(), np.isinf(values).sum()), snapshot["name"])
            if finite.size:
                self.assertEqual((snapshot["min"], snapshot["max"]), (float(finite.min()), float(finite.max())), snapshot["name"])
                self.assertAlmostEqual(snapshot["mean"], float(finite.mean()), delta=1e-9 * float(np.abs(finite).max()), msg=snapshot["name"])
