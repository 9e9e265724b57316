"""capture and events without a GPU. tests/data/h100/capture is tests/capture/runtime.cu, crashing on an H100."""
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
from harness import CLI, CliTest, main

RECORDED = Path(__file__).resolve().parents[1] / "data/h100/capture"


class Events(CliTest):
    def events(self, folder=RECORDED, **options):
        return self.cli("events", folder, device=None, **options)

    def edited(self, change):
        shutil.copytree(RECORDED, self.folder / "copy", dirs_exist_ok=True)
        log = next((self.folder / "copy").glob("events-*"))
        log.write_text(change(log.read_text()))
        return self.events("copy")

    def test_the_index_has_the_programs_arrays_and_texels(self):
        answer = self.events()
        self.assertEqual([(array["shape"], array["mip_levels"]) for array in answer["arrays"]], [("cubemap", 1), ("2d-layered", 2), ("pitch2d", 1)])
        self.assertIn("signal 6", answer["summary"][0])
        self.assertEqual(answer["events"][answer["first_nan"]["event"]]["title"], "spoil(unsigned long long, float)")
        files = [s["file"] for event in answer["events"] for s in event["snapshots"] if s["array"] == 0]
        expected = np.arange(384, dtype=np.float32).reshape(6, 8, 8)
        self.assertSame(self.load(files[0]), expected)
        expected[2, 5, 3] = np.nan
        self.assertSame(self.load(files[-1]), expected / 4)

    def test_failed_calls_are_explained(self):
        failures = [event for event in self.events()["events"] if event["kind"] == "failure"]
        self.assertEqual([event["title"].split()[0] for event in failures], ["cudaMalloc3DArray", "cudaMallocArray", "cudaMemcpy3D", "cudaCreateTextureObject"])
        for event, saying in zip(failures, ["square: 8x9", "never 3", "count texels, not bytes", "multiple of 32"]):
            self.assertIn(saying, event["problems"][0]["message"] + event["problems"][0]["fix"])

    def test_a_log_that_is_cut_opens_as_far_as_it_goes(self):
        answer = self.edited(lambda text: text[:text.index("spoil")])
        self.assertEqual((len(answer["arrays"]), answer["first_nan"]), (3, None))
        self.assertIn("1 line", answer["summary"][-1])

    def test_an_index_that_is_cut_loses_no_event(self):
        shutil.copytree(RECORDED, self.folder / "copy")
        self.write("copy/events-summary.txt", b"no log")
        index, whole = (RECORDED / "capture.json").read_bytes(), self.events()
        for length in [0, 10, len(index) - 5]:
            self.write("copy/capture.json", index[:length])
            answer = self.events("copy")
            self.assertEqual([event["title"] for event in answer["events"]], [event["title"] for event in whole["events"]])
            self.assertIn("capture.json is cut short", answer["summary"][-1])
        self.assertEqual(answer["command"], whole["command"])
        self.write("copy/capture.json", b'{"texelbench_capture": 2, "comm')
        self.assertIn("version 2", self.events("copy", status=3)["error"]["message"])

    def test_an_index_cannot_name_a_file_elsewhere(self):
        answer = self.edited(lambda text: text.replace('"file":"', '"file":"../../'))
        self.assertEqual({Path(s["file"]).parent.name for event in answer["events"] for s in event["snapshots"]}, {"arrays"})

    def test_what_is_no_capture_is_refused(self):
        self.assertIn("capture.json", self.events(self.folder, status=3)["error"]["message"])
        self.write("capture.json", json.dumps({"texelbench_capture": 2}).encode())
        self.assertIn("version 2", self.events(self.folder, status=3)["error"]["message"])


class Running(CliTest):
    def capture(self, *words, **environment):
        return subprocess.run([CLI, "capture", "-o", "run", *words], cwd=self.folder, capture_output=True, text=True, check=False, input="in\n", env={**os.environ, **environment})

    def setUp(self):
        super().setUp()
        if "CUPTI" in self.capture("--", "true").stderr:
            self.skipTest("there is no CUPTI")

    def test_arguments_output_and_status_pass_through(self):
        done = self.capture("--force", "--", "sh", "-c", 'cat; echo "$@"; exit 3', "sh", "[a,b]", "--json", "")
        self.assertEqual((done.returncode, done.stdout), (3, "in\n[a,b] --json \n"))
        self.assertIn("tb.show", done.stderr)
        self.assertEqual(self.capture("--force", "--", "sh", "-c", "kill -9 $$").returncode, 128 + signal.SIGKILL)

    def test_a_capture_is_private(self):
        run = self.folder / "run"
        self.assertEqual([path.stat().st_mode & 0o777 for path in [run, run / "capture.json"]], [0o700, 0o600])

    def test_force_replaces_only_the_capture(self):
        run = self.folder / "run"
        shutil.copytree(RECORDED, run, dirs_exist_ok=True)
        run.chmod(0o755)
        others = ["events-summary.txt", "events-1-0.jsonl.bak", "output.txt", f"arrays/{'a' * 32}.png", "arrays/face.ktx2"]
        for name in others:
            (run / name).write_text("precious")
        self.assertEqual(self.capture("--force", "--", "true", "--token=SECRET").returncode, 0)
        self.assertCountEqual([str(path.relative_to(run)) for path in run.rglob("*")], [*others, "arrays", "capture.json"])
        self.assertEqual([path.stat().st_mode & 0o777 for path in [run, run / "arrays", run / "capture.json"]], [0o755, 0o700, 0o600])

    def test_its_own_failures_are_125(self):
        for words, environment, saying in [(["--", "true"], {}, "--force"), (["--force", "--", "./absent"], {}, "does not start"), (["--force"], {}, "Name the program"),
                                           (["--kernels", "(", "--", "true"], {}, "regular expression"), (["--launches", "5:2", "--", "true"], {}, "no range"),
                                           (["--", "true"], {"TEXELBENCH_CUPTI": "absent.so"}, "CUPTI (absent.so) was not found"),
                                           (["--", "true"], {"CUDA_INJECTION64_PATH": "other.so"}, "Another profiler")]:
            done = self.capture(*words, **environment)
            self.assertEqual(done.returncode, 125)
            self.assertIn(saying, done.stderr)
        self.assertIn("status 0", self.cli("events", "run", device=None)["summary"][0])


main()
