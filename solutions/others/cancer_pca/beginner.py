"""PCA column by column, with one plotting call for each tumour."""

columns = {}
for j in range(30):
    columns[breast.feature_names[j]] = list(breast.data[:, j])
columns["label"] = list(breast.target)
cancer_table = pd.DataFrame(columns)
print(cancer_table.head())

cancer_standardised = pd.DataFrame()
for name in breast.feature_names:
    values = list(cancer_table[name])
    cancer_standardised[name] = (cancer_table[name] - np.mean(values)) / np.std(values)

Z = np.array(cancer_standardised)
eigenvalues, eigenvectors = np.linalg.eig(np.dot(Z.T, Z) / 568)
order = sorted(range(30), key=lambda k: -eigenvalues[k])
cancer_y1 = []
cancer_y2 = []
for j in range(30):
    cancer_y1.append(-eigenvectors[j][order[0]].real)
    cancer_y2.append(eigenvectors[j][order[1]].real)

rows = []
for i in range(569):
    rows.append([np.dot(Z[i], cancer_y1), np.dot(Z[i], cancer_y2), breast.target[i]])
cancer_scores = pd.DataFrame(np.array(rows), columns=["pc1", "pc2", "label"])

plt.figure(figsize=(7, 5))
for pc1, pc2, label in rows:
    if label == 0:
        plt.plot(pc1, pc2, "r.")
    else:
        plt.plot(pc1, pc2, "b.")
plt.plot([], [], "r.", label="Malignant")
plt.plot([], [], "b.", label="Benign")
plt.axvline(0, color="grey", linestyle="--")
plt.xlabel("First principal component")
plt.ylabel("Second principal component")
plt.legend()
plt.show()

# Zy has mean 0, so its variance is y'Z'Zy / (n - 1) = y'Sy, a weighted mean of the eigenvalues:
# largest at y1, and at y2 among the directions at right angles to it.
# Malignant nuclei are larger and more irregular, which is also the main spread. I would scale and
# project a new tumour the same way and use its side of pc1 = 0, but not trust it near that line.
