"""The stand-in driver of tests/standin, which these variables steer:

    STANDIN_VERSION=12020          the driver's CUDA version
    STANDIN_HIDE=cuCtxRecordEvent  functions that it lacks, of those that Front.cpp lists
    STANDIN_MOST_PINNED=0          the most bytes that it pins at once
    STANDIN_CAPABILITY=61          the compute capability of its own card

As a script, it runs a command with the stand-in in front of the machine's real driver:

    STANDIN_MOST_PINNED=0 python3 tests/cli/standin.py build/release/bin/tst_conformance
"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def environment(*folders, **settings):
    """Ours, with these folders searched first for libraries, and the settings by their names in lower case."""
    path = [*map(str, folders), *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]
    return os.environ | {"LD_LIBRARY_PATH": ":".join(path)} | {f"STANDIN_{name.upper()}": str(value) for name, value in settings.items()}


def over_real_driver(programs, scratch, **settings):
    """`programs` is the build's bin folder, and `scratch` a folder that outlasts the command."""
    script = "import ctypes; ctypes.CDLL('libcuda.so.1'); print(open('/proc/self/maps').read())"
    real = next(word for word in subprocess.check_output([sys.executable, "-c", script], text=True).split() if "/libcuda.so" in word)
    assert (Path(programs) / "standin/libcuda.so.1").exists(), "build the target standin-driver"
    (Path(scratch) / "libcuda-behind.so").symlink_to(real)
    return environment(scratch, Path(programs) / "standin", **settings)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        built = Path(os.environ.get("TEXELBENCH_CLI", sys.argv[1])).resolve().parent
        sys.exit(subprocess.call(sys.argv[1:], env=over_real_driver(built, folder)))
