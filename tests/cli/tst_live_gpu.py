"""Real programs show GPU tensors, which must equal their own readbacks."""
import subprocess
import sys
import time
import unittest

import numpy as np
from harness import DEVICE, main, optional_module
from live import ROOT, LiveTest, read_snapshot


def program(name, *arguments):
    return [sys.executable, f"{ROOT}/tests/live/frameworks.py", name, *map(str, arguments)]


@unittest.skipIf(DEVICE == "cpu", "it needs a GPU")
class OnGpu(LiveTest):
    def check_torch(self, allocator):
        optional_module("torch")
        self.assertAsExpected(self.listen(program("torch"), PYTORCH_CUDA_ALLOC_CONF=allocator))
        self.assertEqual((self.said.count("graph is being captured"), self.said.count("texelbench:")), (1, 1), self.said)

    def test_torch(self):
        self.check_torch("")

    def test_torch_with_expandable_segments(self):
        self.check_torch("expandable_segments:True")

    def test_torch_with_the_drivers_allocator(self):
        self.check_torch("backend:cudaMallocAsync")

    def test_cupy(self):
        optional_module("cupy")
        self.assertAsExpected(self.listen(program("cupy")))
        self.assertEqual((self.said.count("graph is being captured"), self.said.count("texelbench:")), (1, 1), self.said)

    def test_jax(self):
        optional_module("jax")
        self.assertAsExpected(self.listen(program("jax"), XLA_PYTHON_CLIENT_PREALLOCATE="false"))
        self.assertIn("JAX arrays never change", self.output)
        self.assertNotIn("texelbench:", self.said)

    def test_a_gpu_that_cannot_be_shared_goes_through_the_host(self):
        optional_module("cupy")
        recorder = self.start_recorder(CUDA_VISIBLE_DEVICES="")
        self.run_program(program("cupy"))
        self.assertEqual(self.said.count("through host memory"), 1)
        self.assertAsExpected(self.stop_recorder(recorder))

    def test_a_driver_that_refuses_to_share_and_to_pin_still_shows(self):
        optional_module("cupy")
        self.assertAsExpected(self.listen(program("refusals")))
        self.assertIn("CUDA_ERROR_NOT_SUPPORTED", self.said)

    def test_a_forked_child_says_why_not(self):
        optional_module("torch")
        self.assertAsExpected(self.listen(program("fork")))
        self.assertIn("forked after CUDA had started", self.said)

    def test_cpp(self):
        for options in [[], ["--default-stream=per-thread"]]:
            subprocess.run(["nvcc", "-std=c++17", "-arch=native", *options, f"-I{ROOT}/app/clients/cpp", f"{ROOT}/tests/live/device.cu"], cwd=self.folder, check=True)
            snapshots = self.listen(["./a.out"])
            self.assertEqual(self.said.count("texelbench:"), 1, self.said)
            self.assertEqual(len(snapshots), len(list(self.folder.glob("expected/*"))))
            for snapshot in snapshots:
                expected = self.folder / f"expected/{snapshot['name']}.bin"
                if snapshot["file"].endswith(".ktx2"):
                    self.cli("convert", snapshot["file"], "-o", "levels.raw", "--force", device="cpu")
                    actual = (self.folder / "levels.raw").read_bytes()
                else:
                    actual = read_snapshot(snapshot["file"]).tobytes()
                self.assertTrue(actual == expected.read_bytes(), snapshot["name"])
                expected.unlink()

    def test_a_killed_window_does_not_make_the_program_wait(self):
        optional_module("torch")
        self.assertEqual(self.run_program(program("killed_window", self.start_window().pid)), "2\n")

    def test_either_side_can_be_killed(self):
        optional_module("torch")
        window = self.start_window()
        survivor, *victims = [self.start(program("endless_steps")) for _ in range(7)]
        for each in [survivor, *victims]:
            self.assertEqual(each.stdout.readline(), "begun\n")
        for victim in victims:
            time.sleep(self.random.uniform(0, 0.5))
            victim.kill()
        for _ in range(10):
            time.sleep(self.random.uniform(0.1, 2))
            self.assertIsNone(window.poll())
            window.kill()
            window.wait()
            window = self.start_window()
        print("steps, dropped, and the longest call:", self.finish(survivor), end="")
        self.assertIsNone(window.poll())


@unittest.skipIf(DEVICE == "cpu", "it needs a GPU")
class WithTheGpuToThemselves(LiveTest):
    def test_a_full_gpu_still_shows(self):
        optional_module("torch")
        self.assertAsExpected(self.listen(program("full_gpu")))

    def test_many_calls_with_changing_shapes_leak_nothing(self):
        optional_module("torch")
        output = self.run_program(program("changing_shapes", self.start_window().pid))
        print("the GPU's MiB, pages and descriptors of each side, and dropped:", output)
        early, late = np.array(output.split(), int).reshape(2, 6)[:, :5]
        # The slots and the timeline vary with the shapes that came last. A leak of 64 KiB a call would be 4 GiB.
        np.testing.assert_array_less(late - early, [1024, 8192, 1, 65536, 1])


if __name__ == "__main__":
    main()
