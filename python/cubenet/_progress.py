"""Showing how far a long call has come, and what it noted."""

import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from ._errors import Note

Progress = Callable[[float], object]
QUIET_SECONDS = 1.0


@contextmanager
def shown(progress: bool | Progress = True) -> Iterator[Progress]:
    """Gives the function that hears the share that is done. True writes it to standard error."""
    if callable(progress):
        yield progress
        return
    started, line, due = time.monotonic(), "", QUIET_SECONDS
    can_rewrite = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())

    def show(share: float) -> None:
        nonlocal line, due
        seconds = time.monotonic() - started
        text = f"cubenet: {share:.0%} after {seconds:.0f} s"
        if not progress or seconds < due or text == line:
            return
        if can_rewrite:
            print(f"\r{text:{len(line)}}", end="", file=sys.stderr, flush=True)
            line = text
        else:
            # A log keeps every line, so it gets one each time that the wait has doubled.
            print(text, file=sys.stderr, flush=True)
            due = 2 * seconds

    try:
        yield show
    finally:
        if line:
            print(f"\r{'':{len(line)}}\r", end="", file=sys.stderr, flush=True)


def warn(notes: Iterable[str]) -> None:
    """Warns of each note, at the line that called the package."""
    for note in notes:
        warnings.warn(note.removeprefix("note: "), Note, stacklevel=3)
