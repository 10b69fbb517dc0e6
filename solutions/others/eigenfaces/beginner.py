"""Eigenfaces, with loops, lists and plain pyplot calls."""

import math


def mean_face(X):
    total = np.zeros((X.shape[0], 1))
    for j in range(X.shape[1]):
        total[:, 0] += X[:, j]
    return total / X.shape[1]


xbar = mean_face(Xsub)


def show_mean_and_stranger(xbar, X, student_id):
    column = int(str(student_id)[-2:])
    plt.figure()
    plt.subplot(1, 2, 1)
    plt.imshow(as_image(X[:, column]), cmap="gray")
    plt.clim(0, 1)
    plt.title("Stranger " + str(column))
    plt.colorbar()
    plt.subplot(1, 2, 2)
    plt.imshow(as_image(xbar), cmap="gray")
    plt.clim(0, 1)
    plt.title("Mean face")
    plt.colorbar()
    plt.show()


student_id = 31415900
show_mean_and_stranger(xbar, Xall, student_id)

# The stranger has sharp features. The mean is still a face because the photographs are aligned.


def pixel_covariance(X):
    return np.cov(X.T, rowvar=False)


C = pixel_covariance(Xsub)


def diagonalise(C):
    values, vectors = np.linalg.eigh(C)
    d = len(values)
    V = np.zeros(d)
    P = np.zeros((d, d))
    D = np.zeros((d, d))
    for i in range(d):
        V[i] = values[d - 1 - i]
        P[:, i] = vectors[:, d - 1 - i]
        D[i, i] = V[i]
    return V, P, D


V, P, D = diagonalise(C)


def frobenius(A):
    total = 0
    for row in A:
        total += np.sum(row**2)
    return math.sqrt(total)


def orthogonality_error(P):
    return frobenius(np.dot(P.T, P) - np.identity(len(P)))


def factorisation_error(C, P, D):
    return frobenius(C - np.dot(np.dot(P, D), P.T))


print(orthogonality_error(P), factorisation_error(C, P, D))


def show_eigenfaces(P):
    plt.figure(figsize=(12, 5))
    for i in range(10):
        plt.subplot(2, 5, i + 1)
        plt.imshow(as_image(P[:, i]))
        plt.title("Eigenface " + str(i + 1))
        plt.colorbar()
    plt.show()


show_eigenfaces(P)

# The first changes the brightness, the second lights one side, and later ones add finer detail.
# We are both right, since an eigenvector has no preferred sign.


def face_coordinates(X, P, xbar):
    columns = []
    for j in range(X.shape[1]):
        columns.append(np.dot(P.T, X[:, j] - xbar[:, 0]))
    return np.array(columns).T


Ysub = face_coordinates(Xsub, P, xbar)


def rebuild_face(y, P, xbar):
    face = xbar.flatten()
    for i in range(len(y)):
        face = face + y[i] * P[:, i]
    return face.reshape(-1, 1)


def approximate_faces(Y, P, xbar, k):
    kept = Y.copy()
    kept[k:] = 0
    return np.dot(P, kept) + xbar


def approximation_error(X, Y, P, xbar, k):
    return frobenius(approximate_faces(Y, P, xbar, k) - X)


def plot_errors(X, Y, P, xbar, ks):
    errors = []
    for k in ks:
        errors.append(approximation_error(X, Y, P, xbar, k))
    plt.plot(ks, errors)
    plt.scatter(ks, errors)
    plt.axhline(0, color="grey")
    plt.xlabel("k")
    plt.ylabel("Error")
    plt.show()


plot_errors(Xsub, Ysub, P, xbar, [1, 10, 50, 100, 299])

# The largest eigenvalues go first, and 300 centred faces span 299 directions. I would keep 50.


def leading_eigenfaces(X, k):
    A = X - mean_face(X)
    values, vectors, _ = diagonalise(np.dot(A.T, A))
    faces = []
    for i in range(k):
        face = np.dot(A, vectors[:, i])
        faces.append(face / np.linalg.norm(face))
    return [values[i] / (X.shape[1] - 1) for i in range(k)], np.array(faces).T


# My investigation: are strangers drawn less well than the faces that we learnt from?
for faces in [Xall[:, :100], Xsub[:, :100]]:
    print(approximation_error(faces, face_coordinates(faces, P, xbar), P, xbar, 50))
    plt.figure()
    plt.imshow(as_image(faces[:, 0]), cmap="gray")
    plt.show()
