"""Small tools for streams of documents."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def peek(items: Iterable[T]) -> tuple[T | None, Iterator[T]]:
    """The first item, and the stream with that item still in it."""
    stream = iter(items)
    head = list(itertools.islice(stream, 1))
    return (head[0] if head else None), itertools.chain(head, stream)


def chunks(items: Iterable[T], size: Callable[[T], int], budget: int) -> Iterator[list[T]]:
    """Runs of items, each closed as soon as it fills the budget."""
    chunk, total = [], 0
    for item in items:
        chunk.append(item)
        total += size(item)
        if total >= budget:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk
