"""cmake --install into a folder that is then moved."""
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from harness import CLI, CliTest, main, optional_module

BUILD = Path(CLI).parents[1]


@unittest.skipUnless((BUILD / "cmake_install.cmake").exists(), "it needs the build tree")
class Installed(CliTest):
    def setUp(self):
        super().setUp()
        subprocess.run(["cmake", "--install", BUILD, "--prefix", self.folder / "first"], capture_output=True, check=True)
        self.prefix = (self.folder / "first").rename(self.folder / "moved here")

    def output_of(self, program, *arguments):
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed")
        done = subprocess.run([program, *arguments], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def test_it_reads_a_cubemap_back(self):
        faces = self.noise(6, 8, 8, 4)
        np.save(self.folder / "strip.npy", faces.reshape(48, 8, 4))
        self.output_of(self.prefix / "bin/texelbench-cli", "convert", "strip.npy", "--layout", "v-strip", "-o", "cube.npy")
        self.assertSame(np.load(self.folder / "cube.npy"), faces)
        self.assertIn("--device", self.output_of(self.prefix / "bin/texelbench", "--help"))

    def test_the_companions_come_along(self):
        built = {path.name for pattern in ["libtexelbench-*", "texelbench-kernel-*", "texelbench-hdf5"] for path in BUILD.glob(f"bin/{pattern}")}
        self.assertEqual({path.name for path in self.prefix.glob("lib/texelbench/*")}, built)

    def test_the_python_client_installs_and_finds_its_program(self):
        optional_module("pip")
        find = "import sys; sys.path.insert(0, sys.argv[1]); import texelbench._window as w; print(w.find_program())"
        self.assertEqual(self.output_of(sys.executable, "-Bc", find, self.prefix / "lib/python3/dist-packages"), f"{self.prefix}/bin/texelbench\n")
        root = Path(__file__).resolve().parents[2]
        for index, origin in enumerate([self.prefix / "share/texelbench/python", root, root / "app/clients/python"]):
            self.output_of(sys.executable, "-m", "pip", "install", "--no-index", "--target", str(index), origin)
            self.assertTrue((self.folder / f"{index}/texelbench/py.typed").exists())
        self.assertEqual(self.output_of(sys.executable, "-Bc", find, "0"), f"{self.prefix}/bin/texelbench\n")

    def test_cmake_finds_the_cpp_client(self):
        self.write("main.cpp", b'#include <texelbench.h>\nint main() { puts(TEXELBENCH_PROGRAM); return tb::dropped(); }')
        self.write("CMakeLists.txt", b"cmake_minimum_required(VERSION 3.16)\nproject(mine CXX)\nfind_package(Texelbench 0.1 REQUIRED)\n"
                                     b"add_executable(mine main.cpp)\ntarget_link_libraries(mine Texelbench::Texelbench)")
        self.output_of("cmake", "-GNinja", "-Bmine", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.output_of("cmake", "--build", "mine")
        self.assertEqual(self.output_of(self.folder / "mine/mine"), f"{self.prefix}/bin/texelbench\n")

    def test_bash_completes_verbs_options_and_values(self):
        script = 'source "$0"; COMP_WORDS=(texelbench-cli "$@"); COMP_CWORD=$#; _texelbench_cli; echo "${COMPREPLY[@]}"'
        for words, expected in [(["conv"], "convert"), (["convert", "--out-l"], "--out-layout"), (["check", "--shape", "cube"], "cubemap cubemap-layered")]:
            completed = self.output_of("bash", "-c", script, self.prefix / "share/bash-completion/completions/texelbench-cli", *words)
            self.assertEqual(completed.strip(), expected)

    def test_the_manual_has_every_option(self):
        page = (self.prefix / "share/man/man1/texelbench-cli.1").read_text().replace("\\-", "-")
        for verb in ["convert", "capture", "bench"]:
            section = page.split(f".SS {verb}\n")[1].split(".SS")[0]
            for option in set(re.findall(r"^ +(?:-\w,)? *(--[\w-]+)", self.output_of(CLI, verb, "--help"), re.M)) - {"--help"}:
                self.assertIn(option, section)

    def test_the_desktop_entry_is_valid_and_has_its_icon(self):
        entry = self.prefix / "share/applications/texelbench.desktop"
        icon = re.search(r"^Icon=(.*)", entry.read_text(), re.M)[1]
        self.assertTrue((self.prefix / f"share/icons/hicolor/scalable/apps/{icon}.svg").exists())
        self.assertEqual(self.output_of("desktop-file-validate", entry), "")


if __name__ == "__main__":
    main()
