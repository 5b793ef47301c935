"""Nearest passages by vector, in FAISS: exact while that is fast, then inverted lists tuned for recall."""

import math
import os
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import faiss
import numpy as np
from numpy.typing import NDArray

from doc2dial.retrieval.index.hits import Hit, first_id, hit
from doc2dial.retrieval.passages import Vectors

EXACT_UP_TO = 50_000
_RETRAIN_AT_FACTOR = 2  # by which the index has grown or shrunk
_POINTS_A_LIST = 40
_PROBES = 300
_NEIGHBOURS = 10
_TUNED_RECALL = 0.99
_MARGIN = 4  # real questions stray further from the passages than the probes do
_GPU_LOCK = Lock()  # GPU indexes are not thread-safe, even for search
_GPU_MOST = 2048  # FAISS's limit on both results and lists searched


@dataclass(frozen=True, eq=False)
class VectorIndex:
    """Never changed once made, so searches need no lock. `counts` gives each document's passages, by key."""

    index: Any
    counts: Mapping[int, int]
    trained_on: int = 0

    @classmethod
    def load(cls, path: Path) -> "VectorIndex":
        if not path.exists():
            return cls(None, {})
        with np.load(path) as saved:
            index = faiss.deserialize_index(saved["index"]) if len(saved["index"]) else None
            return cls(index, dict(saved["counts"].tolist()), int(saved["trained_on"]))

    def save(self, path: Path, lock: AbstractContextManager[object]) -> None:
        """Written by Python, since FAISS cannot open every path on Windows, and swapped in whole under the lock."""
        draft = path.with_suffix(".draft")
        index = np.empty(0, np.uint8) if self.index is None else faiss.serialize_index(self.index)
        try:
            with draft.open("wb") as file:
                np.savez(file, index=index, counts=np.array(list(self.counts.items())), trained_on=self.trained_on)
                file.flush()
                os.fsync(file.fileno())
            with lock:
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

    def holding(self, keys: Collection[int], vectors_of: Callable[[int], Vectors]) -> "VectorIndex":
        """An index of exactly these documents."""
        added = {key: vectors_of(key) for key in sorted(keys) if key not in self.counts}
        counts = {key: len(added[key]) if key in added else self.counts[key] for key in sorted(keys)}
        total = sum(counts.values())
        if total == 0:
            return VectorIndex(None, counts)
        if self.index is None or not self._suits(total):
            return _build(counts, np.concatenate([added.pop(k) if k in added else vectors_of(k) for k in counts]))
        index: Any = faiss.clone_index(self.index)
        if removed := self.counts.keys() - counts.keys():
            index.remove_ids(_ids({key: self.counts[key] for key in removed}))
        if added:
            index.add_with_ids(np.concatenate(list(added.values())), _ids({key: counts[key] for key in added}))
        return VectorIndex(index, counts, self.trained_on)

    def search(self, vector: Vectors, limit: int, within: frozenset[int] | None) -> list[Hit]:
        if self.index is None:
            return []
        query = vector.reshape(1, -1)
        if within is not None:
            scores, ids = self.index.search(query, limit, params=self._exact_within(within))
        elif self._gpu_copy is not None and limit <= _GPU_MOST:
            with _GPU_LOCK:
                scores, ids = self._gpu_copy.search(query, limit)
        else:
            scores, ids = self.index.search(query, limit)
        return [
            hit(found, score) for found, score in zip(ids[0].tolist(), scores[0].tolist(), strict=True) if found >= 0
        ]

    def _suits(self, total: int) -> bool:
        if total <= EXACT_UP_TO:
            return not self.trained_on
        return self.trained_on / _RETRAIN_AT_FACTOR <= total <= self.trained_on * _RETRAIN_AT_FACTOR

    def _exact_within(self, keys: frozenset[int]) -> Any:
        selector = self._selector(keys)
        if self.trained_on:
            return faiss.SearchParametersIVF(sel=selector, nprobe=self.index.nlist)  # type: ignore[call-arg]
        return faiss.SearchParameters(sel=selector)  # type: ignore[call-arg]

    @cached_property
    def _selector(self) -> Callable[[frozenset[int]], Any]:
        counts = self.counts
        return lru_cache(maxsize=16)(lambda keys: faiss.IDSelectorBatch(_ids({k: counts.get(k, 0) for k in keys})))

    @cached_property
    def _gpu_copy(self) -> Any:
        """For unfiltered search only: GPU indexes ignore id selectors and cannot remove."""
        if faiss.get_num_gpus() == 0 or (self.trained_on and self.index.nprobe > _GPU_MOST):
            return None
        return faiss.index_cpu_to_gpus_list(self.index, gpus=[0])


def _ids(counts: Mapping[int, int]) -> NDArray[np.int64]:
    ranges = [first_id(key) + np.arange(count, dtype=np.int64) for key, count in counts.items()]
    return np.concatenate([np.empty(0, np.int64), *ranges])


def _build(counts: Mapping[int, int], vectors: Vectors) -> VectorIndex:
    total, dimensions = vectors.shape
    if total <= EXACT_UP_TO:
        index: Any = faiss.index_factory(dimensions, "IDMap2,Flat", faiss.METRIC_INNER_PRODUCT)
        index.add_with_ids(vectors, _ids(counts))
        return VectorIndex(index, counts)
    # Inverted lists take ids themselves; an id map around them is corrupted by removal.
    index = faiss.index_factory(dimensions, f"IVF{math.isqrt(total)},SQfp16", faiss.METRIC_INNER_PRODUCT)
    index.cp.max_points_per_centroid, index.cp.min_points_per_centroid = _POINTS_A_LIST, 1
    index.by_residual = False
    index.train(vectors)
    index.add_with_ids(vectors, _ids(counts))
    index.nprobe = _lists_to_search(index, vectors)
    return VectorIndex(index, counts, total)


def _lists_to_search(index: Any, vectors: Vectors) -> int:
    """How many of the nearest lists hold the true neighbours of a probe: like a question, it lies between passages."""
    probes = vectors[np.random.default_rng(0).integers(len(vectors), size=(_PROBES, 3))].mean(axis=1)
    _, neighbours = faiss.knn(probes, vectors, _NEIGHBOURS, faiss.METRIC_INNER_PRODUCT)
    _, homes = index.quantizer.search(vectors[neighbours.ravel()], 1)
    _, nearest = index.quantizer.search(probes, index.nlist)
    ranks = np.take_along_axis(nearest.argsort(axis=1), homes.reshape(neighbours.shape), axis=1)
    return min(_MARGIN * (int(np.quantile(ranks, _TUNED_RECALL)) + 1), int(index.nlist))
