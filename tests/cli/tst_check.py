"""devices, limits, check and bench."""

import json
import os
import shlex
import subprocess

from harness import CLI, DEVICE, CliTest, main


class Check(CliTest):
    def check(self, options, status):
        return self.cli("check", "--profile", "h100", *options.split(), status=status)

    def test_a_legal_descriptor(self):
        answer = self.check("--shape cubemap --size 16 --format rgba16f --mips 30", 0)
        self.assertEqual((answer["valid"], answer["fits_memory"], answer["mip_levels"], answer["problems"]), (True, True, 5, []))
        self.assertEqual(answer["bytes"], 6 * 8 * (256 + 64 + 16 + 4 + 1))
        self.assertIn("clamped", answer["notes"][0])

    def test_a_refused_descriptor(self):
        answer = self.check("--shape cubemap-layered --size 64 --layers 400 --format uchar4", 1)
        self.assertEqual([problem["rule"] for problem in answer["problems"]], ["max-layers"])
        self.assertEqual(answer["nearest"]["layers"], 341)

    def test_legal_but_too_large(self):
        answer = self.check("--shape 3d --size 16384x16384x16384 --format f32x4", 0)
        self.assertEqual((answer["valid"], answer["fits_memory"], answer["bytes"]), (True, False, 2**46))

    def test_the_drivers_and_the_runtimes_forms(self):
        self.check("--extent 16,16,12 --flags 0x5 --format CU_AD_FORMAT_HALF --channels 2", 0)
        self.check("--extent 16,16,6 --flags cudaArrayCubemap --channel-desc 16,0,0,0,unsigned", 0)
        self.check("--extent 16,16,0 --format UNORM_INT8X4 --channels 2", 1)
        self.check("--size 16x16 --channel-desc 5,6,5,0,unsigned", 1)
        self.assertEqual(self.check("--size 4x4 --channel-desc 8,8,8,0,unsigned", 1)["problems"][0]["rule"], "three-channels")

    def test_yuv_implies_the_video_flag_except_with_extent(self):
        self.check("--shape 2d --size 16x16 --format nv12", 0)
        self.check("--extent 16,16,0 --format nv12", 1)

    def test_bad_arguments(self):
        for options in ["--size 4x4", "--size 4xx --format u8", "--size -4 --format u8", "--size 4 --format rgb9",
                        "--shape 2d --size 4x4x4 --format u8", "--size 4 --format u8 --nonsense"]:
            self.assertEqual(self.check(options, 2)["error"]["kind"], "bad_argument")


class Devices(CliTest):
    def test_the_cpu_is_always_there_and_labelled(self):
        cpu = next(device for device in self.cli("devices")["devices"] if device["id"] == "cpu")
        self.assertIn("emulation", cpu["name"])

    def test_a_missing_device_is_never_replaced(self):
        hidden = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}
        self.refused("limits", "--device", "cuda:0", status=4, saying="cuda:0", env=hidden)
        self.assertEqual(self.cli("limits", "--device", "auto", env=hidden)["device"], "cpu")

    def test_limits_make_a_profile(self):
        profile = self.cli("limits")
        self.assertEqual(profile["device"], DEVICE)
        profile["attributes"]["MAXIMUM_TEXTURE1D_WIDTH"] = 10
        (self.folder / "small.json").write_text(json.dumps(profile))
        self.cli("check", "--profile", "small.json", "--size", 10, "--format", "u8")
        self.cli("check", "--profile", "small.json", "--size", 11, "--format", "u8", status=1)
        (self.folder / "small.json").write_text("{")
        self.refused("limits", "--profile", "small.json", status=3, saying="not valid JSON")

    def test_every_verb_has_an_example(self):
        for verb in ["devices", "limits", "check", "info", "convert", "stats", "bench", "buffer", "capture", "events"]:
            text = subprocess.run([CLI, verb, "--help"], capture_output=True, text=True, check=True).stdout
            self.assertEqual(shlex.split(text.split("Example:")[1])[:2], ["texelbench-cli", verb])


if __name__ == "__main__":
    main()
