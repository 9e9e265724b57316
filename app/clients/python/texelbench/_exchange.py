"""The C structures in which libraries lend each other arrays: DLPack's, and Python's own buffers."""

from __future__ import annotations

import ctypes
import sys
from ctypes import (
    POINTER,
    Structure,
    c_char_p,
    c_int,
    c_int32,
    c_int64,
    c_ssize_t,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
)
from ctypes import c_void_p, py_object
from typing import Any, NamedTuple, Optional

DLPACK_CPU, DLPACK_CUDA, DLPACK_CUDA_HOST, DLPACK_CUDA_MANAGED = 1, 2, 3, 13

_READ_ONLY_OR_COPIED = 3
_DLPACK_KINDS = {0: "i", 1: "u", 2: "f", 4: "bf", 5: "c"}
_DLPACK_BYTES = {6: "bool", 10: "f8e4m3", 12: "f8e5m2"}
_BUFFER_KINDS = {"bhilqn": "i", "BHILQNc": "u", "efd": "f"}
_WITH_STRIDES = 0x18


class Lent(NamedTuple):
    """The type is as Texelbench spells it, with "~" for the other byte order; it may be one that Texelbench lacks."""

    address: int
    type: str
    shape: tuple[int, ...]
    strides: Optional[tuple[int, ...]]  # In bytes. None for C order.
    is_writable: Optional[bool]  # None where the lender does not say.
    owner: object


class _DLTensor(Structure):
    _fields_ = [
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    ]


class _DLManagedTensorVersioned(Structure):
    _fields_ = [
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", _DLTensor),
    ]


class _PyBuffer(Structure):
    _fields_ = [
        ("buf", c_void_p),
        ("obj", c_void_p),
        ("len", c_ssize_t),
        ("itemsize", c_ssize_t),
        ("readonly", c_int),
        ("ndim", c_int),
        ("pointers", c_void_p * 5),
    ]


def _python_function(name: str, result: Any, *arguments: Any) -> Any:
    """With a prototype of its own, since other packages change those in ctypes.pythonapi."""
    return ctypes.PYFUNCTYPE(result, *arguments)((name, ctypes.pythonapi))


_capsule_name = _python_function("PyCapsule_GetName", c_char_p, py_object)
_capsule_pointer = _python_function("PyCapsule_GetPointer", c_void_p, py_object, c_char_p)
_get_buffer = _python_function("PyObject_GetBuffer", c_int, py_object, c_void_p, c_int)
_release_buffer = _python_function("PyBuffer_Release", None, c_void_p)


def by_dlpack(x: Any, stream: Optional[int]) -> Lent:
    """The producer makes `stream` wait for the array. The capsule stays unconsumed, and so frees it when it goes."""
    options = {} if stream is None else {"stream": stream}
    try:
        capsule = x.__dlpack__(max_version=(1, 1), **options)
    except TypeError:
        capsule = x.__dlpack__(**options)
    name = _capsule_name(capsule)
    tensor, is_writable = _DLTensor.from_address(_capsule_pointer(capsule, name)), None
    if name == b"dltensor_versioned":
        managed = _DLManagedTensorVersioned.from_address(ctypes.addressof(tensor))
        if managed.major != 1:
            raise BufferError(f"The array has version {managed.major} of DLPack, and version 1 was asked for.")
        tensor, is_writable = managed.tensor, managed.flags & _READ_ONLY_OR_COPIED == 0

    size = tensor.bits // 8
    kind = _DLPACK_KINDS.get(tensor.code, f"DLPack code {tensor.code}, ") + str(tensor.bits)
    shape, strides = tuple(tensor.shape[: tensor.ndim]), None
    if tensor.strides:
        # CuPy's negative strides are right only modulo 2^64, once they are in bytes.
        strides = tuple(c_int64(stride * size * tensor.lanes).value for stride in tensor.strides[: tensor.ndim])
    if tensor.lanes > 1:
        shape, strides = (*shape, tensor.lanes), None if strides is None else (*strides, size)
    address = (tensor.data or 0) + tensor.byte_offset
    return Lent(address, _DLPACK_BYTES.get(tensor.code, kind), shape, strides, is_writable, capsule)


def _order_mark(order: str, size: int) -> str:
    return "~" if size > 1 and order in (">!" if sys.byteorder == "little" else "<") else ""


def by_buffer(x: Any) -> Lent:
    view = memoryview(x)
    buffer = _PyBuffer()
    _get_buffer(view, ctypes.byref(buffer), _WITH_STRIDES)
    _release_buffer(ctypes.byref(buffer))
    code = view.format.lstrip("@=<>!")
    kinds = [kind for codes, kind in _BUFFER_KINDS.items() if len(code) == 1 and code in codes]
    kind = f"{kinds[0]}{8 * view.itemsize}" if kinds else {"?": "bool", "Zf": "c64", "Zd": "c128"}.get(code, repr(code))
    kind = _order_mark(view.format[0], view.itemsize) + kind
    return Lent(buffer.buf or 0, kind, view.shape or (), view.strides, not view.readonly, view)


def by_interface(x: Any, interface: dict[str, Any]) -> Lent:
    """For `__array_interface__` and `__cuda_array_interface__`."""
    order, letter, digits = (interface["typestr"][0], interface["typestr"][1], interface["typestr"][2:])
    kind = repr(interface["typestr"])
    if letter in "biufc":
        kind = "bool" if letter == "b" else f"{_order_mark(order, int(digits))}{letter}{8 * int(digits)}"
    data = interface.get("data")
    if isinstance(data, tuple):
        address, is_writable, owner = data[0] or 0, not data[1], (x, interface)
    else:
        held = by_buffer(x if data is None else data)
        address, is_writable, owner = (
            held.address + interface.get("offset", 0),
            bool(held.is_writable),
            (held, interface),
        )
    strides = interface.get("strides")
    return Lent(
        address, kind, tuple(interface["shape"]), None if strides is None else tuple(strides), is_writable, owner
    )
