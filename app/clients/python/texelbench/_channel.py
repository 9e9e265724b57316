"""The socket to a window or a recorder. docs/live-protocol.md has its messages."""

from __future__ import annotations

import array
import os
import select
import socket
import struct
import sys
import time
from typing import Callable, Optional

from ._notes import note
from ._version import __version__

PROTOCOL_VERSION = 1
_IMPORTED_BY = os.getpid()


def socket_folder() -> str:
    runtime = os.environ.get("XDG_RUNTIME_DIR", "")
    if os.path.isdir(runtime) and os.stat(runtime).st_uid == os.geteuid():
        return os.path.join(runtime, "texelbench")
    return f"/tmp/texelbench-{os.geteuid()}"


def _run() -> int:
    """The same number for a program and its children, whether they were forked or spawned."""
    parent = getattr(sys.modules.get("multiprocessing"), "parent_process", lambda: None)()
    return _IMPORTED_BY if parent is None else int(parent.pid)


def _process_label() -> str:
    parts = []
    for rank, size in (
        ("RANK", "WORLD_SIZE"),
        ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        ("SLURM_PROCID", "SLURM_NTASKS"),
    ):
        if rank in os.environ and os.environ.get(size) != "1":
            parts.append(f"rank {os.environ[rank][:16]}")
            break
    worker = getattr(sys.modules.get("torch.utils.data"), "get_worker_info", lambda: None)()
    return ", ".join(parts if worker is None else [*parts, f"worker {worker.id}"])


class Channel:
    """No call waits, except await_answer."""

    def __init__(self, connection: socket.socket, path: str) -> None:
        status = os.stat(path)
        self.identity = (status.st_ino, status.st_ctime_ns)
        self.is_recorder = os.path.basename(path).startswith("recorder")
        self.is_open = True
        self.is_welcome = False
        self.is_refused = False
        # By the UUIDs of GPUs. None while the answer is outstanding.
        self.shares: dict[str, Optional[bool]] = {}
        self._socket = connection
        self._poll = select.poll()
        self._poll.register(connection, select.POLLIN)

    @staticmethod
    def connect() -> Optional[Channel]:
        """To a recorder, or else to a window. None where neither listens."""
        named = os.environ.get("TEXELBENCH_SOCKET")
        for path in [named] if named else [os.path.join(socket_folder(), name) for name in ("recorder", "window")]:
            connection = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            connection.setblocking(False)
            try:
                connection.connect(path)
                _, user, _ = struct.unpack("iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
                if user == os.geteuid():
                    connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 20)
                    return Channel(connection, path)
                note(f"{path} belongs to another user, and gets nothing.")
            except OSError:
                pass
            connection.close()
        return None

    def greet(self, board: int) -> None:
        script = os.path.basename(sys.argv[0]) if sys.argv else ""
        command = "python" if script in ("", "-", "-c") else script[:100]
        self.send("texelbench", PROTOCOL_VERSION, __version__, command, _process_label(), _run(), descriptor=board)

    def send(self, *words: object, descriptor: Optional[int] = None) -> bool:
        """False where it was not sent."""
        text = "".join(f"{word}\0" for word in words).encode(errors="replace")
        rights = [] if descriptor is None else [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [descriptor]))]
        try:
            self._socket.sendmsg([text], rights, socket.MSG_NOSIGNAL)
        except OSError:
            return False
        return True

    def read(self) -> None:
        while self.is_open and self._poll.poll(0):
            try:
                verb, *words = self._socket.recv(4096).decode(errors="replace").split("\0")
            except ConnectionResetError:
                continue  # It comes once, ahead of the peer's last words.
            except OSError:
                verb, words = "", []
            self._take(verb, words)

    def _take(self, verb: str, words: list[str]) -> None:
        if verb == "welcome":
            self.is_welcome = True
            if words[0] != __version__:
                note(
                    f"This package has version {__version__} and Texelbench has version {words[0]}. Update the older one."
                )
        elif verb in ("shares", "cannot"):
            self.shares[words[0]] = verb == "shares"
            if verb == "cannot":
                note(
                    f"GPU tensors go through host memory, which is slower, because the GPU cannot be shared. {words[1]}"
                )
        elif verb == "refused":
            self.is_refused = True
            note(f"Texelbench has ended the connection. {words[0]}")
        elif not verb:
            self.is_open = False

    def await_answer(self, has_come: Callable[[], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.is_open and not has_come() and time.monotonic() < deadline:
            self._poll.poll(10)
            self.read()

    def close(self) -> None:
        self.is_open = False
        self._socket.close()
