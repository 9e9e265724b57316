"""How a program wants a tensor read and drawn."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple, Optional, get_args

Content = Literal["color", "data", "normal", "labels", "flow"]
ColorMap = Literal["none", "viridis", "inferno", "turbo", "coolwarm", "diverging"]
Scale = Literal["linear", "log", "symmetric"]

_MOST_STOPS = 64


def _choice(option: str, value: Optional[str], choices: object) -> str:
    if value is None:
        return ""
    if str(value).lower() not in get_args(choices):
        raise ValueError(f"{option}={value!r} is not one of {', '.join(get_args(choices))}.")
    return str(value).lower()


class Settings(NamedTuple):
    """As the words of a frame's description. What is not set is empty."""

    axes: str = ""
    content: str = ""
    colormap: str = ""
    scale: str = ""
    range: str = ""
    exposure: str = ""

    @staticmethod
    def checked(
        axes: Optional[str],
        content: Optional[str],
        colormap: Optional[str],
        scale: Optional[str],
        ends: Optional[tuple[float, float]],
        exposure: Optional[float],
    ) -> Settings:
        if axes is content is colormap is scale is None and ends is None and exposure is None:
            return _UNSET
        letters = "" if axes is None else str(axes).lower()
        roles = letters.replace("i", "")
        if letters and (roles.strip("nfdhwc") or len(set(roles)) < len(roles) or "w" not in roles):
            raise ValueError(
                f"axes={axes!r} needs one letter for each axis, out of i (stepped through), n (layers), f (faces), d, h, "
                "w and c, with w among them. Only i may repeat."
            )
        points = [] if ends is None else [float(end) for end in ends]
        if ends is not None and (len(points) != 2 or points[0] == points[1] or not all(map(math.isfinite, points))):
            raise ValueError(f"range={ends!r} needs two different finite numbers: the black and the white point.")
        if exposure is not None and not abs(float(exposure)) <= _MOST_STOPS:
            raise ValueError(f"exposure={exposure!r} is not between -{_MOST_STOPS} and {_MOST_STOPS} stops.")
        return Settings(
            letters,
            _choice("content", content, Content),
            _choice("colormap", colormap, ColorMap),
            _choice("scale", scale, Scale),
            ",".join(map(repr, points)),
            "" if exposure is None else repr(float(exposure)),
        )


_UNSET = Settings()
