"""Precision, recall and F1 from per-document counts, with intervals and a paired test."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kpe_cli.scoring.rules import Average

Numbers = NDArray[np.float64]
"""Counts have a row a document, and columns for correct, predicted and gold."""

_SEED = 12345
_INTERVAL_PERCENTILES = (2.5, 97.5)


def _ratio(above: Numbers, below: Numbers) -> Numbers:
    return np.asarray(np.divide(above, below, out=np.zeros_like(above), where=below > 0))


def _ratios(counts: Numbers) -> Numbers:
    correct, predicted, gold = counts.T
    return np.stack([_ratio(correct, predicted), _ratio(correct, gold), _ratio(2 * correct, predicted + gold)], axis=-1)


def measure(counts: Numbers, average: Average) -> Numbers:
    """Precision, recall and F1."""
    if average == "micro":
        return np.asarray(_ratios(counts.sum(axis=0, keepdims=True))[0])
    scored = counts[counts[:, 2] > 0] if average == "macro" else counts
    precision, recall, f1 = _ratios(scored).sum(axis=0) / max(1, len(scored))
    if average == "f1-of-means" and f1:
        f1 = 2 * precision * recall / (precision + recall)
    return np.array([precision, recall, f1])


def f1_interval(counts: Numbers, average: Average, samples: int) -> list[float]:
    """The 95% percentile bootstrap interval, resampling documents."""
    return _interval([_f1(counts[rows], average) for rows in _resamples(len(counts), samples)])


def paired_test(ours: Numbers, theirs: Numbers, average: Average, samples: int) -> dict[str, object]:
    """The difference in F1, its bootstrap interval, and a two-sided p-value by approximate randomisation."""

    def difference(first: Numbers, second: Numbers) -> float:
        return _f1(first, average) - _f1(second, average)

    observed = difference(ours, theirs)
    generator = np.random.default_rng(_SEED)
    swaps = (generator.random((len(ours), 1)) < 0.5 for _ in range(samples))
    shuffled = (difference(np.where(swap, theirs, ours), np.where(swap, ours, theirs)) for swap in swaps)
    as_large = sum(abs(value) >= abs(observed) - 1e-12 for value in shuffled)
    return {
        "f1": _f1(theirs, average),
        "difference": observed,
        "interval": _interval([difference(ours[rows], theirs[rows]) for rows in _resamples(len(ours), samples)]),
        "p_value": (as_large + 1) / (samples + 1),
    }


def _f1(counts: Numbers, average: Average) -> float:
    return float(measure(counts, average)[2])


def _resamples(documents: int, samples: int) -> Iterator[NDArray[np.int64]]:
    generator = np.random.default_rng(_SEED)
    return (generator.integers(documents, size=documents) for _ in range(samples))


def _interval(values: list[float]) -> list[float]:
    return [float(value) for value in np.percentile(values, _INTERVAL_PERCENTILES)]
