"""Old drivers, old cards and refusals to pin, with the stand-in driver."""
import json
import re
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
import standin
from harness import CLI, CliTest, main

STANDIN = Path(CLI).parent / "standin"
PINNED = {"pinned", "write-combined", "registered"}


@unittest.skipUnless((STANDIN / "standin-cli").exists(), "it needs a build with CUDA")
class Drivers(CliTest):
    def without_kernels(self, *arguments, status=0, **settings):
        done = subprocess.run([STANDIN / "standin-cli", *arguments, "--device", "cuda:0", "--json"], cwd=self.folder,
                              env=standin.environment(STANDIN, **settings), capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return json.loads(done.stdout)

    def toolkit(self):
        """The stand-in's own version is that of the build."""
        return self.without_kernels("limits")["driver_version"]

    def why_not(self, *folders, **settings):
        """Why the GPU is passed over. Asking for it by name fails for the same reason."""
        env = standin.environment(*folders, STANDIN, **settings)
        answer = self.cli("devices", device="auto", env=env)
        self.assertNotEqual(answer["device"], "cuda:0")
        cause = answer["notes"][0].split(" used. ")[1]
        self.refused("limits", device="cuda:0", env=env, status=4, saying=cause)
        return cause

    def test_an_old_driver_is_told_the_driver_and_the_toolkit_that_would_do(self):
        if self.toolkit() < 13000:
            self.skipTest("no toolkit is older than this build's")
        shutil.copy(STANDIN / "libcuda.so.1", self.folder / "libcuda.so.535.104.05")
        (self.folder / "libcuda.so.1").symlink_to("libcuda.so.535.104.05")
        self.assertRegex(self.why_not(self.folder, version=12020, hide="cuEventElapsedTime_v2,cuCtxRecordEvent"),
                         r"driver 535\.104\.05 is for CUDA 12\.2\. .* CUDA 13\.\d, which needs driver 580 .* CUDA Toolkit 12, which runs")

    def test_a_driver_before_every_toolkit_is_offered_none(self):
        cause = self.why_not(version=11040, hide="cuArrayGetPlane")
        self.assertRegex(cause, r"The NVIDIA driver is for CUDA 11\.4\. .*driver 525")
        self.assertNotIn("which runs", cause)

    def test_the_first_driver_of_the_toolkits_major_version_does(self):
        first = self.toolkit() // 1000 * 1000
        later = "cuEventElapsedTime_v2,cuCtxRecordEvent" if first == 12000 else ""
        self.assertEqual(self.without_kernels("limits", version=first, hide=later)["driver_version"], first)

    def test_a_function_that_the_version_promises_is_named(self):
        self.assertIn("lacks cuArrayGetPlane", self.why_not(hide="cuArrayGetPlane"))

    def test_a_card_without_kernels_is_told_its_toolkit(self):
        for capability, toolkits in [(50, "12.0 to 12.9"), (61, "12.0 to 12.9"), (89, "12.0 or later"), (120, "12.8 or later"), (130, "newer than 13.0")]:
            self.assertRegex(self.why_not(capability=capability),
                             rf"from CUDA 1\d\.\d, do not run on the Stand-in .*\({re.escape(toolkits)}\) and -DCMAKE_CUDA_ARCHITECTURES={capability}\.")
        self.assertIn("3.5, and Texelbench needs 5.0", self.why_not(capability=35))

    def test_a_refusal_to_pin_is_told_once_by_devices(self):
        self.assertEqual(self.without_kernels("devices").get("notes", []), [])
        [note] = self.without_kernels("devices", most_pinned=0)["notes"]
        self.assertIn("refuses to pin host memory", note)

    def test_large_arrays_and_frames_go_through_pageable_memory(self):
        texels = self.noise(2048, 2048, 4)
        np.save(self.folder / "in.npy", texels)
        answer = self.without_kernels("convert", "in.npy", "-o", "out.npy", most_pinned=0)
        self.assertSame(np.load(self.folder / "out.npy"), texels)
        self.assertNotIn("pin", " ".join(answer.get("notes", [])))
        self.without_kernels("render", "in.npy", "--no-labels", "-o", "frame.png", most_pinned=0)
        self.assertTrue((self.folder / "frame.png").exists())

    def bench(self, *arguments, **options):
        return self.without_kernels("bench", "--from", "64K", "--to", "1M", "--repeats", "1", *arguments, **options)

    def test_the_benchmark_times_what_is_left(self):
        run = self.bench(most_pinned=0)
        self.assertEqual({result["source"] for result in run["results"]}, {"pageable", "linear", "pitched", "array", "memset"})
        self.assertIn("refuses to pin", run["notes"][0])
        self.assertIn("no pinned memory", self.bench("--paths", "pinned", most_pinned=0, status=2)["error"]["message"])

    def test_under_a_cap_only_the_larger_pinned_copies_are_left_out(self):
        run = self.bench(most_pinned=256 << 10)
        for source in ["pageable", *PINNED]:
            self.assertEqual(max(result["bytes"] for result in run["results"] if result["source"] == source), 256 << 10 if source in PINNED else 1 << 20)
        self.assertIn("would not pin were left out. Cannot allocate 1 MiB of pinned memory", run["notes"][-1])


main()
