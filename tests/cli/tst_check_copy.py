"""check --copy, and the same rules in a capture's failed copies."""

import gzip
import json
import shutil
import subprocess
from pathlib import Path

from harness import CLI, CliTest, main

DATA = Path(__file__).resolve().parents[1] / "data/h100"
VOLUME = "--size 64x32x8 --format f32x1 "


class CheckCopy(CliTest):
    def check(self, options, status=0):
        return self.cli("check", "--profile", "h100", *options.split(), status=status)

    def test_without_the_options_nothing_is_said_of_copies(self):
        self.assertNotIn("copy", self.check(VOLUME))

    def test_the_whole_level_in_each_call(self):
        answer = self.check("--size 40x20 --format bc1 --mips 2 --copy-level 1 --copy cudaMemcpy2DFromArray")
        self.assertEqual((answer["copy"]["bytes"], answer["problems"], answer["warnings"]), (5 * 3 * 8, [], []))
        self.assertEqual(answer["copy"]["units"], {"width": "bytes", "height": "block rows", "wOffset": "bytes", "hOffset": "block rows", "dpitch": "bytes"})
        whole = {entry["call"]: {name: n for name, n in entry["arguments"].items() if n} for entry in answer["copy"]["whole_level"]}
        self.assertEqual(whole, {
            "cudaMemcpy3D": {"extent.width": 20, "extent.height": 10, "extent.depth": 1, "dstPtr.pitch": 40, "dstPtr.ysize": 3},
            "cudaMemcpy2DFromArray": {"width": 40, "height": 3, "dpitch": 40},
            "cuMemcpy3D": {"WidthInBytes": 40, "Height": 3, "Depth": 1, "dstPitch": 40, "dstHeight": 3},
            "cuMemcpy2D": {"WidthInBytes": 40, "Height": 3, "dstPitch": 40}})

    def test_a_refused_copy_is_named_once_and_fixed(self):
        answer = self.check(VOLUME + "--copy cudaMemcpy3DAsync --copy-extent 256,32,8", 1)
        self.assertEqual((answer["valid"], [problem["rule"] for problem in answer["problems"]]), (False, ["copy-width"]))
        self.assertEqual(answer["copy"]["fixed"]["extent.width"], 64)
        text = subprocess.run([CLI, "check", "--profile", "h100", *VOLUME.split(), "--copy", "cudaMemcpy3D", "--copy-extent", "256x32x8"], capture_output=True, text=True, check=False).stdout
        self.assertIn("extent.width is 256, but a row of the array has 64 texels.", text)
        self.assertIn("fixed      extent.width=64 extent.height=32 extent.depth=8 srcPtr.pitch=256 srcPtr.ysize=32", text)

    def test_a_legal_copy_that_was_not_meant_is_a_warning(self):
        answer = self.check(VOLUME + "--copy cuMemcpy3D --copy-extent 64,32,8 --copy-pitch 64")
        self.assertEqual([warning["rule"] for warning in answer["warnings"]], ["copy-part", "copy-pitch"])
        self.assertIn("texels 0 to 15 of 64", answer["copy"]["covers"][2])
        self.assertEqual((answer["copy"]["fixed"]["WidthInBytes"], answer["copy"]["fixed"]["srcPitch"]), (256, 256))

    def test_numbers_are_read_as_people_paste_them(self):
        for extent in ["(16, 2, 8)", "{16,2,8}", "16×2×8", "16 2 8", "16;2;8"]:
            answer = self.cli("check", "--profile", "h100", *VOLUME.split(), "--copy", "cudaMemcpy3D", "--copy-extent", extent, "--copy-pitch", "1,024")
            self.assertEqual((answer["copy"]["bytes"], answer["copy"]["arguments"]["srcPtr.pitch"]), (1024, 1024))

    def test_a_buffer_that_is_too_small(self):
        self.check(VOLUME + "--copy cuMemcpy3D --copy-to host --buffer-size 64K")
        answer = self.check(VOLUME + "--copy cuMemcpy3D --copy-to host --buffer-size 16K", 1)
        self.assertEqual((answer["problems"][0]["rule"], answer["copy"]["fixed_buffer_size"]), ("copy-buffer", 65536))

    def test_between_arrays(self):
        self.assertEqual(self.check(VOLUME + "--copy cudaMemcpy3D --copy-to array")["copy"]["bytes"], 65536)
        self.assertEqual(self.check(VOLUME + "--copy cudaMemcpy3D --copy-to array --other-format u8x1", 1)["problems"][0]["rule"], "copy-elements")
        answer = self.check(VOLUME + "--copy cudaMemcpy3D --copy-to array --other-size 64x32 --other-mips 2 --other-level 1 --copy-extent 64,32,1", 1)
        self.assertIn("level 1 of the destination array has 32 texels", answer["problems"][0]["message"])

    def test_recorded_copies_through_the_options(self):
        rows = [line.split("\t") for line in gzip.open(DATA / "copies.tsv.gz", "rt").read().splitlines()]
        uploads = [row for row in rows if row[0] in ("cuMemcpy3D", "cudaMemcpy3D") and row[1].startswith("device")][:30]
        for call, source, target, *numbers, result, landing in uploads:
            name, width, height, depth, flags, levels, level, _ = target.split(",")
            answer = self.check(
                f"--format {name} --extent {width}x{height}x{depth} --flags {flags} {'--mips ' + levels if int(levels) else ''} --copy-level {level} "
                f"--copy {call} --copy-from device --buffer-size {source[7:]} --copy-extent {','.join(numbers[:3])} --src-pos {','.join(numbers[3:6])} "
                f"--copy-pitch {numbers[6]} --copy-rows {numbers[7]} --dst-pos {','.join(numbers[8:11])}", int(result != "0"))["copy"]
            if "," in landing:
                spans = [answer[end][byte] for byte in ("first_byte", "last_byte") for end in ("destination", "source")]
                self.assertEqual([answer["bytes"], *spans], list(map(int, landing.split(","))))

    def test_options_that_do_not_suit_the_call(self):
        for options, saying in [("--copy-extent 1,1,1", "needs --copy CALL"), ("--copy memcpy", "cuMemcpyHtoA"),
                                ("--copy cuMemcpy3D --copy-extent 256,32", "3 numbers: WidthInBytes, Height and Depth"),
                                ("--copy cuMemcpy3D --copy-extent 256,-1,1", "--copy-extent"),
                                ("--copy cuMemcpy2D --copy-rows 4", "nothing for --copy-rows"),
                                ("--copy cudaMemcpy2DToArray --copy-to host", "the call is cudaMemcpy2DFromArray"),
                                ("--copy cuMemcpy3D --copy-level 1", "no level 1"), ("--copy cuMemcpy3D --copy-plane 1", "no plane 1"),
                                ("--copy cuMemcpy3D --other-size 4", "needs --copy-from array"),
                                ("--copy cuMemcpy3D --copy-from host --copy-to host", "either")]:
            self.assertIn(saying, self.check(VOLUME + options, 2)["error"]["message"])
        self.assertIn("is no array", self.check("--shape pitch2d --size 8x8 --format f32x1 --copy cuMemcpy2D", 2)["error"]["message"])


class CapturedCopies(CliTest):
    def explained(self, source, **fields):
        """The recorded capture's failed copy to an 8x8 cubemap of floats, with other numbers."""
        shutil.copytree(DATA / "capture", self.folder / "run", dirs_exist_ok=True)
        log = next((self.folder / "run").glob("events-*"))
        records = [json.loads(line) for line in log.read_text().splitlines()]
        failure = next(record for record in records if record.get("subject") == "copy")
        failure.update(fields)
        failure["source"].update(source)
        log.write_text("".join(json.dumps(record) + "\n" for record in records))
        events = self.cli("events", "run", device=None)["events"]
        return next(event for event in events if event["kind"] == "failure" and "Memcpy" in event["title"])["problems"]

    def test_the_fix_is_in_the_names_of_the_call(self):
        self.assertIn("Set extent.width to 8.", self.explained({})[0]["fix"])
        self.assertIn("Set srcPtr.pitch to 32.", self.explained({"pitch": 8}, width_bytes=32, error="cudaErrorInvalidPitchValue")[0]["fix"])
        self.assertIn("Set srcHeight to 8.", self.explained({"rows": 1}, width_bytes=32, call="cuMemcpy3DAsync")[0]["fix"])
        self.assertEqual(self.explained({"kind": "invalid"})[0]["rule"], "copy-end")


if __name__ == "__main__":
    main()
