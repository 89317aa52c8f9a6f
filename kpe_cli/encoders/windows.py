"""Overlapping windows over a text that is longer than an encoder takes."""

import math
from typing import NamedTuple


class Window(NamedTuple):
    """The encoder reads `start` to `end`; its output is kept from `keep_start` to `keep_end`."""

    start: int
    end: int
    keep_start: int
    keep_end: int

    @property
    def kept(self) -> slice:
        return slice(self.keep_start, self.keep_end)

    @property
    def kept_within(self) -> slice:
        """The kept part, counted from the window's start."""
        return slice(self.keep_start - self.start, self.keep_end - self.start)


def windows(length: int, size: int) -> list[Window]:
    """The fewest windows that overlap by a quarter of `size`, evened out. Kept parts tile the text."""
    if length <= size:
        return [Window(0, length, 0, length)] if length else []
    margin = size // 8
    count = math.ceil((length - 2 * margin) / (size - 2 * margin))
    cuts = [margin + (length - 2 * margin) * index // count for index in range(count + 1)]
    return [
        Window(
            cuts[index] - margin,
            cuts[index + 1] + margin,
            cuts[index] if index else 0,
            cuts[index + 1] if index < count - 1 else length,
        )
        for index in range(count)
    ]
