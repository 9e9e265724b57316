"""The slots of one connection: pieces of shared memory, which are kept for the next tensor of a like size."""

from __future__ import annotations

import functools
import os
import time
from dataclasses import dataclass
from typing import Optional, Union

from ._channel import Channel
from ._driver import DriverError, Gpu
from ._memory import GpuMemory, HostMemory, free_on_gpu, host_capacity
from ._notes import note

MOST_SLOTS = 512

_MOST_IDLE_BYTES = 1 << 30
_MOST_IDLE_SECONDS = 30
_SECONDS_FOR_PROBE = 3


@dataclass(eq=False)
class Slot:
    index: int
    serial: int
    size: int
    memory: Union[HostMemory, GpuMemory]
    idle_since: float = 0


@functools.lru_cache(maxsize=1024)
def size_class(size: int, gpu: Optional[Gpu]) -> int:
    """Powers of two, with finer steps where waste would matter."""
    least = 1 << 16 if gpu is None else 1 << 21
    step = 1 << max(size - 1, 0).bit_length()
    step = max(least, step if step <= 1 << 24 else step // 8)
    return max(-(-size // step), 1) * step


class Slots:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._all: dict[int, Slot] = {}
        self._idle: dict[tuple[Optional[Gpu], int], list[Slot]] = {}
        self._serial = 0
        self._trimmed = time.monotonic()

    def is_shared(self, gpu: Gpu, may_wait: bool) -> bool:
        """Whether Texelbench can map the memory of the current GPU. False until it has said so."""
        shares = self._channel.shares
        if gpu.uuid not in shares:
            try:
                probe = GpuMemory(gpu, 1)
            except DriverError as error:
                shares[gpu.uuid] = False
                note(f"GPU tensors go through host memory, which is slower, because the GPU cannot be shared. {error}")
                return False
            if self._channel.send("probe", gpu.uuid, probe.size, descriptor=probe.descriptor):
                shares[gpu.uuid] = None
            os.close(probe.descriptor)
            probe.free()
            if may_wait and self._channel.is_welcome:
                self._channel.await_answer(lambda: shares.get(gpu.uuid) is not None, _SECONDS_FOR_PROBE)
        return bool(shares.get(gpu.uuid))

    def take_idle(self, gpu: Optional[Gpu], size: int) -> Optional[Slot]:
        idle = self._idle.get((gpu, size_class(size, gpu)))
        return idle.pop() if idle else None

    def make(self, gpu: Optional[Gpu], size: int) -> Optional[Slot]:
        """None where the program might miss the memory, or Texelbench is not reading."""
        size = size_class(size, gpu)
        self._trim(_MOST_IDLE_BYTES)
        if not self._has_room(gpu, size):
            self._trim(0)
            if not self._has_room(gpu, size):
                return None
        memory: Union[HostMemory, GpuMemory]
        try:
            memory = HostMemory(size) if gpu is None else GpuMemory(gpu, size)
        except DriverError:
            return None
        self._serial += 1
        slot = Slot(next(index for index in range(MOST_SLOTS) if index not in self._all), self._serial, size, memory)
        uuid = "" if gpu is None else gpu.uuid
        is_sent = self._channel.send("slot", slot.index, slot.serial, memory.size, uuid, descriptor=memory.descriptor)
        os.close(memory.descriptor)
        if not is_sent:
            memory.free()
            return None
        self._all[slot.index] = slot
        return slot

    def give_back(self, slot: Slot) -> None:
        slot.idle_since = time.monotonic()
        self._idle.setdefault((slot.memory.gpu, slot.size), []).append(slot)

    def discard(self, slot: Slot) -> None:
        # If this is not sent, the next slot with its index replaces it.
        self._channel.send("free", slot.index)
        del self._all[slot.index]
        slot.memory.free()

    def discard_all(self) -> None:
        self._idle.clear()
        for slot in list(self._all.values()):
            self.discard(slot)

    def trim_now_and_then(self) -> None:
        if time.monotonic() - self._trimmed > _MOST_IDLE_SECONDS:
            self._trim(_MOST_IDLE_BYTES)

    def _has_room(self, gpu: Optional[Gpu], size: int) -> bool:
        held = sum(slot.size for slot in self._all.values() if slot.memory.gpu is gpu)
        if len(self._all) == MOST_SLOTS:
            return False
        if gpu is None:
            return held == 0 or held + size <= host_capacity() // 4
        return held + size <= (free_on_gpu() + held) // 4

    def _trim(self, most_bytes: int) -> None:
        self._trimmed = time.monotonic()
        kept = 0
        for slot in sorted((slot for idle in self._idle.values() for slot in idle), key=lambda slot: -slot.idle_since):
            kept += slot.size
            if kept > most_bytes or self._trimmed - slot.idle_since > _MOST_IDLE_SECONDS:
                self._idle[slot.memory.gpu, slot.size].remove(slot)
                self.discard(slot)
