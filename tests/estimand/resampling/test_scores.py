import pytest

import estimand as es


def test_containers(container):
    assert es.accuracy(container([1, 2, 3, 3]), [1.0, 2.0, 3.0, 1.0]) == 0.75
    assert es.rmse(container([0, 100]), container([20, 240])) == 100


def test_fractional_labels():
    assert es.accuracy([0.5, 1.5], [0.5, 0.5]) == 0.5


@pytest.mark.parametrize("scale", [0, 1e-300, 1e-160, 1, 1e170, 1e300])
def test_rmse_at_any_scale(scale):
    assert es.rmse([scale, 0], [0, 7 * scale]) == pytest.approx(5 * scale, rel=1e-14, abs=0)


@pytest.mark.parametrize("score", [es.accuracy, es.rmse])
def test_bad_input(score, incomplete):
    for y, predicted, message in [
        (incomplete, range(4), r"^y has 1 .* position 2"),
        (range(4), incomplete, r"^predicted has 1 .* position 2"),
        ([1, 2], [1], "y has 2, predicted has 1"),
        ([1, 2], [[1], [2]], "^predicted must be"),
        ([], [], "^y "),
    ]:
        with pytest.raises(ValueError, match=message):
            score(y, predicted)


@pytest.mark.parametrize("predicted", [["0", "1"], [0.2, 1.0]])
def test_accuracy_refuses_what_is_not_a_label(predicted):
    with pytest.raises(ValueError, match="labels like those of y"):
        es.accuracy([0, 1], predicted)
