"""Files from other tools, against the shapes and means in their MANIFEST.tsv."""

import csv

import numpy as np
from harness import CliTest, main, public_file

OPTIONS = {"volume/Bucky.raw": ["--raw-format", "u8x1", "--raw-size", "32x32x32"]}
# The manifest gives these as stored; the rules of loading change them.
CMYK_AS_RGB = {"jpeg/pil_sample_cmyk.jpg": "0.118557,0.021349,0.0289651"}
EXR_CUBE = "exr/OrientationCube.exr"


def as_images(array, answer):
    """[image][row][column][channel], with integers scaled as the manifest scales them."""
    images = array.reshape(-1, answer["height"], answer["width"], array.size // texel_count(answer))
    if images.dtype.kind == "f":
        return np.where(np.isfinite(images), images, np.nan).astype(float)
    return np.maximum(images / np.iinfo(images.dtype).max, -1)


def texel_count(answer):
    faces = 6 if answer["shape"].startswith("cubemap") else 1
    return answer["width"] * answer["height"] * answer["depth"] * answer["layers"] * faces


class PublicFiles(CliTest):
    def test_every_row_of_the_manifest(self):
        with open(public_file("MANIFEST.tsv")) as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        self.assertGreater(len(rows), 0)
        for row in rows:
            with self.subTest(row["path"]):
                self.check_row(row)

    def check_row(self, row):
        name = row["path"]
        images = as_images(self.load(public_file(name), *OPTIONS.get(name, [])), self.answer)
        expected = {key: row[key] if key == "shape" else int(row[key]) for key in ["shape", "width", "height", "depth", "layers", "mip_levels"]}
        if name.endswith((".tif", ".tiff")) and expected["layers"] > 1:
            expected.update(shape="3d", depth=expected["layers"], layers=1)
        if name == EXR_CUBE:
            expected["mip_levels"] = 10
            images = images[[1, 0, 2, 3, 4, 5]]
        self.assertEqual({key: self.answer[key] for key in expected}, expected)

        height, width = images.shape[1:3]
        parts = {"mean": images[0], "mean_top_left_quarter": images[0, : max(height // 2, 1), : max(width // 2, 1)], "mean_last_image": images[-1]}
        means = {"mean": CMYK_AS_RGB[name]} if name in CMYK_AS_RGB else {key: row[key] for key in parts if row[key]}
        lossy = self.answer["format"].startswith("bc") or name.endswith((".jpg", ".hdr"))
        for key, text in means.items():
            wanted = np.array([float(value) for value in text.split(",")])
            found = np.ma.masked_invalid(parts[key]).mean(axis=(0, 1)).filled(np.nan)[: len(wanted)]
            np.testing.assert_allclose(found, wanted, rtol=1e-4, atol=0.005 if lossy else 1e-4, err_msg=key)

    def test_both_exr_environment_forms_give_one_cubemap(self):
        cube = self.load(public_file(EXR_CUBE), "--size", 64).astype(float)
        latlong = self.load(public_file("exr/OrientationLatLong.exr"), "--shape", "cubemap", "--size", 64)
        for face, other in zip(cube, latlong):
            turned = [np.rot90(flipped, turns) for flipped in (face, face[::-1]) for turns in range(4)]
            errors = [np.abs(each - other).mean() for each in turned]
            self.assertLess(errors[0] * 2, min(errors[1:]))

    def test_ktx2_format_descriptors_equal_those_of_khronos_tools(self):
        def descriptor(path):
            data = path.read_bytes()
            offset, length = np.frombuffer(data, "<u4", 2, 48)
            return data[12:20], data[offset : offset + length]

        for name in ["valid_R16G16B16A16_SFLOAT_3D_MIP", "valid_R32_SFLOAT_1D_MIP", "valid_R8G8B8A8_SRGB_CUBE_ARRAY_MIP", "bc7"]:
            self.cli("convert", public_file(f"ktx2/{name}.ktx2"), "-o", "a.ktx2", "--force")
            self.assertEqual(descriptor(self.folder / "a.ktx2"), descriptor(public_file(f"ktx2/{name}.ktx2")), name)


if __name__ == "__main__":
    main()
