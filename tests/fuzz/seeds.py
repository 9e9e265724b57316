"""seeds.py TEXELBENCH_CLI FOLDER gives each parser its first inputs in FOLDER/corpus, and prints the parsers' names.

Random bytes would hardly ever get past a header. The seeds are the tests' files, the small public ones beside
TEXELBENCH_TEST_FILES, and some that are made here.
"""

import hashlib
import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/cli"))
from tensor_files import checkpoint, torch_tensor  # noqa: E402

LONGEST = 16384
ENDINGS = {name: [name] for name in "astc cube dds flo hdr ktx ktx2 npy npz png pt safetensors tga y4m".split()}
ENDINGS["pnm"] = ["pfm", "pgm", "ppm"]


def write_examples(cli, folder):
    rng = np.random.default_rng(1)
    np.savez_compressed(folder / "a.npz", a=np.arange(6).reshape(2, 3), names=np.array(["x"]))
    np.save(folder / "a.npy", np.asfortranarray(rng.random((2, 3, 4)).astype(">f4")))
    (folder / "a.pt").write_bytes(checkpoint(torch_tensor(1, (2, 3), (3, 1))))
    (folder / "a.flo").write_bytes(b"PIEH" + struct.pack("<ii", 3, 2) + bytes(48))
    (folder / "a.cube").write_text('TITLE "a"\nLUT_3D_SIZE 2\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1 1 1\n' + "0 0.5 1\n" * 8)
    for layout, size in {"420jpeg": 24, "422": 32, "444p10": 96, "mono": 16}.items():
        (folder / f"{layout}.y4m").write_bytes(f"YUV4MPEG2 W4 H4 F25:1 Ip A1:1 C{layout} XCOLORRANGE=FULL\n".encode() + (b"FRAME\n" + bytes(size)) * 2)
    (folder / "a.pgm").write_bytes(b"P2\n# a\n2 2\n1000\n1 2\n3 4\n")
    (folder / "a.ppm").write_bytes(b"P6 2 1 65535\n" + bytes(12))
    (folder / "a.tga").write_bytes(struct.pack("<BBBHHBHHHHBB", 0, 0, 10, 0, 0, 0, 0, 0, 4, 2, 24, 0) + b"\x83abc\x03" + bytes(12))
    for shape, size in {"2d": "12x9", "cubemap": "4", "3d": "4x4x3"}.items():
        for format in ["unorm8x4", "unorm16x1", "f32x4", "bc7"]:
            for ending in ["dds", "ktx2", "png", "hdr", "npy", "npz", "safetensors", "raw"]:
                # Not every kind of file takes every array.
                array = ["--shape", shape, "--size", size, "--format", format, "--mips", "2"]
                subprocess.run([cli, "edit", *array, "--do", "pattern noise", "-o", folder / f"{shape}-{format}.{ending}"], capture_output=True)


def gather(folder):
    public = [Path(os.environ["TEXELBENCH_TEST_FILES"]).parent] if "TEXELBENCH_TEST_FILES" in os.environ else []
    files = [path for top in [folder, ROOT / "tests/data", ROOT / "resources", *public] for path in top.rglob("*") if path.is_file()]

    def contents(*patterns):
        return [path.read_bytes() for path in files if any(path.match(pattern) for pattern in patterns)]

    seeds = {name: contents(*(f"*.{ending}" for ending in endings)) for name, endings in ENDINGS.items()}
    manual = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    seeds["typed"] = contents("coords*.csv") + [text.encode() for text in re.findall(r"--do '([^']+)'", manual) + re.findall(r"^\| `([^`]+)`", manual, re.M)]
    seeds["capture"] = contents("events-*.jsonl")
    changes = struct.pack("<7Q", 0, 0, 0, 0, 1, 1, 1) + bytes(4)
    seeds["stored"] = [text + b"\0" + changes for text in contents("journal.json", "workspace.json", "*.raw.json", "run.json")]
    seeds["raw"] = [text + b"\0" + bytes(4096) for text in contents("*.raw.json") + [b"rgb8 4 4 1 0 0", b"yuv420p 4 4 1 2 8 1", b"f64x1 2 2 2 0 0"]]
    seeds["metadata"] = contents("profile*.json", "h100.json") + [b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0", b"\x02abc\x20\x02"]
    seeds["buffer"] = contents("*.buffer") + [b"f32 (48, 60) pitch=256 offset=512", b"uchar4 64x48", b"void blur<float, 3>(float*, Map<int> const&, int)"]
    seeds["frame"] = [b"show\n0\n1\n5\n9\n0\nf32\n2,3\n12,4\nhw\ndata\nviridis\nlog\n0,1\n1\nx\n", b"edit\n0\n1\n5\n9\n0\narray\n4,4,0,1,4,0,1\n\n\n\n\n\n\n\nx\n"]
    ome = b'<?xml version="1.0"?><OME><Image><Pixels DimensionOrder="XYCZT" SizeC="2" SizeZ="3" SizeT="4" PhysicalSizeX="0.5"><Channel Name="a"/></Pixels></Image></OME>'
    seeds["series"] = [b"ImageJ=1.11a\nimages=24\nchannels=2\nslices=3\nframes=4\nhyperstack=true\nunit=um\nspacing=3\n", b'{"shape": [2, 3, 8, 8], "axes": "TZYX"}', ome]
    return seeds


def main(cli, target):
    with tempfile.TemporaryDirectory() as folder:
        write_examples(cli, Path(folder))
        seeds = gather(Path(folder))
    for name, inputs in seeds.items():
        corpus = target / "corpus" / name
        corpus.mkdir(parents=True, exist_ok=True)
        for data in inputs:
            (corpus / hashlib.sha1(data[:LONGEST]).hexdigest()).write_bytes(data[:LONGEST])
    for arrays in (ROOT / "tests/data/h100").rglob("arrays"):
        shutil.copytree(arrays, target / "capture-folder/arrays", dirs_exist_ok=True)
    print(*seeds)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
