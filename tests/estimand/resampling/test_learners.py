import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import estimand as es

X, NEW = np.random.default_rng(0).normal(size=(2, 400, 3))
Y = np.random.default_rng(1).choice([*"abc"], 400, p=[0.5, 0.3, 0.2])


@pytest.mark.parametrize("k", [1, 4, 400])
def test_neighbours_agree_with_scikit_learn(k):
    expected = KNeighborsClassifier(k).fit(X, Y).predict(NEW)
    assert (es.nearest_neighbours(X, Y, k=k)(NEW) == expected).all()


@pytest.mark.parametrize(("scale", "offset"), [(1e-300, 0), (1e300, 0), (1, 1e15)])
def test_scale_and_offset(scale, offset):
    x, new = np.array([[0, 2, 10, 12], [5, 7, 1, 11]]) * scale + offset
    assert es.nearest_neighbours(x, [*"aabb"])(new).tolist() == [*"abab"]


def test_ties_do_not_depend_on_the_order_of_rows():
    assert es.nearest_neighbours([1, 1, 1], [*"abb"])([0]).tolist() == ["b"]
    for fit in (es.nearest_neighbours, es.majority_rule):
        assert fit([0, 2], [*"ba"])([1]).tolist() == ["a"]


@pytest.mark.parametrize("fit", [es.nearest_neighbours, es.majority_rule, es.mean_predictor])
def test_bad_training_data(fit, incomplete):
    with pytest.raises(ValueError, match=r"^y has 1 .* position 2"):
        fit(range(4), incomplete)
    with pytest.raises(ValueError, match="X has 3, y has 2"):
        fit(range(3), [0, 1])
