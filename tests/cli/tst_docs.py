"""Runs the commands that the README, the docs and each verb's help show."""
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from harness import CLI, DEVICE, CliTest, main, optional_module
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NEEDS_GPU = re.compile(r"^nvcc |\./slopes|--kernel | capture | --at 35| good --diff")
ANSWERS_NO = re.compile(r" check .*--layers 400")
# A command that is shown to print one of these must exit with its status.
STATUS_OF_OUTPUT = {"Refused": 1, "error:": 2, "The runs first differ": 1}
# These build the tree or take minutes. What runs them instead:
RUN_ELSEWHERE = {
    "scripts/test.sh": ".ci/run",
    "scripts/sanitize.sh": ".ci/run",
    "scripts/package.sh": "a release; it tries both packages itself",
    "sudo apt install ./build/package/texelbench_*.deb": "scripts/package.sh, which unpacks it without root",
    "tar -xf build/package/texelbench-*.tar.xz -C ~": "scripts/package.sh",
    "cmake --install build/release --prefix ~/.local": "tst_install.py",
}


def blocks(page, *languages):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.M | re.S)
    return [(language, text) for language, text in found if language in languages]


def commands_of(language, text):
    """Each command, with the lines that it is shown to print."""
    if language == "sh":
        return [(re.sub(r"\s+#.*", "", line), []) for line in text.splitlines()]
    return [(part.splitlines()[0], part.splitlines()[1:]) for part in re.split(r"^\$ ", text, flags=re.M)[1:]]


def expected_status(command, shown):
    statuses = [status for start, status in STATUS_OF_OUTPUT.items() if any(line.startswith(start) for line in shown)]
    return max(statuses, default=1 if ANSWERS_NO.search(command) else 0)


class Docs(CliTest):
    def setUp(self):
        super().setUp()
        self.environment = {**os.environ, "PATH": f"{Path(CLI).parent}:{os.environ['PATH']}", "QT_QPA_PLATFORM": "offscreen",
                            **{f"XDG_{kind}_HOME": str(self.folder / "home") for kind in ["CONFIG", "STATE", "CACHE"]},
                            "XDG_RUNTIME_DIR": str(self.folder), "PYTHONPATH": str(ROOT / "app/clients/python"), "PYTHONDONTWRITEBYTECODE": "1"}
        self.make_the_files_that_they_name()
        self.inputs = set(self.folder.iterdir())

    def make_the_files_that_they_name(self):
        ramp = np.dstack([np.tile(np.arange(64, dtype=np.uint8) * 3, (64, 1))] * 3)
        (self.folder / "skybox").mkdir()
        (self.folder / "maps").mkdir()
        maps = [f"maps/{base}_{kind}" for base in ["brick", "oak"] for kind in ["ao", "rough", "metal", "color", "normal"]]
        for name in ["albedo", "wall", "mask", "input", *maps, *(f"skybox/{face}" for face in "px nx py ny pz nz".split())]:
            Image.fromarray(ramp).save(self.folder / f"{name}.png")
        for sky in ["day", "storm"]:
            (self.folder / sky).mkdir()
            self.cli("convert", "skybox", "--size", "256", "--out-layout", "faces", "-o", f"{sky}/sky.png")
        self.cli("convert", "day", "-o", "night.png")
        self.cli("convert", "albedo.png", "--size", "1024x512", "--format", "f32x4", "-o", "dusk.hdr")
        self.cli("convert", "albedo.png", "--format", "bc7", "-o", "albedo.dds")
        self.cli("convert", "albedo.png", "--size", "128x64", "--format", "f32x4", "-o", "sky.hdr")
        self.cli("convert", "skybox", "--format", "f16x4", "--mips", "full", "-o", "sky.ktx2")
        optional_module("tifffile").imwrite(self.folder / "scan.tif", np.tile(np.arange(256, dtype=np.uint16).reshape(16, 16), (48, 1, 1)))
        holes = np.ones((16, 16), np.float32)
        holes[4:6, 4:6] = np.nan
        np.save(self.folder / "holes.npy", holes)
        batch = self.random.random((8, 64, 56, 56), np.float32)
        batch[:, 17], batch[5, 40, 20, 31] = 0, np.nan
        np.save(self.folder / "batch.npy", batch)
        np.savez(self.folder / "model.npz", **{"conv.weight": np.ones((16, 3, 5, 5), np.float32), "conv.bias": np.ones(16, np.float32)})
        self.write("train.py", b"import texelbench as tb; tb.show(0.5, 'loss')")
        self.write("head.raw", bytes(256 * 256 * 113 * 2))
        self.write("clip.yuv", bytes(2048 * 1620 * 2))
        self.write("directions.txt", b"1 0 0\n0.5 0.5 1\n")
        self.write("invert.cu", blocks(ROOT / "docs/code.md", "cpp")[0][1].encode())
        (self.folder / "docs").symlink_to(ROOT / "docs")

    def remove_outputs(self):
        for path in set(self.folder.iterdir()) - self.inputs:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def expect_window(self, command):
        with subprocess.Popen(f"exec {command}", shell=True, cwd=self.folder, env=self.environment, stderr=subprocess.PIPE, text=True) as window:
            with self.assertRaises(subprocess.TimeoutExpired):
                window.wait(2)
            window.terminate()
            self.assertNotIn("error", window.communicate()[1])

    def try_command(self, command, shown):
        command = command.replace("scripts/run.sh --cli", "texelbench-cli").replace("scripts/run.sh [FILE...]", "texelbench wall.png")
        if command in RUN_ELSEWHERE:
            return
        if DEVICE == "cpu" and NEEDS_GPU.search(command):
            self.skipTest("it needs a GPU")
        if DEVICE == "cpu" and shown and command.endswith(" run1"):
            self.skipTest("what it prints comes from a GPU")
        if "training" in command:
            optional_module("torch")
        command = command.replace("python3 ", f"{sys.executable} ")
        if command.endswith(" run1") and not (self.folder / "run1").exists():
            shutil.copytree(ROOT / "tests/data/h100/capture", self.folder / "run1")
        if "./my-program" in command:
            subprocess.run("nvcc -o my-program docs/examples/slopes.cu", shell=True, cwd=self.folder, check=True)
        if command.startswith("texelbench "):
            self.expect_window(command)
            return
        done = subprocess.run(command, shell=True, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
        self.assertEqual(done.returncode, expected_status(command, shown), done.stdout)
        for line in shown:
            self.assertIn(line, done.stdout)
        if done.returncode != 0:
            return
        for output in re.findall(r"(?:-o|--csv|--png|--code|>) (\S+)", command):
            pattern = re.sub(r"\{\w+\}", "*", output.strip("'")) if "--each " in command else f"{Path(output).stem}*{Path(output).suffix}"
            self.assertTrue(list(self.folder.glob(pattern)), output)

    def test_the_pages(self):
        found = [(str(page.relative_to(ROOT)), commands_of(*block)) for page in PAGES for block in blocks(page, "sh", "console")]
        self.assertLessEqual(set(RUN_ELSEWHERE), {command for _, commands in found for command, _ in commands})
        for page, commands in found:
            for command, shown in commands:
                with self.subTest(page=page, command=command):
                    self.try_command(command, shown)
            self.remove_outputs()

    def test_the_example_of_each_verb(self):
        verbs = re.findall(r"^  (\w+)", subprocess.check_output([CLI, "--help"], text=True).split("Verbs:")[1], re.M)
        self.assertIn("convert", verbs)
        for verb in verbs:
            with self.subTest(verb):
                self.try_command(re.search(r"Example:\s+(.*)", subprocess.check_output([CLI, verb, "--help"], text=True))[1], [])
            self.remove_outputs()


class Links(unittest.TestCase):
    def test_the_contents_list_every_page(self):
        contents = ROOT / "docs/README.md"
        listed = {contents.parent / file for file in re.findall(r"\]\(([^)#]+)", contents.read_text())}
        self.assertEqual(set(contents.parent.rglob("*.md")) - listed, {contents})

    def test_every_link_leads_somewhere(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=str(page.relative_to(ROOT)), link=f"{file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles])


if __name__ == "__main__":
    main()
