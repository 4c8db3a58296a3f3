"""The area under the ROC curve, and its bootstrap interval."""

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import multiplier, plain
from estimand._streams import map_resamples, replicates, threads_for
from estimand._types import Axis, Column, Data, Floats, Numbers, Seed, Workers
from estimand.resampling._shortcuts import beaten, resampled_aucs
from estimand.resampling.bootstrap import BootstrapInterval, widened_z

FEWEST_IN_A_CLASS = 5
AMPLE_MISTAKES = 10


def auc(labels: Data, scores: Data, *, axis: Axis = None) -> Numbers:
    """Return the share of (positive, negative) pairs in which the positive has the higher score.

        AUC = U / (n₊ n₋)

    U is the Mann-Whitney count of pairs won, in which a tie is worth half.

    Args:
        labels: Two classes. The later one is positive: 1, True, the later string, or the later
            level of an ordered category.
        scores: One for each label, higher where a positive is more likely.
        axis: The axis of `scores` that matches `labels`, to get many AUCs at once.

    Raises:
        ValueError: If there are not exactly two classes, or a value is missing.

    Examples:
        >>> import estimand as es
        >>> es.auc([0, 0, 1, 1], [1, 2, 2, 3])  # three wins and a tie in four pairs
        0.875
    """
    positive, scores = _checked(labels, scores, axis)
    rows = scores.reshape(-1, len(positive))
    pairs = map(beaten, np.sort(rows[:, positive]), np.sort(rows[:, ~positive]))
    u = [(won + won_or_tied).sum() / 2 for won, won_or_tied in pairs]
    return plain(np.reshape(u, scores.shape[:-1]) / (positive.sum() * (~positive).sum()))


def auc_interval(
    labels: Data,
    scores: Data,
    *,
    rng: Seed,
    n_resamples: int = 9999,
    confidence_level: float = 0.95,
    groups: Data | None = None,
    workers: Workers | None = None,
    progress: bool = False,
) -> BootstrapInterval:
    """Return the AUC with a percentile bootstrap interval, for a classifier taken as fixed.

    Rows are resampled whatever their class. A resample of one class has no AUC and is dropped,
    so `distribution` may be shorter than `n_resamples`.

    Resampling cannot show mistakes that the data lack. So if the smaller class's size times
    min(AUC, 1 − AUC) is under 10, the interval is widened as `bootstrap`'s is, and to take in
    Newcombe's score interval. So it is if all but ten of that class share one score. Newcombe's
    interval holds each A for which

        |AUC − A| ≤ z √V,   V = A(1 − A) [1 + k(1 − A)/(2 − A) + kA/(1 + A)] / (n₊ n₋)

    where k = (n₊ + n₋)/2 − 1. Given `groups`, a class's size is the number of groups that hold it.

    Args:
        labels: Two classes, as for `auc`.
        scores: One for each label.
        rng: A seed or a generator.
        n_resamples: How many resamples to draw.
        confidence_level: The intended coverage.
        groups: The subject of each row, if some have several. Whole subjects are then resampled.
        workers: A number of threads, or an executor's `map`. By default large jobs use threads.
        progress: Whether to show a progress bar, which needs tqdm.

    Raises:
        ValueError: As for `auc`, or if a class has under five rows or groups.

    Examples:
        Ten cases in perfect order do not prove a perfect classifier.

        >>> import estimand as es
        >>> es.auc_interval([0] * 5 + [1] * 5, range(10), rng=1)
        1, 95% interval [0.6427, 1] (percentile and score)
    """
    positive, values = _checked(labels, scores)
    level, total = check.level(confidence_level), replicates(n_resamples, "n_resamples")
    unit = np.arange(len(positive)) if groups is None else check.labels(groups, "groups")[1]
    check.same_rows(labels=labels, scores=scores, groups=unit if groups is None else groups)
    sizes = [len(np.unique(unit[side])) for side in (positive, ~positive)]
    n, what = min(sizes), "rows" if groups is None else "groups"
    few = f"labels needs each class in {FEWEST_IN_A_CLASS} {what} for an interval, but one has {n}"
    check.require(n >= FEWEST_IN_A_CLASS, few)

    task, units = resampled_aucs(positive, values, unit), int(unit.max()) + 1
    [estimate] = task(np.arange(units)[None])  # the data are the resample that has each unit once
    workers = threads_for(len(unit) * total) if workers is None else workers
    aucs = map_resamples(task, [units], total, rng, workers, progress)
    check.require(len(aucs) > 1, f"n_resamples is too small: {len(aucs)} held both classes")
    tail = (1 - level) / 2
    (low, high), method = np.quantile(aucs, [tail, 1 - tail]), "percentile"
    _, ties = np.unique(values[positive == (n == sizes[0])], return_counts=True)
    if n * min(estimate, 1 - estimate, 1 - ties.max() / ties.sum()) < AMPLE_MISTAKES or low == high:
        low, high = np.quantile(aucs, scipy.special.ndtr(widened_z(tail, n) * np.array([-1, 1])))
        low = min(low, _score_low(estimate, multiplier(tail), *sizes))
        high = max(high, 1 - _score_low(1 - estimate, multiplier(tail), *sizes))
        method = "percentile and score"
    return BootstrapInterval(estimate, low, high, level, method, aucs.std(ddof=1), aucs)


def _checked(labels: Data, scores: Data, axis: Axis = None) -> tuple[Column, Floats]:
    """Return True for each positive row, and the scores with the rows on their last axis."""
    check.same_index(labels=labels, scores=getattr(scores, "T", None) if axis else scores)
    positive, scores = check.binary(labels, "labels")[1], check.sample(scores, "scores", axis=axis)
    check.same_rows(labels=positive, scores=scores.T)
    return positive, scores


def _score_low(estimate: float, z: Floats, m: int, n: int) -> float:
    """Return the lower end of Newcombe's interval. The upper end is its mirror image."""

    def excess(A: float) -> float:
        k = (m + n) / 2 - 1
        V = A * (1 - A) * (1 + k * (1 - A) / (2 - A) + k * A / (1 + A)) / (m * n)
        return float(estimate - A - z * np.sqrt(V))

    return scipy.optimize.brentq(excess, 0, estimate * (1 - 1e-15))
