"""Fitting the decoder on dev."""

from collections.abc import Sequence

import numpy as np

from kpe_cli.model.decode import Decoder, ScoredSpan, likeliest_first, logit
from kpe_cli.record import Document, distinct_spans

# Pulls the correction towards none, which matters only when dev is a handful of documents.
_PRIOR_STRENGTH = 5.0
_NEWTON_STEPS = 25
_THRESHOLD_RANGE = (0.05, 0.5)


def fit_to_gold(
    documents: Sequence[Document], spans: Sequence[Sequence[ScoredSpan]], by_path: bool = False
) -> tuple[Decoder, float]:
    """The decoder that suits these uncalibrated spans, and the span F1 that it gives."""
    probabilities, correct, gold = [], [], 0
    for document, found in zip(documents, spans, strict=True):
        truth = distinct_spans(document.gold)
        gold += len(truth)
        for span in likeliest_first(found, len(document.tokens)):
            probabilities.append(span.score)
            correct.append(document.character_span((span.start, span.end)) in truth)
    decoder = Decoder() if by_path else fit_decoder(probabilities, correct, gold)
    kept = [
        hit
        for value, hit in zip(probabilities, correct, strict=True)
        if by_path or decoder.calibrate(value) >= decoder.threshold
    ]
    return decoder, 2 * sum(kept) / max(1, len(kept) + gold)


def fit_decoder(probabilities: Sequence[float], correct: Sequence[bool], gold: int) -> Decoder:
    """Calibrate by Platt's method, then set the threshold with the best expected F1.

    The best threshold for the F1 that dev happens to give is far noisier.
    """
    if not probabilities:
        return Decoder()
    slope, intercept = _logistic_fit(probabilities, correct)
    calibrated = np.sort([Decoder(slope, intercept).calibrate(value) for value in probabilities])[::-1]
    expected_f1 = 2 * np.cumsum(calibrated) / (np.arange(1, len(calibrated) + 1) + gold)
    # One more span raises F1 exactly when its chance is above half of that F1.
    threshold = np.clip(expected_f1.max() / 2, *_THRESHOLD_RANGE)
    return Decoder(round(slope, 4), round(intercept, 4), round(float(threshold), 4))


def _logistic_fit(probabilities: Sequence[float], correct: Sequence[bool]) -> tuple[float, float]:
    inputs = np.array([(logit(value), 1) for value in probabilities])
    targets, identity = np.array(correct, float), np.array([1.0, 0.0])

    def cost(weights: np.ndarray) -> float:
        scores = inputs @ weights
        misfit = (np.logaddexp(0, scores) - targets * scores).sum()
        return float(misfit + _PRIOR_STRENGTH / 2 * ((weights - identity) ** 2).sum())

    weights = identity
    for _ in range(_NEWTON_STEPS):
        fitted = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        gradient = inputs.T @ (fitted - targets) + _PRIOR_STRENGTH * (weights - identity)
        curvature = (inputs.T * fitted * (1 - fitted)) @ inputs + _PRIOR_STRENGTH * np.eye(2)
        step = np.linalg.solve(curvature, gradient)
        # Far from the optimum a full step can overshoot.
        weights = min((weights - step / 2**halvings for halvings in range(8)), key=cost)
    # A slope of zero or less would undo the ranking.
    return max(float(weights[0]), 0.05), float(weights[1])
