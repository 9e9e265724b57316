"""Captures the plain buffers of programs on a GPU, and compares with what they read back themselves."""
import os
import shutil
import subprocess
import sys
import time
import unittest
from pathlib import Path

import numpy as np
import standin
from capturing import SOURCES, CaptureTest
from harness import CLI, main


class Samples(CaptureTest):
    builds = [f"-std=c++20 -o samples {SOURCES}/samples.cu"]

    def test_results_are_captured_bit_for_bit_in_their_shapes(self):
        for name, buffer, dtype, shape in [("convolution", 0, np.float32, (64, 128)), ("stencil", 1, np.float64, (21, 37)), ("volume", 1, np.uint8, (7, 12, 20)),
                                           ("structure", 1, np.float32, (30, 50, 2)), ("flat", 0, np.float32, (50, 120))]:
            with self.subTest(name):
                subprocess.run([self.built / "samples", name], cwd=self.folder, check=True)
                plain = (self.folder / "result.bin").read_bytes()
                self.capture([self.built / "samples", name])
                values = self.last_values(buffer)
                self.assertEqual((values.dtype, values.shape), (dtype, shape))
                self.assertEqual([values.tobytes(), (self.folder / "result.bin").read_bytes()], [plain, plain])

    def test_cupy(self):
        events = self.capture([sys.executable, SOURCES / "cupy_buffers.py"])
        results = [self.load(event["snapshots"][0]["file"], "--device", "cpu") for event in self.launches()]
        for name, launch in [("squares", 0), ("shifted", 1), ("table", -1)]:
            expected = np.load(self.folder / f"{name}.npy")
            self.assertEqual((results[launch].shape, results[launch].tobytes()), (expected.shape, expected.tobytes()))
        self.assertNotIn("change", [event["kind"] for event in events["events"]])
        found = self.capture([sys.executable, SOURCES / "cupy_buffers.py", "log"], "--until-nan")["first_nan"]
        self.assertEqual((found["kernel"], found["index"]), ("cupy_log__float32_float32", [40, 100]))

    def test_a_write_to_a_slice_is_a_change_of_its_array(self):
        script = ("import cupy, numpy as np; y, x = np.mgrid[:60, :128]; u = cupy.asarray((2 + np.sin(x * 0.1) * np.cos(y * 0.1)).astype('f4'))\n"
                  "for rows in [slice(1, -1), slice(10, 20)]: u[rows, 1:-1] += 1; u[rows, :50] *= 2\n"
                  "np.save('u.npy', u.get()); u[:, 40] = cupy.log(u[:, 40] - 99)")
        events = self.capture([sys.executable, "-c", script])
        self.assertNotIn("change", [event["kind"] for event in events["events"]])
        self.assertEqual([[s["array"] for s in event["snapshots"]] for event in self.launches() if event["title"].startswith(("cupy_add", "cupy_multiply"))], [[0]] * 4)
        files = [s["file"] for event in events["events"] for s in event["snapshots"] if s["array"] == 0]
        self.assertSame(self.load(files[-2], "--device", "cpu"), np.load(self.folder / "u.npy"))
        self.assertEqual(np.argwhere(np.isnan(self.last_values(0)))[:, 1].tolist(), [40] * 60)

    def test_jax_chooses_the_kernels_that_it_would(self):
        script = ("import jax.numpy as jnp, numpy as np; y, x = np.mgrid[:60, :90]; a = jnp.asarray((np.sin(x * 0.1) * np.cos(y * 0.1)).astype('f4'))\n"
                  "print(np.asarray((a * 2 + 1).sum(axis=0)).tobytes().hex())")
        plain = subprocess.check_output([sys.executable, "-c", script], text=True)
        self.capture([sys.executable, "-c", script])
        self.assertEqual(self.done.stdout, plain)
        self.assertNotIn("Delay kernel timed out", self.done.stderr)

    def test_pytorch_is_searched_for_nans(self):
        script = ("import torch; x = torch.arange(5000., device='cuda'); m = torch.full((70,), -torch.inf, device='cuda'); m[0] = 1\n"
                  "p = m.softmax(0); y = (x.bfloat16() * 2).float(); z = (4000 - x).sqrt(); print(z.isnan().sum().item())")
        found = self.capture([sys.executable, "-c", script], "--until-nan")["first_nan"]
        self.assertIn("sqrt", found["kernel"])
        self.assertEqual((self.done.stdout, found["count"], found["byte"]), ("999\n", 999, 4001 * 4))

    def test_a_planted_difference_is_traced(self):
        for into, words in [("a", []), ("b", []), ("c", ["0.25"])]:
            self.capture([self.built / "samples", "convolution", *words], into=into)
        self.assertTrue(self.cli("events", "a", "--diff", "b", device=None)["identical"])
        first = self.cli("events", "a", "--diff", "c", status=1, device=None)["first"]
        self.assertEqual((first["launch"], first["kernel"].split("(")[0], first["max_abs"], first["index"]), (3, "convolveColumns", 0.25, [30, 70]))

    def test_tables_of_pointers_are_no_difference(self):
        for into in "ab":
            self.capture([self.built / "samples", "structure"], into=into)
        self.assertIn("only through another pointer is not followed", self.done.stderr)
        self.assertEqual(self.last_texels(2).tolist(), [5, 2])
        self.assertTrue(self.cli("events", "a", "--diff", "b", device=None)["identical"])

    def test_ranges_begin_before_cuda_does(self):
        self.capture([self.built / "samples", "convolution"])
        self.assertEqual([event["ranges"] for event in self.launches()[::2]], [["blur", f"pass {number}"] for number in range(3)])

    def test_without_parameters_every_buffer_is_checked(self):
        env = standin.over_real_driver(Path(CLI).parent, self.folder, hide="cuFuncGetParamInfo,cuKernelGetParamInfo")
        self.capture([self.built / "samples", "stencil"], env=env)
        self.assertIn("Drivers before 550", self.done.stderr)
        self.assertEqual([event["snapshots"][0]["array"] for event in self.launches()], [1, 0, 1])

    def test_another_tool_is_named(self):
        self.capture(["compute-sanitizer", self.built / "samples", "flat"])
        self.assertIn("one tool at a time", self.done.stderr)
        self.assertNotIn("no call", self.done.stderr)


class Buffers(CaptureTest):
    builds = [f"-std=c++20 -o buffers {SOURCES}/buffers.cu -lcuda"]

    def run_case(self, case, *options, **more):
        return self.capture([self.built / "buffers", *case.split()], *options, **more)

    def changes(self):
        return [(event["kind"], s["array"]) for event in self.events["events"] for s in event["snapshots"]]

    def test_every_kind_of_memory_is_followed(self):
        events = self.run_case("kinds")
        self.assertEqual([array["buffer"]["kind"] for array in events["arrays"]], ["managed", "stream-ordered", "mapped", "found", "found"])
        for kind, launch in enumerate(self.launches()[1::2]):
            start = launch["arguments"][0]["targets"][0]["offset"] // 4
            self.assertSame(self.load(launch["snapshots"][0]["file"], "--device", "cpu").ravel()[start:start + 4096], np.full(4096, kind + 11))
        self.assertEqual((self.changes()[-1], self.last_texels(0)[5], self.launches()[-1]["snapshots"]), (("change", 0), 99, []))

    def test_another_streams_change_is_not_laid_to_a_launch(self):
        self.run_case("streams")
        self.assertEqual([len(event["snapshots"]) for event in self.launches()], [1, 0])
        self.run_case("streams", "--kernels", "fill")
        self.assertEqual(self.changes(), [("copy", 0), ("change", 0)])

    def test_threads_take_turns(self):
        self.run_case("threads")
        self.assertEqual([[s["array"] for s in event["snapshots"]] for event in self.launches()],
                         [[event["arguments"][0]["targets"][0]["array"]] for event in self.launches()])
        self.assertEqual(sorted(self.last_texels(array)[0] for array in range(4)), [20, 120, 220, 320])

    def test_a_graph_reaches_what_its_nodes_do(self):
        self.run_case("graph 1")
        self.assertEqual([self.last_texels(array)[100] for array in range(3)], [102, 25, 102])
        self.assertEqual([argument["value"] for argument in self.launches()[1]["arguments"]], ["add(Buffer 1, 1)", "divide(Buffer 2, Buffer 1, 4096, 1)"])
        self.assertEqual(self.run_case("graph 0", "--until-nan")["first_nan"]["kind"], "infinity")

    def test_a_planted_nan_is_traced_in_each_type(self):
        for case, dtype in [("nan", np.float32), ("nan16", np.float16), ("nan64", np.float64)]:
            found = self.run_case(f"{case} 1200", "--until-nan")["first_nan"]
            self.assertEqual((found["launch"], found["name"], found["index"], found["count"]), (1200, "Buffer 2", [77], 1))
            self.assertEqual([argument["value"] for argument in found["arguments"]], ["Buffer 2", "Buffer 1", "2048", "0"])
            expected = (np.arange(2048) - 77).astype(dtype)
            self.assertSame(self.load(found["before"], "--device", "cpu"), expected)
            expected[77] = np.nan
            self.assertSame(self.load(found["after"], "--device", "cpu"), expected)
            self.assertEqual(len(self.changes()), 3)

    def test_leftovers_are_no_nans_and_hide_none(self):
        for options in [[], ["--until-nan"]]:
            self.assertIsNone(self.run_case("leftovers", *options)["first_nan"])
            self.assertEqual(self.done.stdout, "1\n")
            self.assertEqual(self.run_case("leftovers 1", *options)["events"][self.events["first_nan"]["event"]]["launch"], 2)
            self.assertEqual([(s["nans"], s["unwritten"]) for s in self.launches()[-1]["snapshots"]], [(1, 2048)])

    def test_nans_that_were_given_do_not_end_the_search(self):
        self.assertEqual(self.run_case("inputs", "--until-nan")["first_nan"]["launch"], 4)

    def test_each_pointer_into_an_allocation_has_its_own_type(self):
        found = self.run_case("shared", "--until-nan")["first_nan"]
        self.assertEqual((found["launch"], found["index"], found["count"]), (1, [265], 1))

    def test_integers_in_a_structure_are_no_nans(self):
        self.assertEqual(self.run_case("particles")["events"][self.events["first_nan"]["event"]]["launch"], 1)
        self.assertIn("A block has 2048 threads", self.done.stderr)
        found = self.run_case("particles", "--until-nan")["first_nan"]
        self.assertEqual((found["launch"], found["index"], found["count"]), (1, [9, 2], 1))

    def test_kernels_that_wait_for_each_other_cost_the_patience_once(self):
        start = time.monotonic()
        self.run_case("meeting", "--patience", "1")
        self.assertLess(time.monotonic() - start, 15)
        self.assertIn("did not end in time", self.done.stderr)

    def test_without_following_launches_snapshots_are_still_in_order(self):
        events = self.run_case("unfinished", "--snapshots", "uploads,end")
        firsts = [self.load(s["file"], "--device", "cpu")[0] for event in events["events"] for s in event["snapshots"]]
        self.assertEqual((firsts, [kind for kind, _ in self.changes()]), ([0, 50, 55], ["copy", "copy", "free"]))

    def test_a_fault_is_named_wherever_it_comes(self):
        for launch, options in [(2, []), (1500, []), (1500, ["--until-nan"])]:
            self.run_case(f"fault {launch}", *options, status=3)
            fault, = [event for event in self.events["events"] if event["kind"] == "failure"]
            self.assertIn("addFar faulted with CUDA_ERROR_ILLEGAL_ADDRESS", fault["title"])
            self.assertEqual((fault["details"].split(",")[0], fault["arguments"][1]["value"]), (f"launch {launch}", str(2 ** 40)))
            if launch == 2:
                self.assertSame(self.last_texels(0), np.arange(32) + 2)

    def test_the_program_gets_all_the_memory_that_it_would_have(self):
        self.assertEqual(self.run_case("full", "--until-nan", "--budget", "1M")["first_nan"]["index"], [77])

    def test_launches_that_change_nothing_write_nothing(self):
        self.run_case("idle")
        self.assertEqual((len(self.launches()), self.changes()), (1000, [("copy", 0), ("copy", 1)]))

    def test_rows_that_are_uploaded_one_by_one_get_one_snapshot(self):
        self.run_case("rows")
        self.assertEqual(self.changes(), [("copy", 0)])
        self.assertSame(self.last_texels(0), np.arange(4096))

    def test_the_range_also_counts_from_the_first_array(self):
        self.run_case("array-later", "--launches", "0")
        self.assertEqual([event["launch"] for event in self.launches()], [0, 1])
        self.assertEqual([s["unwritten"] for event in self.events["events"] for s in event["snapshots"] if s["array"] == 0], [24])

    def test_the_points_of_snapshots_keep_their_meaning(self):
        for points, kinds in [("off", set()), ("uploads", {"copy"}), ("kernels", {"launch"}), ("end", {"end"})]:
            self.run_case("nan 0", "--snapshots", points)
            self.assertEqual({kind for kind, _ in self.changes()}, kinds)

    def test_a_full_budget_or_a_limit_on_files_ends_only_the_recording(self):
        self.run_case("many 400", "--budget", "4K")
        self.assertEqual(self.done.stdout, "200\n")
        self.assertIn("budget was used up", self.done.stderr)
        done = subprocess.run([CLI, "capture", "-o", "limited", "--", "bash", "-c", f"ulimit -f 16; exec {self.built}/buffers many 400"], cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stdout), (0, "200\n"))
        self.assertIn("ends early", done.stderr)

    def test_a_full_disk_ends_only_the_recording(self):
        small = self.folder / "small"
        small.mkdir()
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "none", small], capture_output=True, check=False).returncode != 0:
            self.skipTest("a small disk cannot be mounted")
        self.addCleanup(subprocess.run, ["umount", small], check=True)
        done = subprocess.run([CLI, "capture", "-o", small / "run", "--launches", "0:", "--", self.built / "buffers", "many", "8000"], capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stdout), (0, "4000\n"))
        self.assertIn("disk was nearly full", done.stderr)
        shutil.copytree(small / "run", self.folder / "run")
        self.events = self.cli("events", "run", device=None)
        self.assertSame(self.load(self.launches()[0]["snapshots"][0]["file"], "--device", "cpu"), np.arange(32) + 1)

    @unittest.skipUnless(os.environ.get("TEXELBENCH_TIMING"), "it needs the GPU to itself")
    def test_what_a_launch_gains(self):
        for case, options, most in [("changing", ["--until-nan"], 100), ("in-place", ["--until-nan"], 100), ("idle", ["--launches", "0:"], 150),
                                    ("idle", ["--launches", "0:1"], 10), ("idle", ["--snapshots", "off"], 2)]:
            plain, captured = [], []
            for _ in range(3):
                plain.append(float(subprocess.check_output([self.built / "buffers", case])))
                self.run_case(case, *options)
                captured.append(float(self.done.stdout))
            print(f"{case} {options}: {np.median(plain):.1f} microseconds plain, {np.median(captured):.1f} captured")
            self.assertLess(np.median(captured) - np.median(plain), most)


main()
