"""The eigenfaces reference against scikit-learn, the error identity and the real faces."""

import hashlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import savemat
from sklearn.datasets import _olivetti_faces as fetcher
from sklearn.decomposition import PCA

from solutions import eigenfaces as reference
from solutions.cases import eigenfaces as cases
from solutions.datasets.olivetti import FILE

REAL = Path(__file__).parents[3] / "shared/data/olivetti" / FILE


@pytest.fixture
def faces():
    return cases.album(36, 12)


@pytest.mark.parametrize(
    "leading", [reference.leading_eigenfaces, reference.leading_eigenfaces_plain]
)
def test_leading_eigenfaces_are_scikit_learns_components(faces, leading):
    pca = PCA(5, svd_solver="full").fit(faces.X.T)
    V, P = leading(faces.X, 5)
    assert_allclose(V, pca.explained_variance_)
    assert_allclose(abs(pca.components_ @ P), np.eye(5), atol=1e-9)


@pytest.mark.parametrize("k", [2, 5, 10])
def test_approximations_and_their_errors_are_scikit_learns(faces, k):
    X, Y, P, xbar = faces
    pca = PCA(k, svd_solver="full").fit(X.T)
    expected = pca.inverse_transform(pca.transform(X.T)).T
    assert_allclose(reference.approximate_faces(Y, P, xbar, k), expected)
    dropped = PCA().fit(X.T).explained_variance_[k:].sum()
    assert reference.approximation_error(*faces, k) == pytest.approx(np.sqrt(11 * dropped))


def test_all_coordinates_rebuild_a_face(faces):
    X, Y, P, xbar = faces
    assert_allclose(reference.rebuild_face(Y[:, 3], P, xbar), X[:, [3]], atol=1e-12)


def test_the_two_checks_tell_a_factorisation_from_a_wrong_one(faces):
    C = np.cov(faces.X)
    V, P, D = reference.diagonalise(C)
    assert reference.orthogonality_error(P) < 1e-12
    assert reference.factorisation_error(C, P, D) < 1e-12
    assert reference.orthogonality_error(2 * P) == pytest.approx(3 * 6)
    assert reference.factorisation_error(C, P, 2 * D) == pytest.approx(np.linalg.norm(V))


@pytest.fixture
def publisher(tmp_path, monkeypatch):
    """Point scikit-learn at a local server, and return the pictures that it has."""
    images = np.random.default_rng(0).integers(0, 243, (400, 64, 64), dtype=np.uint8)
    savemat(tmp_path / "faces.mat", {"faces": images.T.reshape(4096, 400)})
    checksum = hashlib.sha256((tmp_path / "faces.mat").read_bytes()).hexdigest()
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/faces.mat"
        monkeypatch.setattr(fetcher, "FACES", fetcher.FACES._replace(url=url, checksum=checksum))
        monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path / "home"))
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield images
        server.shutdown()


def test_absent_faces_are_downloaded_and_kept(publisher, tmp_path):
    X = reference.load_faces(tmp_path / FILE)
    assert_allclose(reference.as_image(X[:, 7]), publisher[7] / 242)
    assert (tmp_path / FILE).exists()


def test_a_failed_download_names_the_file(publisher, tmp_path):
    (tmp_path / "faces.mat").unlink()
    with pytest.raises(OSError, match=f"{FILE} could not be downloaded"):
        reference.load_faces(tmp_path / FILE)


@pytest.mark.parametrize("content", [b"", b"<html>", b"PK\x03\x04 cut short"])
def test_a_damaged_file_is_named(tmp_path, content):
    (tmp_path / FILE).write_bytes(content)
    with pytest.raises(OSError, match=f"{FILE} is damaged. Delete it"):
        reference.load_faces(tmp_path / FILE)


@pytest.mark.skipif(not REAL.exists(), reason=f"the real faces are not at {REAL}")
def test_the_real_faces_at_full_size():
    X = reference.load_faces(REAL)[:, 100:]
    xbar, (_, leading) = reference.mean_face(X), reference.leading_eigenfaces(X, 12)
    V, P, _ = reference.diagonalise(reference.pixel_covariance(X))
    Y = reference.face_coordinates(X, P, xbar)
    errors = [reference.approximation_error(X, Y, P, xbar, k) for k in (2, 10, 50, 100)]
    assert_allclose(V[:5], [18.02798, 10.11181, 6.84075, 3.91202, 2.51739], atol=1e-5)
    assert_allclose(errors, [120.0491, 88.0679, 51.3507, 34.8758], atol=1e-4)
    assert_allclose(abs(leading.T @ P[:, :12]), np.eye(12), atol=1e-9)
