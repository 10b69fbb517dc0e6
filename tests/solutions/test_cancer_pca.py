import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from solutions.cases.cancer_pca import CLOSE, SCORES, TABLE, Y1, Y2


def test_the_table_is_the_one_that_scikit_learn_builds():
    frame = load_breast_cancer(as_frame=True).frame
    assert TABLE.equals(frame.rename(columns={"target": "label"}))
    assert TABLE["label"].value_counts().to_dict() == {0: 212, 1: 357}


def test_directions_and_scores_agree_with_scikit_learn_up_to_sign():
    pca = PCA(2)
    scores = pca.fit_transform(scale(load_breast_cancer().data))
    signs = np.sign(np.sum(pca.components_ * [Y1, Y2], axis=1))
    assert_allclose(signs[:, None] * [Y1, Y2], pca.components_, atol=1e-10)
    assert_allclose(SCORES[["pc1", "pc2"]] * signs, scores, **CLOSE)


def test_the_figures_that_the_model_answer_quotes():
    assert abs(SCORES.loc[0, "pc1"]) == pytest.approx(9.18476, abs=1e-5)
    assert_allclose(SCORES[["pc1", "pc2"]].var() / 30, [0.44272, 0.18971], atol=1e-5)
    agreement = np.mean((SCORES["pc1"] > 0) == SCORES["label"])
    assert max(agreement, 1 - agreement) == pytest.approx(0.916, abs=1e-3)
