"""Times `diff` against scikit-image's SSIM, on two cores. It is run as the tests in tests/cli are run."""

import os
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).parent.parent / "cli"))
from harness import CliTest, main, optional_module

TURNS = 3


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


class SsimSpeed(CliTest):
    def test_two_pictures(self):
        """scikit-image is timed inside this process, without its imports. Our whole command is timed."""
        io, metrics = optional_module("skimage.io"), optional_module("skimage.metrics")
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
        smooth = np.asarray(Image.fromarray(self.noise(64, 64, 3)).resize((4096, 4096), Image.BICUBIC))
        for name, grain in [("a.png", 2), ("b.png", 6)]:
            grainy = smooth + grain * self.random.standard_normal(smooth.shape, np.float32)
            Image.fromarray(grainy.clip(0, 255).astype(np.uint8)).save(self.folder / name, compress_level=1)

        def theirs():
            a, b = io.imread(self.folder / "a.png"), io.imread(self.folder / "b.png")
            return metrics.structural_similarity(a, b, gaussian_weights=True, sigma=1.5, use_sample_covariance=False, data_range=255, channel_axis=-1)

        def ours():
            return self.cli("diff", "a.png", "b.png", status=1)["ssim"]

        turns = [(timed(ours), timed(theirs)) for _ in range(TURNS)]
        our_time, their_time = (statistics.median(turn[side][0] for turn in turns) for side in range(2))
        print(f"diff {our_time:.2f} s, scikit-image {their_time:.2f} s: {their_time / our_time:.1f} times as fast")
        self.assertAlmostEqual(turns[0][0][1], turns[0][1][1], delta=1e-4)
        self.assertGreaterEqual(their_time / our_time, 5)


if __name__ == "__main__":
    main()
