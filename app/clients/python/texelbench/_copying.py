"""Copies an array of any layout into a slot, and back, with few calls and no kernel.

A run is a stretch of memory that is copied as it is, with the gaps between its elements. Texelbench gets the strides,
and brings the elements into order.
"""

from __future__ import annotations

import ctypes
import functools
import itertools
import math
from typing import Callable, NamedTuple, Optional

from . import _driver
from ._sources import ELEMENT_BYTES, Source

_LARGEST_PITCH = 2**31 - 1
# Rough costs in nanoseconds: of a call, of a row within a call, and of a byte.
_GPU_COSTS = (5000, 2, 0.005)
_HOST_COSTS = (1000, 20, 0.2)
# Up to this width, the host copies columns rather than rows.
_NARROW = 64


class Plan(NamedTuple):
    start: int  # Of the first run, from the array's address.
    width: int  # Of a run.
    rows: int  # The runs that one call copies.
    pitch: int  # Between those.
    outer: tuple[tuple[int, int], ...]  # The count and the stride of each axis that takes calls, slowest first.
    size: int  # In the slot, where the runs follow each other.
    may_overlap: bool
    words: str  # The offset, type, shape and strides of a frame's description.


def _joined(axes: list[tuple[int, int]]) -> list[tuple[int, int]]:
    joined: list[tuple[int, int]] = []
    for stride, count in axes:
        if joined and joined[-1][0] * joined[-1][1] == stride:
            joined[-1] = (joined[-1][0], joined[-1][1] * count)
        else:
            joined.append((stride, count))
    return joined


def _with_runs_over(inner: int, axes: list[tuple[int, int]], element: int, is_on_gpu: bool) -> tuple[float, Plan]:
    """`axes` has strides and counts, fastest first. Returns the cost too."""
    width = element + sum(stride * (count - 1) for stride, count in axes[:inner])
    outer = _joined(axes[inner:])
    has_rows = bool(outer) and width <= outer[0][0] <= _LARGEST_PITCH and (is_on_gpu or width <= _NARROW)
    pitch, rows = outer.pop(0) if has_rows else (width, 1)
    calls = math.prod(count for _, count in outer)
    per_call, per_row, per_byte = _GPU_COSTS if is_on_gpu else _HOST_COSTS
    steps = tuple((count, stride) for stride, count in reversed(outer))
    plan = Plan(0, width, rows, pitch, steps, calls * rows * width, False, "")
    return calls * (per_call + rows * (per_row + width * per_byte)), plan


@functools.lru_cache(maxsize=1024)
def plan_for(
    kind: str, shape: tuple[int, ...], given: Optional[tuple[int, ...]], is_on_gpu: bool, is_exact: bool
) -> Plan:
    """An exact plan touches no byte between the elements, so that it can write them back."""
    element = ELEMENT_BYTES[kind.lstrip("~")]
    strides = list(given or (element * math.prod(shape[axis + 1 :]) for axis in range(len(shape))))
    strides = [stride if count > 1 and 0 not in shape else 0 for stride, count in zip(strides, shape)]
    order = sorted((axis for axis, stride in enumerate(strides) if stride != 0), key=lambda axis: abs(strides[axis]))
    axes = [(abs(strides[axis]), shape[axis]) for axis in order]
    spans = list(itertools.accumulate((stride * (count - 1) for stride, count in axes), initial=element))
    dense = next((index for index, (stride, _) in enumerate(axes) if stride != spans[index]), len(axes))
    choices = range(dense, dense + 1 if is_exact else len(axes) + 1)
    _, plan, inner = min((*_with_runs_over(inner, axes, element, is_on_gpu), inner) for inner in choices)

    in_slot, step = list(strides), plan.width
    for axis in order[inner:]:
        in_slot[axis], step = step if strides[axis] > 0 else -step, step * shape[axis]
    offset = -sum(min(stride, 0) * (count - 1) for stride, count in zip(in_slot, shape))
    return plan._replace(
        start=sum(min(stride, 0) * (count - 1) for stride, count in zip(strides, shape)),
        size=0 if 0 in shape else plan.size,
        may_overlap=0 not in shape
        and (
            len(axes) < sum(count > 1 for count in shape)
            or any(stride < span for (stride, _), span in zip(axes, spans))
        ),
        words=f"{offset}\0{kind}\0{','.join(map(str, shape))}\0{','.join(map(str, in_slot))}",
    )


def _copy_on_host(to: int, to_pitch: int, start: int, pitch: int, width: int, rows: int) -> None:
    if rows == 1:
        ctypes.memmove(to, start, width)
        return
    unit = math.gcd(8, width, pitch, to_pitch)

    def view(address: int, step: int) -> memoryview:
        memory = memoryview((ctypes.c_char * (step * (rows - 1) + width)).from_address(address)).cast("B")
        return memory.cast("Q" if unit == 8 else "I" if unit == 4 else "H" if unit == 2 else "B")

    target, source = view(to, to_pitch), view(start, pitch)
    for column in range(width // unit):
        target[column :: to_pitch // unit] = source[column :: pitch // unit]


def _copy_on_stream(stream: int, to: int, to_pitch: int, start: int, pitch: int, width: int, rows: int) -> None:
    if rows == 1:
        _driver.call("cuMemcpyAsync", to, start, width, stream)
        return
    kind = _driver.UNIFIED_MEMORY
    copy = _driver.Copy2D(0, 0, kind, None, start, None, pitch, 0, 0, kind, None, to, None, to_pitch, width, rows)
    _driver.call("cuMemcpy2DAsync_v2", ctypes.byref(copy), stream)


def copy(source: Source, plan: Plan, slot: int, is_back: bool = False) -> None:
    """`slot` is an address. For a source on a GPU, which must be current, it only queues the work."""
    if plan.size == 0:
        return
    if plan.size == plan.width and source.gpu is not None and not is_back:
        return _driver.call("cuMemcpyAsync", slot, source.lent.address + plan.start, plan.size, source.stream)
    run: Callable[..., None] = _copy_on_host
    if source.gpu is not None:
        run = functools.partial(_copy_on_stream, source.stream)
    for offsets in itertools.product(*(range(0, count * stride, stride) for count, stride in plan.outer)):
        address = source.lent.address + plan.start + sum(offsets)
        if is_back:
            run(address, plan.pitch, slot, plan.width, plan.width, plan.rows)
        else:
            run(slot, plan.width, address, plan.pitch, plan.width, plan.rows)
        slot += plan.rows * plan.width
