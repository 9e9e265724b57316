"""Coordinates, sizes, names and JSON files as people save and type them."""
import json
import os
from pathlib import Path

import numpy as np

from harness import CliTest, main

FAULTS = Path(__file__).resolve().parents[1] / "data" / "faults"


class Coordinates(CliTest):
    def setUp(self):
        super().setUp()
        np.save(self.folder / "grid.npy", np.arange(64, dtype=np.float32).reshape(8, 8))

    def values(self, *arguments, **options):
        return [value[0] for value in self.cli("sample", "grid.npy", *arguments, **options)["values"]]

    def test_tables_give_what_a_clean_one_gives(self):
        for text in ["1.5 2.5\n3.5 4.5", "1,5;2,5\r\n3,5;4,5\r\n", "1,5\t2,5\r3,5\t4,5", "1,5 2,5\n3,5 4,5", "1.5|2.5\n3.5|4.5",
                     '"x","y"\n"1.5","2.5"\n"3.5","4.5"', '"1,5","2,5"\n"3,5","4,5"', "sep=;\nx;y\n1,500;2,5\n3,5;4,5",
                     "Run 3,\n,\nx,y\npx,px\n1.5,2.5,\n\n3.5,4.5,\n,,\n", "Probes\n1.5,2.5\n3.5,4.5", "Y (px),X (px)\n2.5,1.5\n4.5,3.5",
                     ",x,y,Remarks\n0,1.5,2.5,good\n1,3.5,4.5,\"#2, bad\"", "[1, 2]\n[3, 4]", "[[1, 2], [3, 4]]", "[[1. 2.]\n [3. 4.]]",
                     "(1.5f, 2.5f),\n(3.5f, 4.5f),", "| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |", "```csv\n1,2\n3,4\n```",
                     "# x y\n####\n\t1\t\t2 # first\n3,\t4", "\uff11,\u00a02\n3e0,+4"]:
            with self.subTest(text):
                self.assertEqual(self.values("--coords", self.write("p.csv", text.encode())), [17, 35])
        self.assertEqual(self.values("--coords", FAULTS / "coords-decimal-comma.csv"), [17])

    def test_encodings_in_files_and_pipes(self):
        for encoding in ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"]:
            data = "\ufeffx (µm)\ty (µm)\r\n1.5\t2.5\r\n".encode(encoding)
            self.assertEqual(self.values("--coords", self.write("p.txt", data)), [17])
            self.assertEqual(self.values("--coords", "-", input=data), [17])

    def test_a_row_is_never_dropped_or_shifted(self):
        self.refused("sample", "grid.npy", "--coords", FAULTS / "coords-empty-cell.csv", status=2, saying="Line 1: Column 1 is empty")
        self.refused("sample", "grid.npy", "--coords", FAULTS / "coords-error-cell.csv", status=2, saying='Line 2: "#N/A"')
        for text, line in {"1,2\n3,\n": 2, "1\t2\n\t4": 2, "1,2\r3,#DIV/0!": 2, "#N/A,#N/A\n1,2": 1, "n/a,n/a\n1,2": 1, "1px,2px\n1,2": 1,
                           "x,y\n1,2\n3": 3, "1,2\nTotal,2": 2, "(1.5),2": 1, "1,024;2": 1, "1.024;2,5": 1, "1,024": 1, "1,5,2,5": 1,
                           "x,y\n1,5,2,5": 2, "x,y\n": 1, "x\n1": 1, "y,value\n1,2": 1, "1,2\n###,4": 2, "1,2\n3": 2}.items():
            with self.subTest(text):
                self.refused("sample", "grid.npy", "--coords", self.write("p.csv", text.encode()), status=2, saying=f"p.csv. Line {line}:")

    def test_typed_points(self):
        for text in ["[1, 2]", "1,5;2,5", "1,5 2,5", "{1.5f,2.5f}", "1\t2\n"]:
            self.assertEqual(self.values("--at", text), [17])
        self.assertEqual(self.values("--at", "\u22121,2"), [16])
        self.refused("sample", "grid.npy", "--at", ",2", status=2, saying="leaves a number out")
        self.refused("sample", "grid.npy", "--at", "1,024", status=2, saying="ambiguous")


class Words(CliTest):
    def check(self, *options, status=0):
        return self.cli("check", "--profile", "h100", *options, status=status)

    def test_sizes(self):
        for text, size in {"512×256": (512, 256), "512 x 256": (512, 256), "512*256": (512, 256), "512,256": (512, 256),
                           "(16, 384)": (16, 384), "1,024x768": (1024, 768), "16,128,128": (16, 128)}.items():
            answer = self.check("--size", text, "--format", "u8")
            self.assertEqual((answer["width"], answer["height"]), size)
        for text in ["1,024", "16,384", "131,072", "1 024", "1,048,576", "1,024,8"]:
            self.assertIn("ambiguous", self.check("--size", text, "--format", "u8", status=2)["error"]["message"])
        self.assertEqual(self.check("--size", "4x4", "--layers", "1,024", "--format", "u8")["layers"], 1024)

    def test_the_format_names_of_other_apis(self):
        for ours, names in {
                "bc1": "DXT1 VK_FORMAT_BC1_RGBA_UNORM_BLOCK", "bc3": "DXT5 D3DFMT_DXT5 GL_COMPRESSED_RGBA_S3TC_DXT5_EXT",
                "bc5": "ATI2 BC5U GL_COMPRESSED_RG_RGTC2", "bc4-snorm": "BC4S bc4-r-snorm", "bc6h": "VK_FORMAT_BC6H_UFLOAT_BLOCK",
                "bc6h-signed": "DXGI_FORMAT_BC6H_SF16 bc6h-rgb-float GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT",
                "bc7-srgb": "BC7_SRGB VK_FORMAT_BC7_SRGB_BLOCK GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM",
                "unorm8x4": "R8G8B8A8_UNORM DXGI_FORMAT_R8G8B8A8_UNORM_SRGB GL_RGBA8 D3DFMT_A8B8G8R8 VK_FORMAT_A8B8G8R8_UNORM_PACK32",
                "f16x4": "VK_FORMAT_R16G16B16A16_SFLOAT D3DFMT_A16B16G16R16F MTLPixelFormatRGBA16Float", "f32x2": "G32R32F GL_RG32F",
                "unorm1010102": "R10G10B10A2_UNORM GL_RGB10_A2 VK_FORMAT_A2B10G10R10_UNORM_PACK32", "snorm8x2": "V8U8 GL_RG8_SNORM",
                "f32x1": "np.float32 torch.float <f4 D32_FLOAT", "u8x1": "torch.uint8 |u1 uint8_t", "i16x2": "R16G16_SINT",
                "nv12": "DXGI_FORMAT_NV12"}.items():
            for name in names.split():
                self.assertEqual(self.check("--size", "8x8", "--format", name)["format"], ours, name)
        for name, cause in {"B8G8R8A8_UNORM": "blue first", "D3DFMT_A8R8G8B8": "blue first", "<u8": "64-bit", "np.float": "64-bit",
                            "torch.bfloat16": "no format like", "R32_TYPELESS": "Name a type", "DXT4": "premultiplied"}.items():
            self.assertIn(cause, self.check("--size", "8x8", "--format", name, status=2)["error"]["message"])

    def test_a_raw_formats_name_gives_its_order_and_curve(self):
        self.write("a.bin", bytes([1, 2, 3, 4]))
        self.assertSame(self.load("a.bin", "--raw-format", "B8G8R8A8_UNORM_SRGB", "--raw-size", "1x1"), [[[3, 2, 1, 4]]])
        self.assertEqual(self.answer["color_space"], "srgb")
        self.assertSame(self.load("a.bin", "--raw-format", ">u2", "--raw-size", "2x1"), [[0x102, 0x304]])

    def test_the_rest_of_raw_data(self):
        options = [FAULTS / "slice.bin", "--raw-format", "i16x1", "--raw-size", "4x4", "--raw-offset", 8]
        self.refused("stats", *options, status=3, saying="--raw-ignore-rest")
        self.assertSame(self.load(*options, "--raw-ignore-rest"), np.arange(16).reshape(4, 4))
        self.refused("stats", *options[:-1], 4000, "--raw-ignore-rest", status=3, saying="are missing")

    def test_odd_file_names(self):
        np.save(self.folder / "a.npy", np.zeros((2, 3), np.uint8))
        for name in ["[x]", "[a,b]", "[]", "++", "-x.npy", "stats", os.fsdecode(b"caf\xe9")]:
            self.write(name, (self.folder / "a.npy").read_bytes())
            self.assertEqual(self.cli("info", name)["width"], 3, name)
        self.assertEqual(self.cli("info", "--axes=", "a.npy")["width"], 3)
        answer = self.cli("convert", "a.npy", "-o", os.fsdecode(b"\xe9.npy"))
        self.assertEqual([bytes(name) for name in answer["files_as_bytes"]], [b"\xe9.npy"])

    def test_check_offers_the_shape_that_holds_everything(self):
        for options, offered in {"--size 64x32 --layers 3600": ("3d", 64, 32, 3600), "--extent 1792,58800,1": ("2d", 1792, 58800, 1),
                                 "--size 64 --layers 3600": ("2d", 64, 3600, 1), "--size 20000x8x4": ("2d-layered", 20000, 8, 1)}.items():
            answer = self.check(*options.split(), "--format", "f32", status=1)
            self.assertEqual(tuple(answer["reshaped"][key] for key in ("shape", "width", "height", "depth")), offered)
            self.assertIn(f"{offered[0]} {offered[1]}x{offered[2]}", answer["problems"][-1]["fix"])
        # A 3D array's mips would halve the layers.
        self.assertNotIn("reshaped", self.check("--size", "64x32", "--layers", 3600, "--mips", 2, "--format", "f32", status=1))


class JsonFiles(CliTest):
    def test_a_profile(self):
        profile = self.cli("limits", "--profile", "h100")
        text = json.dumps(profile, indent=1)
        for same in [("// mine\r\n" + text).encode("utf-16"), json.dumps({**profile, "total_memory": float(profile["total_memory"])}).encode()]:
            self.assertEqual(self.cli("limits", "--profile", self.write("p.json", same)), {**profile, "profile": "p.json"})
        for wrong, saying in {'{\n"name": "a",\n}': "line 2 has a comma", '{\n"name": "a"\n"b": 1}': "line 3", '{\r"a": 1e999}': "line 2",
                              '{"name":\n"a': "ends in line 2", '{"a": 1, "a": 2}': '"a" is given twice', "[" * 10**5: "too deeply",
                              json.dumps({**profile, "total_memory": "80 GB"}): '"total_memory" should be a whole number',
                              json.dumps({**profile, "attributes": {"A": 1.5}}): '"attributes.A"'}.items():
            message = self.cli("limits", "--profile", self.write("p.json", wrong.encode()), status=3)["error"]["message"]
            self.assertRegex(message, f"p.json.*{saying}")

    def test_a_description(self):
        self.write("a.raw", bytes(6))
        fields = {"texelbench_array": 1, "width": 3, "height": 2, "format": "u8x1"}
        self.write("a.raw.json", json.dumps(fields).encode("utf-16"))
        self.assertEqual(self.cli("info", "a.raw")["height"], 2)
        for key, value in {"width": -3, "height": None, "format": "u9", "shape": 2, "mip_levels": 9, "color_space": "red"}.items():
            self.write("a.raw.json", json.dumps({**fields, key: value}).encode())
            self.assertRegex(self.cli("info", "a.raw", status=3)["error"]["message"], f'a.raw.json.*field "{key}"')

    def test_a_run(self):
        row = {"source": "pinned", "destination": "array", "shape": "2d", "bytes": 4, "verified": True}
        self.write("r.json", json.dumps({"version": 1, "name": "a", "results": [{**row, "seconds": 1}, row]}).encode())
        self.refused("bench", "--overlay", "r.json", status=3, saying='r.json. The field "results[1].seconds" is missing')


if __name__ == "__main__":
    main()
