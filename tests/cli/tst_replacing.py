"""What a save does to the files that are there: their access, older series, and the command's own input."""
import os
import shutil
import subprocess

import numpy as np
from harness import CLI, CliTest, main


class Access(CliTest):
    def setUp(self):
        super().setUp()
        np.save(self.folder / "a.npy", self.noise(4, 4, 4))
        self.file = self.folder / self.write("old.png", b"old")
        if os.geteuid() != 0 or not shutil.which("setfacl") or subprocess.run(["setfacl", "-m", "u:1234:r", "a.npy"], cwd=self.folder, check=False).returncode:
            self.skipTest("it needs root, setfacl and a file system with ACLs")
        os.chown(self.file, 0, 4321)

    def acl(self, file=None):
        return subprocess.check_output(["getfacl", "-cnpE", file or self.file], text=True).split()

    def set_acl(self, entries):
        subprocess.run(["setfacl", "--set", entries, self.file], check=True)

    def test_owner_group_acl_and_attributes_are_kept(self):
        os.chown(self.file, 1111, 4321)
        self.set_acl("u::rw,u:1234:rw,g::-,o::-")
        os.setxattr(self.file, "user.origin", b"scan\0 7")
        for verb in ["convert", "render", "code"]:
            self.cli(verb, "a.npy", "-o", self.file, "--force")
            self.assertEqual((self.file.stat().st_uid, self.file.stat().st_gid), (1111, 4321))
            self.assertEqual(self.acl(), ["user::rw-", "user:1234:rw-", "group::---", "mask::rw-", "other::---"])
            self.assertEqual(os.getxattr(self.file, "user.origin"), b"scan\0 7")

    def test_the_folders_default_acl_is_for_new_files_only(self):
        self.file.chmod(0o640)
        subprocess.run(["setfacl", "-d", "-m", "u:1234:rw", self.folder], check=True)
        for name in ["old.png", "new.png"]:
            self.cli("convert", "a.npy", "-o", name, "--force")
        self.assertEqual(self.acl(), ["user::rw-", "group::r--", "other::---"])
        self.assertIn("user:1234:rw-", self.acl(self.folder / "new.png"))

    def test_nobody_gains_where_the_group_cannot_be_kept(self):
        for before, after in [("u::rw,g::rw,o::r", "user::rw- group::r-- other::r--"), ("u::rw,g::-,o::r", "user::rw- group::--- other::---"),
                              ("u::rw,u:1234:rw,g::rw,g:77:-,o::r", "user::rw- user:1234:rw- group::--- group:77:--- mask::rw- other::r--")]:
            os.chown(self.file, 0, 4321)
            self.set_acl(before)
            subprocess.run(["setpriv", "--bounding-set", "-chown", CLI, "convert", "a.npy", "-o", self.file, "--force"], cwd=self.folder, capture_output=True, check=True)
            self.assertEqual((self.file.stat().st_gid, self.acl()), (os.getegid(), after.split()))


class Neighbors(CliTest):
    def setUp(self):
        super().setUp()
        (self.folder / "d").mkdir()

    def files(self):
        return {str(path.relative_to(self.folder / "d")): path.read_bytes() for path in (self.folder / "d").rglob("*") if path.is_file()}

    def layers(self, count):
        np.save(self.folder / f"{count}.npy", self.noise(count, 4, 4, 4))
        return f"{count}.npy"

    def test_a_shorter_series_takes_the_place_of_a_longer_one(self):
        for name, long, short, more in [("s.png", 8, 3, []), ("s.raw", 8, 3, ["--series"]), ("s.png", 18, 12, ["--shape", "cubemap-layered", "--out-layout", "faces"])]:
            with self.subTest(name=name, more=more):
                shutil.rmtree(self.folder / "d")
                (self.folder / "d").mkdir()
                self.cli("convert", self.layers(long), "-o", f"d/{name}", *more)
                answer = self.cli("convert", self.layers(short), "-o", f"d/{name}", *more, "--force")
                self.assertCountEqual([f"d/{file}" for file in self.files()], answer["files"])
                self.assertIn("Removed", " ".join(answer["notes"]))
                self.assertSame(self.load("d").reshape(-1, 4, 4, 4), np.load(self.folder / f"{short}.npy"))

    def test_files_that_only_look_like_the_series_are_neither_joined_nor_removed(self):
        self.cli("convert", self.layers(3), "-o", "d/s.png")
        for name in ["s_0000.png", "s_2024.png", "s_007.png", "s_px.png", "s_003_px.png"]:
            self.write(f"d/{name}", b"precious")
            before = self.files()
            self.refused("convert", self.layers(2), "-o", "d/s.png", "--force", status=3, saying=name)
            self.assertEqual(self.files(), before)
            (self.folder / "d" / name).unlink()
        others = ["s.png", "s_old.png", "s_003.exr", "s_1_000.png", "s_002.png.json"]
        for name in others:
            self.write(f"d/{name}", b"precious")
        self.cli("convert", self.layers(2), "-o", "d/s.png", "--force")
        self.assertCountEqual(self.files(), [*others, "s_000.png", "s_001.png"])

    def test_a_description_does_not_outlive_its_data(self):
        self.cli("convert", self.layers(3), "-o", "d/a.raw")
        for ending in ["", ".json"]:
            os.rename(self.folder / f"d/a.raw{ending}", self.folder / f"d/a.ktx2{ending}")
        self.cli("convert", self.layers(8), "-o", "d/a.ktx2", "--force")
        self.assertEqual(list(self.files()), ["a.ktx2"])

    def test_an_output_in_the_input_folder_is_not_read(self):
        singles = [("convert", "d/all.ktx2"), ("convert", "./d/../d/all.raw"), ("render", "d/view.png")]
        for saved, commands in [("d/in.png", [*singles, ("convert", "d/out.png")]), ("d/sub/in.png", singles)]:
            for verb, output in commands:
                with self.subTest(saved=saved, output=output):
                    shutil.rmtree(self.folder / "d")
                    (self.folder / saved).parent.mkdir(parents=True)
                    self.cli("convert", self.layers(3), "-o", saved)
                    self.cli(verb, "d", "-o", output, "--force")
                    first = self.files()
                    self.cli(verb, "d", "-o", output, "--force")
                    self.assertEqual(self.files(), first)

    def test_a_series_can_be_changed_in_place(self):
        self.cli("convert", self.layers(3), "-o", "d/s.png")
        self.cli("edit", "d", "--do", "flip x", "-o", "d/s.png", "--force")
        self.assertSame(self.load("d"), np.load(self.folder / "3.npy")[:, :, ::-1])

    def test_a_report_has_a_file_of_its_own(self):
        self.cli("convert", self.layers(1), "-o", "d/a.png")
        (self.folder / "link").symlink_to("d/x")
        before = self.files()
        for other in ["d/x", "./d/../d/x", "link"]:
            self.refused("bench", "--quick", "--csv", "d/x", "--code", other, "--force", status=2, saying="the same file")
        for words in [["bench", "d/a.png", "--png"], ["bench", "--overlay", "d/a.png", "--csv"], ["code", "d/a.png", "-o"], ["render", "d/a.png", "-o"],
                      ["render", "1.npy", "--against", "d/a.png", "-o"]]:
            self.refused(*words, "./d/a.png", "--force", status=2, saying="which this command reads")
        self.assertEqual(self.files(), before)


if __name__ == "__main__":
    main()
