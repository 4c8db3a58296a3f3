"""Corrections for running many tests."""

from typing import Literal

import numpy as np

from estimand import _inputs as check
from estimand._types import Axis, Data, Floats


def adjust_pvalues(
    p: Data, *, method: Literal["bonferroni", "holm", "bh"], axis: Axis = None
) -> Floats:
    """Raise a family of m p-values so that each can be compared with the usual level.

    With p₁ ≤ … ≤ pₘ, and every result capped at 1:

        bonferroni   m pᵢ
        holm         the largest (m − j + 1) pⱼ for j ≤ i
        bh           the smallest m pⱼ / j for j ≥ i

    Bonferroni and Holm bound the chance of any false alarm, whatever the dependence. Benjamini
    and Hochberg's "bh" bounds the expected share of false alarms among the rejections, for
    independent or positively dependent tests. The results keep the order of `p`.

    Raises:
        ValueError: If `p` is empty or has a value outside [0, 1].

    Examples:
        >>> import estimand as es
        >>> es.adjust_pvalues([0.04, 0.01, 0.03], method="holm")
        array([0.06, 0.03, 0.06])
    """
    check.one_of(method, "method", ("bonferroni", "holm", "bh"))
    p = check.sample(check.probabilities(p, "p"), "p", axis=axis)
    m, order = p.shape[-1], p.argsort()
    p, j = np.take_along_axis(p, order, axis=-1), np.arange(1, m + 1)
    if method == "bonferroni":
        adjusted = m * p
    elif method == "holm":
        adjusted = np.maximum.accumulate((m - j + 1) * p, axis=-1)
    else:
        adjusted = np.minimum.accumulate((m * p / j)[..., ::-1], axis=-1)[..., ::-1]
    np.put_along_axis(p, order, np.minimum(adjusted, 1), axis=-1)
    return np.moveaxis(p, -1, axis or 0)
