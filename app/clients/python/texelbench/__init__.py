"""Shows the tensors of a running program in Texelbench, without a copy through the host.

    import texelbench as tb
    tb.show(x, "name")
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Optional

from ._client import client as _process
from ._notes import note as _note
from ._settings import ColorMap, Content, Scale
from ._settings import Settings as _Settings
from ._sources import UnsupportedType as _UnsupportedType
from ._version import __version__

__all__ = ["__version__", "dropped", "edit", "show"]


def show(
    x: object,
    name: Optional[str] = None,
    *,
    axes: Optional[str] = None,
    step: Optional[int] = None,
    wait: bool = False,
    content: Optional[Content] = None,
    colormap: Optional[ColorMap] = None,
    scale: Optional[Scale] = None,
    range: Optional[tuple[float, float]] = None,
    exposure: Optional[float] = None,
    stream: Optional[int] = None,
) -> None:
    """Copies `x` on the current stream, and returns at once. The program may change or free it straight afterwards.

    x: A PyTorch, CuPy, JAX or NumPy array; anything with DLPack, `__cuda_array_interface__` or the buffer protocol; a
        number; or a dict of those, whose items are shown as "name/key".
    name: The array of this name is updated in place.
    axes: A letter for each axis, as in "nchw". By default they are guessed.
    step: Its place in the plot. By default the calls for this name are counted from 0.
    wait: Return only when Texelbench has it. Otherwise it is dropped where Texelbench cannot keep up.
    content, colormap, scale, range, exposure: How it is drawn at first, and whenever they change.
    stream: The handle of the CUDA stream that works on `x`, where that is not its framework's current one.

    Raises TypeError for what is no array, and ValueError for a wrong setting. Nothing that Texelbench does raises.
    """
    if _process.is_off():
        return
    settings = _Settings.checked(axes, content, colormap, scale, range, exposure)
    if isinstance(x, Mapping):
        _show_items(x, "" if name is None else f"{name}/", settings, step, wait, stream)
    else:
        _process.show(x, "tensor" if name is None else str(name), settings, step, wait, stream)


def _show_items(
    items: Mapping[object, object],
    prefix: str,
    settings: _Settings,
    step: Optional[int],
    wait: bool,
    stream: Optional[int],
) -> None:
    for key, item in items.items():
        try:
            if isinstance(item, Mapping):
                _show_items(item, f"{prefix}{key}/", settings, step, wait, stream)
            else:
                _process.show(item, f"{prefix}{key}", settings, step, wait, stream, is_item=True)
        except _UnsupportedType as error:
            _note(f"The item {key!r} is left out. {error}")


def edit(
    x: object,
    name: str = "tensor",
    *,
    axes: Optional[str] = None,
    step: Optional[int] = None,
    content: Optional[Content] = None,
    colormap: Optional[ColorMap] = None,
    scale: Optional[Scale] = None,
    range: Optional[tuple[float, float]] = None,
    exposure: Optional[float] = None,
    stream: Optional[int] = None,
) -> bool:
    """Shows `x`, waits for Continue in the window, and writes the user's edits into `x` in place.

    Returns whether `x` has changed. After Ctrl+C, or where the window closes or cannot open, it is as it was.
    Raises ValueError, before it waits, for an array that cannot be written. The rest is as for `show`.
    """
    if _process.is_off():
        return False
    settings = _Settings.checked(axes, content, colormap, scale, range, exposure)
    return _process.edit(x, str(name), settings, step, stream)


def dropped() -> int:
    """How many of this process's tensors have not reached Texelbench, and no longer will."""
    return _process.dropped()
