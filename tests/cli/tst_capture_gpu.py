"""Captures the programs of tests/capture on a GPU, and compares with what they read back themselves."""
import os
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
import standin
from capturing import SOURCES, CaptureTest
from harness import CLI, main


class Captures(CaptureTest):
    builds = [f"-o runtime {SOURCES}/runtime.cu", f"-cudart shared -o shared {SOURCES}/runtime.cu", f"-cudart none -o driver {SOURCES}/driver.cpp -lcuda",
              f"-ptx {SOURCES}/kernels.cu", f"-std=c++20 -o hazards {SOURCES}/hazards.cu -lcuda"]

    def setUp(self):
        super().setUp()
        shutil.copy(self.built / "kernels.ptx", self.folder)

    def check_style(self, *command, levels=2):
        plain = None
        for crash in [[], ["crash"]]:
            events = self.capture([*command, *crash], status=128 + signal.SIGABRT if crash else 7)
            if plain is None:
                plain = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
            self.assertEqual((plain.returncode, plain.stdout), (7, self.done.stdout))
            self.assertEqual([array["shape"] for array in events["arrays"] if "buffer" not in array], ["cubemap", "2d-layered", "pitch2d"])
            for name, array, *options in [("cube", 0), ("pitched", 2)] + [(f"level{level}", 1, "--level", level) for level in range(levels)]:
                self.assertSame(self.last_texels(array, *options).view(np.uint32), np.fromfile(self.folder / f"{name}.f32", np.uint32))
            self.assertEqual(events["events"][events["first_nan"]["event"]]["title"], "spoil(unsigned long long, float)")
            self.assertIn("square: 8x9", self.done.stderr)
            self.assertEqual([event["sampler"]["filter"] for event in events["events"] if event["kind"] == "texture"], ["point", "linear"])
            self.assertTrue(all(event["seconds"] > 0 for event in events["events"] if event["kind"] == "copy"))

    def test_the_static_runtime(self):
        self.check_style(self.built / "runtime")
        for saying in ["1, 2 or 4 channels", "count texels, not bytes", "multiple of 32"]:
            self.assertIn(saying, self.done.stderr)

    def test_the_shared_runtime(self):
        self.check_style(self.built / "shared")

    def test_the_driver(self):
        self.check_style(self.built / "driver")

    def test_cupy(self):
        self.check_style(sys.executable, SOURCES / "with_cupy.py", levels=1)

    def test_kernels_are_chosen_and_the_budget_is_kept(self):
        events = self.capture([self.built / "runtime"], "--kernels", "^dark", "--launches", "1", "--budget", "4K", status=7)
        self.assertEqual([event["details"].split(",")[0] for event in events["events"] if event["kind"] == "launch"], ["launch 1"])
        self.assertIn("budget was used up", self.done.stderr)

    def before_driver_555(self):
        env = standin.over_real_driver(Path(CLI).parent, self.folder, hide="cuCtxRecordEvent")
        script = "from ctypes import *; print(CDLL(None).dlsym(c_void_p(CDLL('libcuda.so.1')._handle), b'cuCtxRecordEvent'))"
        self.assertEqual(subprocess.check_output([sys.executable, "-c", script], env=env), b"0\n")
        return env

    def test_snapshots_wait_for_non_blocking_streams(self):
        for driver, env in [("real", None), ("before 555", self.before_driver_555())]:
            for case in ["unfinished", "orphaned"]:
                with self.subTest(f"{case}, {driver}"):
                    self.capture([self.built / "hazards", case], "--snapshots", "end", env=env)
                    self.assertSame(self.last_texels(0), np.arange(8) + 5)

    def test_a_graph_outlives_a_snapshot_during_its_capture(self):
        for env in [None, self.before_driver_555()]:
            self.capture([self.built / "hazards", "beside"], "--snapshots", "kernels,end", "--launches", "5:", env=env)
            self.assertIn("could not wait", self.done.stderr)
            self.assertTrue(any("could not wait" in s["skipped"] for event in self.events["events"] for s in event["snapshots"]))
            self.assertEqual([self.last_texels(array)[0] for array in range(2)], [5, 105])

    def test_snapshots_wait_again_after_a_graphs_capture_has_failed(self):
        self.capture([self.built / "hazards", "unjoined"], "--snapshots", "end")
        self.assertEqual(self.done.stdout, "cudaErrorStreamCaptureUnjoined\n")
        self.assertNotIn("could not wait", self.done.stderr)
        self.assertSame(self.last_texels(0), np.arange(8) + 5)

    def test_hazards_neither_hang_nor_change_results(self):
        self.check_hazards(None)

    def test_hazards_before_driver_555(self):
        self.check_hazards(self.before_driver_555())

    def check_hazards(self, env):
        for case, firsts, saying in [("threads", [0, 100, 200, 300], "4 arrays"), ("graph", [0, 100], "CUDA graph"), ("gated", [0], "did not end in time"), ("parent", [0, 0], "2 arrays")]:
            with self.subTest(case):
                self.capture([self.built / "hazards", case], "--patience", "1", env=env)
                self.assertIn(saying, self.done.stderr)
                self.assertEqual(sorted(self.last_texels(array)[0] for array in range(len(firsts))), [first + 5 for first in firsts])

    def test_the_agents_own_copies_are_not_listed(self):
        self.assertEqual([event["kind"] for event in self.capture([self.built / "hazards", "child"])["events"]].count("copy"), 1)

    def test_pytorch_is_told_about_its_pool(self):
        self.capture([sys.executable, "-c", "import torch; print((torch.ones(9, device='cuda') * 2).sum().item())"])
        self.assertEqual(self.done.stdout, "18.0\n")
        self.assertIn("tb.show", self.done.stderr)
        self.assertEqual(self.last_texels(1)[:9].tolist(), [2] * 9)

    def test_another_profiler_is_named(self):
        cupti = next(Path(shutil.which("nvcc")).resolve().parents[1].rglob("libcupti.so.*"))
        script = (f"from ctypes import *; ignore = CFUNCTYPE(None)(lambda: None); CDLL('{cupti}').cuptiSubscribe(byref(c_void_p()), ignore, None);"
                  "print(CDLL('libcuda.so.1').cuInit(0))")
        done = subprocess.run([CLI, "capture", "-o", "run", "--", sys.executable, "-c", script], cwd=self.folder, capture_output=True, text=True, timeout=60, check=False)
        self.assertEqual(done.stdout, "0\n")
        self.assertIn("Another profiler holds CUPTI", done.stderr)

    def test_a_fault_is_named(self):
        self.capture([self.built / "hazards", "fault"], status=3)
        self.assertIn("fault faulted with CUDA_ERROR_ILLEGAL_ADDRESS", self.done.stderr)
        self.assertIn("arguments were null", self.done.stderr)

    @unittest.skipUnless(os.environ.get("TEXELBENCH_TIMING"), "it needs the GPU to itself")
    def test_launches_slow_by_under_a_tenth_without_snapshots(self):
        plain, captured = [], []
        for _ in range(2):
            plain.append(float(subprocess.check_output([self.built / "hazards", "launches"])))
            self.capture([self.built / "hazards", "launches"], "--snapshots", "off")
            captured.append(float(self.done.stdout))
        print(f"microseconds for each launch: {plain} plain, {captured} captured")
        self.assertLess(min(captured) / min(plain), 1.1)


main()
