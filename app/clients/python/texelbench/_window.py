"""Finds the installed program, and starts its window."""

from __future__ import annotations

import contextlib
import fcntl
import importlib.metadata
import json
import os
import select
import shutil
import stat
import subprocess
import time
import urllib.parse
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

from ._channel import Channel, socket_folder
from ._notes import note

_SECONDS_TO_START = 20
_BUILT = "build/release/bin/texelbench"


def _places() -> Iterator[Optional[str]]:
    # The package was installed with the program, or lies in a checkout.
    for folder in list(Path(__file__).resolve().parents)[4:5]:
        yield from (str(folder / "bin/texelbench"), str(folder / _BUILT))
    yield shutil.which("texelbench")
    # pip remembers the folder that it installed from.
    with contextlib.suppress(importlib.metadata.PackageNotFoundError, ValueError, KeyError):
        url = json.loads(importlib.metadata.distribution("texelbench").read_text("direct_url.json") or "")["url"]
        origin = Path(urllib.parse.unquote(urllib.parse.urlparse(url).path))
        for folder in [origin, *list(origin.parents)[2:3]] if url.startswith("file:") else []:
            yield from (str(folder / "bin/texelbench"), str(folder / _BUILT))


def _is_trusted(path: Optional[str]) -> bool:
    """A place that is only guessed may lie in a folder where others can write."""
    return (
        path is not None
        and os.path.isfile(path)
        and os.access(path, os.X_OK)
        and os.stat(path).st_uid in (0, os.geteuid())
    )


def find_program() -> Optional[str]:
    return os.environ.get("TEXELBENCH_PROGRAM") or next(filter(_is_trusted, _places()), shutil.which("texelbench"))


def _environment() -> dict[str, str]:
    """Without what a profiler has set, or OpenCV, whose Qt plugins do not suit the window's Qt."""
    return {
        name: value
        for name, value in os.environ.items()
        if name != "CUDA_INJECTION64_PATH" and not (name.startswith("QT_") and "cv2" in value)
    }


def _start(program: str, folder: str, deadline: float) -> Optional[Channel]:
    log = os.path.join(folder, "window.log")
    # The shell ends at once, so the window is no child for the program to wait for. Its end closes the pipe.
    command = ["/bin/sh", "-c", '"$0" 3>&1 >/dev/null 2>"$1" &', program, log]
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=_environment(),
        start_new_session=True,
    ) as shell:
        assert shell.stdout is not None
        poll = select.poll()
        poll.register(shell.stdout, 0)
        while time.monotonic() < deadline and not poll.poll(10):
            channel = Channel.connect()
            if channel is not None:
                return channel
    note(f"The window did not start. {log} has what {program} said.")
    return None


def start_window() -> Optional[Channel]:
    """Waits until it listens. Says why where it returns None."""
    if os.environ.get("TEXELBENCH_SOCKET"):
        note(f"Nothing is shown, because nobody listens at {os.environ['TEXELBENCH_SOCKET']}.")
        return None
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        note(
            "Nothing is shown, because there is no display. To record instead, run: texelbench-cli listen -o DIR -- PROGRAM"
        )
        return None
    program = find_program()
    if program is None:
        note(
            "Nothing is shown, because texelbench is not on the PATH. Open its window, or name it in TEXELBENCH_PROGRAM."
        )
        return None
    folder = socket_folder()
    with contextlib.suppress(FileExistsError):
        os.mkdir(folder, 0o700)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.geteuid() or status.st_mode & 0o077:
        note(f"Nothing is shown, because {folder} is not a folder that only you can enter.")
        return None

    # Of several processes that begin together, one starts the window.
    deadline = time.monotonic() + _SECONDS_TO_START
    with open(os.path.join(folder, "start.lock"), "wb") as lock:
        while time.monotonic() < deadline:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return Channel.connect() or _start(program, folder, deadline)
            time.sleep(0.01)
    return Channel.connect()
