"""What release 0.1.0 stored opens whole. tests/data/release-1 says how it was made."""

import json
import shutil
from pathlib import Path

import numpy as np
from harness import CliTest, main

STORED = Path(__file__).resolve().parents[1] / "data/release-1"


class FirstRelease(CliTest):
    def assertHolds(self, new, old, where=""):
        """Every field of the old value is in the new one. Sentences may be worded anew."""
        if isinstance(old, dict):
            for key in old.keys() - {"summary", "message", "fix", "details", "device"}:
                self.assertHolds(new[key], old[key], f"{where}.{key}")
        elif isinstance(old, list):
            self.assertEqual(len(new), len(old), where)
            for index, item in enumerate(old):
                self.assertHolds(new[index], item, f"{where}[{index}]")
        elif where.endswith("file") and old:
            self.assertEqual(Path(new).name, Path(old).name)
        else:
            self.assertEqual(new, old, where)

    def test_arrays_and_their_descriptions(self):
        cubes = np.arange(384, dtype="f2").reshape(2, 6, 4, 4, 2)
        for name in ["cubes.raw", "cubes.ktx2"]:
            self.assertSame(self.load(STORED / name), cubes)
            self.assertSame(self.load(STORED / name, "--level", 2), cubes.mean((2, 3), "f4", keepdims=True))
            self.assertEqual([self.cli("info", STORED / name)[key] for key in ["shape", "layers", "mip_levels"]], ["cubemap-layered", 2, 3])
        self.assertSame(self.load(STORED / "video.raw", "--format", "u8x4"), np.load(STORED / "video.npy"))

    def test_a_profile(self):
        old = json.loads((STORED / "profile.json").read_text())
        del old["profile"]
        self.assertHolds(self.cli("limits", "--profile", STORED / "profile.json", device=None), old)

    def test_a_saved_run(self):
        words = ["bench", "--size", "64x64", "--format", "u8x4", "--paths", "pageable"]
        answer = self.cli(*words, "--overlay", STORED / "run.json", "--png", "plot.png", "--csv", "times.csv")
        self.assertEqual(answer["files"], ["times.csv", "plot.png"])

    def test_a_capture(self):
        shutil.copytree(STORED.parent / "h100/capture", self.folder / "capture")
        self.assertHolds(self.cli("events", "capture", device=None), json.loads((STORED / "capture-events.json").read_text()))


if __name__ == "__main__":
    main()
