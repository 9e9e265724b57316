"""The clients and `listen`, with tensors on the host."""
import os
import re
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
from harness import CLI, main, optional_module
from live import ROOT, WINDOW, LiveTest, python, read_snapshot, wait_until

HOST_PROGRAM = str(Path(CLI).with_name("live-host"))
EXPECTING = """
        os.mkdir("expected")
        def show(x, name, expected):
            np.save(f"expected/{name}.npy", expected)
            tb.show(x, name)
"""


class Recording(LiveTest):
    def test_random_views_of_every_type_arrive_bit_for_bit(self):
        self.assertAsExpected(self.listen(python(EXPECTING + """
        from layouts import *
        random = np.random.default_rng(1)
        for index in range(280):
            whole = noise(random, random_shape(random, [100, 200000][index % 3 == 0]), NUMPY_TYPES[index % 14])
            x = random_view(random, whole, np)
            show(x, f"view{index}", x)
            whole[...] = 0
        """)))

    def test_each_protocol_is_taken(self):
        self.assertAsExpected(self.listen(python(EXPECTING + """
        import array, ctypes, PIL.Image
        x = np.arange(24, dtype="f4").reshape(4, 6)
        class OnlyDlpack:
            __dlpack__, __dlpack_device__ = x[::-1, ::2].__dlpack__, x.__dlpack_device__
        show(OnlyDlpack(), "dlpack", x[::-1, ::2])
        show(memoryview(x.T), "buffer", x.T)
        show(array.array("h", [1, -2]), "array", np.int16([1, -2]))
        show(b"ab", "bytes", np.uint8([97, 98]))
        show((ctypes.c_int32.__ctype_be__ * 2)(1, 2), "big", np.int32([1, 2]))
        show((x + 1j).astype(">c8"), "swapped", (x + 1j).astype("c8"))
        show(PIL.Image.new("RGB", (3, 2), (1, 2, 3)), "picture", np.full((2, 3, 3), [1, 2, 3], "u1"))
        show(np.array([(1, 2.5)] * 3, "u1,f8")["f1"], "unaligned", np.full(3, 2.5))
        show(np.lib.stride_tricks.sliding_window_view(x, 3, 1), "windows", np.lib.stride_tricks.sliding_window_view(x, 3, 1))
        show(x.sum(), "scalar", x.sum())
        show(0.1, "number", np.float64(0.1))
        show(x[:0], "empty", x[:0])
        """)))

    def test_pytorch_needs_nothing_from_the_user(self):
        optional_module("torch")
        self.assertAsExpected(self.listen(python(EXPECTING + """
        import torch
        x = torch.arange(6.0, requires_grad=True)
        show(x * 2, "grad", np.arange(0, 12, 2, "f4"))
        show((x * 1j).conj().expand(2, 6), "conj", np.tile(np.conj(np.arange(6) * 1j).astype("c8"), (2, 1)))
        torch.func.grad(lambda y: (show(y * 3, "transformed", np.arange(0, 18, 3, "f4")), y.sum())[1])(x.detach())
        torch.vmap(lambda y: (show(y, "mapped", np.arange(6, dtype="f4")), y)[1])(x.detach())
        torch.jit.trace(lambda y: (tb.show(y), y + 1)[1], x, check_trace=False)
        """)))

    def test_a_dict_shows_each_item_and_steps_are_counted(self):
        snapshots = self.listen(python("""
        for step in range(2):
            tb.show({"a": np.ones((2, 3)), "inner": {3: 1.5}, "paths": ["x.png"]}, "batch", axes="wh")
        tb.show({"b": 1}, step=40)
        tb.show(1, "b")
        """))
        self.assertEqual([(each["name"], each["step"], each["axes"]) for each in snapshots],
                         [("batch/a", 0, "wh"), ("batch/inner/3", 0, ""), ("batch/a", 1, "wh"), ("batch/inner/3", 1, ""), ("b", 40, ""), ("b", 41, "")])
        self.assertEqual(self.said.count("'paths' is left out"), 1)
        self.assertEqual(self.cli("info", snapshots[0]["file"])["tensor"]["shape"], [2, 3])

    def test_mistakes_raise_with_their_cause(self):
        self.assertEqual(self.listen(python("""
        x = np.ones((2, 3))
        for call in [lambda: tb.show([1]), lambda: tb.show(np.array(["a"])), lambda: tb.show(x, axes="chw"), lambda: tb.show(x, axes="ww"),
                     lambda: tb.show(x, colormap="jet"), lambda: tb.show(x, range=(1, 1)), lambda: tb.edit(np.broadcast_to(x, (2, 2, 3))),
                     lambda: tb.edit(np.lib.stride_tricks.as_strided(x, (2, 3), (8, 8))), lambda: tb.edit(b"ab")]:
            try:
                call()
            except (TypeError, ValueError) as error:
                print(error)
        """)), [])
        for line, part in zip(self.output.splitlines(), ["list is no array", "'<U1'", "(2, 3)", "Only i may repeat", "viridis", "black and the white",
                                                          "read-only", "share their memory", "read-only"], strict=True):
            self.assertIn(part, line)

    def test_nothing_is_dropped_and_the_status_is_the_programs(self):
        snapshots = self.listen(python("""
        x = np.zeros(8)
        for step in range(3000):
            x[:] = step % 50
            tb.show(x, "x")
        x[1] = np.nan
        assert not tb.edit(x, "x")
        os.kill(os.getpid(), 9)
        """), status=128 + 9)
        self.assertEqual([each["max"] for each in snapshots[:-1]], [step % 50 for step in range(3000)])
        self.assertIn("The first NaN is in x at step 3000", self.said)
        self.assertEqual(len(os.listdir(self.folder / "run/arrays")), 51)
        self.assertEqual((self.folder / "run").stat().st_mode & 0o777, 0o700)
        self.run_program([CLI, "listen", "-o", "run", "--", "true"], status=125)
        self.assertIn("--force", self.said)

    def test_a_file_that_cannot_be_written_fails_the_recording_and_not_the_program(self):
        command = [CLI, "listen", "-o", "run", "--", *python("tb.show(np.ones(1 << 20), 'large'); tb.show(1, 'small'); print('done')")]
        limited = 'ulimit -S -f 1000; cli=$1; shift 5; exec "$cli" listen -o run -- sh -c \'ulimit -S -f unlimited; exec "$@"\' - "$@"'
        self.assertEqual(self.run_program(["bash", "-c", limited, "-", *command], status=125), "done\n")
        self.assertIn("1 frame could not be recorded", self.said)
        self.assertEqual([each["file"] is None for each in self.snapshots()], [True, False])

    def test_processes_are_told_apart_and_forked_children_work(self):
        snapshots = self.listen(python("""
        import multiprocessing, threading
        tb.show(0, "x")
        def work(rank):
            os.environ["RANK"] = str(rank)
            tb.show(rank, "x")
        for rank in [1, 2]:
            multiprocessing.get_context("fork").Process(target=work, args=[rank]).start()
        if os.fork() == 0:
            os._exit(tb.show(3, "x") or 0)
        [os.wait() for _ in range(3)]
        threads = [threading.Thread(target=lambda: [tb.show(0, "x") for _ in range(100)]) for _ in range(4)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        """))
        titles = {each["max"]: self.events["arrays"][each["array"]]["name"] for each in snapshots}
        self.assertEqual((len(snapshots), titles[0], titles[1], titles[2]), (404, "x", "x (rank 1)", "x (rank 2)"))
        self.assertRegex(titles[3], r"^x \(process \d+\)$")
        self.assertEqual(len({event["process"] for event in self.events["events"]}), 4)

    def test_names_stay_text(self):
        name = "../../<b>é</b>\x1b[2J\n%1 {}"
        (snapshot,) = self.listen(python(f"tb.show(1, {name!r})"))
        self.assertEqual((snapshot["name"], Path(snapshot["file"]).parent), (name, self.folder / "run/arrays"))
        self.assertNotIn("\x1b", self.run_program([CLI, "events", "run"]))

    def test_off_does_nothing(self):
        self.assertEqual(self.listen(python("tb.show('no array'); assert not tb.edit(1)"), TEXELBENCH_LIVE="OFF"), [])


class Windows(LiveTest):
    def test_without_a_display_it_says_once_how_to_record(self):
        self.assertEqual(self.run_program(python("tb.show(1); tb.show(2, wait=True); tb.edit(np.ones(1)); print(tb.dropped())")), "3\n")
        self.assertEqual(self.said.count("texelbench-cli listen"), 1)

    def test_of_several_first_calls_one_starts_the_window(self):
        (self.folder / "counting").write_text(f'#!/bin/sh\necho $$ >> started\nexec "{WINDOW}"\n')
        (self.folder / "counting").chmod(0o755)
        variables = {"QT_QPA_PLATFORM": "offscreen", "TEXELBENCH_PROGRAM": str(self.folder / "counting")}
        programs = [self.start(python("tb.show(1, wait=True); print(tb.dropped())"), **variables) for _ in range(3)]
        outputs = [self.finish(program) for program in programs]
        started = (self.folder / "started").read_text().split()
        for process in started:
            os.kill(int(process), signal.SIGKILL)
        self.assertEqual((outputs, len(started), self.sockets.stat().st_mode & 0o777), (["0\n"] * 3, 1, 0o700))

    def test_a_window_that_does_not_start_is_named(self):
        self.run_program(python("tb.show(1)"), QT_QPA_PLATFORM="offscreen", TEXELBENCH_PROGRAM="/bin/false")
        self.assertIn("The window did not start", self.said)

    def test_a_stopped_window_blocks_nothing_and_gets_the_last_frame(self):
        steps = """
        x = np.zeros((1024, 1024), "i4")
        for step in range(1000):
            x[:] = step
            tb.show(x, "steps")
        print(tb.dropped())
        """
        for command in [python(steps), [HOST_PROGRAM, "steps"]]:
            recorder = self.start_recorder(as_window=True)
            recorder.send_signal(signal.SIGSTOP)
            dropped = int(self.run_program(command))
            snapshots = self.stop_recorder(recorder)
            self.assertEqual((dropped + len(snapshots), snapshots[0]["step"], snapshots[-1]["step"]), (1000, 0, 999))
            self.assertGreater(dropped, 900)

    def test_a_frame_that_arrives_is_never_a_mixture(self):
        recorder = self.start_recorder(as_window=True)
        self.run_program(python("""
        x = np.zeros(1 << 26, "u1")
        import texelbench._link
        texelbench._link._BYTES_FOR_A_NAME = 0
        for step in range(40):
            x[:] = step
            tb.show(x, "x")
        """))
        snapshots = self.stop_recorder(recorder)
        self.assertEqual([(each["min"], each["max"]) for each in snapshots], [(each["step"],) * 2 for each in snapshots])
        self.assertEqual(snapshots[-1]["step"], 39)

    def test_a_killed_window_is_survived_and_a_new_one_is_picked_up(self):
        window = self.start_window()
        program = self.start(python("""
        import select
        while not select.select([sys.stdin], [], [], 0.002)[0]:
            tb.show(np.ones((300, 300)), "x")
        before = tb.dropped()
        tb.show(1, "x")
        print(before > 0, tb.dropped() - before)
        """))
        for seconds in [0.7, 0.05, 0.3]:
            time.sleep(seconds)
            window.kill()
            window.wait()
            window = self.start_window()
        time.sleep(1)
        self.assertEqual(self.finish(program), "True 0\n")

    def test_ctrl_c_and_a_closed_window_end_an_edit(self):
        for command, interrupted in [(python("x = np.ones(2)\ntry:\n    tb.edit(x)\nexcept KeyboardInterrupt:\n    tb.show(x, wait=True)\nprint(x)"), 0),
                                     ([HOST_PROGRAM, "edit"], -signal.SIGINT)]:
            window = self.start_window()
            for end, status in [(lambda program: program.send_signal(signal.SIGINT), interrupted), (lambda _: window.kill(), 0)]:
                program = self.start(command)
                self.assertIn("Waiting for Continue", program.stderr.readline())
                time.sleep(0.1)
                end(program)
                self.assertIn(self.finish(program, status), ["[1. 1.]\n", "0 1 2 nan 4 5 6\n", ""])
            window.wait()

    def test_many_calls_with_changing_shapes_leak_nothing(self):
        window = self.start_window()
        output = self.run_program(python(f"""
        from resources import descriptors, resident_pages
        x = np.ones(1 << 14, "f4")
        for index in range(100_000):
            tb.show(x[: 8 + index % 1999 * 8].reshape(8, -1), f"name{{index % 3}}")
            if index in (49_999, 99_999):
                tb.show(1, wait=True)
                for pid in ["self", {window.pid}]:
                    print(resident_pages(pid) >> 8, descriptors(pid))
        """))
        early, late = np.array(output.split(), int).reshape(2, 4)
        # In MiB and descriptors. The window's timeline may still be filling, by at most 10,000 versions of 64 KiB.
        np.testing.assert_array_less(late - early, [8, 1, 400, 3])


class Safety(LiveTest):
    def test_a_client_that_misbehaves_is_dropped_and_others_go_on(self):
        recorder = self.start_recorder()
        patch = "from texelbench import _client, _copying, _channel, _memory\n"
        plan = "real = _copying.plan_for; _client.plan_for = lambda *a: real(*a)._replace(words={!r}); tb.show(np.ones(4), wait=True)"
        linked = "tb.show(1, 'fine', wait=True); channel = _client.client._link.channel\n"
        cases = {"reach beyond": [plan.format("0\0f64\0009000\08"), plan.format("0\0f64\0004294967296,4294967296\0004294967296,8"), plan.format("65535\0f64\0\0")],
                 "reach before": [plan.format("0\0f64\0002\0-8"), plan.format("8\0f64\0003\0-9223372036854775808")],
                 "strides": [plan.format("0\0f64\0002,2\08")],
                 "no format": [plan.format("0\0array\0001,1,0,77,1,0,0\0")],
                 "not Texelbench's": [linked + "channel.send('rubbish'); channel.await_answer(lambda: False, 9)"],
                 "flood": [linked + "while channel.is_open: channel.send('ring'); channel.read()"],
                 "could become": ["_memory._F_SEAL_SHRINK = 0; tb.show(1, wait=True)"],
                 "version 9.9 and Texelbench has version": ["_channel.PROTOCOL_VERSION = 99; _channel.__version__ = '9.9'; tb.show(1, wait=True)"]}
        for cause, scripts in cases.items():
            for script in scripts:
                self.run_program(python(patch + script))
                self.assertRegex(self.said, "ended the connection.*" + re.escape(cause))
        self.run_program(python("""
        import socket
        for length in [0, 1, 100, 60000]:
            other = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            other.connect("texelbench/recorder")
            other.send(os.urandom(length))
        tb.show(np.broadcast_to(np.ones(1), (1 << 25, 1 << 25)), "huge")
        tb.show(2, "last")
        """))
        recorder.send_signal(signal.SIGTERM)
        self.finish(recorder, status=125)
        self.assertIn("huge was skipped", self.said)
        self.assertEqual([each["name"] for each in self.snapshots()], ["fine", "fine", "huge", "last"])

    def test_a_folder_that_others_can_enter_is_refused(self):
        self.sockets.mkdir(0o755)
        self.run_program([CLI, "listen", "-o", "run"], status=125)
        self.assertIn("only you can enter", self.said)
        self.run_program(python("tb.show(1)"), QT_QPA_PLATFORM="offscreen", TEXELBENCH_PROGRAM=WINDOW)
        self.assertIn("only you can enter", self.said)

    @unittest.skipUnless(os.geteuid() == 0, "it takes root to be another user")
    def test_each_side_checks_the_others_user(self):
        recorder = self.start_recorder()
        for path in [self.folder, self.sockets, self.sockets / "recorder"]:
            path.chmod(0o777)
        variables = {"TEXELBENCH_SOCKET": str(self.sockets / "recorder")}
        self.run_program(python("import texelbench._window; os.setuid(65534); tb.show(1)"), **variables)
        self.assertIn("belongs to another user", self.said)
        self.run_program(python("import texelbench._window; os.setuid(65534); os.geteuid = lambda: 0; tb.show(1)"), **variables)
        self.assertEqual(self.stop_recorder(recorder), [])


class Cpp(LiveTest):
    def test_layouts_arrive_and_mistakes_are_explained(self):
        shown = {each["name"]: each for each in self.listen([HOST_PROGRAM])}
        x = np.arange(24, dtype=np.float32)
        expected = {"plain": x.reshape(4, 6), "pitched": x.reshape(4, 6)[:, :5], "channels": x.reshape(2, 4, 3)[:, :3], "transposed": x.reshape(4, 6).T,
                    "reversed": np.float32([[23, 21, 19]] * 2), "named": x.reshape(2, 3, 4), "colors": np.uint8([[[1, 2, 3], [4, 5, 6]]]),
                    "wave": np.array(1 - 2j), "bf16": np.uint8([0x80, 0x3f]), "child": x[:2]}
        self.assertEqual(shown.keys(), expected.keys())
        for name, values in expected.items():
            self.assertSameBits(read_snapshot(shown[name]["file"]), values, name)
        self.assertEqual((shown["named"]["step"], shown["named"]["axes"], shown["bf16"]["max"]), (7, "chw", 1))
        for cause in ["less than a row", "null", "negative length", "is const", "share their memory"]:
            self.assertIn(cause, self.said)

    def test_it_starts_the_window_or_says_why_not(self):
        self.assertEqual(self.run_program([HOST_PROGRAM, "steps"]), "1000\n")
        self.assertEqual(self.said.count("texelbench-cli listen"), 1)
        (self.folder / "noting").write_text(f'#!/bin/sh\necho $$ > started\nexec "{WINDOW}"\n')
        (self.folder / "noting").chmod(0o755)
        dropped = int(self.run_program([HOST_PROGRAM, "steps"], QT_QPA_PLATFORM="offscreen", TEXELBENCH_PROGRAM="./noting"))
        wait_until((self.folder / "started").read_text)
        os.kill(int((self.folder / "started").read_text()), signal.SIGKILL)
        self.assertLess(dropped, 1000)

    def test_the_header_compiles_without_warnings(self):
        strict = "-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast -Wcast-qual -Werror -fsyntax-only host.cpp".split()
        for compiler, options in [("g++", [*strict, "-fno-exceptions"]), ("clang++-19", strict),
                                  ("nvcc", ["-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror", "-c", "device.cu", "-o", os.devnull])]:
            with self.subTest(compiler):
                if not shutil.which(compiler):
                    self.skipTest(f"{compiler} is not installed")
                done = subprocess.run([compiler, "-std=c++17", f"-I{ROOT}/app/clients/cpp", *options], cwd=ROOT / "tests/live", capture_output=True, text=True, check=False)
                self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_the_clients_have_the_programs_version(self):
        version = self.run_program([CLI, "--version"]).split()[-1]
        self.assertEqual(self.run_program(python("print(tb.__version__)")).strip(), version)
        self.assertIn(f'kClientVersion = "{version}"', (ROOT / "app/clients/cpp/texelbench.h").read_text())


if __name__ == "__main__":
    main()
