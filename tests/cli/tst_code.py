"""code: its programs compile, and on a GPU they run and pass."""
import os
import shutil
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from harness import DEVICE, CliTest, main

ON_GPU = DEVICE != "cpu"
NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")

# The options, and the APIs that can express them.
CASES = [
    ("--shape 1d --size 37 --format f32x1 --filter linear --address border --border-color 2", "rdc"),
    ("--size 37x13 --format unorm8x4 --filter linear --decode-srgb --address wrap --normalized-coords --at 1.3,-0.2", "rdc"),
    ("--shape 3d --size 9x7x5 --format f16x2 --filter linear --mips full", "rd"),
    ("--shape 1d-layered --size 20 --layers 3 --format i16x2 --read element", "rd"),
    ("--shape 2d-layered --size 37x13 --layers 3 --format bc1-srgb --mips full --filter linear", "rd"),
    ("--shape cubemap --size 13 --format f16x4 --filter linear", "rdc"),
    ("--shape cubemap-layered --size 16 --layers 3 --format u32x4 --mips 3 --view-format bc7 --view-layers 1,2 --view-levels 1,2 --seamless", "rd"),
    ("--shape linear --size 1000 --format u32x2", "rdc"),
    ("--shape pitch2d --size 37x13 --format u16x1 --pitch 96 --filter linear", "rdc"),
    ("--size 38x14 --format nv12 --texture-plane 1 --filter linear", "d"),
    ("--shape cubemap-layered --size 8 --layers 2 --format f16x2 --flags surface --mips 2 --surface clamp --lod 1", "rd"),
]
# Compiling takes seconds for each, so these are tried only where they can run too.
MORE_CASES = [(f"--size 37x13 --format {name} --filter linear --mips full", "rd") for name in (
    "bc2", "bc3-srgb", "bc4", "bc4-snorm", "bc5", "bc5-snorm", "bc6h", "bc6h-signed", "bc7", "unorm1010102", "snorm8x2")] + [
    ("--shape 3d --size 9x7x5 --format i8x4 --filter linear", "rdc"),
    ("--shape 3d --size 13x9x3 --format bc3", "rd"),
    ("--shape 2d-layered --size 9x7 --layers 4 --format snorm16x4 --filter linear --address mirror --normalized-coords", "rdc"),
    ("--shape cubemap-layered --size 5 --layers 2 --format f32x4 --filter linear", "rdc"),
    ("--shape cubemap --size 32 --format bc6h --mips full --filter linear --seamless", "rd"),
    ("--shape pitch2d --size 300x5 --format f16x4", "rdc"),
    ("--shape linear --size 3000000 --format u8x4", "rdc"),
    ("--size 16x16 --format u8x2 --flags gather --gather 1 --read element", "rdc"),
    ("--size 16x16 --format i32x1 --address border --border-color 0x7 --at=-3,2", "rdc"),
    ("--size 16x16 --format u8x4 --flags surface --surface zero", "rdc"),
    ("--size 16x16 --format f32x1 --view-format u8x4 --filter linear", "d"),
    ("--size 16x16 --format u32x1 --view-format i16x2 --read element", "d"),
    ("--size 16x16 --format unorm16x2 --view-format i8x4 --filter linear", "rd"),
    ("--size 16x16 --format u32x4 --view-format bc6h --filter linear", "d"),
    ("--size 16x16 --format unorm8x4 --view-format f16x2 --filter linear", "rd"),
    ("--size 16x16 --format u32x2 --view-format bc1 --decode-srgb", "rd"),
    ("--size 16x16 --format u8x1 --filter linear --read element", "d"),
    ("--size 64x64 --format f32x1 --mips full --filter linear --dx 0.05,0 --dy 0,0.04 --mip-bias 0.25 --min-lod 0.5", "rd"),
    ("--size 64x64 --format f32x1 --mips full --filter linear --dx 0.125,0 --dy 0,0.03125 --anisotropy 4 --no-trilinear-optimization", "rd"),
    ("--size 256x64 --format p010", "d"),
]


class Code(CliTest):
    def problem_with(self, index, options, api):
        name = f"{index}{api}" + (".py" if api == "cupy" else ".cu")
        self.cli("code", *options.split(), "--api", api, "-o", name)
        if api == "cupy":
            commands = [[sys.executable, name] if ON_GPU else [sys.executable, "-m", "py_compile", name]]
        elif ON_GPU:
            commands = [[NVCC, "-arch=native", "-Werror=all-warnings", "-o", name[:-3], name, "-lcuda"], ["./" + name[:-3]]]
        else:
            commands = [[NVCC, "-Werror=all-warnings", "-c", name]]
        for command in commands:
            done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                return f"{api} {options}: {(done.stdout + done.stderr)[-400:]}"
        return None if not ON_GPU or done.stdout == "PASS\n" else f"{api} {options}: {done.stdout}"

    @unittest.skipUnless(NVCC, "nvcc is not installed")
    def test_programs_compile_and_pass(self):
        jobs = [(index, options, api) for index, (options, apis) in enumerate(CASES + MORE_CASES * ON_GPU)
                for api in ("runtime", "driver", "cupy") if api[0] in apis]
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            problems = [problem for problem in pool.map(lambda job: self.problem_with(*job), jobs) if problem]
        print(f"{len(jobs)} programs, {len(problems)} failed", *problems, sep="\n")
        self.assertEqual(len(problems), 0)

    def test_what_an_api_cannot_express_is_said(self):
        for options, apis in CASES + MORE_CASES:
            for api, saying in {"runtime": "driver API", "cupy": "driver API"}.items():
                if api[0] not in apis:
                    self.refused("code", *options.split(), "--api", api, status=2, saying=saying)
        self.refused("code", "--size", "8x8", "--format", "bc7", "--api", "cupy", status=2, saying="CuPy cannot express")
        self.refused("code", "--shape", "cubemap", "--size", "8x9", "--format", "f32x1", status=2, saying="square")

    def test_an_input_gives_its_descriptor_and_no_file_is_replaced(self):
        self.cli("edit", "--size", "5x3", "--format", "f16x2", "--do", "fill 1", "-o", "a.ktx2")
        self.cli("code", "a.ktx2", "-o", "a.cu")
        self.assertIn("make_cudaExtent(5, 3, 0)", (self.folder / "a.cu").read_text())
        self.refused("code", "a.ktx2", "-o", "a.cu", status=3, saying="exists")


main()
