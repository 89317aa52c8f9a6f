"""Cutting an input into blocks, and sharing the blocks among jobs.

A network's rounding depends on what else is in its batch. So no batch crosses a block's edge, and blocks depend on
the input alone: a shard then gets the very numbers that the whole run gets.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from kpe_cli.errors import UsageError

T = TypeVar("T")

_BLOCK_BYTES = 300_000
_BLOCK_ITEMS = 256
# Blocks grow with what came before: the first results come at once, and a short input still divides evenly.
_GROWTH = 8


def in_blocks(items: Iterable[T], size: Callable[[T], int]) -> Iterator[list[T]]:
    block, filled, before = [], 0, 0
    for item in items:
        block.append(item)
        filled += size(item)
        if filled >= _BLOCK_BYTES or len(block) >= min(1 + before // _GROWTH, _BLOCK_ITEMS):
            yield block
            block, filled, before = [], 0, before + len(block)
    if block:
        yield block


@dataclass(frozen=True)
class Shard:
    """One of `count` stretches of about equal size. In order, they are the whole input."""

    index: int
    count: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
        if not found or int(found[1]) >= int(found[2]):
            raise UsageError(f"--shard takes I/N with I from 0 to N-1, such as 0/8, not {text!r}")
        return cls(int(found[1]), int(found[2]))

    def select(self, blocks: Iterable[list[T]], size: Callable[[T], int], total: int) -> Iterator[list[T]]:
        """The blocks whose middle lies in this stretch."""
        start = 0
        for block in blocks:
            end = start + sum(map(size, block))
            owner = min((start + end) * self.count // (2 * max(1, total)), self.count - 1)
            if owner > self.index:
                return
            if owner == self.index:
                yield block
            start = end
