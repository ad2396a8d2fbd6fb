"""Bayesian linear regression (Bishop, PRML 3.3 to 3.5) on numpy and SciPy."""

from seqbayes_core.basis import BASES, Basis, Fourier, Gaussian, Polynomial, Sigmoid
from seqbayes_core.belief import Belief
from seqbayes_core.choosing import best_next_rows, best_next_x, best_next_xs
from seqbayes_core.evidence import log_evidence, maximise_evidence, maximise_noise_precision
from seqbayes_core.forecasts import Forecasts
from seqbayes_core.history import History
from seqbayes_core.likelihood import Likelihood, integrated_likelihood
from seqbayes_core.linalg import Array
from seqbayes_core.model import Model, Scale
from seqbayes_core.prediction import Prediction
from seqbayes_core.tempering import TemperedPath
from seqbayes_core.unknown_noise import StudentPrediction, student_log_evidence

__all__ = [
    "BASES",
    "Array",
    "Basis",
    "Belief",
    "Forecasts",
    "Fourier",
    "Gaussian",
    "History",
    "Likelihood",
    "Model",
    "Polynomial",
    "Prediction",
    "Scale",
    "Sigmoid",
    "StudentPrediction",
    "TemperedPath",
    "best_next_rows",
    "best_next_x",
    "best_next_xs",
    "integrated_likelihood",
    "log_evidence",
    "maximise_evidence",
    "maximise_noise_precision",
    "student_log_evidence",
]
