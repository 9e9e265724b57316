"""Hands frames to one window or recorder through the board. docs/live-protocol.md tells how."""

from __future__ import annotations

import ctypes
import os
import threading
import time
from dataclasses import dataclass
from typing import Optional

from . import _copying, _driver
from ._channel import Channel
from ._copying import Plan
from ._driver import Gpu
from ._memory import HostMemory
from ._slots import MOST_SLOTS, Slot, Slots
from ._sources import Source

_MOST_FRAMES = 1024
_DESCRIPTIONS_AT = 65536
_DESCRIPTION_BYTES = 2048
# The board's words, and those of each frame.
_HEARD, _RECEIVED, _SETTLED, _CALLS, _ATTENTIVE_UNTIL, _STARTED, _FRAMES = 0, 1, 2, 3, 4, 64, 1024
_CLAIMED, _FILLED, _TAKEN, _EDITED = 0, 1, 2, 3
_WORD_LIMIT = 2**32

# One name may have slots of this many bytes waiting, but at least two.
_BYTES_FOR_A_NAME = 512 << 20
_MOST_SLOTS_FOR_A_NAME = 64


@dataclass(eq=False)
class Request:
    name: str
    step: int
    source: Source
    plan: Plan
    words: bytes  # The settings and the name.
    is_kept: bool = False  # No later frame may take its slot.
    is_edit: bool = False


@dataclass(eq=False)
class Frame:
    index: int
    call: int
    name: str
    slot: Optional[Slot]  # None once a later frame has it.
    gpu: Optional[Gpu]
    order: tuple[int, int]  # Frames with the same one are copied one after another.
    owner: object
    is_kept: bool
    is_edit: bool
    is_settled: bool = False


class Link:
    """One thread at a time may use it."""

    def __init__(self, channel: Channel, dropped: int, may_wait: bool) -> None:
        """`dropped` counts the calls that had nobody to go to. With `may_wait`, first answers are awaited briefly."""
        self.channel = channel
        self._may_wait = may_wait
        self._board = HostMemory(_DESCRIPTIONS_AT + _MOST_FRAMES * _DESCRIPTION_BYTES)
        self._words = (ctypes.c_uint32 * (_DESCRIPTIONS_AT // 4)).from_address(self._board.address)
        self._words[_CALLS] = dropped
        self._slots = Slots(channel)
        self._frames: list[Frame] = []
        self._holders: dict[str, list[Frame]] = {}  # For each name, its frames that have a slot, oldest first.
        self._free = list(range(_MOST_FRAMES))
        self._call = self._rings = self._settled = 0
        self._next_read = 0.0
        channel.greet(self._board.descriptor)
        os.close(self._board.descriptor)
        channel.await_answer(lambda: channel.is_welcome, 0.25 if may_wait else 0)

    def _has(self, frame: Frame, word: int) -> bool:
        return bool(self._words[_FRAMES + 4 * frame.index + word] == frame.call)

    def _is_attended(self) -> bool:
        """True while Texelbench watches the board, so that no system call is needed to reach it or to know that it lives."""
        return bool((self._words[_ATTENTIVE_UNTIL] - time.monotonic_ns() // 1_000_000) % _WORD_LIMIT < 100)

    def read_messages(self) -> None:
        if not self._is_attended() or time.monotonic() > self._next_read:
            self._next_read = time.monotonic() + 1
            self.channel.read()

    def is_taken(self, frame: Frame) -> bool:
        return frame.is_settled or self._has(frame, _TAKEN)

    def is_busy(self) -> bool:
        """True while Texelbench has frames to take."""
        self._reclaim()
        return bool(self._frames)

    def is_copying(self) -> bool:
        return any(not self._has(frame, _FILLED) and frame.gpu and not frame.gpu.has_failed() for frame in self._frames)

    def can_be_freed(self) -> bool:
        """False while a GPU may write to its memory, or an edit has yet to be written back."""
        return not self.is_copying() and not any(frame.is_edit for frame in self._frames)

    def count_call(self) -> None:
        self._words[_CALLS] += 1

    def dropped(self) -> int:
        waiting = sum(not self.is_taken(frame) for frame in self._frames) if self.channel.is_open else 0
        missing = (self._words[_CALLS] - self._words[_RECEIVED] - waiting) % _WORD_LIMIT
        return int(missing) if missing < _WORD_LIMIT // 2 else 0

    def send(self, request: Request) -> Optional[Frame]:
        """None where there is no slot for it now. Its GPU must be current."""
        source = request.source
        if source.gpu is not None:
            _driver.refuse_if_capturing(source.stream)
        self._reclaim()
        order = (source.stream, threading.get_ident() if source.stream == _driver.PER_THREAD_STREAM else 0)
        slot, is_idle = self._slot_for(request, order)
        if slot is None:
            return None
        self._call = self._call % (_WORD_LIMIT - 1) + 1
        owner = source.lent.owner if source.is_held else None
        frame = Frame(
            self._free.pop(), self._call, request.name, slot, source.gpu, order, owner, request.is_kept, request.is_edit
        )
        self._frames.append(frame)
        self._holders.setdefault(frame.name, []).append(frame)
        try:
            verb = "edit" if request.is_edit else "keep" if request.is_kept else "show"
            text = f"{verb}\0{slot.index}\0{slot.serial}\0{request.step}\0{time.monotonic_ns()}\0{request.plan.words}\0"
            words = (text.encode() + request.words)[:_DESCRIPTION_BYTES]
            ctypes.memmove(self._board.address + _DESCRIPTIONS_AT + frame.index * _DESCRIPTION_BYTES, words, len(words))
            self._words[_FRAMES + 4 * frame.index + _CLAIMED] = frame.call
            self._fill(frame, slot, request, is_idle)
        except BaseException:
            # Part of a GPU's copy may be queued, so the slot is not used again.
            frame.slot = slot if source.gpu is None else None
            self._withdraw(frame)
            raise
        self.count_call()
        if not self._is_attended() and self._words[_HEARD] == self._rings and self.channel.send("ring"):
            self._rings = (self._rings + 1) % _WORD_LIMIT
        self._slots.trim_now_and_then()
        return frame

    def end_edit(self, frame: Frame, request: Request) -> bool:
        """Writes the user's changes back, if there are any. The GPU must be current."""
        source, slot = request.source, frame.slot
        is_edited = slot is not None and self._has(frame, _TAKEN) and self._has(frame, _EDITED)
        if slot is not None and is_edited:
            _copying.copy(source, request.plan, slot.memory.address, is_back=True)
            self._await_stream(source)
        self.abandon(frame)
        return is_edited

    def abandon(self, frame: Frame) -> None:
        """For an edit. Texelbench may still write to its slot, which is therefore not used again."""
        slot, frame.slot = frame.slot, None
        self._withdraw(frame)
        if slot is not None:
            self._slots.discard(slot)

    def free(self) -> None:
        """Once the channel is closed. The words stay readable, as a copy."""
        self._words = type(self._words).from_buffer_copy(self._words)
        self._frames.clear()
        self._slots.discard_all()
        self._board.free_beyond(_DESCRIPTIONS_AT)

    def _await_stream(self, source: Source) -> None:
        if source.gpu is not None:
            with _driver.beside_captures():
                _driver.call("cuStreamSynchronize", source.stream)

    def _write_in_order(self, word: int, call: int, source: Source, board: Optional[int]) -> None:
        """`board` is the address at which the source's GPU reaches the board, if it does."""
        if board is None or _driver.attempt("cuStreamWriteValue32_v2", source.stream, board + 4 * word, call, 0) != 0:
            self._await_stream(source)
            self._words[word] = call

    def _fill(self, frame: Frame, slot: Slot, request: Request, is_idle: bool) -> None:
        source = request.source
        board = None if source.gpu is None else self._board.pinned(source.gpu, _DESCRIPTIONS_AT)
        if source.gpu is not None and isinstance(slot.memory, HostMemory) and not request.is_edit:
            slot.memory.pinned(source.gpu, slot.size)
        if source.needs_idle_gpu:
            _driver.call("cuCtxSynchronize")
        if is_idle:
            self._words[_STARTED + slot.index] = frame.call
        else:
            self._write_in_order(_STARTED + slot.index, frame.call, source, board)
        _copying.copy(source, request.plan, slot.memory.address)
        self._write_in_order(_FRAMES + 4 * frame.index + _FILLED, frame.call, source, board)
        if source.is_unordered or request.is_edit:
            self._await_stream(source)

    def _slot_for(self, request: Request, order: tuple[int, int]) -> tuple[Optional[Slot], bool]:
        """Also tells whether no copy into it is under way."""
        gpu, size = request.source.gpu, request.plan.size
        places = [gpu, None] if gpu and not request.is_edit and self._slots.is_shared(gpu, self._may_wait) else [None]
        slot = self._slots.take_idle(places[0], size)
        if slot is not None:
            return slot, True
        holders = self._holders.get(request.name, [])
        allowance = max(2, min(_MOST_SLOTS_FOR_A_NAME, _BYTES_FOR_A_NAME // max(size, 1)))
        if len(holders) < allowance or request.is_edit:
            slot = self._any_slot(places, size)
        victims = [] if slot is not None or request.is_kept else [frame for frame in holders if not frame.is_kept]
        if not victims:
            return slot, True

        # Texelbench is behind. It goes on with the oldest frame, and the newest makes way.
        if self._has(victims[-1], _FILLED):
            self._withdraw(victims[-1])
            return self._any_slot(places, size), True
        # The GPU is behind. Each frame can still be taken until its slot's next copy starts, so the slots take turns.
        has_frames = len(self._free) > MOST_SLOTS
        for victim in victims if has_frames else victims[-1:]:
            if victim.slot is not None and victim.slot.size >= size and (victim.gpu, victim.order) == (gpu, order):
                slot, victim.slot = victim.slot, None
                holders.remove(victim)
                if not has_frames:
                    self._withdraw(victim, is_next=True)
                return slot, False
        return None, True

    def _any_slot(self, places: list[Optional[Gpu]], size: int) -> Optional[Slot]:
        for place in places:
            slot = self._slots.take_idle(place, size) or self._slots.make(place, size)
            if slot is not None:
                return slot
        return None

    def _withdraw(self, frame: Frame, is_next: bool = False) -> None:
        """A frame whose copy is under way still gets its word written, so only the next one on its stream may follow it."""
        self._words[_FRAMES + 4 * frame.index + _CLAIMED] = 0
        self._frames.remove(frame)
        self._release(frame)
        if not is_next:
            self._free.insert(0, self._free.pop())

    def _release(self, frame: Frame) -> None:
        holders = self._holders.get(frame.name, [])
        if frame in holders:
            holders.remove(frame)
        if not holders:
            self._holders.pop(frame.name, None)
        if frame.slot is not None:
            self._slots.give_back(frame.slot)
        frame.is_settled, frame.owner = True, None
        self._free.append(frame.index)

    def _reclaim(self) -> None:
        settled, self._settled = self._settled, self._words[_SETTLED]
        if settled == self._settled:
            return
        frames, self._frames = self._frames, []
        for frame in frames:
            if not frame.is_edit and self._has(frame, _TAKEN):
                self._release(frame)
            else:
                self._frames.append(frame)
