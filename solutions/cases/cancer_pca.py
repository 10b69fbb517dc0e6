"""The right answer to each step of `cancer_pca`."""

from sklearn.datasets import load_breast_cancer

from solutions.cancer_pca import labelled_table, principal_direction, project, standardise

TABLE = labelled_table(load_breast_cancer())
# An array, so that later steps follow the student's own columns, even one too many.
Z = standardise(TABLE).to_numpy()
Y1, Y2 = (principal_direction(Z, rank) for rank in (1, 2))
BEFORE_SCORES = {"cancer_standardised": Z, "cancer_y1": Y1, "cancer_y2": Y2, "cancer_table": TABLE}
SCORES = project(Z, Y1, Y2, TABLE)
MIRRORED_SCORES = [SCORES * [across, up, 1] for across in (1, -1) for up in (1, -1)]

# Dividing by n or by n - 1 changes a standardised value by 0.09%, and both are right.
CLOSE = {"rtol": 2e-3, "atol": 1e-4}
