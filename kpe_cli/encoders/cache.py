"""The vector cache: immutable `.npy` shards, each with an index beside it.

Both appear by rename, the index last, so writers on a shared file system need no lock.
"""

import hashlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kpe_cli.errors import KpeError
from kpe_cli.files import replacing

Vectors = NDArray[np.float16]

CACHE_VERSION = 1
_INDEX_SUFFIX = ".index.npy"
_INDEX_ROW = np.dtype([("key", "S32"), ("start", "<u4"), ("end", "<u4")])
_OPEN_SHARDS = 64


class VectorsMissing(KpeError):
    """The cache cannot give a document's vectors."""


class VectorCache:
    """The vectors of one encoder with one set of settings."""

    def __init__(self, root: Path, fingerprint: str) -> None:
        self.folder = root / f"vectors-v{CACHE_VERSION}" / fingerprint
        self._shards: list[str] = []
        self._rows = np.empty(0, _INDEX_ROW)
        self._shard_of = np.empty(0, np.uint32)
        self._open = lru_cache(_OPEN_SHARDS)(self._open_shard)
        self.refresh()

    def refresh(self) -> None:
        """Take in the shards that have appeared since."""
        names = {path.name.removesuffix(_INDEX_SUFFIX) for path in self.folder.glob(f"*{_INDEX_SUFFIX}")}
        new = {name: index for name in sorted(names.difference(self._shards)) if len(index := self._index(name))}
        if not new:
            return
        rows = np.concatenate(list(new.values()))
        numbers = np.arange(len(self._shards), len(self._shards) + len(new))
        shard_of = np.repeat(numbers, [len(index) for index in new.values()])
        order = np.argsort(rows["key"])
        places = np.searchsorted(self._keys, rows["key"][order]) if self._shards else 0
        self._rows = np.insert(self._rows, places, rows[order])
        self._shard_of = np.insert(self._shard_of, places, shard_of[order])
        self._keys: NDArray[np.bytes_] = np.ascontiguousarray(self._rows["key"])
        self._shards += new

    def __contains__(self, key: str) -> bool:
        try:
            self._find(key)
        except VectorsMissing:
            return False
        return True

    def get(self, key: str) -> Vectors:
        """A memory-mapped view. An earlier stage of the same pipe may only just have written it."""
        if key not in self:
            self.refresh()
        return self._find(key)

    def add(self, vectors: Mapping[str, Vectors]) -> None:
        ends = np.cumsum([len(rows) for rows in vectors.values()])
        index = np.array(list(zip(vectors, [0, *ends[:-1]], ends, strict=True)), _INDEX_ROW)
        # Named by content, so that writers who do the same work write the same file.
        name = hashlib.sha256(index.tobytes()).hexdigest()[:24]
        with replacing(self.folder / f"{name}.npy") as stream:
            np.save(stream, np.concatenate(list(vectors.values())))
        with replacing(self.folder / f"{name}{_INDEX_SUFFIX}") as stream:
            np.save(stream, index)
        self._open.cache_clear()
        self.refresh()

    def _find(self, key: str) -> Vectors:
        problem = f"its vectors are not in the cache {self.folder.parent.parent}"
        wanted = key.encode()
        place = int(np.searchsorted(self._keys, wanted)) if self._shards else 0
        while place < len(self._rows) and self._keys[place] == wanted:
            path = self.folder / f"{self._shards[self._shard_of[place]]}.npy"
            _, start, end = self._rows[place]
            shard = self._open(path)
            if shard is not None and end <= len(shard):
                return shard[start:end]
            problem = f"the cache shard {path} is {'damaged' if path.exists() else 'missing'}"
            place += 1
        raise VectorsMissing(problem)

    def _index(self, name: str) -> NDArray[np.void]:
        """An unreadable index lists nothing, so that `embed` computes its documents again."""
        try:
            index: NDArray[np.void] = np.load(self.folder / f"{name}{_INDEX_SUFFIX}")
        except (FileNotFoundError, ValueError, EOFError):
            return np.empty(0, _INDEX_ROW)
        return index if index.dtype == _INDEX_ROW else np.empty(0, _INDEX_ROW)

    @staticmethod
    def _open_shard(path: Path) -> Vectors | None:
        try:
            shard: Vectors = np.load(path, mmap_mode="r")
        except (FileNotFoundError, ValueError, EOFError):
            return None
        return np.asarray(shard) if shard.ndim == 2 and shard.dtype == np.float16 else None
