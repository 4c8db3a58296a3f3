import numpy as np
import pytest

import estimand as es


def test_reference_cases(library_cases):
    for case in library_cases("t_interval"):
        level = case["input"]["confidence"]
        found = es.t_interval(case["input"]["x"], confidence_level=level)
        expected = [case["expected"][key] for key in ("mean", "low", "high")]
        assert [found.estimate, found.low, found.high] == pytest.approx(expected, rel=1e-9)
        assert (type(found.low), found.confidence_level, found.method) == (float, level, "t")


def test_t_intervals_reach_their_coverage_and_width(answers):
    samples = np.random.default_rng(1).normal(5, 2, (5, 40_000))
    intervals = es.t_interval(samples, axis=0)
    assert intervals.covers(5).mean() == pytest.approx(0.95, abs=4 * 0.0011)
    assert intervals.width.mean() == pytest.approx(answers["t.width"]["5"], abs=4 * 0.0085)


@pytest.mark.parametrize("scale", [1e-300, 1e-170, 1e170, 1e300])
def test_a_t_interval_scales_with_the_data(scale):
    unit, scaled = es.t_interval([1, 2, 4]), es.t_interval(np.array([1, 2, 4]) * scale)
    found = np.array([scaled.estimate, scaled.low, scaled.high]) / scale
    assert found == pytest.approx([unit.estimate, unit.low, unit.high], rel=1e-13)


def test_undefined_t_intervals_are_refused():
    with pytest.raises(ValueError, match=r"^x is constant"):
        es.t_interval([0.7] * 6)
    with pytest.raises(ValueError, match=r"x has 1 sample that is constant.* position 1"):
        es.t_interval([[1, 2], [3, 3]], axis=1)


def test_wald_intervals_use_z_or_t(answers):
    assert es.wald_interval(3, 2).high == pytest.approx(3 + 2 * answers["z975"])
    assert es.wald_interval(0, 1, confidence_level=0.6826894921370859).low == pytest.approx(-1)
    both = es.wald_interval(3, 2, df=[4, 9])
    assert both.low == pytest.approx([3 - 2 * answers["t975"][df] for df in ("4", "9")])
    assert (both.estimate.tolist(), both.method) == ([3, 3], "t")
    assert es.wald_interval(3, 0).width == 0


def test_an_interval_does_not_share_memory_with_its_input():
    estimates = np.array([1.0, 2.0])
    assert not np.shares_memory(es.wald_interval(estimates, 1).estimate, estimates)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"standard_error": -0.1}, "standard_error is negative"),
        ({"standard_error": 1, "df": 0}, "df is not positive"),
        ({"standard_error": [1, 2, 3]}, r"estimate has \(2,\), standard_error has \(3,\)"),
        ({"standard_error": 1, "confidence_level": 95}, "confidence_level must be between"),
    ],
)
def test_bad_wald_input_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        es.wald_interval([1, 2], **arguments)
