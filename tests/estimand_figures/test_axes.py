import math

import pytest

import estimand_figures as figs


@pytest.mark.parametrize(
    ("ends", "options"),
    [
        ((0, 10), {"log": True}),
        ((10, -1), {"log": True}),
        ((1, 10), {"log": True, "ticks": [0, 1, 10]}),
        ((2, 2), {}),
        ((0, math.inf), {}),
        ((math.nan, 1), {}),
    ],
)
def test_an_axis_on_which_points_have_no_place_is_refused(ends, options):
    with pytest.raises(ValueError, match="the axis 'Size'"):
        figs.Axis("Size", *ends, **options)


@pytest.mark.parametrize("mark", [figs.points(1, 0), figs.bars(1, 5), figs.hline(-1)])
def test_a_mark_at_or_below_zero_is_refused_on_a_log_axis_alone(mark):
    def explore(log):
        axes = {"x": figs.Axis("Size", 0, 2), "y": figs.Axis("Error", 1, 10, log=log)}
        return figs.explore(lambda _: figs.Frame([mark], ""), figs.Slider("n", [1, 2]), **axes)

    assert len(explore(log=False).to_dict()["data"]["values"]) == 1
    with pytest.raises(ValueError, match="'Error' is logarithmic"):
        explore(log=True)
