"""Progress on standard error: live on a terminal, a plain line now and then in a job log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress(verb: str, quiet: bool = False) -> Iterator[Callable[[int], None]]:
    """Yields a function that counts documents. `quiet` is for when the results themselves fill the screen."""
    started = last_line = time.monotonic()
    done = 0
    status = None
    if sys.stderr.isatty() and not quiet:
        from rich.console import Console
        from rich.live import Live

        status = Live(console=Console(stderr=True), transient=True, redirect_stdout=False)

    def advance(count: int) -> None:
        nonlocal done, last_line
        done += count
        now = time.monotonic()
        message = f"{verb} {done:,} documents ({done / max(now - started, 1e-3):,.1f} a second)"
        if status:
            status.update(message)
            status.start()
        elif not quiet and now - last_line >= _SECONDS_BETWEEN_LINES:
            log.info(message)
            last_line = now

    try:
        yield advance
    finally:
        if status:
            status.stop()
