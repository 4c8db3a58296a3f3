import numpy as np
import pytest
from scipy import optimize, stats

import estimand as es


def by_pairs(labels, scores):
    gaps = np.subtract.outer(scores[labels == 1], scores[labels == 0])
    return (np.sign(gaps).mean() + 1) / 2


def test_reference_cases(library_cases):
    for case in library_cases("auc"):
        assert es.auc(**case["input"]) == pytest.approx(case["expected"]["auc"], rel=1e-9)


def test_many_tied_score_vectors():
    labels, scores = np.arange(9) % 2, np.random.default_rng(0).integers(4, size=(3, 9, 20))
    expected = np.apply_along_axis(lambda s: by_pairs(labels, s), 1, scores)
    assert es.auc(labels, scores, axis=1) == pytest.approx(expected)
    assert es.auc(1 - labels, scores, axis=1) == pytest.approx(1 - expected)
    assert es.auc(labels, 1e-300 * np.exp(scores), axis=-2) == pytest.approx(expected)


def test_containers(container):
    labels, scores = [0, 0, 1, 1], [1, 2, 2, 3]
    assert es.auc(container(labels), scores) == es.auc([*"nnyy"], container(scores)) == 0.875
    assert type(es.auc(labels, scores)) is float
    labels, scores = 3 * labels, 3 * scores
    found = es.auc_interval(container(labels), container(scores), rng=1, n_resamples=50)
    assert found == es.auc_interval(labels, scores, rng=1, n_resamples=50)


def test_whole_groups_are_resampled():
    rng = np.random.default_rng(0)
    labels, scores, groups = rng.integers([[2], [9], [5]], size=(3, 30))
    resamples = es.resample_positions(5, rng=1, n_resamples=50)
    rows = [np.concatenate([np.flatnonzero(groups == g) for g in row]) for row in resamples]
    expected = [by_pairs(labels[p], scores[p]) for p in rows if np.ptp(labels[p])]
    result = es.auc_interval(labels, scores, groups=groups.astype(str), rng=1, n_resamples=50)
    assert result.distribution == pytest.approx(expected)


def test_copies_of_a_subject_add_nothing():
    labels, scores = np.arange(20) % 2, np.random.default_rng(0).normal(size=20)
    copies = np.repeat(np.arange(20), 50)
    grouped = es.auc_interval(labels[copies], scores[copies], groups=copies, rng=1, n_resamples=500)
    assert grouped == es.auc_interval(labels, scores, rng=1, n_resamples=500)


@pytest.mark.parametrize("function", [es.auc, lambda *data: es.auc_interval(*data, rng=1)])
def test_bad_data(function, incomplete):
    for labels, scores, message in [
        (incomplete, range(4), r"^labels has 1 .* position 2"),
        ([0, 0, 1, 1], incomplete, r"^scores has 1 .* position 2"),
        ([1, 1], [1, 2], "labels must have exactly two classes"),
        ([0, 1], [1, 2, 3], "labels has 2, scores has 3"),
        ([0, 1], np.eye(2), "scores must be one-dimensional"),
    ]:
        with pytest.raises(ValueError, match=message):
            function(labels, scores)


def test_with_ample_data_the_interval_is_the_plain_percentile():
    labels, scores = np.arange(100) % 2, np.random.default_rng(0).integers(9, size=100)
    resamples = es.resample_positions(100, rng=2, n_resamples=400)
    expected = [by_pairs(labels[p], scores[p]) for p in resamples]
    result = es.auc_interval(labels, scores, rng=2, n_resamples=400, confidence_level=0.6)
    assert result.distribution == pytest.approx(expected)
    assert [result.low, result.high] == pytest.approx(np.quantile(expected, [0.2, 0.8]))
    assert result.standard_error == pytest.approx(np.std(expected, ddof=1))
    assert (result.method, result.confidence_level) == ("percentile", 0.6)
    assert result.estimate == pytest.approx(by_pairs(labels, scores))


def test_resamples_of_one_class_are_dropped():
    labels = np.arange(200) < 5
    kept = labels[es.resample_positions(200, rng=1)].any(axis=1).sum()
    assert len(es.auc_interval(labels, np.sin(range(200)), rng=1).distribution) == kept < 9999


@pytest.mark.parametrize(("m", "n"), [(5, 5), (7, 200), (300, 300)])
@pytest.mark.parametrize(("slope", "estimate"), [(1, 1), (-1, 0), (0, 0.5)])
def test_where_every_resample_agrees_the_interval_is_newcombes(m, n, slope, estimate):
    def excess(A):  # Hanley and McNeil's variance, with each class's size set to their mean
        shared = A / (2 - A) + 2 * A**2 / (1 + A) - 2 * A**2
        variance = (A * (1 - A) + ((m + n) / 2 - 1) * shared) / (m * n)
        return (estimate - A) ** 2 - stats.norm.ppf(0.95) ** 2 * variance

    low = estimate and optimize.brentq(excess, 1e-9, estimate - 1e-9)
    high = optimize.brentq(excess, estimate + 1e-9, 1 - 1e-9) if estimate < 1 else 1
    labels = np.repeat([0, 1], [m, n])
    found = es.auc_interval(labels, slope * labels, rng=1, n_resamples=50, confidence_level=0.9)
    assert [found.low, found.high] == pytest.approx([low, high])
    assert found.method == "percentile and score"


@pytest.mark.parametrize(("truth", "spread"), [(0.8, 1), (0.95, 1), (0.8, 2.5)])
@pytest.mark.parametrize(("m", "n"), [(5, 200), (10, 200), (10, 10), (30, 200)])
def test_a_small_class_keeps_the_level(truth, spread, m, n):
    rng, labels = np.random.default_rng(0), np.repeat([1, 0], [m, n])
    gap = stats.norm.ppf(truth) * np.hypot(1, spread)
    samples = rng.normal(gap * labels, np.where(labels, spread, 1), (500, m + n))
    found = [es.auc_interval(labels, s, rng=rng, n_resamples=400).covers(truth) for s in samples]
    assert np.mean(found) >= 0.92


@pytest.mark.parametrize(("hit", "false_alarm"), [(0.03, 0.005), (0.95, 0.9), (0.4, 0.05)])
def test_scores_that_are_only_flags_keep_the_level(hit, false_alarm):
    rng, labels = np.random.default_rng(0), np.repeat([1, 0], [30, 300])
    flags, truth = (
        rng.random((400, 330)) < np.where(labels, hit, false_alarm),
        (1 + hit - false_alarm) / 2,
    )
    found = [es.auc_interval(labels, s, rng=rng, n_resamples=400).covers(truth) for s in flags]
    assert np.mean(found) >= 0.92
