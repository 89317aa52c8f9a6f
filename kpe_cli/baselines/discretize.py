"""Cutting a numeric feature into intervals, by Fayyad and Irani's minimum description length rule."""

import math

import numpy as np
from numpy.typing import NDArray


def cut_points(values: NDArray[np.float64], labels: NDArray[np.bool_]) -> list[float]:
    order = np.argsort(values, kind="stable")
    return _cuts(values[order], labels[order])


def _cuts(values: NDArray[np.float64], labels: NDArray[np.bool_]) -> list[float]:
    count = len(values)
    places = np.flatnonzero(np.diff(values)) + 1
    if not len(places):
        return []
    positives = np.cumsum(labels)
    whole = float(_entropy(positives[-1:] / count)[0])
    left = _entropy(positives[places - 1] / places)
    right = _entropy((positives[-1] - positives[places - 1]) / (count - places))
    gains = whole - (places * left + (count - places) * right) / count
    best = int(gains.argmax())
    # With two classes, a part holds both exactly when its entropy is not zero, so k times entropy is twice it.
    cost = math.log2(count - 1) + math.log2(3**2 - 2) - 2 * (whole - left[best] - right[best])
    if gains[best] * count <= cost:
        return []
    place = places[best]
    middle = float(values[place - 1] + values[place]) / 2
    return [*_cuts(values[:place], labels[:place]), middle, *_cuts(values[place:], labels[place:])]


def _entropy(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    both = np.stack([shares, 1 - shares])
    return np.asarray(-(both * np.log2(np.where(both > 0, both, 1))).sum(axis=0))
