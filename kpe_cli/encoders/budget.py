"""Batches that shrink when the GPU runs out of memory."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import torch

from kpe_cli.errors import KpeError

log = logging.getLogger(__name__)
T = TypeVar("T")
R = TypeVar("R")


@dataclass
class Budget:
    positions: int
    """The most that a batch may hold once padded."""

    def fits(self, length: int) -> int:
        return max(1, self.positions // max(1, length))

    def map(
        self, work: Callable[[list[T]], R], items: Iterable[T], length: Callable[[T], int]
    ) -> Iterator[tuple[list[T], R]]:
        """Each batch with its result. Batches are of similar length, longest first."""
        ordered, done = sorted(items, key=length, reverse=True), 0
        while done < len(ordered):
            batch = ordered[done : done + self.fits(length(ordered[done]))]
            try:
                result = work(batch)
            except torch.OutOfMemoryError:
                self.shrink(len(batch), length(batch[0]))
            else:
                done += len(batch)
                yield batch, result

    def shrink(self, count: int, length: int) -> None:
        """To half of the batch that did not fit."""
        if count == 1:
            raise KpeError(f"the GPU has too little memory for one passage of {length} tokens; use --device cpu")
        self.positions = count // 2 * length
        log.warning("the GPU ran out of memory, so batches shrink to %d tokens", self.positions)
