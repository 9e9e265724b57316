"""The few functions of libcuda that the client calls. The numbers and structures are those of cuda.h."""

from __future__ import annotations

import contextlib
import ctypes
import os
from collections.abc import Iterator
from ctypes import Structure, byref, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any, Optional

LEGACY_STREAM = 1
PER_THREAD_STREAM = 2
UNIFIED_MEMORY = 4
UNDER_CAPTURE = "Nothing is shown while a CUDA graph is being captured, because the stream does not run then."

_NOT_INITIALIZED = 3
_NOT_READY = 600
_CAPTURE_IMPLICIT = 906
_RELAXED_CAPTURE = 2
_POINTER_DEVICE_ORDINAL = 9


class DriverError(Exception):
    """A call failed. The text is a sentence."""


class NotRunning(Exception):
    """The program's work is being recorded for later. The text is a sentence for the user."""


class Copy2D(Structure):
    _fields_ = [
        (side + name, kind)
        for side in ("src", "dst")
        for name, kind in (
            ("X", c_size_t),
            ("Y", c_size_t),
            ("MemoryType", c_int),
            ("Host", c_void_p),
            ("Device", c_uint64),
            ("Array", c_void_p),
            ("Pitch", c_size_t),
        )
    ] + [("width", c_size_t), ("height", c_size_t)]


_OUT = c_void_p
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "cuInit": (c_uint,),
    "cuGetErrorName": (c_int, _OUT),
    "cuDeviceGetUuid_v2": (_OUT, c_int),
    "cuDevicePrimaryCtxRetain": (_OUT, c_int),
    "cuCtxGetCurrent": (_OUT,),
    "cuCtxGetDevice": (_OUT,),
    "cuCtxPushCurrent_v2": (c_void_p,),
    "cuCtxPopCurrent_v2": (_OUT,),
    "cuCtxSynchronize": (),
    "cuPointerGetAttribute": (_OUT, c_int, c_uint64),
    "cuThreadExchangeStreamCaptureMode": (_OUT,),
    "cuStreamCreate": (_OUT, c_uint),
    "cuStreamIsCapturing": (c_void_p, _OUT),
    "cuStreamQuery": (c_void_p,),
    "cuStreamSynchronize": (c_void_p,),
    "cuStreamWriteValue32_v2": (c_void_p, c_uint64, c_uint, c_uint),
    "cuMemcpyAsync": (c_uint64, c_uint64, c_size_t, c_void_p),
    "cuMemcpy2DAsync_v2": (c_void_p, c_void_p),
    "cuMemGetInfo_v2": (_OUT, _OUT),
    "cuMemHostRegister_v2": (c_void_p, c_size_t, c_uint),
    "cuMemHostUnregister": (c_void_p,),
    "cuMemHostGetDevicePointer_v2": (_OUT, c_void_p, c_uint),
    "cuMemGetAllocationGranularity": (_OUT, c_void_p, c_int),
    "cuMemCreate": (_OUT, c_size_t, c_void_p, c_uint64),
    "cuMemExportToShareableHandle": (_OUT, c_uint64, c_int, c_uint64),
    "cuMemRelease": (c_uint64,),
    "cuMemAddressReserve": (_OUT, c_size_t, c_size_t, c_uint64, c_uint64),
    "cuMemAddressFree": (c_uint64, c_size_t),
    "cuMemMap": (c_uint64, c_size_t, c_size_t, c_uint64, c_uint64),
    "cuMemUnmap": (c_uint64, c_size_t),
    "cuMemSetAccess": (c_uint64, c_size_t, c_void_p, c_size_t),
}

_functions: dict[str, Any] = {}
_gpus: dict[int, Gpu] = {}


def _load() -> None:
    try:
        library = ctypes.CDLL("libcuda.so.1")
        found = {name: getattr(library, name) for name in _SIGNATURES}
    except (OSError, AttributeError) as error:
        raise DriverError(f"NVIDIA's driver is missing or older than 525: {error}.") from None
    for name, function in found.items():
        function.argtypes = _SIGNATURES[name]
    if found["cuInit"](0) == _NOT_INITIALIZED:
        raise DriverError(
            "A process that was forked after CUDA had started cannot use CUDA. Show a tensor from host memory, or start "
            "the process with spawn."
        )
    _functions.update(found)


def attempt(name: str, *arguments: object) -> int:
    """Returns the driver's code, which is 0 for success."""
    if not _functions:
        _load()
    code: int = _functions[name](*arguments)
    return code


def call(name: str, *arguments: object) -> None:
    code = attempt(name, *arguments)
    if code != 0:
        text = c_char_p()
        attempt("cuGetErrorName", code, byref(text))
        raise DriverError(f"{name} gave {text.value.decode() if text.value else code}.")


def ask(name: str, *arguments: object) -> int:
    """For a function that writes one number or handle to its first argument."""
    result = c_uint64()
    call(name, byref(result), *arguments)
    return result.value


@contextlib.contextmanager
def beside_captures() -> Iterator[None]:
    """For calls that would otherwise spoil the capture of a graph on another stream."""
    mode = c_int(_RELAXED_CAPTURE)
    attempt("cuThreadExchangeStreamCaptureMode", byref(mode))
    try:
        yield
    finally:
        attempt("cuThreadExchangeStreamCaptureMode", byref(mode))


def refuse_if_capturing(stream: int) -> None:
    """Its GPU must be current."""
    status = c_int()
    if _functions["cuStreamIsCapturing"](stream, byref(status)) == _CAPTURE_IMPLICIT or status.value != 0:
        raise NotRunning(UNDER_CAPTURE)


class Gpu:
    """Within `with`, one of its contexts is current. Use it under the client's lock."""

    def __init__(self, ordinal: int) -> None:
        uuid = ctypes.create_string_buffer(16)
        call("cuDeviceGetUuid_v2", uuid, ordinal)
        self.ordinal = ordinal
        self.uuid = uuid.raw.hex()
        self._primary = ask("cuDevicePrimaryCtxRetain", ordinal)
        self._current = c_uint64()
        self._current_out = byref(self._current)
        self._pushed: list[bool] = []
        self._own_stream: Optional[int] = None

    @staticmethod
    def numbered(ordinal: int) -> Gpu:
        if ordinal not in _gpus:
            _gpus[ordinal] = Gpu(ordinal)
        return _gpus[ordinal]

    @staticmethod
    def holding(address: int) -> Gpu:
        return Gpu.numbered(ask("cuPointerGetAttribute", _POINTER_DEVICE_ORDINAL, address))

    def __enter__(self) -> None:
        _functions["cuCtxGetCurrent"](self._current_out)
        current = self._current.value
        is_other = current != self._primary and (current == 0 or ask("cuCtxGetDevice") != self.ordinal)
        if is_other:
            call("cuCtxPushCurrent_v2", self._primary)
        self._pushed.append(is_other)

    def __exit__(self, *_: object) -> None:
        if self._pushed.pop():
            ask("cuCtxPopCurrent_v2")

    def own_stream(self) -> int:
        """One that waits for no other."""
        if self._own_stream is None:
            with self, beside_captures():
                self._own_stream = ask("cuStreamCreate", 1)
        return self._own_stream

    def has_failed(self) -> bool:
        """True after a fault in a kernel, when no copy will finish any more."""
        with self, beside_captures():
            return attempt("cuStreamQuery", LEGACY_STREAM) not in (0, _NOT_READY)


def _forget_after_fork() -> None:
    _functions.clear()
    _gpus.clear()


os.register_at_fork(after_in_child=_forget_after_fork)
