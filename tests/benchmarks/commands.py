"""Times whole commands on the CPU device. Run it as the tests in tests/cli are run."""

import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent.parent / "cli"))
from harness import CLI, CliTest, main, public_file
from spheres import rms_error


class CommandSpeed(CliTest):
    def seconds(self, *words):
        start = time.perf_counter()
        subprocess.run(words, cwd=self.folder, capture_output=True, check=True)
        return time.perf_counter() - start

    def test_panorama_to_faces_is_twice_as_fast_as_cmgen(self):
        if not shutil.which("cmgen"):
            self.skipTest("cmgen (libfilament-tools) is not installed")
        self.cli("convert", public_file("panorama/dresden_square_1k.hdr"), "--size", "4096x2048", "-o", "sky.hdr")
        ours = CLI, *"convert sky.hdr --shape cubemap --size 1024 --out-layout faces -o face.exr --force --device cpu".split()
        peer = "cmgen -q --type=cubemap --format=exr --size=1024 --extract=faces sky.hdr".split()
        our_time, peer_time = map(statistics.median, zip(*((self.seconds(*ours), self.seconds(*peer)) for _ in range(7))))
        print(f"\nours {our_time:.2f} s, cmgen {peer_time:.2f} s: {peer_time / our_time:.2f} times ours")
        self.assertGreaterEqual(peer_time / our_time, 2)

    def test_prefiltering_is_three_times_as_fast_as_cmgen_at_no_greater_error(self):
        if not shutil.which("cmgen"):
            self.skipTest("cmgen (libfilament-tools) is not installed")
        sky = public_file("panorama/dresden_square_1k.hdr")
        ours = CLI, "edit", sky, *"--shape cubemap --size 256 --do prefilter -o ours.ktx2 --force --device cpu".split()
        peer = *"cmgen -q --format=exr --size=256 --ibl-ld=peer".split(), sky
        our_time, peer_time = map(statistics.median, zip(*((self.seconds(*ours), self.seconds(*peer)) for _ in range(5))))
        print(f"\nours {our_time:.2f} s, cmgen {peer_time:.2f} s: {peer_time / our_time:.2f} times ours")

        # Each is held to the integral of its own finest level. cmgen writes five levels, and level k has the
        # roughness r with r * (2 - r) = k / 4.
        errors = []
        for name, roughnesses in [("ours.ktx2", np.arange(1, 9) / 8), (f"peer/{sky.stem}", 1 - np.sqrt(1 - np.arange(1, 5) / 4))]:
            finest = self.load(name, "--level", 0)
            errors.append([rms_error(self.load(name, "--level", level), finest, roughness, 400, self.random) for level, roughness in enumerate(roughnesses, 1)])
            print(name, " ".join(f"{error:.2%}" for error in errors[-1]))
        self.assertGreaterEqual(peer_time / our_time, 3)
        self.assertLess(max(errors[0]), min(errors[1]))

    def test_loading_grows_in_line_with_the_file(self):
        costs = {}
        for slices in 25, 100, 250:
            np.save(self.folder / "stack.npy", self.random.random((slices, 1000, 1000), np.float32))
            for kind in "npy", "ktx2", "dds", "tif", "raw":
                name = f"stack.{kind}"
                if kind != "npy":
                    self.cli("convert", "stack.npy", "-o", name)
                status, seconds, megabytes = self.measure("convert", name, "--layer", "0", "-o", "one.npy", "--force")
                print(f"\n{kind:5} {slices * 4:5} MB: {seconds:.2f} s of processor time, peak {megabytes * 1.048576:.0f} MB", end="")
                self.assertEqual(status, 0)
                self.assertLess(megabytes, slices * 4 + 100)
                self.assertLess(seconds / slices, 2 * costs.setdefault(kind, seconds / slices))
                if kind != "npy":
                    for file in self.folder.glob(name + "*"):
                        file.unlink()


main()
