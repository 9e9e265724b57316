"""bench, limits and buffer."""
import csv
import json
import os
import subprocess

import numpy as np
from harness import CLI, DEVICE, CliTest, main, optional_module

ON_GPU = DEVICE != "cpu"


class Bench(CliTest):
    def test_a_quick_run_is_exported_and_overlaid(self):
        run = self.cli("bench", "--quick", "--csv", "copies.csv")
        results = run["results"]
        with open(self.folder / "copies.csv") as file:
            self.assertEqual([int(row["bytes"]) for row in csv.DictReader(file)], [row["bytes"] for row in results])
        for row in results:
            self.assertTrue(row["verified"])
            self.assertAlmostEqual(row["gb_per_s"], row["bytes"] / row["seconds"] / 1e9)
            self.assertTrue(row["fastest"] <= row["seconds"] <= row["slowest"])
        self.assertEqual(len({(row["source"], row["destination"], row["bytes"]) for row in results}), len(results))
        self.assertIn(("pitched", "array"), [(row["source"], row["destination"]) for row in results if row["events"]])
        self.assertEqual(run["concurrency"][-1]["direction"], "both")
        self.assertIn("pays back" if ON_GPU else "host copies", " ".join(run["conclusion"]))
        self.refused("bench", "--quick", "--csv", "copies.csv", status=3, saying="--force")

        self.write("run.json", json.dumps(run).encode())
        self.cli("bench", "--paths", "pageable", "--to", "64K", "--overlay", "run.json", "--png", "plot.png")
        with optional_module("PIL.Image").open(self.folder / "plot.png") as plot:
            self.assertEqual(plot.size, (960, 540))
        self.write("new.json", json.dumps({**run, "version": 2}).encode())
        self.refused("bench", "--overlay", "new.json", status=3, saying="version 2")
        self.refused("bench", "--overlay", "copies.csv", status=3, saying="not valid JSON: line 1")

    def test_paths_shapes_formats_and_sizes_are_chosen(self):
        results = self.cli("bench", "--paths", "linear:array,memset", "--shape", "2d,3d", "--format", "f32x1", "--from", "16K", "--to", "1M", "--repeats", "3")["results"]
        self.assertEqual({(row["source"], row["destination"], row["format"], row["repeats"]) for row in results}, {("linear", "array", "f32x1", 3), ("memset", "linear", "f32x1", 3)})
        self.assertEqual([row["bytes"] for row in results if (row["shape"], row["source"]) == ("2d", "linear")], [16384, 65536, 262144, 1048576])
        np.save(self.folder / "a.npy", self.noise(6, 10))
        self.assertEqual(self.cli("bench", "a.npy", "--paths", "pageable:array", "--region")["results"][0]["bytes"], 15)
        self.refused("bench", "--paths", "array:memset", status=2, saying="only a source")
        self.refused("bench", "--paths", "peer", status=2, saying="second device")
        self.refused("bench", "--from", "much", status=2, saying="64K")
        self.refused("bench", "--shape", "1d", "--format", "bc1", status=2, saying="left out")

    def test_a_mip_chain_is_timed_beside_level_0(self):
        run = self.cli("bench", "--shape", "cubemap", "--size", "20", "--format", "f16x4", "--mips", "full", "--repeats", "2", "--csv", "a.csv")
        chains = {(row["source"], row["destination"]): row for row in run["mip_chains"]}
        self.assertEqual(set(chains), {path for path in ((row["source"], row["destination"]) for row in run["results"]) if "array" in path})
        self.assertEqual({(row["bytes"], row["levels"], row["verified"]) for row in chains.values()}, {((400 + 100 + 25 + 4 + 1) * 6 * 8, 5, True)})
        self.assertEqual({(row["bytes"], row["levels"]) for row in run["results"]}, {(400 * 6 * 8, 1)})
        self.assertIn("All 5 mip levels", " ".join(run["conclusion"]))
        self.assertNotIn("this array", " ".join(run["conclusion"]))
        with open(self.folder / "a.csv") as file:
            self.assertEqual([row["levels"] for row in csv.DictReader(file)], ["1"] * len(run["results"]) + ["5"] * len(chains))

    def test_chains_of_inputs_sizes_blocks_regions_and_peers(self):
        def chains(*arguments):
            rows = self.cli("bench", "--repeats", "1", *arguments)["mip_chains"]
            self.assertTrue(all(row["verified"] for row in rows))
            return [row["bytes"] for row in rows]

        np.save(self.folder / "a.npy", self.noise(4, 8, 4))
        self.cli("convert", "a.npy", "--mips", "full", "-o", "a.dds")
        self.assertEqual(chains("a.dds", "--paths", "pageable"), [(32 + 8 + 2 + 1) * 4] * 2)
        self.assertEqual(chains("a.npy", "--paths", "pageable"), [])
        self.assertEqual(chains("--mips", "2", "--from", "4K", "--to", "16K", "--paths", "linear:array"), [5120, 20480])
        self.assertEqual(chains("--size", "10x6", "--format", "bc1", "--mips", "full", "--paths", "array:pageable", "--async"), [(6 + 2 + 1 + 1) * 8])
        self.assertEqual(chains("--size", "8x8x4", "--format", "u8x1", "--mips", "3", "--paths", "array:array", "--region"), [64 + 8 + 1])
        self.assertEqual(chains("--size", "8x8", "--format", "u8x1", "--mips", "2", "--paths", "peer,peer-via-host", "--peer", DEVICE), [80, 80])

    def test_a_run_of_the_first_release_is_overlaid(self):
        old = {"version": 1, "name": "H100", "results": [{"source": "pageable", "destination": "array", "shape": "2d", "bytes": 4096, "seconds": 2.048e-6, "verified": True}]}
        self.write("old.json", json.dumps(old).encode())
        text = subprocess.check_output([CLI, "bench", "--device", DEVICE, "--paths", "pageable:array", "--to", "4K", "--overlay", "old.json"], cwd=self.folder, text=True)
        self.assertIn("saved run 2.00 GB/s", text)


class Limits(CliTest):
    def test_profiles_are_compared(self):
        profile = self.cli("limits", "--profile", "h100")
        profile["attributes"]["MAXIMUM_TEXTURE2D_WIDTH"] = 4096
        self.write("small.json", json.dumps(profile).encode())
        self.assertEqual(self.cli("limits", "--profile", "h100", "--compare", "small.json")["differences"], {"MAXIMUM_TEXTURE2D_WIDTH": [131072, 4096]})
        self.assertEqual(self.cli("limits", "--profile", "small.json", "--format", "u8x4")["largest"]["width"], 4096)

    def test_support_and_footprint(self):
        answer = self.cli("limits", "--support", "--peers", "--size", "1000x1000", "--format", "f32x1")
        supported = {(cell["format"], cell["shape"]): cell["supported"] for cell in answer["support"]}
        self.assertEqual(supported["bc7", "1d"], [])
        self.assertIn("gather", supported["f32x1", "2d"])
        self.assertEqual(answer["disagreements"], [])
        self.assertEqual((answer["bytes"], answer["footprint"]), (4000000, 4128768 if ON_GPU else None))
        self.assertEqual(answer["peers"]["cpu"], [])


class OpenCl(CliTest):
    def setUp(self):
        super().setUp()
        if "opencl" not in os.environ.get("TEXELBENCH_REQUIRE", "") and all(device["backend"] != "opencl" for device in self.cli("devices")["devices"]):
            self.skipTest("there is no OpenCL device")

    def buffer(self, *arguments, **options):
        return self.cli("buffer", *arguments, "--device", "opencl:0", **options)

    def test_a_sub_buffer_that_the_host_may_not_read(self):
        values = self.noise(2000, dtype=np.uint16)
        np.save(self.folder / "a.npy", values)
        options = ["a.npy", "--memory-flags", "CL_MEM_COPY_HOST_PTR|host-no-access", "--sub-buffer", "1024,200"]
        memory = self.buffer(*options, "-o", "part.npy")["memory"]
        self.assertEqual((memory["offset"], memory["size"], memory["is_sub_buffer"]), (1024, 200, True))
        self.assertSame(np.load(self.folder / "part.npy"), values[512:612])
        self.assertIn("may not read", self.buffer(*options, "--read-directly", status=2)["error"]["message"])

    def test_illegal_flags_are_explained(self):
        for flags, saying in [("read-only,write-only", "exclude each other"), ("use-host-ptr,alloc-host-ptr", "keeps the data in your memory"), ("copy-host-ptr", "no host pointer"), ("fast", "not a memory flag")]:
            self.assertIn(saying, self.buffer("--size", "64", "--memory-flags", flags, status=2)["error"]["message"])

    def test_a_cubemap_is_labelled_and_a_profile_round_trips(self):
        np.save(self.folder / "a.npy", self.noise(48, 8, 4))
        answer = self.buffer("a.npy", "--shape", "cubemap", "--image")
        self.assertEqual(answer["memory"]["type"], "CL_MEM_OBJECT_IMAGE2D_ARRAY")
        self.assertIn("six layers", " ".join(answer["notes"]))
        self.write("p.json", json.dumps(self.cli("limits", "--device", "opencl:0")).encode())
        self.assertTrue(self.cli("check", "--profile", "p.json", "--size", "64x64", "--format", "f32x1")["valid"])

    def test_the_programs_start_without_a_driver(self):
        self.assertNotIn("OpenCL", subprocess.check_output(["ldd", CLI], text=True))
        answer = self.cli("devices", env={**os.environ, "OCL_ICD_VENDORS": str(self.folder), "OCL_ICD_FILENAMES": ""})
        self.assertIn({"backend": "opencl", "reason": "No OpenCL driver is installed."}, answer["unavailable"])


main()
