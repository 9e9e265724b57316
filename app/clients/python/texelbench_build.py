"""Builds the package for pip, by PEP 517. With no build tool to fetch, it installs on a GPU server without a network."""

from __future__ import annotations

import base64
import hashlib
import io
import runpy
import tarfile
import zipfile
from pathlib import Path

_HERE = Path(__file__).resolve().parent
_VERSION = runpy.run_path(str(_HERE / "texelbench/_version.py"))["__version__"]
_STEM = f"texelbench-{_VERSION}"
_METADATA = f"""Metadata-Version: 2.1
Name: texelbench
Version: {_VERSION}
Summary: Shows the tensors of a running program in Texelbench
License: MIT
Requires-Python: >=3.9
""".encode()
_WHEEL = b"Wheel-Version: 1.0\nGenerator: texelbench\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def _files(*patterns: str) -> dict[str, bytes]:
    paths = sorted(
        path for pattern in ("texelbench/*.py", "texelbench/py.typed", *patterns) for path in _HERE.glob(pattern)
    )
    return {path.relative_to(_HERE).as_posix(): path.read_bytes() for path in paths}


def _write_wheel(folder: str, files: dict[str, bytes]) -> str:
    name, record = f"{_STEM}-py3-none-any.whl", f"{_STEM}.dist-info/RECORD"
    files = {**files, f"{_STEM}.dist-info/METADATA": _METADATA, f"{_STEM}.dist-info/WHEEL": _WHEEL}
    lines = []
    for path, contents in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).decode().rstrip("=")
        lines.append(f"{path},sha256={digest},{len(contents)}\n")
    with zipfile.ZipFile(Path(folder, name), "w") as wheel:
        for path, contents in {**files, record: "".join([*lines, f"{record},,\n"]).encode()}.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _write_wheel(wheel_directory, _files())


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return _write_wheel(wheel_directory, {"texelbench.pth": bytes(_HERE) + b"\n"})


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    with tarfile.open(Path(sdist_directory, f"{_STEM}.tar.gz"), "w:gz") as archive:
        for path, contents in {**_files("pyproject.toml", Path(__file__).name), "PKG-INFO": _METADATA}.items():
            entry = tarfile.TarInfo(f"{_STEM}/{path}")
            entry.size = len(contents)
            archive.addfile(entry, io.BytesIO(contents))
    return f"{_STEM}.tar.gz"
