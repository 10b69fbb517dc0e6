"""PCA by the singular value decomposition, drawn by pandas with a colour map."""

from sklearn.preprocessing import StandardScaler

cancer_table = load_breast_cancer(as_frame=True).frame.rename(columns={"target": "label"})
cancer_standardised = (
    StandardScaler().set_output(transform="pandas").fit_transform(cancer_table.iloc[:, :-1])
)
axes = pd.DataFrame(
    np.linalg.svd(cancer_standardised, full_matrices=False).Vh[:2].T * [1, -1],
    index=cancer_standardised.columns,
    columns=["pc1", "pc2"],
)
cancer_y1, cancer_y2 = axes.pc1, axes.pc2
cancer_scores = (cancer_standardised @ axes).join(cancer_table.label.astype("category"))

ax = (
    cancer_scores.astype(float)
    .sort_values("pc2")
    .plot.scatter("pc1", "pc2", c="label", cmap="coolwarm_r", colorbar=False, alpha=0.6)
)
ax.legend(ax.collections[0].legend_elements()[0], breast.target_names, title="diagnosis")

# Var(Zy) = |Zy|^2 / (n - 1) = y'Sy, a Rayleigh quotient, which the leading eigenvectors maximise.
# Malignancy drives size and concavity, hence pc1. Threshold a new tumour's pc1, using the same
# means and scales; the classes overlap, and the accuracy needs checking on held-out tumours.
