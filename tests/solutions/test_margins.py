"""Wherever a hidden case turns on a comparison, rounding is far too small to tip it."""

import numpy as np
import pytest

from solutions import eigenfaces, nearest_centroid, neural_network, project_digits, project_risk
from solutions.cases import benford as benford_cases
from solutions.cases import eigenfaces as face_cases
from solutions.cases import mice_maze as maze_cases
from solutions.cases import nearest_centroid as centroid_cases
from solutions.cases import neural_network as network_cases
from solutions.cases import perceptron as perceptron_cases
from solutions.cases import project_digits as digit_cases
from solutions.cases import project_risk as risk_cases
from solutions.perceptron import Perceptron

CLEAR = 1e-5  # Processors disagree by less than 1e-12 on these quantities.


def lead(scores):
    """By how much the best of each row beats the second."""
    return np.diff(np.sort(scores))[..., -1]


def digit_edges():
    sizes = abs(np.concatenate(benford_cases.columns()))
    logarithms = np.log10(sizes[~np.isin(sizes, [0, 1, 10])])
    yield logarithms[:, None] % 1 - np.log10(np.arange(1, 11))


def eigenvector_signs_and_order():
    spectra = [eigenfaces.diagonalise(C)[:2] for C in face_cases.covariances()]
    spectra += [eigenfaces.leading_eigenfaces(*case) for case in face_cases.tall_cases()]
    for values, vectors in spectra:
        yield np.append(np.diff(values), vectors[0])


def shares_of_dead_mice():
    for lethal, mice, room, share in maze_cases.CULLS:
        yield maze_cases.occupancy(lethal, mice, 1300)[:, room] / mice.sum() - share


def nearest_centroids():
    training, test = centroid_cases.halves()
    means = nearest_centroid.class_means(*training.values())
    for image, centroids in centroid_cases.queries() + [(row, means) for row in test["X_test"]]:
        yield lead(-np.linalg.norm(centroids - image, axis=1))


def perceptron_net_inputs():
    seen = []

    class Watched(Perceptron):
        def net_input(self, X):
            if self.w_.any():
                seen.append(super().net_input(X))
            return super().net_input(X)

    for X, y, eta, n_iter in perceptron_cases.lessons():
        Watched(eta, n_iter).fit(X, y)
    yield seen


def rounded_digits():
    fitted = project_digits.fit_linear(digit_cases.X_TRAIN, digit_cases.Y_TRAIN)
    for w, X in digit_cases.LINEAR_MODELS + [(fitted, X) for X, _ in digit_cases.HALVES.values()]:
        yield (w[0] + X @ w[1:]) % 1 - 0.5


def likeliest_digits():
    for W, X in digit_cases.INPUTS:
        yield lead(np.log(project_digits.class_probabilities(W, X)))


def ends_of_descents():
    for case in risk_cases.DESCENTS:
        gradient, alpha, x = case.args
        for steps in range(40):
            m = project_risk.gradient_descent(gradient, alpha, x, tol=0, max_iter=steps)
            yield np.linalg.norm(gradient(alpha, x, m)) / case.kwargs.get("tol", 1e-4) - 1


@pytest.mark.parametrize(
    "margins",
    [
        digit_edges,
        eigenvector_signs_and_order,
        shares_of_dead_mice,
        nearest_centroids,
        perceptron_net_inputs,
        rounded_digits,
        likeliest_digits,
        ends_of_descents,
    ],
)
def test_no_case_is_near_a_tie(margins):
    assert min(np.abs(each).min() for each in margins()) > CLEAR


def test_training_the_network_is_not_chaotic():
    first, second = (
        neural_network.train(start, *neural_network.measurements(), 0.01, 10_000)
        for start in (network_cases.OMEGA_START, network_cases.OMEGA_START + 1e-14)
    )
    np.testing.assert_allclose(first, second, rtol=1e-9)


def test_first_digits_by_logarithm_fail_on_many_cases_and_not_by_luck():
    integers = [n for n in benford_cases.numbers() if isinstance(n, int) and 0 < n < 10**6]
    assert sum(int(10 ** (np.log10(n) % 1)) != int(str(n)[0]) for n in integers) >= 5
