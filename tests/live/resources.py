"""What a process holds, for the tests that look for leaks."""
import os
from pathlib import Path


def resident_pages(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1])


def pooled_threads(pid):
    return sum(name.read_text() == "Thread (pooled)\n" for name in Path(f"/proc/{pid}/task").glob("*/comm"))


def descriptors(pid):
    """Leaves out the one that each of Qt's pooled threads has. Qt paints with those, and starts them as it needs them, up to one for each core."""
    threads = pooled_threads(pid)
    # The journals have one more.
    assert threads <= os.cpu_count() + 1, f"{threads} pooled threads"
    return len(os.listdir(f"/proc/{pid}/fd")) - threads
