"""Writes and reads files of tensors from their specifications, with none of our code."""

import io
import json
import struct
import zipfile

import numpy as np

SAFETENSORS_TYPES = {"BOOL": "?", "U8": "u1", "U16": "<u2", "U32": "<u4", "U64": "<u8", "I8": "i1", "I16": "<i2", "I32": "<i4", "I64": "<i8",
                     "F16": "<f2", "F32": "<f4", "F64": "<f8", "C64": "<c8", "BF16": "<u2", "F8_E4M3": "u1", "F8_E5M2": "u1"}


def with_header(header, data):
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def safetensors(tensors, metadata=None):
    """`tensors` maps each name to its type's name and an array of its bits."""
    header, data = {"__metadata__": metadata} if metadata else {}, b""
    for name, (kind, values) in tensors.items():
        header[name] = {"dtype": kind, "shape": list(values.shape), "data_offsets": [len(data), len(data) + values.nbytes]}
        data += values.tobytes()
    return with_header(header, data)


def read_safetensors(path):
    contents = path.read_bytes()
    start = 8 + struct.unpack("<Q", contents[:8])[0]
    header = json.loads(contents[8:start])
    tensors = {"__metadata__": header.pop("__metadata__", {})}
    for name, entry in header.items():
        first, end = entry["data_offsets"]
        tensors[name] = entry["dtype"], np.frombuffer(contents[start + first:start + end], SAFETENSORS_TYPES[entry["dtype"]]).reshape(entry["shape"])
    return tensors


def archive(members, compression=zipfile.ZIP_STORED):
    contents = io.BytesIO()
    with zipfile.ZipFile(contents, "w", compression) as file:
        for name, data in members.items():
            file.writestr(name, data)
    return contents.getvalue()


def text(word):
    return b"X" + struct.pack("<I", len(word)) + word.encode()


def numbers(values):
    return b"(" + b"".join(b"J" + struct.pack("<i", value) for value in values) + b"t"


def torch_tensor(offset, shape, strides):
    """The opcodes that torch.save writes for a view of storage 0, which has 12 floats."""
    storage = b"(" + text("storage") + b"ctorch\nFloatStorage\n" + text("0") + text("cuda:0") + b"K\x0ctQ"
    return b"ctorch._utils\n_rebuild_tensor_v2\n(" + storage + b"K" + bytes([offset]) + numbers(shape) + numbers(strides) + b"\x89ccollections\nOrderedDict\n)RtR"


def checkpoint(opcodes):
    return archive({"a/data.pkl": b"\x80\x02" + opcodes + b".", "a/data/0": np.arange(12, dtype="<f4").tobytes(), "a/version": "3\n"})
