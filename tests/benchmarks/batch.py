"""Times --each on 200 PNG files, the start of the device included. Run it as the tests in tests/cli are run, on a GPU."""

import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).parent.parent / "cli"))
from harness import CLI, DEVICE, CliTest, main


def photo_like(seed):
    """Detail at every scale, colors that follow the brightness loosely, and grain."""
    random = np.random.default_rng(seed)

    def clouds():
        octaves = (Image.fromarray(random.standard_normal((side, side), np.float32)) for side in (4, 16, 64, 256))
        return sum(np.asarray(each.resize((1024, 1024), Image.BICUBIC)) * each.width**-0.3 for each in octaves)

    light = clouds()
    values = 128 + np.dstack([50 * light + 20 * clouds() for _ in range(3)]) + random.normal(0, 4, (1024, 1024, 3))
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


class BatchSpeed(CliTest):
    def seconds(self, *words):
        start = time.perf_counter()
        subprocess.run([CLI, "convert", *words, "--format", "bc7", "--mips", "full", "--device", DEVICE], cwd=self.folder, capture_output=True, check=True)
        return time.perf_counter() - start

    def test_200_pngs_become_bc7_with_mips_in_5_seconds(self):
        if DEVICE == "cpu":
            self.skipTest("it needs a GPU")
        (self.folder / "in").mkdir()
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda n: photo_like(n).save(self.folder / f"in/{n}.png"), range(200)))
        times = []
        for _ in range(5):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            times.append(self.seconds("in", "--each", "-o", "out/{name}.ktx2"))
        singles = [self.seconds(f"in/{n}.png", "-o", f"{n}.ktx2") for n in (0, 99, 199)]
        megabytes = sum(file.stat().st_size for file in self.folder.glob("in/*")) / 1e6
        print(f"\n{megabytes:.0f} MB of PNG: median {statistics.median(times):.2f} s, from {min(times):.2f} to {max(times):.2f}; "
              f"one file alone {statistics.median(singles):.2f} s")
        for n in 0, 99, 199:
            self.assertEqual((self.folder / f"out/{n}.ktx2").read_bytes(), (self.folder / f"{n}.ktx2").read_bytes())
        self.assertLess(statistics.median(times), 5)


main()
