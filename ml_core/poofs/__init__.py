"""Part-based one-vs-one features (thesis 4.1), on any base feature."""

from ml_core.poofs.cells import Cells
from ml_core.poofs.learning import Contrast, DualPoofs, fit_poofs
from ml_core.poofs.svm import balanced_costs, solve_duals

__all__ = ["Cells", "Contrast", "DualPoofs", "balanced_costs", "fit_poofs", "solve_duals"]
