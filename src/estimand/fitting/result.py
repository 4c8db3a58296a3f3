"""What a fit returns: estimates by name, and how far each can be trusted."""

from collections.abc import Mapping
from dataclasses import field

import numpy as np
import scipy

from estimand import _inputs as check
from estimand._numerics import in_units, length, plain
from estimand._types import Floats, Function, Numbers
from estimand.inference.means import wald_interval
from estimand.inference.proportions import proportion_interval
from estimand.results import Interval, Result, rounded, table


class Fit(Result):
    """Estimates by name, with standard errors. For many samples at once, each is an array.

    Attributes:
        params: The estimates.
        covariance_root: Any matrix R with R Rᵀ = covariance, one row per parameter. It keeps
            its digits where the covariance would overflow or round a correlation to 1.
        loglik: The log-likelihood at the estimates.
        n: The number of observations in a sample.
        method: What was fitted, and how.
        df: Degrees of freedom, if intervals should use Student's t.
        interval_rule: Makes the intervals, if there is something better than Wald's.

    Examples:
        >>> import estimand as es
        >>> import numpy as np
        >>> es.Fit({"slope": 2.0}, np.array([[0.5]]), loglik=-7.0, n=12, method="a line")
        a line: n = 12, log-likelihood -7
               estimate   SE  95% interval
        slope         2  0.5  [1.02, 2.98]
    """

    params: Mapping[str, Numbers]
    covariance_root: Floats
    loglik: Numbers
    n: int
    method: str
    df: float | None = None
    interval_rule: Function | None = field(default=None, kw_only=True)

    @property
    def standard_errors(self) -> Mapping[str, Numbers]:
        """The square roots of the covariance's diagonal, by name."""
        check.require(self.covariance_root.size, "errors need rng, and one set of runs at a time")
        lengths = length(self.covariance_root)
        return {name: plain(lengths[..., row]) for row, name in enumerate(self.params)}

    @property
    def covariance(self) -> Floats:
        """The covariance matrix of the estimates, in the order of `params`."""
        errors = np.array(list(self.standard_errors.values()))
        in_units(1.0, errors, power=2)  # refuses a square that no float can hold
        return self.covariance_root @ self.covariance_root.mT

    def interval(self, name: str, *, confidence_level: float = 0.95) -> Interval:
        """Return a confidence interval for one parameter. Its `.method` says which kind."""
        check.one_of(name, "name", self.params)
        return (self.interval_rule or wald)(self, name, check.level(confidence_level))

    def __repr__(self) -> str:
        title = f"{self.method}: n = {self.n}"
        if np.ndim(self.loglik):
            return f"{title}\n{np.size(self.loglik)} fits of {', '.join(self.params)}"
        rows = [["", "estimate", "SE", "95% interval"]]
        for name, estimate in self.params.items():
            error, interval = self.standard_errors[name], self.interval(name)
            ends = f"[{rounded(interval.low, error)}, {rounded(interval.high, error)}]"
            rows.append([name, rounded(estimate, error), rounded(error), ends])
        return f"{title}, log-likelihood {self.loglik:.6g}\n{table(rows)}"


def wald(fit: Fit, name: str, level: float) -> Interval:
    """Return estimate ± z × SE, with t in place of z if the fit has degrees of freedom."""
    estimate, error = fit.params[name], fit.standard_errors[name]
    return wald_interval(estimate, error, confidence_level=level, df=fit.df)


@np.errstate(over="ignore")
def log_wald(fit: Fit, name: str, level: float) -> Interval:
    """Return that interval made for the logarithm, whose margin is margin / estimate."""
    usual, estimate = wald(fit, name, level), fit.params[name]
    factor, method = np.exp(usual.width / 2 / estimate), f"{usual.method}, log scale"
    return Interval(estimate, estimate / factor, estimate * factor, level, method)


def robust_rule(fit: Fit, name: str, level: float) -> Interval:
    """Return Wald's interval, on the log scale for a parameter that must be positive."""
    return (wald if name == "mean" else log_wald)(fit, name, level)


def model_rule(fit: Fit, name: str, level: float) -> Interval:
    """Return the best simple interval for a parameter, taking the model to be right."""
    n, estimate, se = fit.n, fit.params[name], fit.standard_errors[name]

    def gamma(shape: Numbers) -> Floats:  # the middle of a gamma law; twice it is chi-square
        ends = [scipy.special.gammaincinv(shape, p) for p in ((1 - level) / 2, (1 + level) / 2)]
        return np.nan_to_num(ends)

    match fit.method.partition(",")[0], name:
        case "bernoulli", _:
            return proportion_interval(np.rint(n * estimate), n, confidence_level=level)
        case "normal", "mean":
            se = se * np.sqrt(n / (n - 1))
            return wald_interval(estimate, se, confidence_level=level, df=n - 1)
        case "normal", _:  # n × estimate/truth is chi-square on n − 1
            high, low = (estimate * (n / 2 / end) for end in gamma((n - 1) / 2))
        case "poisson", _:
            low, high = gamma(n * estimate)[0] / n, gamma(n * estimate + 1)[1] / n
        case "exponential", _:  # rate × Σx is gamma with shape n
            low, high = (estimate * end / n for end in gamma(n))
        case _:
            # A large shape is mean²/variance, so n × truth/estimate is chi-square on n − 1.
            # Any other takes the degrees of freedom that match its standard error.
            k = (estimate / se) ** 2
            low, high = estimate * gamma(k * (n - 1) / n) / k
    return Interval(estimate, low, high, level, "chi-square" if fit.df else "exact")
