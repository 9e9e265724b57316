"""Whatever stops a save, the old file stays whole and nothing else is left."""
import contextlib
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
from harness import CLI, CliTest, main


class Saving(CliTest):
    def setUp(self):
        super().setUp()
        np.save(self.folder / "a.npy", self.noise(256, 256, 4))
        self.outputs = self.folder / "out"
        self.outputs.mkdir()

    def old_file(self, name):
        (self.outputs / name).write_text("precious")
        return self.outputs / name

    def assertUnharmed(self, *files):
        self.assertEqual({path: path.read_bytes() for path in self.outputs.iterdir()}, dict.fromkeys(files, b"precious"))

    def in_own_mounts(self, script):
        """What a script prints in a mount namespace of its own, where "$0" is the command line."""
        shell = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
        if subprocess.run([*shell, "mount -t tmpfs none out"], cwd=self.folder, capture_output=True, check=False).returncode:
            self.skipTest("this user cannot mount in a namespace")
        return subprocess.run([*shell, script, CLI], cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False).stdout

    def test_without_force_and_past_a_size_limit(self):
        files = [self.old_file(name) for name in ["old.png", "old.exr", "old.npy"]]
        for file in files:
            self.refused("convert", "a.npy", "-o", file, status=3, saying="--force")
            self.refused("convert", "a.npy", "-o", file, "--force", status=3, saying="File too large",
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000)))
        self.assertUnharmed(*files)

    def test_a_full_disk(self):
        for name in ["old.png", "old.exr", "old.tif", "old.ktx2"]:
            printed = self.in_own_mounts(f'mount -t tmpfs -o size=64k none out; echo precious >out/{name};'
                                         f'"$0" convert a.npy -o out/{name} --force; echo $?; ls -A out; cat out/{name}')
            self.assertIn("No space left on device", printed)
            self.assertEqual(printed.splitlines()[-3:], ["3", name, "precious"])

    def test_a_read_only_folder(self):
        file = self.old_file("old.png")
        self.outputs.chmod(0o555)
        self.addCleanup(self.outputs.chmod, 0o755)
        as_user = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
        done = subprocess.run([*as_user, CLI, "convert", "a.npy", "-o", file, "--force"], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 3, done.stderr)
        self.assertIn("Permission denied", done.stderr)
        self.assertUnharmed(file)

    def is_writing(self, process):
        with contextlib.suppress(OSError):
            return any(link.readlink().parent == self.outputs and link.stat().st_size for link in Path(f"/proc/{process.pid}/fd").iterdir())
        return False

    def test_a_kill_halfway(self):
        file = self.old_file("old.png")
        np.save(self.folder / "large.npy", self.noise(4096, 4096, 4))
        with subprocess.Popen([CLI, "convert", "large.npy", "-o", file, "--force"], cwd=self.folder) as saving:
            while saving.poll() is None and not self.is_writing(saving):
                pass
            saving.kill()
        self.assertEqual(saving.returncode, -signal.SIGKILL)
        self.assertEqual(file.read_text(), "precious")
        # Only where a file can be without a name does a kill leave nothing.
        with contextlib.suppress(OSError):
            os.close(os.open(self.outputs, os.O_TMPFILE | os.O_RDWR))
            self.assertUnharmed(file)

    def names(self):
        return sorted(path.name for path in self.outputs.iterdir())

    def paused_series(self, name, *more, **options):
        """A save of many files, stopped once some of them wait for their names."""
        words = ["edit", "--shape", "2d-layered", "--size", "2x2", "--format", "u8x4", "--layers", "1001", "--do", "fill 1", "--device", "cpu"]
        saving = subprocess.Popen([CLI, *words, "-o", self.outputs / name, *more], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options)
        self.addCleanup(saving.communicate)
        self.addCleanup(saving.kill)
        while saving.poll() is None and not list(self.outputs.glob(".*/9")):
            time.sleep(0.001)
        saving.send_signal(signal.SIGSTOP)
        self.assertIsNone(saving.poll())
        return saving

    def resumed(self, saving):
        saving.send_signal(signal.SIGCONT)
        return saving.wait()

    def test_a_name_that_is_taken_meanwhile_is_kept_and_nothing_lands(self):
        saving = self.paused_series("s.png")
        file = self.old_file("s_0005.png")
        self.assertEqual(self.resumed(saving), 3)
        self.assertIn("s_0005.png. It exists already", saving.stderr.read())
        self.assertUnharmed(file)

    def test_replaced_files_come_back_when_a_later_one_cannot_land(self):
        file = self.old_file("s_0000.png")
        saving = self.paused_series("s.png", "--force")
        (self.outputs / "s_0005.png").mkdir()
        self.assertEqual(self.resumed(saving), 3)
        (self.outputs / "s_0005.png").rmdir()
        self.assertUnharmed(file)

    def test_of_several_saves_to_a_new_name_one_wins(self):
        savings = [subprocess.Popen([CLI, "edit", "--size", "1024x1024", "--shape", "2d", "--format", "f32x1", "--do", f"fill {value}", "--device", "cpu", "-o", "out/new.npy"],
                                    cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for value in range(4)]
        statuses = [saving.wait() for saving in savings]
        self.assertEqual((sorted(statuses), self.names()), ([0, 3, 3, 3], ["new.npy"]))
        self.assertEqual(np.load(self.outputs / "new.npy")[0, 0], statuses.index(0))

    def test_a_hangup_cancels_unless_it_is_ignored(self):
        for handling, status, files in [(signal.SIG_DFL, 130, 0), (signal.SIG_IGN, 0, 1001)]:
            saving = self.paused_series("s.png", preexec_fn=lambda handling=handling: signal.signal(signal.SIGHUP, handling))
            saving.send_signal(signal.SIGHUP)
            self.assertEqual((self.resumed(saving), len(self.names())), (status, files))

    def test_the_next_save_removes_what_a_kill_has_left_but_not_before(self):
        saving = self.paused_series("s.png")
        self.cli("convert", "a.npy", "-o", "out/a.png")
        self.assertEqual(len(list(self.outputs.glob(".*/9"))), 1)
        saving.kill()
        saving.wait()
        self.cli("code", "a.npy", "-o", "out/a.cu")
        self.assertEqual(self.names(), ["a.cu", "a.png"])

    def test_sixteen_thousand_files(self):
        np.save(self.folder / "many.npy", self.noise(16000, 1, 1, 1))
        self.cli("convert", "many.npy", "--shape", "3d", "-o", "out/s.png", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))
        self.assertEqual(self.names(), [f"s_{index:05}.png" for index in range(16000)])

    def test_a_link_stands_for_its_target_even_if_that_is_missing(self):
        (self.folder / "first.npy").symlink_to("out/second.npy")
        (self.outputs / "second.npy").symlink_to("target.npy")
        for more in [[], ["--force"]]:
            self.cli("convert", "a.npy", "-o", "first.npy", *more)
            self.assertTrue((self.folder / "first.npy").is_symlink() and (self.outputs / "second.npy").is_symlink())
            self.assertSame(np.load(self.outputs / "target.npy"), np.load(self.folder / "a.npy"))
        (self.folder / "loop.npy").symlink_to("loop.npy")
        self.refused("convert", "a.npy", "-o", "loop.npy", "--force", status=3, saying="symbolic links")

    def test_closed_and_full_streams(self):
        np.save(self.folder / "layers.npy", self.noise(2, 4, 4, 4))
        for redirection in ["2>&-", ">&-", "<&- >&- 2>&-", "2>/dev/full"]:
            for words, status in [("convert layers.npy -o out/s.png --force", 0), ("info absent.npy", 3)]:
                done = subprocess.run(["sh", "-c", f'"$0" {words} --device cpu {redirection}', CLI], cwd=self.folder, capture_output=True, check=False)
                self.assertEqual(done.returncode, status, redirection)
            self.assertSame(self.load("out"), np.load(self.folder / "layers.npy"))


if __name__ == "__main__":
    main()
