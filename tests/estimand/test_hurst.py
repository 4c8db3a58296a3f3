import mpmath
import numpy as np
import pandas as pd
import pytest
from scipy import linalg, special

import estimand as es


def by_definition(steps, size):
    windows = [steps[i : i + size] for i in range(0, len(steps) - size + 1, size)]
    return np.mean([np.ptp(np.cumsum(w - w.mean())) / w.std() for w in windows if np.ptp(w)])


@pytest.mark.parametrize("n", [16, 31, 32, 300])
def test_ratios_and_slopes_follow_their_definitions(n):
    steps = np.random.default_rng(n).normal(size=n)
    steps[:5] = 0.1
    sizes = [size for size in (4, 8, 16, 32, 64, 128) if size <= n / 2]
    ratios = [by_definition(steps, size) for size in sizes]
    assert es.rescaled_ranges(steps)[0].tolist() == sizes
    assert es.rescaled_ranges(steps)[1] == pytest.approx(ratios, rel=1e-12)
    slope, bias = np.polyfit(
        np.log(sizes), np.log([ratios, es.expected_rescaled_range(sizes)]).T, 1
    )[0]
    assert es.hurst_exponent(steps, corrected=False) == pytest.approx(slope)
    assert es.hurst_exponent(steps, corrected=True) == pytest.approx(0.5 + slope - bias)
    assert es.hurst_exponent(steps, smallest_window=4) == pytest.approx(0.5 + slope - bias)


@pytest.mark.parametrize("n", [2, 4, 7, 1000])
def test_the_expectation_in_high_precision(n):
    total = mpmath.fsum(mpmath.sqrt(mpmath.mpf(n - i) / i) for i in range(1, n))
    expected = total * mpmath.gamma((n - 1) / 2) / mpmath.gamma(n / 2) / mpmath.sqrt(mpmath.pi)
    assert es.expected_rescaled_range(n) == pytest.approx(float(expected), rel=1e-11)


def test_the_correction_removes_the_bias_on_white_noise():
    noise = np.random.default_rng(0).normal(size=(1024, 400))
    sizes, ratios = es.rescaled_ranges(noise, axis=0)
    gaps = ratios.mean(axis=0) - es.expected_rescaled_range(sizes)
    assert np.all(abs(gaps) < 4 * ratios.std(axis=0) / 20)
    assert es.hurst_exponent(noise, axis=0, corrected=True).mean() == pytest.approx(0.5, abs=0.01)
    assert es.hurst_exponent(noise, axis=0, corrected=False).mean() > 0.56


def test_steps_and_their_walks(answers):
    steps = np.random.default_rng(1).choice([-1, 1], size=(400, 1024))
    both = [steps, steps.cumsum(axis=1)]
    found = es.hurst_exponent(both, corrected=False, smallest_window=8, axis=-1).mean(axis=1)
    assert found == pytest.approx(answers["hurst"], abs=0.008)  # four standard errors


def test_scale_offset_and_container_change_nothing():
    steps = np.random.default_rng(2).integers(-3, 4, size=200)
    series = [steps * scale for scale in (1e-200, 1e-170, -1e170, 1e200)]
    series += [steps + 1e15, steps.astype(np.float16), pd.Series(steps, range(200, 0, -1), "Int8")]
    expected = es.hurst_exponent(steps.tolist())
    assert type(expected) is float
    assert [es.hurst_exponent(s) for s in series] == pytest.approx([expected] * 7, rel=1e-7)


def test_a_size_with_only_constant_windows_is_left_out_of_its_own_series():
    varied = np.random.default_rng(3).normal(size=64)
    blocks = varied[:16].repeat(4)
    sizes, ratios = es.rescaled_ranges(blocks)
    assert sizes.tolist() == [8, 16, 32]
    expected = [
        np.polyfit(np.log(sizes), np.log(ratios), 1)[0],
        es.hurst_exponent(varied, corrected=False),
    ]
    assert es.hurst_exponent([blocks, varied], corrected=False, axis=1) == pytest.approx(expected)


def test_expected_ranges_keep_the_shape_of_their_sizes():
    # A window of two steps always has R/S = 1.
    np.testing.assert_allclose(es.expected_rescaled_range([[2], [2]]), np.ones((2, 1)), strict=True)


def autocovariances(H, n):
    k = np.arange(n)
    return (abs(k - 1) ** (2 * H) - 2 * k ** (2 * H) + (k + 1) ** (2 * H)) / 2


@pytest.mark.parametrize("H", [0.1, 0.3, 0.5, 0.7, 0.9])
@pytest.mark.parametrize("n", [257, 1024])
def test_the_default_is_unbiased_on_fractional_gaussian_noise(H, n):
    root = np.linalg.cholesky(linalg.toeplitz(autocovariances(H, n)))
    steps = 5 + root @ np.random.default_rng(0).normal(size=(n, 100))
    assert es.hurst_exponent(steps, axis=0).mean() == pytest.approx(H, abs=0.02)


@pytest.mark.parametrize("H", [0.1, 0.4, 0.95])
def test_a_periodogram_that_is_the_spectrum_gives_back_its_exponent(H):
    u, s = np.arange(1, 33) / 64, 2 * H + 1
    spectrum = np.sin(np.pi * u) ** 2 * (special.zeta(s, u) + special.zeta(s, 1 - u))
    steps = np.fft.irfft(np.sqrt(np.append(0, spectrum)))
    assert es.hurst_exponent(steps) == pytest.approx(H, abs=1e-4)


def test_a_running_sum_is_told_from_its_steps():
    assert 0.95 < es.hurst_exponent(np.random.default_rng(0).normal(size=500).cumsum()) < 1
