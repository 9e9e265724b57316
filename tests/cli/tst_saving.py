"""Whatever stops a save, the old file stays whole and nothing else is left."""
import contextlib
import os
import resource
import signal
import subprocess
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


if __name__ == "__main__":
    main()
