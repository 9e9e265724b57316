"""`limits`: the search, against the toolkit's headers, and the sizes, against arithmetic on the H100's recorded limits."""

import itertools
import json
import os
import re
import unittest
from pathlib import Path

from harness import CliTest, main

H100_MEMORY = 85017493504


def toolkit_header(name):
    path = Path(os.environ.get("CUDA_PATH", "/usr/local/cuda")) / "include" / name
    if not path.exists():
        raise unittest.SkipTest("The CUDA Toolkit is not installed")
    return path.read_text(errors="replace")


def enumerators(header, prefix):
    return {name: int(value) for name, value in re.findall(rf"^\s+({prefix}\w+)\s*=\s*(\d+)", toolkit_header(header), re.M)}


def property_fields():
    """Each element of cudaDeviceProp, as in maxTexture3D[1]."""
    body = re.search(r"struct __device_builtin__ cudaDeviceProp\s*\{(.*?)^\};", toolkit_header("driver_types.h"), re.S | re.M)[1]
    for name, count in re.findall(r"^\s+(?:unsigned )?\w+\s+(\w+)(?:\[(\d+)\])?;", body, re.M):
        if name not in ("name", "uuid", "luid", "luidDeviceNodeMask") and not name.startswith("reserved") or name == "reservedSharedMemPerBlock":
            yield from (f"{name}[{index}]" for index in range(int(count))) if count else [name]


class Search(CliTest):
    def found(self, words, profile="h100", status=0):
        self.answer = self.cli("limits", "--profile", profile, "--search", words, status=status)
        return {row["attribute"]: row["value"] for row in self.answer["found"]}

    def rows(self):
        return self.cli("limits", "--profile", "h100", "--search", "")["found"]

    def test_each_runtime_attribute_has_the_number_of_its_driver_attribute(self):
        driver = enumerators("cuda.h", "CU_DEVICE_ATTRIBUTE_")
        runtime = {name: number for name, number in enumerators("driver_types.h", "cudaDevAttr").items()
                   if "Reserved" not in name or "Shared" in name}
        rows = [row for row in self.rows() if row["driver"] in driver]
        ours = {row["runtime"]: driver[row["driver"]] for row in rows if row["runtime"] in runtime}
        self.assertGreater(len(ours), 110)
        self.assertEqual(ours, {name: runtime[name] for name in ours})
        recorded = {driver[row["driver"]] for row in rows}
        self.assertEqual(set(runtime.values()) & recorded - set(ours.values()), set())

    def test_each_property_names_one_limit(self):
        ours = [row["property"] for row in self.rows()]
        # The profile leaves out the PCI numbers of the card that it was recorded on.
        fields = [field for field in property_fields() if "pci" not in field.lower()]
        self.assertGreater(len(fields), 100)
        self.assertEqual([field for field in fields if ours.count(field) != 1], [])

    def test_the_elements_of_a_property_are_in_the_order_of_their_axes(self):
        axes = [("Width", "WidthAlt", "X"), ("Height", "HeightAlt", "Layers", "Y"), ("Depth", "DepthAlt", "Layers", "Pitch", "Z")]
        elements = [(re.fullmatch(r"(\w+)\[(\d)\]", row["property"] or ""), row["runtime"]) for row in self.rows()]
        for element, runtime in (pair for pair in elements if pair[0]):
            self.assertTrue(runtime.endswith(axes[int(element[2])]), element[0])
            if "Texture" in runtime or "Surface" in runtime:
                self.assertIn(element[1].removesuffix("Alt").lower(), runtime.lower())

    def test_names_are_found_as_people_paste_them(self):
        height = {"MAXIMUM_TEXTURE3D_HEIGHT": 16384}
        for words in ["prop.maxTexture3D[1]", "props->maxTexture3D[ 1 ];", "cudaDeviceProp::MAXTEXTURE3D[1]", "maxTexture3D height",
                      "cudadevattrmaxtexture3dheight", "CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT",
                      "cudaDeviceGetAttribute(&v, cudaDevAttrMaxTexture3DHeight, 0);", "if (h > prop.maxTexture3D[1])"]:
            self.assertEqual(self.found(words), height, words)
        self.assertEqual(list(self.found("maxTextureCubemapLayered").values()), [2046, 32768])
        self.assertEqual(len(self.found("p.maxTexture3DAlt[i]")), 3)
        self.assertEqual(self.found("totalGlobalMem, warpSize"), {"total_memory": H100_MEMORY, "WARP_SIZE": 32})
        self.assertEqual(self.found("layers cubemap surface"), {"MAXIMUM_SURFACECUBEMAP_LAYERED_LAYERS": 2046})

    def test_an_empty_result_says_so(self):
        for words in ["maxTexture4D", "maxTexture3D[3]", "zz[", "é]["]:
            self.found(words, status=1)
        self.assertIn("No limit matches", self.noted())
        self.assertEqual(self.found("warpSize", "rtx4090", status=1), {})
        self.assertIn("leave out CU_DEVICE_ATTRIBUTE_WARP_SIZE", self.noted())
        self.assertEqual(self.found("textureAlignment", "rtx4090"), {"TEXTURE_ALIGNMENT": None})


class Sizes(CliTest):
    def solve(self, *arguments, profile="h100"):
        self.answer = self.cli("limits", "--profile", profile, *arguments)
        self.stops = {each["goal"]: each["stopped_by"] for each in self.answer["solutions"]}
        return {each["goal"]: (each["width"], each["height"], each["depth"], each["layers"]) for each in self.answer["solutions"]}

    def profile(self, memory, **attributes):
        profile = self.cli("limits", "--profile", "h100")
        profile["total_memory"] = memory
        profile["attributes"].update(attributes)
        return self.write("own.json", json.dumps(profile).encode())

    def test_the_largest_2d_array_is_not_square(self):
        sizes = self.solve("--format", "u8x4")
        self.assertEqual(sizes["equal-sides"], (65536, 65536, 1, 1))
        self.assertEqual(sizes["most-texels"], (131072, 65536, 1, 1))
        self.assertEqual(self.stops["widest"], {"width": "MAXIMUM_TEXTURE2D_WIDTH", "height": "MAXIMUM_TEXTURE2D_HEIGHT"})
        self.assertEqual((self.answer["largest"]["width"], self.answer["largest"]["height"]), (65536, 65536))
        self.assertEqual(self.solve("--format", "f32x4")["widest"], (131072, H100_MEMORY // 16 // 131072, 1, 1))
        self.assertEqual(self.stops["widest"]["height"], "memory")

    def test_a_narrow_volume_has_the_alternate_depth(self):
        volume = ["--format", "u8x1", "--width", 100, "--height", 100, "--shape", "3d"]
        self.assertEqual(self.solve(*volume), {"deepest": (100, 100, 32768, 1)})
        self.assertEqual(self.stops["deepest"], {"depth": "MAXIMUM_TEXTURE3D_DEPTH_ALTERNATE"})
        self.assertEqual(self.solve(*volume, "--flags", "surface"), {"deepest": (100, 100, 16384, 1)})
        self.assertEqual(self.solve(*volume, profile="rtx4090"), {"deepest": (100, 100, 16384, 1)})
        self.assertIn("not known how much deeper", self.answer["solutions"][0]["bound"])
        self.assertEqual(self.solve("--format", "u8x1", "--depth", 20000, "--height", 1), {"widest": (8192, 1, 20000, 1)})

    def test_proportions_are_kept_exactly(self):
        self.assertEqual(self.solve("--format", "u8x4", "--proportions", "1920:1080")["proportions"], (7281 * 16, 7281 * 9, 1, 1))
        self.assertEqual(self.solve("--format", "nv12", "--proportions", "16:9")["proportions"], (7280 * 16, 7280 * 9, 1, 1))

    def test_layers_of_a_size_are_bound_by_a_limit_or_by_memory(self):
        cubes = ["--shape", "cubemap-layered", "--format", "f16x4"]
        self.assertEqual(self.solve(*cubes, "--size", 512), {"most-layers": (512, 512, 1, 341)})
        self.assertEqual(self.stops["most-layers"], {"layers": "MAXIMUM_TEXTURECUBEMAP_LAYERED_LAYERS"})
        cube = 6 * 8 * sum(4**level for level in range(13))
        most = H100_MEMORY // cube
        self.assertEqual(self.solve(*cubes, "--width", 4096, "--mips", "full"), {"most-layers": (4096, 4096, 1, most)})
        self.solve(*cubes, "--size", 4096, "--mips", "full", "--layers", 3)
        self.assertEqual(self.answer["more"], {"unit": "cube", "present": 3, "can_add": most - 6, "beside": most - 3, "instead": most})

    def test_answers_agree_with_trying_every_size(self):
        names = [f"MAXIMUM_TEXTURE3D_{axis}{kind}" for kind in ("", "_ALTERNATE") for axis in ("WIDTH", "HEIGHT", "DEPTH")]
        for memory in (7, 100, 333, 700, 5000):
            sizes = self.solve("--shape", "3d", "--format", "u8x1", profile=self.profile(memory, **dict(zip(names, (12, 10, 8, 6, 5, 20)))))
            legal = [(w, h, d, 1) for w, h, d in itertools.product(range(1, 21), repeat=3)
                     if w * h * d <= memory and (w <= 12 and h <= 10 and d <= 8 or w <= 6 and h <= 5)]
            self.assertLessEqual(set(sizes.values()), set(legal))
            for axis, goal in enumerate(("widest", "tallest", "deepest")):
                self.assertEqual(sizes[goal][axis], max(size[axis] for size in legal))
            w, h, d, _ = sizes["most-texels"]
            self.assertFalse({(w + 1, h, d, 1), (w, h + 1, d, 1), (w, h, d + 1, 1)} & set(legal))
            self.assertEqual(w * h * d, max(a * b * c for a, b, c, _ in sizes.values()))
        self.assertEqual(sizes["most-texels"], (12, 10, 8, 1))

    def test_the_answer_of_a_device_can_be_made(self):
        answer = self.cli("limits", "--shape", "cubemap-layered", "--size", 2, "--format", "u8x1")
        cubes = answer["solutions"][0]["layers"]
        self.assertTrue(self.cli("check", "--shape", "cubemap-layered", "--size", 2, "--layers", cubes, "--format", "u8x1")["fits_memory"])
        self.cli("check", "--shape", "cubemap-layered", "--size", 2, "--layers", cubes + 1, "--format", "u8x1", status=1)

    def test_questions_without_an_answer_are_refused(self):
        for saying, *arguments in [("whole numbers", "--proportions", "0:1"), ("either", "--proportions", "2:1", "--width", 8),
                                   ("leave out --width", "--size", "8x8", "--width", 8),
                                   ("no --height", "--shape", "cubemap", "--height", 8), ("at most 131072", "--width", 2**63),
                                   ("at most", "--proportions", f"{2**63}:3"), ("width is 0", "--width", 0)]:
            self.refused("limits", "--profile", "h100", "--format", "u8x4", *arguments, status=2, saying=saying)
        self.assertEqual(self.solve("--size", "16384x16384x16384", "--format", "u8x4"), {})
        self.assertEqual(self.answer["bytes"], 2**44)


if __name__ == "__main__":
    main()
