"""The programs that bench --code writes. They are run where there is a GPU; elsewhere some are compiled."""
import os
import re
import shutil
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from itertools import product

from harness import DEVICE, CliTest, main

ON_GPU = DEVICE != "cpu"
KINDS = ["pageable", *["pinned", "write-combined", "registered"] * ON_GPU, "linear", "pitched", "array"]
VOLUME = "--size 37x13x5 --format f16x4"
CUBES = "--shape cubemap-layered --size 30 --layers 2 --format unorm8x4 --mips full"
BLOCKS = "--size 70x50 --layers 3 --format bc7 --mips full"
CPP, ALL = ["runtime", "driver"], ["runtime", "driver", "cupy"]


class CopyCode(CliTest):
    def program(self, name, path, options, api):
        self.cli("bench", "--paths", path, "--code-path", path, *options.split(), "--repeats", "1", "--code", name, "--api", api)
        return (self.folder / name).read_text()

    def check(self, cases):
        """Each case is a path, the options and an API."""
        def attempt(index, case):
            name = f"case{index}" + (".py" if case[2] == "cupy" else ".cu")
            text = self.program(name, *case)
            if case[2] == "cupy":
                command = f"{sys.executable} {name}" if ON_GPU else f"{sys.executable} -m py_compile {name} && echo PASS"
            else:
                # The program's own options. It has no kernels, and compiles three times as fast as plain C++.
                options = re.search(r"nvcc .*\.cu(.*) &&", text)[1] + (" -x c++ -Xcompiler -Wall,-Werror" if index > 1 else " -Werror all-warnings")
                command = f"nvcc {options} -o {name}.out {name} " + (f"&& ./{name}.out" if ON_GPU else "-c && echo PASS")
            return subprocess.run(command, shell=True, cwd=self.folder, capture_output=True, text=True, check=False)

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            for case, done in zip(cases, pool.map(attempt, range(len(cases)), cases)):
                with self.subTest(case):
                    self.assertTrue(done.stdout.endswith("PASS\n"), done.stdout + done.stderr)

    @unittest.skipUnless(shutil.which("nvcc"), "nvcc is not installed")
    def test_some_programs_compile(self):
        self.check([("array:pitched", f"{BLOCKS} --code-chain --region --async", "runtime"), ("peer:array", f"{CUBES} --code-chain --peer {DEVICE}", "driver"),
                    ("memset:pitched", f"{VOLUME} --region", "driver"), ("pageable:linear", f"{VOLUME} --infer-direction", "runtime"), ("array:pageable", VOLUME, "cupy")])

    @unittest.skipUnless(ON_GPU and shutil.which("nvcc"), "there is no GPU with nvcc")
    def test_every_path_passes(self):
        manners = ["", "--async --region", "--infer-direction", "--async", "--region --infer-direction"]
        cases = [(f"{source}:{target}", f"{VOLUME} {manners[index % 5]}", ALL) for index, (source, target) in enumerate(product(KINDS, KINDS))]
        cases += [(f"memset:{target}", f"{VOLUME} {manner}", ALL) for target, manner in product(["linear", "pitched"], ["", "--region"])]
        cases += [(path, "--size 3000x1000 --layers 2 --format u8x4", ALL) for path in ["staged:array", "array:staged"]]
        cases += [("peer:array", f"{VOLUME} --peer {DEVICE} --scheduling block", CPP), ("peer-via-host:array", f"{VOLUME} --peer {DEVICE}", ALL)]
        cases += [(path, f"{array} --code-chain", CPP) for path, array in product(["pinned:array", "array:array", "array:staged"], [CUBES, BLOCKS])]
        cases += [("pitched:array", f"{BLOCKS} --code-chain --region --async", CPP), ("pageable:array", CUBES, ALL),
                  ("registered:linear", "--shape linear --size 5000 --format f32x1", ALL), ("pageable:pitched", "--shape pitch2d --size 100x30 --format u8x1", ALL),
                  ("pinned:array", "--size 72x40 --format nv12 --region", ["driver"])]
        self.check([(path, options, api) for path, options, apis in cases for api in apis])

    def test_the_program_makes_the_chosen_calls(self):
        text = self.program("a.cu", "array:pageable", f"{CUBES} --code-chain --async", "runtime")
        self.assertIn("copy.srcArray = source[i]", text.split("steady_clock::now();")[1].split("seconds.push_back")[0])
        self.assertIn("cudaMemcpy3DAsync", text)
        self.assertIn(f"partCount = 5, bytes = {(900 + 225 + 49 + 9 + 1) * 12 * 4},", text)
        self.assertIn("partCount = 1, bytes = 43200,", self.program("b.cu", "pageable:array", CUBES, "driver"))
        self.assertEqual("did not run on a CUDA device" in text, not ON_GPU)

    def test_without_a_choice_it_is_the_winner_or_the_first_copy(self):
        for paths, heading in [("array:linear,pageable:array", "from pageable memory to an array"), ("array:linear", "from an array to linear memory")]:
            self.cli("bench", *VOLUME.split(), "--paths", paths, "--repeats", "1", "--code", "a.cu", "--force")
            self.assertIn(heading, (self.folder / "a.cu").read_text().splitlines()[0])

    def test_what_has_no_program_is_refused_with_the_cause(self):
        for options, saying in [(f"{VOLUME} --paths pageable --code-path linear:array", "Add it to --paths"), (f"{VOLUME} --code-path pageable", "one path"),
                                (f"{VOLUME} --code-chain", "--mips full"), (f"{CUBES} --paths linear:linear --code-chain", "only arrays have levels"),
                                (f"{CUBES} --paths pageable --code-chain --api cupy", "CuPy has no mipmapped arrays"),
                                ("--size 8x8 --format nv12 --paths pageable", "driver API")]:
            self.refused("bench", *options.split(), "--code", "a.cu", status=2, saying=saying)
        self.refused("bench", *VOLUME.split(), "--code", "a.cu", "--code-path", "threaded:array", device="cpu", status=2, saying="only the CPU device")
        self.assertFalse((self.folder / "a.cu").exists())


main()
