"""Nearest centroids with pandas, seaborn and matrix products."""

import pandas as pd
import seaborn as sns

df = pd.DataFrame(X)
X_shape, y_shape, n_images = list(df.shape), np.shape(y), df[0].count()

pixels, digit_seen = df.iloc[12], y[12]
print(pixels.to_numpy())
sns.heatmap(pixels.to_numpy().reshape(8, -1), annot=True, square=True)

X_zeros, y_zeros = df[y == 0].astype("uint8"), pd.Series(y).loc[lambda label: label == 0]
mean_zero = X_zeros.mean()


def class_means(X, y):
    return pd.DataFrame(X).groupby(y).mean().to_numpy()


fig, axes = plt.subplots(ncols=10, figsize=(12, 2), sharey=True, layout="constrained")
shown = [
    ax.matshow(mean / 16, cmap="binary", vmin=0, vmax=1)
    for ax, mean in zip(axes, class_means(X, y).reshape(-1, 8, 8), strict=True)
]
fig.colorbar(shown[-1], ax=axes, orientation="horizontal")

(X_train, X_test), (y_train, y_test) = np.split(X, [898]), np.split(y, [898])
centroids_train = class_means(X_train, y_train).astype("float32")


def classify(image, centroids):
    return (centroids @ image - np.einsum("ij,ij->i", centroids, centroids) / 2).argmax()


predictions = df[898:].apply(classify, axis=1, raw=True, centroids=centroids_train)
accuracy = predictions.eq(y_test).mean()

# A class with two styles has its mean between them, so either style can be nearer a rival's mean.
# Centroids of all the data leak the test half into training.
