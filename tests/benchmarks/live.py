"""What tb.show costs a PyTorch program, beside t.cpu(). It starts a window of its own, off the screen.

    python3 tests/benchmarks/live.py build/release/bin/texelbench
"""
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch

CLIENT = str(Path(__file__).resolve().parents[2] / "app/clients/python")
sys.path.insert(0, CLIENT)
misses = []


def stay_busy():
    end = time.perf_counter() + 0.015
    while time.perf_counter() < end:
        pass


# What the program has done just before. After a sleep, any call finds the processor's caches cold.
PAUSES = {"back to back": lambda: None, "after 15 ms of work": stay_busy, "after 15 ms of sleep": lambda: time.sleep(0.015)}


def seconds_of(work, times, pause=lambda: None):
    found = []
    for _ in range(times):
        torch.cuda.synchronize()
        pause()
        start = time.perf_counter()
        work()
        found.append(time.perf_counter() - start)
    return found


def report(name, seconds):
    print(f"{name}: median {statistics.median(seconds) * 1e6:.1f} us, at most {max(seconds) * 1e6:.1f}", flush=True)
    return statistics.median(seconds)


def measure_steps(tb, image):
    a = torch.randn(4096, 4096, device="cuda", dtype=torch.bfloat16)
    b = torch.empty_like(a)

    def mean_step(products, shows, waits, steps=200):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(steps):
            for _ in range(products):
                torch.mm(a, a, out=b)
            if shows:
                tb.show(image, "image")
            if waits:
                torch.cuda.synchronize()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) / steps

    products = round(0.015 / mean_step(50, False, True) * 50)
    for waits in [True, False]:
        before = tb.dropped()
        plain, shown = (statistics.median(each) for each in zip(*([mean_step(products, shows, waits) for shows in [False, True]] for _ in range(3))))
        print(f"A step that {'waits for' if waits else 'runs ahead of'} the GPU: {plain * 1e3:.2f} ms, and {shown * 1e3:.2f} with tb.show, "
              f"{(shown / plain - 1) * 100:.1f}% more; {tb.dropped() - before} of 600 dropped", flush=True)
        if shown > 1.04 * plain:
            misses.append("a step")


def measure():
    import texelbench as tb

    print(torch.cuda.get_device_name())
    image = torch.rand(2160, 3840, 4, device="cuda")
    report("The first call", seconds_of(lambda: tb.show(image, "image"), 1))
    time.sleep(2)
    to_host = report("t.cpu()", seconds_of(image.cpu, 10))
    other = torch.empty_like(image)
    for name, pause in PAUSES.items():
        call = report(f"The call, {name}", seconds_of(lambda: tb.show(image, "image"), 100, pause))
        report("  PyTorch's own copy_", seconds_of(lambda: other.copy_(image), 30, pause))
        copy = report("  Until the copy has finished", seconds_of(lambda: (tb.show(image, "image"), torch.cuda.synchronize()), 100, pause))
        print(f"  That is {to_host / copy:.0f} times as fast as t.cpu()")
        if "sleep" not in name and (call > 100e-6 or to_host < 200 * copy):
            misses.append(f"the call {name}")
    measure_steps(tb, image)
    script = "import timeit; print(timeit.timeit('tb.show(1)', 'import texelbench as tb'))"
    off = float(subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"TEXELBENCH_LIVE": "off", "PYTHONPATH": CLIENT}))
    print(f"A call that is turned off: {off:.2f} us")
    if off > 1:
        misses.append("a call that is turned off")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update({f"XDG_{kind}": folder for kind in ["RUNTIME_DIR", "CONFIG_HOME", "STATE_HOME"]}, QT_QPA_PLATFORM="offscreen")
        with subprocess.Popen([sys.argv[1]]) as window:
            try:
                while not Path(folder, "texelbench/window").exists():
                    time.sleep(0.1)
                measure()
            finally:
                window.kill()
    sys.exit(f"Missed: {', '.join(misses)}" if misses else 0)
