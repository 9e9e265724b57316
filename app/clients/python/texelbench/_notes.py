"""Remarks for the user. They are no warnings, which a program can turn into exceptions."""

import contextlib
import sys

_MOST_NOTES = 100
_said: set[str] = set()


def note(text: str) -> None:
    """Prints each text once."""
    if text in _said or len(_said) >= _MOST_NOTES or sys.stderr is None:
        return
    _said.add(text)
    with contextlib.suppress(OSError, ValueError):
        print(f"texelbench: {text}", file=sys.stderr, flush=True)
