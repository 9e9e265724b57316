"""Finds where an array of any library lies, and on which stream it may be read."""

from __future__ import annotations

import ctypes
import functools
import sys
from dataclasses import dataclass
from typing import Any, Callable, Optional

from . import _exchange
from ._driver import LEGACY_STREAM, UNDER_CAPTURE, Gpu, NotRunning, refuse_if_capturing
from ._exchange import Lent

ELEMENT_BYTES = {
    **{f"{kind}{bits}": bits // 8 for kind in "iu" for bits in (8, 16, 32, 64)},
    **{"bool": 1, "f8e4m3": 1, "f8e5m2": 1, "f16": 2, "bf16": 2, "f32": 4, "f64": 8, "c64": 8, "c128": 16},
}
_MOST_AXES = 64
# As PyTorch and NumPy name them. The interfaces of arrays have no letters for the last three.
_TYPE_NAMES = {
    **{
        f"{word}{bits}": f"{word[0]}{bits}"
        for word in ("int", "uint", "float", "complex")
        for bits in (8, 16, 32, 64, 128)
    },
    **{"bool": "bool", "bfloat16": "bf16", "float8_e4m3fn": "f8e4m3", "float8_e5m2": "f8e5m2"},
}


class UnsupportedType(TypeError):
    """Something that cannot be shown."""


@dataclass
class Source:
    lent: Lent
    gpu: Optional[Gpu] = None
    stream: int = LEGACY_STREAM
    # The library does not tell which stream will write to it next, so the program has to wait for the copy.
    is_unordered: bool = False
    # Nor does it tell which stream has written to it.
    needs_idle_gpu: bool = False
    # Its library could hand its memory to another stream before the copy is done.
    is_held: bool = False
    why_read_only: str = ""
    # Where `lent` is a temporary, this brings its values back into the program's array.
    commit: Optional[Callable[[], object]] = None


def _is_instance(x: object, module: str, name: str) -> bool:
    kind = getattr(sys.modules.get(module), name, None)
    return isinstance(kind, type) and isinstance(x, kind)


@functools.lru_cache(maxsize=64)
def _type_named(dtype: object) -> str:
    name = str(dtype).removeprefix("torch.")
    return _TYPE_NAMES.get(name, name)


def _on_stream(lent: Lent, gpu: Gpu, stream: int) -> Source:
    return Source(lent, gpu, stream or LEGACY_STREAM, is_held=stream > LEGACY_STREAM)


def _of_torch(x: Any, stream: Optional[int]) -> Source:
    torch = sys.modules["torch"]
    if torch._C._get_tracing_state() is not None:
        raise NotRunning("Nothing is shown while torch.jit traces the program.")
    # Within vmap or grad, the tensor underneath has the values, of the whole batch.
    while torch._C._functorch.is_functorch_wrapped_tensor(x):
        x = torch._C._functorch.get_unwrapped(x)
    if x.is_meta or x.is_nested:
        raise UnsupportedType("A meta or nested tensor has no plain values to show.")
    given, why_read_only = x, ""
    is_on_gpu = x.is_cuda and torch.version.hip is None
    gpu = Gpu.numbered(x.get_device()) if is_on_gpu else None
    if x.layout is not torch.strided or x.is_quantized:
        x = x.dequantize() if x.is_quantized else x.detach().to_dense()
        why_read_only = "It is sparse or quantized."
    elif type(x) is not torch.Tensor and _is_instance(x, "torch.distributed.tensor", "DTensor"):
        given = x = x.detach().to_local()
    if x.is_conj() or x.is_neg() or not (is_on_gpu or x.is_cpu):
        x = x.detach().resolve_conj().resolve_neg()
        x = x if is_on_gpu else x.cpu()
    strides = None if x.is_contiguous() else tuple(stride * x.element_size() for stride in x.stride())
    lent = Lent(x.data_ptr(), _type_named(x.dtype), x.shape, strides, True, x.detach() if x.requires_grad else x)
    # A temporary has been made on the current stream, whichever the caller names.
    if gpu is not None and (stream is None or x is not given):
        # torch.cuda.current_stream would take a fifth of the whole call.
        stream = torch._C._cuda_getCurrentRawStream(gpu.ordinal)
    source = Source(lent) if gpu is None else _on_stream(lent, gpu, stream or 0)
    if x is not given and not why_read_only:
        source.commit = lambda: given.data.copy_(x)
        if any(stride == 0 and length > 1 for stride, length in zip(given.stride(), given.shape)):
            why_read_only = "Several of its elements share their memory, as after expand."
    source.why_read_only = why_read_only
    return source


def _of_cupy(x: Any, stream: Optional[int]) -> Source:
    gpu = Gpu.numbered(x.device.id)
    lent = Lent(x.data.ptr, _type_named(x.dtype), x.shape, x.strides, True, x)
    with x.device:
        return _on_stream(lent, gpu, sys.modules["cupy"].cuda.get_current_stream().ptr if stream is None else stream)


def _of_jax(x: Any) -> Source:
    jax = sys.modules["jax"]
    if isinstance(x, jax.core.Tracer):
        raise UnsupportedType(
            "Within jit, grad or vmap an array has no values yet. Show it through jax.debug.callback."
        )
    if len(x.devices()) > 1:
        x = jax.device_put(x, next(iter(x.sharding.addressable_devices)))
    device = next(iter(x.devices()))
    if device.platform != "gpu" or x.size == 0:
        source = _of_host_array(x.__array__())
    else:
        # The program may donate or delete its own array before our stream has read it.
        own = x.copy()
        gpu = Gpu.numbered(own.__dlpack_device__()[1])
        source = Source(_exchange.by_dlpack(own, gpu.own_stream()), gpu, gpu.own_stream(), is_held=True)
    source.why_read_only = "JAX arrays never change. Edit a copy, such as numpy.array(x)."
    return source


def _with_named_type(x: Any, lent: Lent) -> Lent:
    """NumPy's interface gives the types that other packages add as raw bytes, or as floats of another kind."""
    dtype = getattr(x, "dtype", None)
    if getattr(dtype, "isbuiltin", None) != 2:
        return lent
    return lent._replace(type=_type_named(dtype))


def _of_host_array(x: Any) -> Source:
    return Source(_with_named_type(x, _exchange.by_interface(x, x.__array_interface__)))


def _refuse_known_captures() -> None:
    """For an array that names no stream. Even asking it for its memory would spoil a capture."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch is not None and torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing():
        raise NotRunning(UNDER_CAPTURE)
    if cupy is not None and cupy.cuda.get_current_stream().ptr != 0 and cupy.cuda.get_current_stream().is_capturing():
        raise NotRunning(UNDER_CAPTURE)


def _of_cuda_interface(x: Any, interface: dict[str, Any], stream: Optional[int]) -> Source:
    lent = _with_named_type(x, _exchange.by_interface(x, interface))
    if lent.address == 0:
        return Source(lent)
    stream = interface.get("stream") if stream is None else stream
    source = _on_stream(lent, Gpu.holding(lent.address), stream or LEGACY_STREAM)
    source.is_unordered = source.needs_idle_gpu = stream is None
    return source


def _of_dlpack(x: Any, stream: Optional[int]) -> Source:
    kind, ordinal = x.__dlpack_device__()
    if kind in (_exchange.DLPACK_CPU, _exchange.DLPACK_CUDA_HOST):
        return Source(_exchange.by_dlpack(x, None))
    if kind not in (_exchange.DLPACK_CUDA, _exchange.DLPACK_CUDA_MANAGED):
        raise UnsupportedType(f"The array lies on a device of DLPack's kind {int(kind)}. Copy it to the host first.")
    gpu = Gpu.numbered(ordinal)
    chosen = gpu.own_stream() if stream is None else stream or LEGACY_STREAM
    with gpu:
        refuse_if_capturing(chosen)
    return Source(_exchange.by_dlpack(x, chosen), gpu, chosen, is_unordered=stream is None, is_held=True)


def _of_number(x: complex) -> Source:
    values: Any
    if isinstance(x, bool):
        values, kind = ctypes.c_bool(x), "bool"
    elif isinstance(x, int) and -(2**63) <= x < 2**63:
        values, kind = ctypes.c_int64(x), "i64"
    else:
        values, kind = (ctypes.c_double * 2)(x.real, x.imag), "c128" if isinstance(x, complex) else "f64"
    return Source(Lent(ctypes.addressof(values), kind, (), (), False, values))


def _of_any(x: Any, stream: Optional[int]) -> Source:
    if _is_instance(x, "torch", "Tensor"):
        return _of_torch(x, stream)
    if _is_instance(x, "cupy", "ndarray"):
        return _of_cupy(x, stream)
    if _is_instance(x, "jax", "Array"):
        return _of_jax(x)
    if isinstance(x, (int, float, complex)):
        return _of_number(x)
    if not _is_instance(x, "numpy", "ndarray"):
        interface = getattr(x, "__cuda_array_interface__", None)
        is_on_gpu = hasattr(x, "__dlpack__") and x.__dlpack_device__()[0] != _exchange.DLPACK_CPU
        if interface is not None or is_on_gpu:
            _refuse_known_captures()
        if interface is not None and (interface.get("stream") is not None or not hasattr(x, "__dlpack__")):
            return _of_cuda_interface(x, interface, stream)
        if hasattr(x, "__dlpack__"):
            return _of_dlpack(x, stream)
    if hasattr(x, "__array_interface__"):
        return _of_host_array(x)
    try:
        return Source(_exchange.by_buffer(x))
    except TypeError:
        raise UnsupportedType(
            f"A {type(x).__name__} is no array: it has neither DLPack, __cuda_array_interface__ nor a buffer."
        ) from None


def source_of(x: object, stream: Optional[int]) -> Source:
    """Raises UnsupportedType, NotRunning or DriverError."""
    source = _of_any(x, stream)
    lent = source.lent
    if lent.type.lstrip("~") not in ELEMENT_BYTES:
        raise UnsupportedType(f"Elements of the type {lent.type} cannot be shown. Convert them first.")
    if len(lent.shape) > _MOST_AXES:
        raise UnsupportedType(f"The array has more than {_MOST_AXES} axes.")
    if lent.address == 0 and 0 not in lent.shape:
        raise UnsupportedType("The array has no memory.")
    if not lent.is_writable and not source.why_read_only:
        source.why_read_only = (
            "It is read-only." if lent.is_writable is False else "Its library does not say that it may be."
        )
    return source
