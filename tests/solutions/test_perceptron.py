import random
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.stats import chisquare
from sklearn.linear_model import LinearRegression

from solutions import perceptron
from solutions.cases import perceptron as cases

X, y = cases.irises()


@pytest.fixture
def client():
    return perceptron.create_app(perceptron.Perceptron().fit(X, y)).test_client()


def test_a_die_is_fair():
    random.seed(0)
    counts = Counter(perceptron.roll_many(perceptron.Dice(), 3000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_a_walk_moves_with_the_stated_chances():
    random.seed(0)
    walk = perceptron.RandomWalk(9601)
    walk.fill_walk()
    counts = Counter(zip(np.diff(walk.x_values), np.diff(walk.y_values), strict=True))
    assert counts.keys() == cases.MOVES.keys()
    assert (cases.MOVES[0, 3], cases.MOVES[-1, 4]) == (2 / 96, 1 / 96)
    assert chisquare(list(counts.values()), [9600 * cases.MOVES[m] for m in counts]).pvalue > 0.001


def test_the_example_neuron_fires_only_with_its_bias():
    assert np.dot(*cases.EXAMPLE.values()) + 0.2 == pytest.approx(cases.EXAMPLE_NET_INPUT)
    assert [perceptron.fire(*cases.EXAMPLE.values(), bias, 0.5) for bias in (0.2, 0)] == [1, 0]


def test_the_perceptron_separates_the_irises():
    model = perceptron.Perceptron().fit(X, y)
    assert model.errors_ == [2, 2, 3, 2, 1, 0, 0, 0, 0, 0]
    assert model.w_ == pytest.approx([-0.04, -0.068, 0.182])
    assert list(model.predict(X)) == list(y)


@pytest.mark.parametrize(("points", "labels", "eta", "n_iter"), cases.lessons())
def test_rounding_cannot_change_a_graded_prediction(points, labels, eta, n_iter):
    nudged = [points * scale for scale in (1 - 1e-9, 1, 1 + 1e-9)]
    below, exact, above = (perceptron.Perceptron(eta, n_iter).fit(x, labels) for x in nudged)
    assert below.w_ == pytest.approx(exact.w_)
    assert above.w_ == pytest.approx(exact.w_)


def test_adaline_diverges_at_the_large_rate_and_creeps_at_the_small():
    hasty, patient = (perceptron.Adaline(*run).fit(X, y) for run in cases.ADALINE_RUNS)
    assert [hasty.cost_[0], hasty.cost_[-1]] == pytest.approx([50, 6.7e60], rel=0.01)
    assert patient.cost_[-1] == pytest.approx(7.65, abs=0.01)
    assert [np.mean(model.predict(X) == y) for model in (hasty, patient)] == [0.5, 1]


def test_adaline_converges_to_least_squares_on_standardised_features():
    standardised = (X - X.mean(axis=0)) / X.std(axis=0)
    oracle = LinearRegression().fit(standardised, y)
    model = perceptron.Adaline(0.01, 200).fit(standardised, y)
    assert model.w_ == pytest.approx([oracle.intercept_, *oracle.coef_], abs=1e-9)


def test_each_iris_lies_in_the_region_of_its_species():
    figure = plt.figure()
    perceptron.plot_decision_regions(X, y, perceptron.Perceptron().fit(X, y))
    regions, points = figure.gca().collections
    plt.close(figure)
    assert list(regions.get_paths()[0].contains_points(points.get_offsets())) == list(y == -1)


def test_a_model_survives_saving_exactly():
    model = perceptron.Perceptron(0.3, 7).fit(X, y)
    copy = perceptron.from_json(perceptron.to_json(model))
    assert (copy.eta, copy.n_iter, list(copy.w_)) == (0.3, 7, list(model.w_))


@pytest.mark.parametrize(("sl", "pl", "species"), [(6.3, 2.6, 1), (2.4, 2.6, 1), (5.0, 1.5, -1)])
def test_both_routes_predict(client, sl, pl, species):
    expected = {"features": [sl, pl], "predicted_class": species}
    assert client.get(f"/predict_get?sl={sl}&pl={pl}").json == expected
    assert client.post("/predict_post", json={"sl": sl, "pl": pl}).json == expected


def test_bad_input_gets_status_400(client):
    bodies = [*cases.BAD_BODIES, f'{{"sl": 5, "pl": {10**400}}}']
    replies = [client.get(f"/predict_get?{query}") for query in cases.BAD_QUERIES]
    replies += [client.post("/predict_post", data=b, mimetype="application/json") for b in bodies]
    assert {reply.status_code for reply in replies} == {400}
