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


class OlderDrivers(CliTest):
    def profile(self, version):
        return self.write("old.json", json.dumps({**self.cli("limits", "--profile", "h100"), "driver_version": version}).encode())

    def test_a_format_needs_the_driver_that_brought_it(self):
        for name, lacks, has, driver in [("p010", 12040, 12050, "555"), ("unorm1010102", 12060, 12080, "570")]:
            options = ["--size", "16x16", "--format", name]
            (problem,) = self.cli("check", "--profile", self.profile(lacks), *options, status=1)["problems"]
            self.assertEqual(problem["rule"], "driver-format")
            self.assertIn(f"needs driver {driver}", problem["message"])
            self.cli("check", "--profile", self.profile(has), *options)
            self.cli("check", "--profile", self.profile(None), *options)

    def test_the_support_matrix_follows(self):
        support = self.cli("limits", "--profile", self.profile(12020), "--support")["support"]
        flat = {row["format"]: (row["supported"][:1], row["not_known"][:1]) for row in support if row["shape"] == "2d"}
        self.assertEqual([flat[name] for name in ["bc7", "p010", "nv12"]], [(["plain"], []), ([], []), ([], ["plain"])])


class PublishedProfiles(CliTest):
    def test_they_are_marked_and_invent_nothing(self):
        profile = self.cli("limits", "--profile", "sm_61")
        self.assertEqual((profile["published"], profile["total_memory"], profile["driver_version"]), (True, None, None))
        self.assertIn("TEXTURE_ALIGNMENT", profile["not_known"])
        self.assertNotIn("TEXTURE_ALIGNMENT", profile["attributes"])
        self.assertFalse(self.cli("limits", "--profile", "h100")["published"])
        text = subprocess.run([CLI, "limits", "--profile", "8.6"], capture_output=True, text=True, check=True).stdout
        self.assertRegex(text, r"published limits\)\ntotal memory +not known")
        saved = self.write("saved.json", json.dumps(profile).encode())
        self.assertEqual(self.cli("limits", "--profile", saved), {**profile, "profile": saved})

    def test_check_judges_by_them(self):
        volume = ["--size", "8192x1024x512", "--format", "f32x1"]
        self.assertEqual(self.cli("check", "--profile", "GeForce GTX 970", *volume, status=1)["nearest"]["width"], 4096)
        fits = [self.cli("check", "--profile", name, *volume)["fits_memory"] for name in ["RTX 4090", "gtx1080ti", "a100", "8.6"]]
        self.assertEqual(fits, [True, False, None, None])
        self.assertEqual(self.cli("check", "--profile", "t4", "--size", "8x8", "--format", "bc7")["not_known"], ["whether this GPU has bc7"])

    def test_only_known_limits_differ(self):
        differences = self.cli("limits", "--profile", "h100", "--compare", "sm_61")["differences"]
        self.assertEqual(differences, {"COMPUTE_CAPABILITY_MAJOR": [9, 6], "COMPUTE_CAPABILITY_MINOR": [0, 1],
                                       "MAXIMUM_TEXTURE1D_LINEAR_WIDTH": [2**28, 2**27]})

    def test_the_largest_array_does_not_take_unknown_memory_for_none(self):
        largest = self.cli("limits", "--profile", "8.6", "--shape", "3d", "--format", "f32x4")["largest"]
        self.assertEqual(largest["width"], 16384)
        self.assertIn("not known how much memory", largest["bound"])

    def test_an_unknown_name_lists_the_others_and_a_file_comes_first(self):
        self.refused("limits", "--profile", "rtx9999", status=3, saying="RTX 4090")
        self.write("t4", json.dumps(self.cli("limits", "--profile", "h100")).encode())
        self.assertIn("H100", self.cli("limits", "--profile", "t4")["name"])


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
