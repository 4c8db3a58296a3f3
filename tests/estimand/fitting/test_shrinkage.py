import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import estimand as es

ERROR = 20**-0.5


def test_fixed_and_oracle_factors(answers):
    fixed = es.shrinkage_risk(3, ERROR, factor=0.9)
    assert vars(fixed) == pytest.approx({"factor": 0.9, **answers["mse.0.9mean"]})
    oracle, expected = es.shrinkage_risk(3, ERROR, factor="oracle"), answers["shrink.oracle"]
    assert_allclose([oracle.factor, oracle.mse], [expected["c"], expected["mse"]], rtol=1e-9)
    even = es.shrinkage_risk(answers["shrink.breakeven"], ERROR, factor=oracle.factor)
    assert even.mse == pytest.approx(0.05, rel=1e-9)


def test_plug_in_rule(answers):
    expected = answers["shrink.plugin"]
    risks = es.shrinkage_risk(list(map(float, expected)), ERROR, factor="plug_in")
    assert_allclose(risks.mse, list(expected.values()), rtol=1e-9)
    assert repr(risks) == "5 shrinkage risks"
    one, law = es.shrinkage_risk(-1, 2, factor="plug_in"), stats.norm(-1, 2)
    assert one.factor == pytest.approx(law.expect(lambda x: x * x / (x * x + 4)))
    assert one.bias == pytest.approx(law.expect(lambda x: x**3 / (x * x + 4)) + 1)


def test_extremes_and_broadcasting():
    assert_allclose(es.shrinkage_risk([0, 1e100], 2, factor="oracle").mse, [0, 4])
    assert es.shrinkage_risk(1e100, 2, factor="plug_in").mse == pytest.approx(4)
    assert es.shrinkage_risk(np.ones((3, 1)), 1, factor=[0, 2]).variance.tolist() == [[0, 4]] * 3
