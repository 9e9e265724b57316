"""Times the reading of tensors. It is run as the tests in tests/cli are run, and needs 3 GiB in the temporary folder."""

import json
import os
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "cli"))
from harness import CLI, CliTest, main
from tensor_files import safetensors, with_header


def median_seconds(work, turns=5):
    times = []
    for _ in range(turns):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


class TensorSpeed(CliTest):
    def seconds(self, *arguments, turns=5):
        return median_seconds(lambda: subprocess.run([CLI, *arguments], cwd=self.folder, capture_output=True, check=True), turns)

    def test_a_checkpoint_of_20_gb(self):
        size = 4096 * 8192 * 2
        header = {f"layers.{n}.weight": {"dtype": "BF16", "shape": [4096, 8192], "data_offsets": [n * size, (n + 1) * size]} for n in range(300)}
        header["norm"] = {"dtype": "F32", "shape": [64, 64], "data_offsets": [300 * size, 300 * size + 16384]}
        with open(self.folder / "m.safetensors", "wb") as file:
            file.write(with_header(header, b""))
            file.seek(300 * size, os.SEEK_CUR)
            file.write(self.random.random(4096, "f4").tobytes())
        for verb in ["info"], ["stats", "--entry", "norm"], ["convert", "--entry", "norm", "-o", "n.npy", "--force"]:
            seconds, megabytes = self.seconds(*verb, "m.safetensors"), self.measure(*verb, "m.safetensors")[2]
            print(f"{verb[0]} of a 20 GB checkpoint: {seconds:.3f} s, {megabytes:.0f} MB")
            with self.subTest(verb[0]):
                self.assertLess(seconds, 0.3)
                self.assertLess(megabytes, 100)

    def test_statistics_of_1_gib_on_two_cores(self):
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, sorted(cores)[:2])
        self.addCleanup(os.sched_setaffinity, 0, cores)
        np.save(self.folder / "a.npy", self.random.random((16, 64, 512, 512), "f4"))

        def with_numpy():
            values = np.load(self.folder / "a.npy")
            return values.min(), values.max(), values.mean(), values.std()

        ours, numpys = self.seconds("stats", "a.npy"), median_seconds(with_numpy)
        print(f"stats of 1 GiB: {ours:.2f} s; NumPy {np.__version__}: {numpys:.2f} s")
        self.assertLess(ours, numpys)

    def test_ten_times_the_input(self):
        figures = {}
        for scale in 1, 10:
            values = self.random.random((8 * scale, 64, 128, 128), "f4")
            np.save(self.folder / "a.npy", values)
            np.save(self.folder / "f.npy", np.asfortranarray(values))
            np.savez_compressed(self.folder / "z.npz", a=values.round(1))
            self.write("many.safetensors", safetensors({f"l.{n}.w": ("F32", values[0, 0, 0]) for n in range(2000 * scale)}))
            for command in ["stats a.npy", "stats f.npy", "stats z.npz", "diff a.npy f.npy", "convert a.npy -o o.safetensors --force",
                            "edit a.npy --do 'scale 2' -o o.npy --force", "stats many.safetensors", "diff many.safetensors many.safetensors"]:
                status, *use = self.measure(*shlex.split(command))
                self.assertEqual(status, 0, command)
                figures.setdefault(command, []).append(use)
        for command, (usual, large) in figures.items():
            print(f"{command}: {json.dumps(np.round([usual, large], 2).tolist())} (processor seconds, MB)")
            with self.subTest(command):
                self.assertLess(max(large[0] / usual[0], large[1] / usual[1]), 15)


if __name__ == "__main__":
    main()
