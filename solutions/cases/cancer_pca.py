"""The right answer to each step of `cancer_pca`, and the check of its picture."""

from functools import partial
from typing import Any

import pandas as pd
from sklearn.datasets import load_breast_cancer

from autograder import judge
from solutions.cancer_pca import labelled_table, principal_direction, project, standardise

TABLE = labelled_table(load_breast_cancer())
# An array, so that later steps follow the student's own columns, even one too many.
Z = standardise(TABLE).to_numpy()
Y1, Y2 = (principal_direction(Z, rank) for rank in (1, 2))
BEFORE_SCORES = {"cancer_standardised": Z, "cancer_y1": Y1, "cancer_y2": Y2, "cancer_table": TABLE}
SCORES = project(Z, Y1, Y2, TABLE)
MIRRORED_SCORES = [SCORES * [across, up, 1] for across in (1, -1) for up in (1, -1)]

# Dividing by n or by n - 1 changes a standardised value by 0.09%, and both are right.
CLOSE: dict[str, Any] = {"rtol": 2e-3, "atol": 1e-4}


def judge_scatter(mistakes: judge.Mistakes) -> None:
    """The picture shows the student's own scores, or the true ones with either sign."""
    judge.any_of(
        lambda: _judge_picture(_own_scores(), mistakes),
        *(partial(_judge_picture, mirrored, mistakes) for mirrored in MIRRORED_SCORES),
    )


def _own_scores() -> pd.DataFrame:
    scores = judge.like(judge.value("cancer_scores"), SCORES, "`cancer_scores`")
    is_a_cloud = (scores[["pc1", "pc2"]].nunique() > 2).all() and set(scores["label"]) == {0, 1}
    judge.holds(is_a_cloud, "`cancer_scores` needs scores that vary, and both labels, 0 and 1.")
    return scores


def _judge_picture(scores: pd.DataFrame, mistakes: judge.Mistakes) -> None:
    def tumours(diagnosis: int, color: str, **naming: Any) -> judge.Points:
        kind = scores[scores["label"] == diagnosis]
        return judge.Points(kind.pc1, kind.pc2, style="markers", color=color, **CLOSE, **naming)

    judge.figure(tumours(0, "red"), tumours(1, "blue"), same_axes=True, mistakes=mistakes)
    with judge.part(1 / 3, mistakes=mistakes):
        judge.figure(
            tumours(0, "red", label=True, means="malignant cancerous m 0"),
            tumours(1, "blue", label=True, means="benign healthy b 1"),
            xlabel=True,
            ylabel=True,
            xmeans="first 1 component",
            ymeans="second 2 component",
        )
