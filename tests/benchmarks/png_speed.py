"""Times PNG to PNG against OpenCV. Needs NumPy and cv2, and is run as the tests in tests/cli are run.

usage: png_speed.py [PHOTOGRAPH]

The picture is enlarged to 4096x4096 and given grain. Without one, it is taken from TEXELBENCH_TEST_FILES.
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "cli"))
from harness import CLI, DEVICE, CliTest, main, optional_module, public_file

PHOTOGRAPH = sys.argv.pop(1) if len(sys.argv) > 1 and os.path.isfile(sys.argv[1]) else None
CORES = sorted(os.sched_getaffinity(0))
TURNS = 7


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


class PngSpeed(CliTest):
    def ours(self, source, target):
        subprocess.run([CLI, "convert", source, "-o", target, "--device", DEVICE], cwd=self.folder, capture_output=True, check=True)

    def race(self, cores, target):
        """OpenCV is timed inside this process, and does not wait for the disk. Our whole command is timed, and does."""
        if len(CORES) < cores:
            self.skipTest(f"it needs {cores} cores")
        cv2 = optional_module("cv2")
        os.sched_setaffinity(0, CORES[:cores])
        self.addCleanup(os.sched_setaffinity, 0, CORES)
        source, ours, theirs, tiny = (self.folder / name for name in ["in.png", "ours.png", "theirs.png", "tiny.png"])
        smooth = cv2.resize(cv2.imread(PHOTOGRAPH or str(public_file("photo/kodim23.png"))), (4096, 4096), interpolation=cv2.INTER_CUBIC)
        picture = np.rint(smooth + 4 * self.random.standard_normal(smooth.shape, np.float32)).clip(0, 255).astype(np.uint8)
        # With a level, OpenCV chooses among all filters and looks for matches, as most programs do.
        cv2.imwrite(str(source), picture, [cv2.IMWRITE_PNG_COMPRESSION, 6])
        cv2.imwrite(str(self.folder / "one.png"), picture[:1, :1])

        turns = []
        for _ in range(TURNS):
            for file in ours, theirs, tiny:
                file.unlink(missing_ok=True)
            os.sync()
            start_up = 0 if DEVICE == "cpu" else seconds(self.ours, "one.png", tiny)
            turns.append((seconds(self.ours, source, ours), start_up, seconds(lambda: cv2.imwrite(str(theirs), cv2.imread(str(source))))))
        whole, start_up, peer = map(statistics.median, zip(*turns))
        print(f"\n{cores} cores, {DEVICE}: ours {whole:.3f} s less {start_up:.3f} s of start-up, {ours.stat().st_size} bytes; "
              f"OpenCV {cv2.__version__} {peer:.3f} s, {theirs.stat().st_size} bytes: {peer / (whole - start_up):.2f} times ours")
        self.assertSame(cv2.imread(str(ours), cv2.IMREAD_UNCHANGED), picture)
        self.assertLessEqual(ours.stat().st_size, theirs.stat().st_size)
        self.assertLessEqual((whole - start_up) * target, peer)

    def test_on_two_cores(self):
        self.race(2, 1.5)

    def test_on_sixteen_cores(self):
        self.race(16, 2)


main()
