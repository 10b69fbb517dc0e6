"""The right answer to each step of `cancer_pca`, and the check of its picture."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

from autograder import judge
from solutions.cancer_pca import labelled_table, principal_direction, project, standardise

TABLE = labelled_table(load_breast_cancer())
STANDARDISED = standardise(TABLE)
# An array, so that later steps follow the student's own columns, even one too many.
Z = STANDARDISED.to_numpy()
Y1, Y2 = (principal_direction(Z, rank) for rank in (1, 2))
BEFORE_SCORES = {"cancer_standardised": Z, "cancer_y1": Y1, "cancer_y2": Y2, "cancer_table": TABLE}
SCORES = project(Z, Y1, Y2, TABLE)
MIRRORED_SCORES = [SCORES * [across, up, 1] for across in (1, -1) for up in (1, -1)]

# Dividing by n or by n - 1 changes a standardised value by 0.09%, and both are right.
CLOSE: dict[str, Any] = {"rtol": 2e-3, "atol": 1e-4}


def judge_precision(standardised: Any) -> None:
    """`CLOSE` has room for either divisor, and so would also let rounded values through."""
    z = judge.like(standardised, STANDARDISED, "`cancer_standardised`").to_numpy(float)
    is_exact = any(
        np.allclose(z, Z / Z.std(axis=0, ddof=ddof), rtol=1e-5, atol=1e-5) for ddof in (0, 1)
    )
    judge.holds(is_exact, "`cancer_standardised` is only roughly right. Is something rounded?")


def judge_unchanged(name: str, earlier: dict[str, Any]) -> None:
    """The frame still has what its own test saw, or else what is right. It may have gained more."""
    now = judge.value(name)
    true = TABLE if name == "cancer_table" else STANDARDISED
    if isinstance(before := earlier.get(name), pd.DataFrame) and not before.equals(now):
        what = f"After this step, `{name}`"
        judge.any_of(
            lambda: judge.equal(now, true, what, extra_columns=True, **CLOSE),
            lambda: judge.equal(now, before, what, extra_columns=True),
        )


def judge_signs() -> None:
    """Either sign is right for a direction, but its scores have to follow."""
    scores = _own_scores()
    for rank, true in (1, Y1), (2, Y2):
        own = judge.like(judge.value(f"cancer_y{rank}"), true, f"`cancer_y{rank}`", flat=True).real
        is_opposed = abs(own @ true) > 0.99 and scores[f"pc{rank}"] @ (Z @ own) < 0
        judge.holds(not is_opposed, f"`pc{rank}` has the other sign than Z times `cancer_y{rank}`.")


def judge_scatter(mistakes: judge.Mistakes) -> None:
    """The picture shows the student's own scores or, if those are wrong, the true ones."""
    if _has_right_scores():
        return _judge_picture(_own_scores(), mistakes)
    return judge.any_of(
        lambda: _judge_picture(_own_scores(), mistakes),
        *(partial(_judge_picture, mirrored, mistakes) for mirrored in MIRRORED_SCORES),
    )


def _has_right_scores() -> bool:
    with suppress(judge.Failure):
        judge.variable("cancer_scores", SCORES, up_to_sign=True, extra_columns=True, **CLOSE)
        return True
    return False


def _own_scores() -> pd.DataFrame:
    scores = judge.like(judge.value("cancer_scores"), SCORES, "`cancer_scores`", extra_columns=True)
    is_a_cloud = (scores[["pc1", "pc2"]].nunique() > 2).all() and set(scores["label"]) == {0, 1}
    judge.holds(is_a_cloud, "`cancer_scores` needs scores that vary, and both labels, 0 and 1.")
    return scores


def _judge_picture(scores: pd.DataFrame, mistakes: judge.Mistakes) -> None:
    def tumours(diagnosis: int, color: str, **naming: Any) -> judge.Points:
        kind = scores[scores["label"] == diagnosis]
        return judge.Points(kind.pc1, kind.pc2, style="markers", color=color, **CLOSE, **naming)

    red = "malignant", "malig", "cancer", "0"
    blue = "benign", "healthy", "non", "not", "1"
    with judge.part(1 / 3, mistakes=mistakes):
        judge.figure(
            tumours(0, "red", in_view=True, label=red, means="malignant cancerous m 0"),
            tumours(1, "blue", in_view=True, label=blue, means="benign healthy b 1"),
            same_axes=True,
            xlabel=("pc1", "1", "₁", "first"),
            ylabel=("pc2", "2", "₂", "second"),
            xmeans="first 1 component",
            ymeans="second 2 component",
        )
        return
    judge.figure(tumours(0, "red"), tumours(1, "blue"), same_axes=True, mistakes=mistakes)
