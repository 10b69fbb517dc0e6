import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import accuracy_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from solutions import ecosystem
from solutions.cases import ecosystem as cases

IRIS = load_iris(as_frame=True)
NAMES = pd.Series(IRIS.target_names[IRIS.target])
PETALS = IRIS.data.iloc[:, 2:]
SEPALS = IRIS.data.iloc[:, :2]


def split(features):
    return train_test_split(features, NAMES, train_size=0.8, random_state=42)


def test_lists_add_like_arrays():
    for first, second in cases.list_pairs():
        assert ecosystem.add_lists(first, second) == np.add(first, second).tolist()
    with pytest.raises(ValueError, match="shorter"):
        ecosystem.add_lists([1, 2], [3])


def test_selections_agree_with_plain_records():
    for table in cases.tables():
        rows = table.to_dict("records")
        assert list(ecosystem.first_two_weights(table)) == [row["weight"] for row in rows[:2]]
        assert ecosystem.adults(table).to_dict("records") == [r for r in rows if r["age"] > 17]


def test_round_cuts_classify_140_irises():
    predicted = np.array([ecosystem.classify(*petal, 5, 1) for petal in PETALS.to_numpy()])
    assert ecosystem.accuracy(NAMES.to_numpy(), predicted) == accuracy_score(NAMES, predicted)
    assert sum(predicted == NAMES) == 140


def test_the_cuts_that_earn_the_points():
    cuts = np.arange(70) / 10
    assert [cut for cut in cuts if cases.width_errors(cut) == 0] == [0.7, 0.8, 0.9, 1.0]
    assert [cut for cut in cuts if cases.length_errors(cut) <= 10] == [4.7, 4.8, 4.9, 5.0]


def test_the_petal_tree_and_its_impurities():
    seen, unseen, seen_names, unseen_names = split(PETALS)
    tree = ecosystem.fit_tree(seen, seen_names)
    assert (tree.get_depth(), tree.get_n_leaves()) == (6, 9)
    assert tree.score(unseen, unseen_names) == 1
    counts = tree.tree_.value[:, 0] * tree.tree_.n_node_samples[:, None]
    assert counts[0] == pytest.approx([40, 41, 39])
    assert [ecosystem.gini(box) for box in counts] == pytest.approx(tree.tree_.impurity)


def test_the_unlimited_sepal_tree_overfits():
    seen, unseen, seen_names, unseen_names = split(SEPALS)
    deep, shallow = (ecosystem.fit_tree(seen, seen_names, depth) for depth in (None, 3))
    assert deep.score(seen, seen_names) == 113 / 120
    assert deep.score(unseen, unseen_names) == 19 / 30
    assert shallow.score(unseen, unseen_names) == 25 / 30


def test_any_seed_gives_the_graded_predictions():
    for features, labels, depth in cases.training_sets()[:-1]:  # The last gives no depth.
        expected = ecosystem.fit_tree(features, labels, depth).predict(features)
        for seed in range(10):
            tree = DecisionTreeClassifier(max_depth=depth, random_state=seed).fit(features, labels)
            assert list(tree.predict(features)) == list(expected)
