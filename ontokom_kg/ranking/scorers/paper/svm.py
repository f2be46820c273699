"""A support vector machine on offsets, with a radial kernel."""

import numpy as np

from ontokom_kg.arrays import Bools, Floats, Weights, lengths
from ontokom_kg.ranking.scorers.paper.classifiers import ByCategory

PART = 1024  # offsets that are scored at once


def fit_offsets(offsets: Floats, linked: Bools, seed: int = 0) -> Weights:
    from sklearn.svm import SVC

    gamma = 1 / (offsets.shape[1] * float(offsets.var()) + 1e-9)
    machine = SVC(gamma=gamma).fit(offsets, linked)
    fitted = {"support": machine.support_vectors_, "dual": machine.dual_coef_[0], "bias": machine.intercept_}
    return {name: np.asarray(value, np.float32) for name, value in (fitted | {"gamma": [gamma]}).items()}


def predict_offsets(weights: Weights, offsets: Floats) -> Floats:
    """The signed distance from the boundary."""
    support, values = weights["support"], []
    for part in np.array_split(offsets, 1 + len(offsets) // PART):
        squares = lengths(part)[:, None] ** 2 + lengths(support) ** 2 - 2 * (part @ support.T)
        values.append(np.exp(-weights["gamma"] * squares) @ weights["dual"])
    return np.concatenate(values) + weights["bias"]


class Svm(ByCategory):
    fit_offsets = fit_offsets
    predict_offsets = predict_offsets
