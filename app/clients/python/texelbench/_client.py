"""The one client of a process: it connects, sends, waits where it was asked to, and counts what it drops."""

from __future__ import annotations

import atexit
import contextlib
import functools
import operator
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from typing import Optional

from ._channel import Channel
from ._copying import plan_for
from ._driver import DriverError, NotRunning
from ._link import Frame, Link, Request
from ._notes import note
from ._settings import Settings
from ._sources import source_of

_LONGEST_NAME = 512
_MOST_COUNTED_NAMES = 100_000
_SECONDS_BETWEEN_ATTEMPTS = 0.25
_SECONDS_OF_PAUSE = 0.0005
_SECONDS_TO_FINISH = 60  # A stream that hangs must not keep the process for ever.


@contextlib.contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """So that Ctrl+C cannot leave an array half written."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGINT) is None:
        yield
        return
    received: list[int] = []
    before = signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if received:
            signal.raise_signal(signal.SIGINT)


@functools.lru_cache(maxsize=1024)
def _last_words(settings: Settings, name: str) -> bytes:
    text = name.replace("\0", "?").encode(errors="replace")[:_LONGEST_NAME].decode(errors="ignore")
    return "\0".join((*settings, text, "")).encode()


class Client:
    def __init__(self) -> None:
        self._is_off: Optional[bool] = None
        self._has_tried_window = False  # A child keeps it, so as not to open a window that the user has closed.
        self._refused_by: object = None
        self._begin_process()

    def _begin_process(self) -> None:
        self._lock = threading.RLock()
        self._link: Optional[Link] = None
        self._retired: list[Link] = []  # Their GPUs may still write to their memory.
        self._steps: dict[str, int] = {}
        self._dropped = 0  # Not counting those of the present link.
        self._has_connected = False
        self._next_attempt = 0.0

    def restart_after_fork(self) -> None:
        """The parent's connection, board and slots stay the parent's."""
        if self._link is not None:
            self._link.channel.close()
        self._begin_process()

    def is_off(self) -> bool:
        if self._is_off is None:
            self._is_off = os.environ.get("TEXELBENCH_LIVE", "").strip().lower() in ("off", "0", "false", "no")
        return self._is_off

    def dropped(self) -> int:
        with self._lock:
            link = self._current_link()
            return self._dropped if link is None else link.dropped()

    def show(
        self,
        x: object,
        name: str,
        settings: Settings,
        step: Optional[int],
        wait: bool,
        stream: Optional[int],
        is_item: bool = False,
    ) -> None:
        try:
            with self._lock:
                step = self._next_step(name, step)
                if self._link is None and self._has_tried_window and not wait and not self._connected(may_start=False):
                    self._dropped += 1
                    return
                request = self._request(x, name, settings, step, stream, is_item=is_item)
            request.is_kept = wait
            # A window that closes before it has the frame gets one successor.
            for _ in range(2):
                sent = self._send(request, may_start=wait)
                if sent is None or not wait or self._await_taken(*sent, _SECONDS_OF_PAUSE):
                    return
        except NotRunning as cause:
            note(str(cause))
        except (DriverError, OSError) as error:
            self._count_drop()
            note(f"A tensor was not shown. {error}")

    def edit(self, x: object, name: str, settings: Settings, step: Optional[int], stream: Optional[int]) -> bool:
        try:
            with self._lock:
                request = self._request(x, name, settings, self._next_step(name, step), stream, is_edit=True)
            why = request.source.why_read_only
            if why or request.plan.may_overlap:
                why = why or "Several of its elements share their memory, as after expand or broadcast_to."
                raise ValueError(f"{name} cannot be written, and so not edited. {why}")
            sent = self._send(request, may_start=True)
        except NotRunning as cause:
            note(str(cause))
            return False
        except (DriverError, OSError) as error:
            note(f"A tensor was not shown. {error}")
            return False
        return sent is not None and self._await_edit(*sent, request)

    def _await_edit(self, link: Link, frame: Frame, request: Request) -> bool:
        try:
            if link.channel.is_recorder:
                note("There is no window during a recording, so tb.edit records its array and goes on.")
            else:
                note(f"Waiting for Continue in the window, at {request.name!r}.")
            if not self._await_taken(link, frame, seconds_of_pause=0.01):
                note(f"The window has closed, and {request.name!r} stays as it was.")
                return False
            with _interrupt_deferred(), self._lock, request.source.gpu or contextlib.nullcontext():
                is_edited = link.end_edit(frame, request)
                if is_edited and request.source.commit is not None:
                    request.source.commit()
                return is_edited
        finally:
            with self._lock:
                if not frame.is_settled:
                    link.abandon(frame)

    def finish(self) -> None:
        """Lets the last copies end before the process does. Texelbench needs nothing more of it after that."""
        with self._lock, contextlib.suppress(DriverError):
            deadline = time.monotonic() + _SECONDS_TO_FINISH
            while (link := self._current_link()) is not None and link.is_copying() and time.monotonic() < deadline:
                time.sleep(_SECONDS_OF_PAUSE)

    def _next_step(self, name: str, step: Optional[int]) -> int:
        step = self._steps.get(name, 0) if step is None else operator.index(step)
        if not -(2**63) <= step < 2**63 - 1:
            raise ValueError(f"step={step} does not fit 64 bits.")
        if name in self._steps or len(self._steps) < _MOST_COUNTED_NAMES:
            self._steps[name] = step + 1
        return step

    @staticmethod
    def _request(
        x: object,
        name: str,
        settings: Settings,
        step: int,
        stream: Optional[int],
        is_item: bool = False,
        is_edit: bool = False,
    ) -> Request:
        source = source_of(x, stream)
        lent = source.lent
        if settings.axes and len(settings.axes) != len(lent.shape):
            if not is_item:
                raise ValueError(
                    f"axes={settings.axes!r} does not have one letter for each axis of the shape {tuple(lent.shape)}."
                )
            settings = settings._replace(axes="")
        plan = plan_for(lent.type, lent.shape, lent.strides, source.gpu is not None, is_edit)
        return Request(name, step, source, plan, _last_words(settings, name), is_edit, is_edit)

    def _send(self, request: Request, may_start: bool) -> Optional[tuple[Link, Frame]]:
        """Waits for a slot where the frame must not be dropped."""
        attempts_while_idle = 0
        while True:
            with self._lock:
                link = self._connected(may_start or not self._has_tried_window)
                if link is not None:
                    request.is_kept = request.is_kept or link.channel.is_recorder
                    with request.source.gpu or contextlib.nullcontext():
                        frame = link.send(request)
                    if frame is not None:
                        return link, frame
                    attempts_while_idle += not link.is_busy()
                if link is None or not request.is_kept:
                    self._count_drop()
                    return None
                if attempts_while_idle > 10_000:
                    raise OSError("No shared memory could be handed to Texelbench.")
            time.sleep(_SECONDS_OF_PAUSE)

    def _await_taken(self, link: Link, frame: Frame, seconds_of_pause: float) -> bool:
        while True:
            with self._lock:
                link.channel.read()
                if link.is_taken(frame):
                    return True
                if not link.channel.is_open:
                    return False
                if frame.gpu is not None and frame.gpu.has_failed():
                    raise DriverError("A kernel of the program has failed.")
            time.sleep(seconds_of_pause)

    def _count_drop(self) -> None:
        with self._lock:
            if self._link is None:
                self._dropped += 1
            else:
                self._link.count_call()

    def _current_link(self) -> Optional[Link]:
        link = self._link
        if link is not None:
            link.read_messages()
            if not link.channel.is_open:
                self._link, self._dropped = None, link.dropped()
                link.channel.close()
                self._retired.append(link)
                if link.channel.is_refused:
                    self._refused_by = link.channel.identity
                else:
                    note("Texelbench has closed. Tensors are dropped until it is open again.")
        return self._link

    def _connected(self, may_start: bool) -> Optional[Link]:
        link = self._current_link()
        if (link is not None and not self._retired) or (not may_start and time.monotonic() < self._next_attempt):
            return link
        self._next_attempt = time.monotonic() + _SECONDS_BETWEEN_ATTEMPTS
        for old in [each for each in self._retired if each.can_be_freed()]:
            self._retired.remove(old)
            old.free()
        if link is not None:
            return link

        self._has_tried_window = True
        channel = Channel.connect()
        if channel is None and may_start:
            from ._window import start_window  # Its imports would double the time of ours.

            channel = start_window()
        if channel is None:
            return None
        if channel.identity == self._refused_by:
            channel.close()
            return None
        self._link = Link(channel, self._dropped, may_wait=may_start or channel.is_recorder)
        if not self._has_connected and "multiprocessing.util" in sys.modules:
            # Its children end without atexit.
            sys.modules["multiprocessing.util"].Finalize(None, self.finish, exitpriority=0)
        self._has_connected = True
        return self._current_link()


client = Client()
os.register_at_fork(after_in_child=client.restart_after_fork)
atexit.register(client.finish)
