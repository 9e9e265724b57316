"""events on captures of buffers. tests/data/h100/buffers has the programs of tests/capture as an H100 ran them, and what they read back."""
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
from harness import CLI, CliTest, main

RECORDED = Path(__file__).resolve().parents[1] / "data/h100/buffers"


class Recorded(CliTest):
    def setUp(self):
        super().setUp()
        self.env = {**os.environ, "XDG_DATA_HOME": str(self.folder / "home")}

    def copy(self, name, to=None):
        """Reading a capture writes its views, so the recordings are never read in place."""
        if not (self.folder / (to or name)).exists():
            shutil.copytree(RECORDED / name, self.folder / (to or name))
        return to or name

    def events(self, name, *options, status=0):
        return self.cli("events", self.copy(name), *options, status=status, device=None, env=self.env)

    def text(self, name, *options):
        return subprocess.run([CLI, "events", self.copy(name), *options], cwd=self.folder, env=self.env, capture_output=True, text=True, check=False).stdout

    def snapshots(self, answer, array):
        return [s for event in answer["events"] for s in event["snapshots"] if s["array"] == array]

    def last(self, answer, array):
        return self.load(self.snapshots(answer, array)[-1]["file"])

    def edited(self, name, to, change):
        log = next((self.folder / self.copy(name, to)).glob("events-*"))
        log.write_text("".join(json.dumps(record) + "\n" for record in change([json.loads(line) for line in log.read_text().splitlines()])))
        return to


class Guesses(Recorded):
    def test_the_first_guess_has_what_the_program_read_back(self):
        for name, array, dtype, shape, reason in [("convolution", 0, np.float32, (64, 128), "the arguments 128 and 64 of convolveRows"),
                                                  ("stencil", 1, np.float64, (21, 37), "its pitched allocation"),
                                                  ("volume", 1, np.uint8, (7, 12, 20), "the arguments 20, 12 and 7 of filterVolume"),
                                                  ("structure", 1, np.float32, (30, 50, 2), "the arguments 50 and 30 of findSlopes"),
                                                  ("flat", 0, np.float32, (50, 120), "the likeness of its rows")]:
            with self.subTest(name):
                answer = self.events(name)
                values = self.last(answer, array)
                self.assertEqual((values.dtype, values.shape, values.tobytes()), (dtype, shape, (RECORDED / name / "result.bin").read_bytes()))
                self.assertEqual(answer["arrays"][array]["buffer"]["guesses"][0]["shape_from"], reason)
                self.assertIn("a guess: the type from", self.text(name))

    def test_a_3d_allocation_has_its_depth_and_a_type_from_its_values(self):
        array = self.events("volume")["arrays"][0]
        self.assertEqual((array["buffer"]["kind"], array["tensor"]["type"], array["tensor"]["shape"]), ("3d", "f32", [7, 12, 20]))

    def test_a_pools_tensors_are_told_apart(self):
        answer = self.events("cupy")
        results = [event["snapshots"][0]["file"] for event in answer["events"] if event["kind"] == "launch"]
        for name, launch in [("shifted", 1), ("table", -1)]:
            expected = np.load(RECORDED / "cupy" / f"{name}.npy")
            self.assertEqual((self.load(results[launch]).shape, self.load(results[launch]).tobytes()), (expected.shape, expected.tobytes()))
        self.assertIn("tb.show", answer["summary"][-1])

    def test_the_bytes_are_a_numpy_file(self):
        self.assertEqual(np.load(self.snapshots(self.events("flat"), 0)[-1]["bytes_file"]).tobytes(), (RECORDED / "flat/result.bin").read_bytes())


class Layouts(Recorded):
    def choose(self, layout, name="flat", status=0):
        return self.events(name, "--name", "buffer1", "--layout", layout, status=status)

    def test_a_choice_holds_for_every_snapshot_until_it_is_taken_back(self):
        guessed = self.snapshots(self.events("flat"), 0)[-1]["file"]
        self.choose("i16 (100, 120)")
        answer = self.events("flat")
        self.assertFalse(answer["arrays"][0]["buffer"]["is_guess"])
        self.assertEqual([self.load(s["file"]).shape for s in self.snapshots(answer, 0)], [(100, 120)] * 2)
        self.assertSame(self.last(answer, 0), np.fromfile(RECORDED / "flat/result.bin", np.int16).reshape(100, 120))
        self.assertEqual(self.load(guessed).shape, (50, 120))
        self.assertEqual(self.choose("Guess")["arrays"][0]["tensor"]["shape"], [50, 120])

    def test_layouts_as_people_type_them(self):
        whole = np.fromfile(RECORDED / "flat/result.bin", np.float32)
        for texts, expected in [(["f32 (25, 240)", "float 25,240", "Float32[25, 240]", " F32  240x25 ", "f32 240×25", "f32 (-1, 240)", "f32, 25; 240"], whole.reshape(25, 240)),
                                (["float4 (30, 50)", "f32x4 50x30", "f32 50x30x4", "f32 (30, 50, 4)"], whole.reshape(30, 50, 4)),
                                (["unsigned char", "u8 (24000,)"], whole.view(np.uint8)),
                                (["f32 (49, 100) pitch=480 offset=488", "f32 100x49, Pitch = 480, offset=488"], whole.reshape(50, 120)[1:, 2:102])]:
            for text in texts:
                with self.subTest(text):
                    values = self.last(self.choose(text), 0)
                    self.assertEqual((values.shape, values.tobytes()), (expected.shape, expected.tobytes()))

    def test_a_layout_that_cannot_be_is_refused_with_the_cause(self):
        for text, saying in [("f32 (51, 120)", "needs 24480 bytes, and the buffer has 24000"), ("(50, 120)", "type is missing"), ("real 5", '"real" is no type'),
                             ("f32 (50, 0)", "no length"), ("f32 (-1, -1)", "Only one"), ("f32 (5, 120) pitch=100", "less than the 480"), ("f32 (5, 5) axes=q", "axes"),
                             ("f32 (99999999999, 99999999999)", "more than any memory"), ("f32 5 stride=4", "pitch")]:
            self.assertIn(saying, self.choose(text, status=2)["error"]["message"])
        self.assertIn("It has Buffer 1", self.events("flat", "--name", "Buffer 9", status=2)["error"]["message"])
        self.assertFalse((self.folder / "flat/layouts.json").exists())

    def test_a_choice_holds_for_the_programs_next_capture(self):
        program = self.write("program", f'#!/bin/sh\ncp -r {RECORDED}/flat/events-* {RECORDED}/flat/arrays "$TEXELBENCH_CAPTURE"\n'.encode())
        for name in ["program", "other"]:
            shutil.copy(self.folder / program, self.folder / f"{name}.sh")
            (self.folder / f"{name}.sh").chmod(0o755)
        capture = lambda into, *command: subprocess.run([CLI, "capture", "-o", into, "--", *command], cwd=self.folder, env=self.env, capture_output=True, text=True, check=False)
        if "CUPTI" in capture("first", "./program.sh", "--token=SECRET").stderr:
            self.skipTest("there is no CUPTI")
        self.choose("f32 (25, 240)", "first")
        capture("next", "./program.sh", "other-argument")
        capture("unrelated", "./other.sh")
        self.assertEqual([self.events(name)["arrays"][0]["tensor"]["shape"] for name in ["next", "unrelated"]], [[25, 240], [50, 120]])
        self.assertNotIn("SECRET", "".join(path.read_text() for path in (self.folder / "home").rglob("*.json")))

    def test_damaged_files_are_named(self):
        snapshot = self.snapshots(self.events("flat"), 0)[-1]
        view = json.loads(Path(snapshot["file"]).read_text())
        for change, saying in [({"file": "../capture.json"}, "beside this one"), ({"texelbench_buffer": 9}, "version 9"),
                               ({"layout": view["layout"] | {"shape": [500, 120]}}, "needs 240000 bytes")]:
            self.write("flat/arrays/edited.buffer", json.dumps(view | change).encode())
            self.refused("info", "flat/arrays/edited.buffer", status=3, saying=saying)
        os.truncate(snapshot["bytes_file"], 1000)
        self.write("flat/layouts.json", b"{")
        answer = self.events("flat")
        self.assertIn("cut short", self.snapshots(answer, 0)[-1]["skipped"])
        self.assertIn("layouts.json", answer["summary"][-1])


class Listing(Recorded):
    def test_arguments_have_their_types_and_buffers(self):
        launch = next(event for event in self.events("stencil")["events"] if event["kind"] == "launch")
        self.assertEqual([(argument["type"], argument["value"]) for argument in launch["arguments"]],
                         [("double const*", "Buffer 1"), ("double*", "Buffer 2"), ("unsigned long", "512"), ("int", "37"), ("int", "21")])
        answer = self.events("structure")
        fields, = next(event for event in answer["events"] if event["kind"] == "launch")["arguments"]
        self.assertEqual((fields["value"], [target["array"] for target in fields["targets"]]), ("{30, 50, Buffer 1, Buffer 2, Buffer 4}", [0, 1, 3]))
        self.assertIn("No listed launch has Buffer 3", answer["summary"][-1])

    def test_filters_and_ranges(self):
        listed = self.events("convolution", "--kernels", "Col", "--name", "2")["events"]
        self.assertEqual([(event["launch"], event["ranges"]) for event in listed], [(2 * turn + 1, ["blur", f"pass {turn}"]) for turn in range(3)])
        self.assertEqual([event["kind"] for event in self.events("convolution", "--name", "Buffer 2")["events"]], ["allocate", *["launch"] * 6, "free"])
        self.assertIn("\n        [pass 1]\n", self.text("convolution"))
        self.assertIn("No kernel", self.events("convolution", "--kernels", "blur", status=2)["error"]["message"])

    def test_a_graph_lists_its_kernels_each_time(self):
        self.assertEqual([[argument["value"] for argument in event["arguments"]] for event in self.events("graph")["events"] if event["kind"] == "launch"],
                         [["add(Buffer 1, 1)", "divide(Buffer 2, Buffer 1, 4096, 1)"]] * 2)

    def test_an_elements_history_has_each_change(self):
        history = lambda index: [entry["text"] for entry in self.events("leftovers", "--name", "3", "--at", index)["history"]]
        self.assertEqual([history("100"), history("[77]"), history("3000")], [["23", "-54", "23"], ["0", "-77", "nan"], ["never written"]])
        self.assertIn("does not lie within", self.events("leftovers", "--name", "3", "--at", "1,2", status=2)["error"]["message"])

    def test_what_was_never_written_is_counted_and_is_no_nan(self):
        answer = self.events("leftovers")
        self.assertEqual([(s["nans"], s["unwritten"]) for s in self.snapshots(answer, 2)], [(0, 2048), (0, 2048), (1, 2048)])
        self.assertEqual(answer["events"][answer["first_nan"]["event"]]["launch"], 2)
        self.assertEqual(np.isnan(self.last(answer, 2)).sum(), 2049)
        self.assertIn("never been written", self.answer["notes"][0])

    def test_the_search_for_a_nan_has_the_launch_and_both_states(self):
        answer = self.events("until-nan")
        found = answer["first_nan"]
        self.assertEqual((found["launch"], found["index"], found["kind"]), (1200, [77], "nan"))
        self.assertEqual([str(self.load(found[when])[76:79].tolist()) for when in ["before", "after"]], ["[-1.0, 0.0, 1.0]", "[-1.0, nan, 1.0]"])
        self.assertIn("divide(Buffer 2, Buffer 1, 2048, 0), made a NaN", answer["summary"][1])

    def test_a_fault_has_its_launch_and_the_state_before(self):
        answer = self.events("fault")
        self.assertIn("addFar faulted with CUDA_ERROR_ILLEGAL_ADDRESS (launch 2", answer["summary"][1])
        self.assertIn(f"Buffer 1, {2 ** 40}", answer["summary"][1])
        self.assertSame(self.last(answer, 0), np.arange(32) + 2)

    def test_wrong_numbers_in_a_log_lose_only_their_lines(self):
        def spoiled(value):
            if isinstance(value, dict):
                return {key: spoiled(each) for key, each in value.items()}
            if isinstance(value, list):
                return [spoiled(each) for each in value[:self.random.choice([99] * 30 + [0, 1])]]
            return int(self.random.choice([0, 1, -1, 2 ** 40, 2 ** 62])) if isinstance(value, int) and self.random.random() < 0.05 else value

        names = ["stencil", "volume", "structure", "cupy", "leftovers", "until-nan", "graph", "convolution", "fault"]
        for turn in range(90):
            name = self.edited(names[turn % len(names)], f"spoiled{turn}", lambda records: [spoiled(record) for record in records])
            self.assertIn("The capture has", self.cli("events", name, device=None, timeout=20)["summary"][0])
            done = subprocess.run([CLI, "events", name, "--diff", self.copy(names[turn % len(names)])], cwd=self.folder, capture_output=True, timeout=20, check=False)
            self.assertIn(done.returncode, [0, 1, 2, 3])

    def test_a_hundred_thousand_events_are_listed_in_seconds(self):
        def repeated(records):
            launch = next(record for record in records if record["type"] == "launch")
            return records + [launch | {"id": 1000 + turn, "time": launch["time"] + 9 + turn, "number": 6 + turn} for turn in range(100_000)]

        name, start = self.edited("convolution", "long", repeated), time.monotonic()
        self.assertIn("100012 events", self.text(name, "--kernels", "Columns"))
        self.assertLess(time.monotonic() - start, 20)


class Differences(Recorded):
    def diff(self, first, second, *options, status):
        return self.events(first, "--diff", self.copy(second), *options, status=status)

    def test_a_float_where_a_count_belongs_spoils_only_its_line(self):
        self.edited("flat", "spoiled", lambda records: [*records, {**next(each for each in records if "bytes" in each), "bytes": 2e72}])
        self.assertIn("1 line of", " ".join(self.events("spoiled")["summary"]))

    def test_a_short_layout_hides_no_difference(self):
        for name in ["Buffer 1", "Buffer 2"]:
            self.events("convolution", "--name", name, "--layout", "f32 (16, 128)")
        answer = self.events("convolution", "--diff", self.copy("convolution-spoiled"), status=1)
        self.assertAlmostEqual(answer["first"]["max_abs"], 0.25, 5)

    def test_the_first_launch_beyond_the_tolerance_is_found(self):
        answer = self.diff("convolution", "convolution-spoiled", status=1)
        first = answer["first"]
        self.assertEqual((answer["identical"], first["launch"], first["kernel"].split("(")[0], first["name"], first["max_abs"]), (False, 3, "convolveColumns", "Buffer 1", 0.25))
        self.assertEqual(np.argwhere(self.load(first["files"][0]) != self.load(first["files"][1])).tolist(), [first["index"]])
        self.assertIn("argument 6 is 0 in the first run, and 0.25", answer["notes"][0])
        answer = self.diff("convolution", "convolution-spoiled", "--max-abs", "0.3", status=0)
        self.assertEqual((answer["identical"], answer["first"]), (False, None))
        self.assertTrue(self.diff("convolution", "convolution", status=0)["identical"])

    def test_an_extra_or_renamed_launch_does_not_upset_the_order(self):
        def with_extra(records):
            at = next(index for index, record in enumerate(records) if record["type"] == "launch" and record["number"] == 1)
            return records[:at] + [records[at] | {"id": 999, "name": "probe(float*, float*, int, int, int, float)", "time": records[at]["time"] - 1e-7}] + records[at:]

        def renamed(records):
            return [record | {"name": record["name"].replace("Columns", "Down")} if record["type"] == "launch" else record for record in records]

        for name, change in [("extra", with_extra), ("renamed", renamed)]:
            self.assertEqual(self.diff("convolution", self.edited("convolution-spoiled", name, change), status=1)["first"]["launch"], 3)
            self.assertTrue(self.diff("convolution", self.edited("convolution", f"{name}-only", change), status=0)["identical"])

    def test_a_run_that_is_shorter_or_has_gaps_is_not_called_identical(self):
        cut = self.edited("convolution", "cut", lambda records: records[:next(index for index, record in enumerate(records) if record.get("number") == 4)])
        first = self.diff("convolution", cut, status=1)["first"]
        self.assertEqual((first["launch"], first["max_abs"]), (4, None))
        os.remove(self.snapshots(self.events(self.copy("convolution", "gap")), 1)[0]["bytes_file"])
        answer = self.diff("convolution", "gap", status=1)
        self.assertEqual((answer["identical"], answer["first"]), (False, None))
        self.assertIn("missing", answer["notes"][0])
        self.assertIn("only its first NaN", self.diff("convolution", "until-nan", status=2)["error"]["message"])

    def test_a_fault_in_one_run_is_a_difference(self):
        sound = self.edited("fault", "sound", lambda records: [record for record in records if record["type"] != "fault"])
        for first, second in [("fault", sound), (sound, "fault")]:
            self.assertEqual(self.diff(first, second, status=1)["first"]["launch"], 2)
        self.assertTrue(self.diff("fault", "fault", status=0)["identical"])

    def test_both_runs_are_read_in_the_layout_of_the_first(self):
        self.events("convolution", "--name", "1", "--layout", "f32 (32, 256)")
        first = self.diff("convolution", "convolution-spoiled", status=1)["first"]
        self.assertEqual((first["index"], [self.load(file).shape for file in first["files"]]), ([15, 70], [(32, 256)] * 2))

    def test_leftovers_that_differ_are_no_difference(self):
        for snapshot in self.snapshots(self.events(self.copy("leftovers", "other")), 2):
            values = np.load(snapshot["bytes_file"])
            values[8192:] = 7
            renamed = Path(snapshot["bytes_file"]).with_name("0" + Path(snapshot["bytes_file"]).name)
            np.save(renamed, values)
            self.edited("leftovers", "other", lambda records: [record | {"file": renamed.name} if record.get("file") == renamed.name[1:] else record for record in records])
        self.assertTrue(self.diff("leftovers", "other", status=0)["identical"])

    def test_a_release_capture_equals_itself(self):
        old = RECORDED.parent / "capture"
        self.assertTrue(self.cli("events", old, "--diff", old, device=None)["identical"])


main()
