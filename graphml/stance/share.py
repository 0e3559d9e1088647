"""The share of a post's replies that are for it, from a fallible reading of each.

Averaging probabilities pulls every total towards a half. So the share is a parameter, inferred from
how likely each reply's reading is on either side (Saerens et al. 2002). The model may also lean,
or be too sure, throughout one thread. Readings alone cannot show that, so it widens the interval
until labels settle it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit, logit, ndtr, softmax

#: Of the interval.
COVERAGE = 0.9

#: The possible shares, which are equally likely at first.
_SHARES = (np.arange(40) + 0.5) / 40
#: What may have to be added to a thread's log-odds, and how often.
_LEANS = np.array([-2.4, -1.6, -1.0, -0.6, -0.3, 0.0, 0.3, 0.6, 1.0, 1.6, 2.4])
_LEAN_PRIOR = np.array([0.001, 0.004, 0.01, 0.025, 0.11, 0.7, 0.11, 0.025, 0.01, 0.004, 0.001])
#: What they may have to be multiplied by, and how often. Below zero, the sides are swapped.
_TRUSTS = {-1.0: 0.003, 0.0: 0.007, 0.6: 0.19, 1.0: 0.5, 1.6: 0.3}
_MOST_COUNTS = 201

Floats = NDArray[np.float64]


class Part(NamedTuple):
    """What an unlabelled reply adds to the expected number for, and to the ends of its interval.

    The parts add up, so a total can be read off whichever replies are still unlabelled.
    """

    pro: float
    low: float
    high: float


def weigh(unlabelled: Sequence[float], pros: Sequence[float], cons: Sequence[float]) -> list[Part]:
    """From the log-odds of Pro that the model gave, with no label in sight, to a post's replies."""
    if not unlabelled:
        return []
    return _weigh(*(tuple(round(each, 1) for each in given) for given in (unlabelled, pros, cons)))


# Most posts of a tree have one reply or two, so the same readings come up again and again.
@lru_cache(maxsize=256)
def _weigh(unlabelled: Sequence[float], pros: Sequence[float], cons: Sequence[float]) -> list[Part]:
    # Equal readings are computed once, which bounds the cost of a thread of any size.
    readings, which, counts = np.unique(unlabelled, return_inverse=True, return_counts=True)
    labelled = np.concatenate([pros, cons])
    every = _log_odds(np.concatenate([unlabelled, labelled]))
    # share * ratio + (1 - share), as a logarithm. Each lean and trust keeps its prior weight.
    fit = np.log1p(-_SHARES) * (len(unlabelled) + len(labelled)) - log_expit(-every[0]) @ every[1]
    fit -= np.logaddexp.reduce(fit, axis=2, keepdims=True)
    fit += np.log(np.outer(list(_TRUSTS.values()), _LEAN_PRIOR))[:, :, None]
    for side, given in ((1, pros), (-1, cons)):
        odds, times = _log_odds(given)
        fit += log_expit(side * odds) @ times
    posterior = softmax(fit.ravel())

    probabilities = expit(_log_odds(readings)[0]).reshape(len(posterior), -1)
    pro = (posterior @ probabilities)[which]
    mean, variance = probabilities @ counts, (probabilities * (1 - probabilities)) @ counts
    low, high = _interval(posterior, mean, variance, len(pro))
    lows = pro * min(1, low / pro.sum())
    highs = 1 - (1 - pro) * min(1, (len(pro) - high) / (1 - pro).sum())
    return [Part(*each) for each in np.stack([pro, lows, highs], 1).tolist()]


def _log_odds(readings: Sequence[float] | Floats) -> tuple[Floats, NDArray[np.intp]]:
    """[trusts, leans, shares, distinct readings] that a reply is for, and each one's count."""
    distinct, counts = np.unique(readings, return_counts=True)
    trusts = np.array(list(_TRUSTS))[:, None, None, None]
    return trusts * (distinct + _LEANS[:, None, None]) + logit(_SHARES)[:, None], counts


def _interval(posterior: Floats, mean: Floats, variance: Floats, most: int) -> tuple[int, int]:
    """The central counts of a mixture of sums, each taken as normal."""
    counts = np.unique(np.linspace(0, most, min(most + 1, _MOST_COUNTS)).round())
    at_most = posterior @ ndtr((counts + 0.5 - mean[:, None]) / np.sqrt(variance[:, None] + 1e-9))
    at_most[-1] = 1
    low, high = counts[np.searchsorted(at_most, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2])]
    return int(low), int(high)
