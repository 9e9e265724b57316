"""Which GPUs the build compiles for and what it advises, with stand-ins for nvcc and nvidia-smi."""
import shutil
import subprocess
from pathlib import Path

from harness import CliTest, main

MODULE = Path(__file__).resolve().parents[2] / "cmake/GpuArchitectures.cmake"
# What each release's nvcc --list-gpu-code prints.
KNOWN = {"12.0": "50 52 53 60 61 62 70 72 75 80 86 87 89 90",
         "12.9": "50 52 53 60 61 62 70 72 75 80 86 87 89 90 100 101 103 120 121",
         "13.0": "75 80 86 87 88 89 90 100 110 103 120 121"}
GTX_1080, RTX_3080, RTX_5090 = "GeForce GTX 1080, 6.1", "GeForce RTX 3080, 8.6", "GeForce RTX 5090, 12.0"


class Toolkits(CliTest):
    def program(self, name, output, status=0):
        (self.folder / self.write(name, f"#!/bin/sh\necho '{output}'\nexit {status}\n".encode())).chmod(0o755)

    def configure(self, release, given=""):
        self.program("nvcc", "\n".join(f"sm_{each}" for each in KNOWN[release].split()))
        self.write("choose.cmake", f"""cmake_minimum_required(VERSION 3.25)
            include({MODULE})
            set(CMAKE_IGNORE_PATH /usr/lib/wsl/lib)
            choose_gpu_architectures({self.folder}/nvcc {release} "{given}" architectures advice)
            message("${{architectures}}|${{advice}}")""".encode())
        return subprocess.run([str(shutil.which("cmake")), "-P", "choose.cmake"], cwd=self.folder, env={"PATH": str(self.folder)},
                              capture_output=True, text=True, check=False)

    def choose(self, release, *gpus, driver="580.65.06", given=""):
        """The architectures and the advice."""
        if gpus:
            self.program("nvidia-smi", "\n".join(f"{gpu}, {driver}" for gpu in gpus))
        done = self.configure(release, given)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr.strip().split("|")

    def expect(self, chosen, architectures, advice):
        self.assertEqual(chosen[0], architectures)
        self.assertRegex(chosen[1], advice)

    def test_known_gpus_get_their_own_code_and_no_advice(self):
        self.assertEqual(self.choose("12.9", GTX_1080, RTX_5090, GTX_1080, driver="570.26"), ["61;120", ""])

    def test_a_machine_without_a_driver_gets_code_for_others(self):
        self.assertEqual(self.choose("13.0"), ["75-virtual;90-real", ""])

    def test_a_gpu_that_is_too_old_gets_nothing(self):
        self.expect(self.choose("13.0", GTX_1080), "", r"CUDA 13\.0 cannot compile for the GeForce GTX 1080 .* Toolkit 12\.0 to 12\.9\. .*CUDACXX")
        self.expect(self.choose("13.0", RTX_3080, GTX_1080), "86", r"GTX 1080 .* Toolkit 12\.0 to 12\.9")
        self.expect(self.choose("12.9", "Tesla K80, 3.7"), "", r"needs compute capability 5\.0\.$")

    def test_a_gpu_that_is_too_new_gets_ptx(self):
        self.expect(self.choose("12.0", RTX_5090), "90-virtual", r"RTX 5090 .* Toolkit 12\.8 or later")

    def test_the_toolkit_that_is_named_knows_the_gpu(self):
        for gpu in {each for known in KNOWN.values() for each in known.split()}:
            knowing = [release for release in KNOWN if gpu in KNOWN[release].split()]
            for release in KNOWN.keys() - knowing:
                named = self.choose(release, f"GPU, {gpu[:-1]}.{gpu[-1]}")[1].split("It needs CUDA Toolkit ")[1].split(". ")[0]
                first, last = named[:4], "13.0" if named.endswith("later") else named[-4:]
                self.assertEqual([each for each in KNOWN if first <= each <= last], knowing, gpu)

    def test_a_driver_that_is_too_old_is_named(self):
        self.expect(self.choose("13.0", RTX_3080, driver="550.54.14"), "86", r"550\.54\.14, and CUDA 13 needs 580\. .* Toolkit 12")
        self.expect(self.choose("12.9", RTX_3080, driver="520.61.05"), "86", "CUDA 12 needs 525")
        self.assertEqual(self.choose("12.9", RTX_3080, driver="525.60.13"), ["86", ""])

    def test_a_failing_nvidia_smi_is_quoted(self):
        self.program("nvidia-smi", "Failed to initialize NVML: Driver/library version mismatch\nNVML library version: 580.95", 18)
        self.expect(self.choose("13.0"), "75-virtual;90-real", r"failed \(Failed to initialize NVML: Driver/library version mismatch\)")
        self.program("nvidia-smi", f"{RTX_3080}, 580.65.06\nUnable to determine the device handle", 15)
        self.expect(self.choose("13.0"), "86", "Unable to determine")

    def test_given_architectures_are_kept_and_checked(self):
        for given in ["80-real", "75", "75-virtual;90-real", "all-major", "native"]:
            self.assertEqual(self.choose("13.0", RTX_3080, given=given), [given, ""])
        for given in ["75-real", "89", "90a;120"]:
            self.expect(self.choose("13.0", RTX_3080, given=given), given, "nothing that runs on the GeForce RTX 3080 .* Add 86")
        self.expect(self.choose("13.0", GTX_1080, given="all-major"), "all-major", r"12\.0 to 12\.9")
        done = self.configure("13.0", "61;86")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("does not know 61 of CMAKE_CUDA_ARCHITECTURES. It needs CUDA Toolkit 12.0 to 12.9", " ".join(done.stderr.split()))


main()
