"""edit --kernel."""
import time
import unittest

import numpy as np

from harness import DEVICE, CliTest, main

on_gpu = unittest.skipIf(DEVICE == "cpu", "needs a GPU")


class Kernel(CliTest):
    def edited(self, body, *arguments, returns="float4", **expectations):
        self.write("k.cu", f"__device__ {returns} texel(Site at)\n{{\n{body}\n}}\n".encode())
        words = ["edit", *arguments, "--kernel", "k.cu", "-o", "out.npy", "--force"]
        if expectations:
            return self.refused(*words, **expectations)
        self.answer = self.cli(*words)
        return np.load(self.folder / "out.npy")

    def test_without_cuda_it_says_why(self):
        self.edited("return {};", "--size", "4x4", "--format", "f32x4", "--device", "cpu", status=4, saying="needs a CUDA GPU")

    @on_gpu
    def test_returning_a_fetch_changes_nothing(self):
        for texels, options in [(self.noise(9, 11, 4), []), (self.noise(9, 11, 4), ["--format", "unorm8x4", "--decode-srgb"]),
                                (self.noise(9, 11, dtype=np.int16).clip(-32767), []),
                                (self.random.random((9, 11, 2), np.float32), ["--shape", "pitch2d"])]:
            np.save(self.folder / "a.npy", texels)
            self.assertSame(self.edited("return tex2D<float4>(tex0, at.coord.x, at.coord.y);", "a.npy", *options), texels)
        self.assertGreater(self.answer["kernel_seconds"], 0)

    @on_gpu
    def test_the_slices_of_a_tensor_share_one_time_and_one_warning(self):
        tensor = self.random.random((3, 4, 5), np.float32)
        np.save(self.folder / "a.npy", tensor)
        body = "int unused; return 2 * tex2D<float>(tex0, at.coord.x, at.coord.y);"
        self.assertSame(self.edited(body, "a.npy", "--axes", "ihw", returns="float"), 2 * tensor)
        self.assertEqual((self.noted().count("The kernel took"), self.noted().count("k.cu:3")), (1, 1), self.noted())

    @on_gpu
    def test_other_arrays_are_textures_and_integers_stay_exact(self):
        a, b = self.noise(2, 6, 7, dtype=np.uint32)
        np.save(self.folder / "a.npy", a)
        np.save(self.folder / "b.npy", b)
        body = "return tex2D<unsigned>(tex0, at.x, at.y) ^ tex2D<unsigned>(tex1, size1.x - 1 - at.x, at.y);"
        self.assertSame(self.edited(body, "a.npy", "--texture", "b.npy", returns="unsigned"), a ^ b[:, ::-1])

    @on_gpu
    def test_directions_go_through_the_texels_of_every_level(self):
        cube = ["--shape", "cubemap", "--size", "8", "--format", "f32x4", "--mips", "2"]
        directions = self.edited("return at.direction;", *cube, "--level", "1", returns="float3")
        self.assertEqual(directions.shape, (6, 4, 4, 4))
        np.testing.assert_allclose(directions[2, 0, 3, :3], np.array([0.75, 1, -0.75]) / np.sqrt(2.125), atol=1e-6)

    @on_gpu
    def test_errors_faults_and_endless_loops_end_with_their_cause(self):
        blank = ["--size", "4x4", "--format", "f32x4"]
        self.edited("return nothing;", *blank, status=2, saying='k.cu:3: identifier "nothing"')
        self.edited("return *(float4*)(size_t)(at.x * 16 + 16);", *blank, status=2, saying="ILLEGAL_ADDRESS")
        start = time.monotonic()
        self.edited("while (clock64() >= 0) {} return {};", *blank, "--time-limit", "1", status=2, saying="within 1 s")
        self.assertLess(time.monotonic() - start, 30)
        self.assertFalse((self.folder / "out.npy").exists())


main()
