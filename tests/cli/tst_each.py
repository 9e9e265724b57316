"""--each: many inputs in one command."""
import os
import pty
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
from harness import CLI, DEVICE, CliTest, main
from PIL import Image


class Each(CliTest):
    def pictures(self, *names, size=(20, 24)):
        for name in names:
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(self.noise(*size, 3)).save(self.folder / name)
        return names

    def listed(self, folder="."):
        return sorted(str(path.relative_to(self.folder / folder)) for path in (self.folder / folder).rglob("*"))

    def pixels(self, name):
        return np.asarray(Image.open(self.folder / name).convert("RGB"))

    def assertAsSingle(self, output, *command):
        single = self.folder / f"single{Path(output).suffix}"
        answer = self.cli(*command, "-o", single, "--force")
        self.assertEqual((self.folder / output).read_bytes(), single.read_bytes(), output)
        return answer

    def test_each_output_is_that_of_the_single_command(self):
        names = [f"p{n}" for n in range(1, 21)]
        for n, name in enumerate(names):
            self.pictures(f"in/{name}.png", size=(8 + 4 * n, 64))
        options = "--format", "bc7", "--mips", "full", "--content", "data"
        answer = self.cli("convert", "in", "--each", *options, "-o", "out/deep/{name}.ktx2")
        self.assertEqual(answer["files"], [f"out/deep/{name}.ktx2" for name in names])
        self.assertEqual((answer["failed"], answer["device"]), ([], DEVICE))
        self.assertEqual(len(self.listed("out/deep")), 20)
        for name, result in zip(names, answer["results"], strict=True):
            single = self.assertAsSingle(f"out/deep/{name}.ktx2", "convert", f"in/{name}.png", *options)
            self.assertEqual(result["input"], f"in/{name}.png")
            for field in "format", "height", "mip_levels", "content", "notes":
                self.assertEqual(result.get(field), single.get(field))

    def test_steps_panoramas_and_tensors(self):
        self.pictures("skies/a.png", "skies/b.png", size=(32, 64))
        work = "--shape", "cubemap", "--size", "16", "--do", "flip x face=+y", "--do", "mips kaiser", "--do", "format bc1"
        self.cli("edit", "skies", "--each", *work, "-o", "{name}.dds")
        for name in "ab":
            self.assertAsSingle(f"{name}.dds", "edit", f"skies/{name}.png", *work)
        for name in "cd":
            np.save(self.folder / f"{name}.npy", self.random.random((2, 6, 5, 7)))
        self.cli("edit", "c.npy", "d.npy", "--each", "--do", "scale 2", "-o", "twice/{name}.npy")
        for name in "cd":
            self.assertSame(np.load(self.folder / f"twice/{name}.npy"), 2 * np.load(self.folder / f"{name}.npy"))

    def test_a_bad_file_is_reported_and_the_others_go_on(self):
        self.pictures("in/a.png", "in/c.png")
        self.write("in/b.png", (self.folder / "in/a.png").read_bytes()[:200])
        answer = self.cli("convert", "in", "gone.png", "--each", "-o", "out/{name}.dds", status=3)
        self.assertEqual(answer["failed"], ["in/b.png", "gone.png"])
        self.assertEqual([result.get("error", {}).get("kind") for result in answer["results"]], [None, "damaged_file", None, "unreadable_file"])
        self.assertEqual(answer["error"], {"kind": "damaged_file", "message": "2 of 4 files failed: b.png and gone.png."})
        self.assertEqual(self.listed("out"), ["a.dds", "c.dds"])
        text = subprocess.run([CLI, "convert", "in", "--each", "-o", "text/{name}.dds", "--device", DEVICE], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertIn("error: in/b.png: Cannot read", text.stderr)
        self.assertRegex(text.stdout, r"^wrote +text/a.dds\nwrote +text/c.dds\ndone +2 of 3 files in ")

    def test_folders_give_their_images_and_patterns_their_matches(self):
        self.pictures("in/a_ao.png", "in/b_ao.jpg", "in/a_rough.png", "in/.hidden.png", "in/old/c_ao.png")
        self.write("in/notes.txt", b"text")
        self.answer = self.cli("convert", "in", "in/a_ao.png", "--each", "-o", "all/{name}.tif")
        self.assertEqual(self.listed("all"), ["a_ao.tif", "a_rough.tif", "b_ao.tif"])
        self.assertEqual(self.answer["notes"], ["Skipped, as not images: notes.txt.", "Skipped, as subfolders: old."])
        self.assertEqual(self.cli("convert", "in/*_ao.*", "--each", "-o", "{folder}/{base}.tif")["files"], ["in/a.tif", "in/b.tif"])
        self.refused("convert", "in/*_x.png", "--each", "-o", "{name}.tif", status=3, saying="no images that match *_x.png")
        self.refused("convert", ".", "--each", "-o", "{name}.tif", status=3, saying="does not look into subfolders")

    def test_a_raw_file_and_its_description_are_one_input(self):
        self.pictures("in/a.png", "in/b.png")
        self.cli("convert", "in", "--each", "-o", "raw/{name}.raw")
        self.assertEqual(self.cli("convert", "raw", "--each", "-o", "back/{name}.png")["files"], ["back/a.png", "back/b.png"])
        self.assertSame(self.pixels("back/b.png"), self.pixels("in/b.png"))

    def test_clashes_and_mistakes_are_refused_before_anything_is_written(self):
        self.pictures("in/a.png", "in/a.jpg", "in/a_x.png", "other/a.png")
        (self.folder / "link").symlink_to("in")
        before = self.listed()
        for words, cause in [
            ("convert in -o out/{name}.dds", "in/a.jpg and in/a.png would both be saved as out/a.dds"),
            ("convert in/a.png other -o out/{name}.dds", "would both be saved as out/a.dds"),
            ("convert in/a.png in/a_x.png -o out/{base}.dds", "would both be saved as out/a.dds"),
            ("convert in/a.png in/a_x.png -o link/{name}_x.png", "would replace link/a_x.png, which is another input"),
            ("convert in -o out/all.dds", "Put {name} into that"),
            ("convert other -o out/{name}.dds --format nothing", "--format"),
            ("convert -o out/{name}.dds", "A batch takes files or folders"),
            ("edit other -o out/{name}.dds", "No step was given"),
            ("edit other -o out/{name}.dds --do nothing", "is not a step"),
        ]:
            with self.subTest(words):
                answer = self.cli(*words.split(), "--each", "--force", status=2)
                self.assertIn(cause, answer["error"]["message"])
                self.assertNotIn("results", answer)
        self.refused("edit", "in/*.png", "--each", "--do", "paste other/a.png", "-o", "other/{name}.png", "--force", status=2, saying="which the steps read for in/a_x.png")
        self.assertIn("error", self.cli("convert", "other", "--each", "-o", "out/{name}.nothing", status=3))
        self.assertEqual(self.listed(), before)

    def test_a_series_does_not_replace_another_input(self):
        self.pictures("a.png", "a_px.png", size=(32, 64))
        kept = (self.folder / "a_px.png").read_bytes()
        answer = self.cli("convert", ".", "--each", "--shape", "cubemap", "--out-layout", "faces", "-o", "{name}.png", "--force", status=2)
        self.assertEqual(answer["failed"], ["./a.png"])
        self.assertIn("a_px.png, which is another input", answer["results"][0]["error"]["message"])
        self.assertEqual((self.folder / "a_px.png").read_bytes(), kept)

    def test_replacing_and_losses_are_settled_for_each_file(self):
        self.pictures("in/a.png", "in/b.png", "out/a.png")
        old, source = self.pixels("out/a.png"), self.pixels("in/a.png")
        np.save(self.folder / "in/c.npy", np.full((4, 4), 1000, np.float32))
        results = self.cli("convert", "in", "--each", "-o", "out/{name}.png", status=3)["results"]
        self.assertIn("--force", results[0]["error"]["message"])
        self.assertIn("--normalize", results[2]["error"]["message"])
        self.assertSame(self.pixels("out/a.png"), old)
        self.assertEqual(self.listed("out"), ["a.png", "b.png"])
        self.cli("edit", "in/*.png", "--each", "--do", "flip y", "-o", "{folder}/{name}.png", "--force")
        self.assertSame(self.pixels("in/a.png"), source[::-1])

    def test_a_new_folder_that_stays_empty_is_removed(self):
        self.write("bad.png", b"")
        self.cli("convert", "bad.png", "--each", "-o", "out/{name}/x.dds", status=3)
        self.assertEqual(self.listed(), ["bad.png"])
        self.pictures("a.png")
        answer = self.cli("convert", "a.png", "--each", "-o", "bad.png/{name}.dds", status=3)
        self.assertIn("Cannot make the folder bad.png", answer["results"][0]["error"]["message"])

    def test_fields_in_steps_stay_text(self):
        bases = ["old_brick", 'a "b\\ c', "{name}", "it's at=1,1", "at=1"]
        for base in bases:
            self.pictures(f"my maps/{base}_ao.png")
            self.pictures(f"my maps/{base}_rough.png", f"{base}_ao.tga", size=(4, 4))
        self.pictures("my maps/lone-ao.png", "{base}.png", size=(2, 2))
        steps = "--do", "paste {folder}/{base}_rough.png at=4,0", "--do", "paste {name}.tga channels=g", "--do", "paste {{base}}.png at=0,8"
        answer = self.cli("edit", "my maps/*ao.png", "--each", *steps, "-o", "out/{base}.png", status=2)
        self.assertEqual(answer["failed"], ["my maps/lone-ao.png"])
        for base in bases:
            expected = self.pixels(f"my maps/{base}_ao.png").copy()
            expected[:4, 4:8] = self.pixels(f"my maps/{base}_rough.png")
            expected[:4, :4, 1] = self.pixels(f"{base}_ao.tga")[..., 1]
            expected[8:10, :2] = self.pixels("{base}.png")
            self.assertSame(self.pixels(f"out/{base}.png"), expected)

    def test_fields_in_a_list_of_files(self):
        self.pictures("a_0.png", "a_1.png", "a_2.png")
        self.cli("edit", "a_0.png", "--each", "--do", "append {base}_1.png {base}_2.png", "-o", "{base}.ktx2")
        self.assertAsSingle("a.ktx2", "edit", "a_0.png", "--do", "append a_1.png a_2.png")

    @unittest.skipIf(DEVICE == "cpu", "needs a GPU")
    def test_a_kernel_runs_on_each(self):
        self.pictures("in/a.png", "in/b.png")
        self.write("k.cu", b"__device__ float4 texel(Site at) { return tex2D<float4>(tex0, at.coord.y, at.coord.x); }")
        self.cli("edit", "in", "--each", "--kernel", "k.cu", "-o", "{name}.dds")
        for name in "ab":
            self.assertAsSingle(f"{name}.dds", "edit", f"in/{name}.png", "--kernel", "k.cu")

    def many(self, count, size):
        self.pictures("in/0.png", size=size)
        for n in range(1, count):
            os.link(self.folder / "in/0.png", self.folder / f"in/{n}.png")

    def test_an_interrupt_leaves_only_whole_files(self):
        self.many(2000, (256, 256))
        command = [CLI, "convert", "in", "--each", "--format", "bc7", "-o", "out/{name}.dds", "--device", DEVICE]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as running:
            while running.poll() is None and not list(self.folder.glob("out/*.dds")):
                time.sleep(0.01)
            running.send_signal(signal.SIGINT)
            said = running.communicate(timeout=5)[0]
        self.assertEqual(running.returncode, 130)
        self.assertEqual(self.listed("out"), sorted(line.split("/")[1] for line in said.splitlines()))
        self.assertEqual(len({path.read_bytes() for path in (self.folder / "out").iterdir()}), 1)

    def test_a_terminal_shows_progress(self):
        self.pictures("a.png", "b.png")
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as terminal, open(theirs, "wb") as errors:
            subprocess.run([CLI, "convert", ".", "--each", "--size", "512x512", "--format", "bc7", "-o", "{name}.dds", "--device", "cpu"], cwd=self.folder, stdout=subprocess.DEVNULL, stderr=errors, check=True)
            self.assertRegex(terminal.read(65536), rb"[01] of 2 files \d+%")

    def test_memory_does_not_grow_with_the_number_of_files(self):
        self.many(160, (512, 512))
        few, all_of_them = (self.measure("convert", inputs, "--each", "-o", "out/{name}.dds", "--force") for inputs in ("in/1[0-3]?.png", "in"))
        self.assertEqual((few[0], all_of_them[0]), (0, 0))
        self.assertLess(all_of_them[2], few[2] + 60)


main()
