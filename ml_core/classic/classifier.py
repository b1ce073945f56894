"""The species classifier of the thesis's experiment."""

import numpy as np

from ml_core.arrays import Floats, Ints
from ml_core.poofs import solve_duals


class OneVsAll:
    """A linear SVM for each class against the rest. A NaN feature counts as the training mean."""

    def __init__(self, C: float = 1.0, standardise: bool = True) -> None:
        self.C = C
        self.standardise = standardise

    def fit(self, features: Floats, labels: Ints) -> OneVsAll:
        known = np.maximum((~np.isnan(features)).sum(axis=0), 1).astype(np.float32)
        self.means_ = np.nansum(features, axis=0) / known
        centred = np.nan_to_num(features - self.means_, copy=False)
        variances = np.einsum("nd,nd->d", centred, centred) / known + 1e-9
        # Either way a typical photo gets length one, so that one C suits both.
        self.scales_ = np.sqrt(variances * len(variances) if self.standardise else variances.sum())
        centred /= self.scales_
        signs = np.where(labels == np.arange(labels.max() + 1)[:, None], 1.0, -1.0)
        gram = centred @ centred.T + 1
        coefficients = solve_duals(gram[None], signs, np.full(signs.shape, self.C), tolerance=0.01)
        self.coef_, self.intercept_ = coefficients @ centred, coefficients.sum(axis=1)
        return self

    def decision_function(self, features: Floats) -> Floats:
        scaled = np.nan_to_num((features - self.means_) / self.scales_)
        scores: Floats = scaled @ self.coef_.T + self.intercept_
        return scores
