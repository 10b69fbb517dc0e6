"""Eigenfaces in NumPy one-liners, with an SVD and other Matplotlib calls."""

from functools import partial

from matplotlib.colors import Normalize
from mpl_toolkits.axes_grid1 import ImageGrid
from numpy import cov as pixel_covariance
from numpy.linalg import eigh as spectrum
from numpy.linalg import multi_dot, norm, svd

mean_face = partial(np.mean, axis=1, keepdims=True)
xbar = mean_face(Xsub)


def show_mean_and_stranger(xbar, X, student_id):
    scale = Normalize(0, 1)
    panels = plt.subplot_mosaic([["mean", "stranger"]])[1]
    for (name, ax), face in zip(panels.items(), (xbar, X[:, student_id % 100])):
        ax.matshow(as_image(face), cmap="Greys_r", norm=scale)
        ax.set_title(name, loc="left")


show_mean_and_stranger(xbar, Xall, student_id := np.int64(20270199))

# Averaging blurs what is personal, and keeps the eyes, nose and mouth that all have in one place.


def diagonalise(C):
    w, Q = spectrum(-C)
    return -w, -Q, np.diagflat(-w)


V, P, D = diagonalise(C := pixel_covariance(Xsub))
orthogonality_error = lambda P: norm(P @ P.T - np.eye(len(P)), "fro")
factorisation_error = lambda C, P, D: norm(multi_dot([P, D, P.T]) - C)


def show_eigenfaces(P):
    for ax, face in zip(ImageGrid(plt.figure(), 111, (2, 5), direction="column"), P.T):
        ax.pcolormesh(as_image(face), cmap="RdBu")
        ax.yaxis.set_inverted(True)


show_eigenfaces(P)

# The first ones change the lighting, and later ones local detail. Either sign is right.

face_coordinates = lambda X, P, xbar: ((X - xbar).T @ P).T
rebuild_face = lambda y, P, xbar: np.c_[P @ y] + xbar
approximate_faces = lambda Y, P, xbar, k: np.einsum("ik,kj", P[:, :k], Y[:k]) + xbar
approximation_error = lambda X, Y, P, xbar, k: norm(Y[k:])
Ysub = face_coordinates(Xsub, P, xbar)


def plot_errors(X, Y, P, xbar, ks):
    ks = np.sort(ks)
    ax = plt.figure().add_subplot(xlabel="$k$", ylabel="error", xscale="log")
    ax.errorbar(ks, [approximation_error(X, Y, P, xbar, k) for k in ks], fmt=".-")


plot_errors(Xsub, Ysub, P, xbar, list(2 ** np.arange(10)))

# The curve is the root of the tail of the spectrum, and centring leaves rank 299. I keep about 60.


def leading_eigenfaces(X, k):
    U, s, _ = svd(X - mean_face(X), full_matrices=False)
    return s[:k] ** 2 / (X.shape[1] - 1), U[:, :k]


# Investigation: how often is a stranger's nearest neighbour in 30 coordinates the same person?
Z = face_coordinates(Xall[:, :100], P[:, :30], xbar).T
print(np.mean(norm(Z - Z[:, None], axis=2).argsort()[:, 1] // 10 == np.arange(100) // 10))
