"""Estimation, uncertainty and reproducible sampling, written to be read.

    >>> import estimand as es
    >>> es.t_interval([1, 2, 3, 4, 5])
    3, 95% interval [1.037, 4.963] (t)

Every public name is `es.<name>`. To read the code behind one, look in:

    inference/    standard errors, intervals, two-sample tests and sample sizes
    resampling/   simulation, the bootstrap, AUC and cross-validation
    fitting/      maximum likelihood, information and large-sample theory
    learning/     natural gradients, K-FAC, scaling laws and EWC
    hurst.py      the memory of a series
    data/         real data sets, as `es.data.<name>()`
    ix/           a model of IX, faults included, as `es.ix.<name>`

Start with `inference/means.py`. A public function checks its input, states the formula in its
docstring, and returns. A module that begins with an underscore is machinery, which you can skip at
first. Three of those serve the whole library:

    _inputs.py     turns data into arrays, and refuses what is missing or misshapen
    _numerics.py   moves data near 1 and back, so that any units work
    _streams.py    cuts long jobs up, so that workers cannot change a result
"""

# isort: skip_file
from estimand import data, ix
from estimand.fitting.divergence import kl_divergence
from estimand.fitting.exact import RaoBlackwell, ShrinkageRisk, binomial_normal_distance
from estimand.fitting.exact import binomial_probabilities, normal_distance
from estimand.fitting.exact import james_stein, rao_blackwell, shrinkage_risk
from estimand.fitting.fits import fit_bernoulli, fit_beta, fit_beta_moments, fit_exponential
from estimand.fitting.fits import fit_gamma, fit_gamma_moments, fit_normal, fit_poisson
from estimand.fitting.large_sample import DeltaInterval, delta_method, sandwich
from estimand.fitting.likelihood import cramer_rao_bound, fisher_information, log_likelihood, score
from estimand.fitting.logistic import LogisticFit, fit_logistic, log_loss
from estimand.fitting.multivariate import MultivariateNormalFit, fit_multivariate_normal
from estimand.fitting.result import Fit
from estimand.hurst import expected_rescaled_range, hurst_exponent, rescaled_ranges
from estimand.inference.dependence import compare_folds, compare_runs, series_interval
from estimand.inference.means import paired_test, standard_error, t_interval, variance
from estimand.inference.means import wald_interval, welch_test
from estimand.inference.multiple_testing import adjust_pvalues
from estimand.inference.planning import anytime_interval, detectable_effect, power, sample_size
from estimand.inference.proportions import credible_interval, proportion_coverage
from estimand.inference.proportions import proportion_interval
from estimand.inference.ranks import NullDistribution, ks_test, mann_whitney_test, null_distribution
from estimand.inference.ranks import quantile_interval
from estimand.inference.two_proportions import mcnemar_test, two_proportion_test
from estimand.learning.ascent import Ascent, gradient_ascent
from estimand.learning.ewc import LinearTask, ewc_penalty, fit_ewc, linear_information
from estimand.learning.kronecker import kfac_factors, nearest_kronecker, normal_quadrature
from estimand.learning.kronecker import relative_error, softmax, softmax_information
from estimand.learning.scaling import Allocation, ScalingFit, ScalingLaw, fit_scaling_law
from estimand.resampling.auc import auc, auc_interval
from estimand.resampling.bootstrap import BootstrapInterval, bootstrap, resample_positions
from estimand.resampling.cross_validation import CrossValidation, cross_validate
from estimand.resampling.cross_validation import nested_cross_validate
from estimand.resampling.folds import forward_folds, group_kfold, kfold, stratified_kfold
from estimand.resampling.learners import FoldSpread, accuracy, majority_rule, majority_rule_spread
from estimand.resampling.learners import mean_predictor, nearest_neighbour_on_noise
from estimand.resampling.learners import nearest_neighbours, rmse
from estimand.resampling.simulation import Record, Simulation, record, simulate, variance_ratio
from estimand.results import Interval, MeanDifferenceResult, MonteCarlo, RateDifferenceResult
from estimand.results import TwoSampleResult

__all__ = [
    "Allocation", "Ascent", "BootstrapInterval", "CrossValidation", "DeltaInterval", "Fit",
    "FoldSpread", "Interval", "LinearTask", "LogisticFit", "MeanDifferenceResult", "MonteCarlo",
    "MultivariateNormalFit", "NullDistribution", "RaoBlackwell", "RateDifferenceResult", "Record",
    "ScalingFit", "ScalingLaw", "ShrinkageRisk", "Simulation", "TwoSampleResult", "accuracy",
    "adjust_pvalues", "anytime_interval", "auc", "auc_interval", "binomial_normal_distance",
    "binomial_probabilities", "bootstrap", "compare_folds", "compare_runs", "cramer_rao_bound",
    "credible_interval", "cross_validate", "data", "delta_method", "detectable_effect",
    "ewc_penalty", "expected_rescaled_range", "fisher_information", "fit_bernoulli", "fit_beta",
    "fit_beta_moments", "fit_ewc", "fit_exponential", "fit_gamma", "fit_gamma_moments",
    "fit_logistic", "fit_multivariate_normal", "fit_normal", "fit_poisson", "fit_scaling_law",
    "forward_folds", "gradient_ascent", "group_kfold", "hurst_exponent", "ix", "james_stein",
    "kfac_factors", "kfold", "kl_divergence", "ks_test", "linear_information", "log_likelihood",
    "log_loss", "majority_rule", "majority_rule_spread", "mann_whitney_test", "mcnemar_test",
    "mean_predictor", "nearest_kronecker", "nearest_neighbour_on_noise", "nearest_neighbours",
    "nested_cross_validate", "normal_distance", "normal_quadrature", "null_distribution",
    "paired_test", "power", "proportion_coverage", "proportion_interval", "quantile_interval",
    "rao_blackwell", "record", "relative_error", "resample_positions", "rescaled_ranges", "rmse",
    "sample_size", "sandwich", "score", "series_interval", "shrinkage_risk", "simulate", "softmax",
    "softmax_information", "standard_error", "stratified_kfold", "t_interval",
    "two_proportion_test", "variance", "variance_ratio", "wald_interval", "welch_test",
]  # fmt: skip
