"""The Olivetti faces: ten photographs of each of forty people, one row of grey levels each."""

from io import BytesIO
from pathlib import Path

import numpy as np

from autograder.datasets import Dataset
from autograder.downloads import impatient
from autograder.model import Files

FILE = "olivetti_faces_uint8.npz"
PEOPLE, POSES, SIDE = 40, 10, 64
WHITE = 242  # The brightest pixel, which scikit-learn scales to 1.

# The blobs that make a sample face: centre x and y, width, height, brightness.
FEATURES = np.array(
    [
        [0.0, -0.1, 1.0, 1.4, 0.65],  # Skin
        [-0.42, -0.45, 0.18, 0.09, -0.4],  # Eyes
        [0.42, -0.45, 0.18, 0.09, -0.4],
        [-0.42, -0.72, 0.28, 0.06, -0.2],  # Brows
        [0.42, -0.72, 0.28, 0.06, -0.2],
        [0.0, -0.1, 0.1, 0.3, 0.12],  # Nose
        [0.0, 0.2, 0.2, 0.06, -0.2],
        [0.0, 0.55, 0.35, 0.08, -0.3],  # Mouth
    ]
)


def download(folder: Path) -> None:
    from sklearn.datasets import fetch_olivetti_faces

    with impatient():
        faces = fetch_olivetti_faces(data_home=folder).data
    (folder / FILE).write_bytes(_archive(faces * WHITE))


def sample(folder: Path) -> None:
    """Cartoon faces: each person has their own features, each photograph its pose and light."""
    rng = np.random.default_rng(0)
    people = FEATURES * rng.normal(1, 0.12, (PEOPLE, *FEATURES.shape))
    faces = np.array([_photograph(person, rng) for person in people for _ in range(POSES)])
    (folder / FILE).write_bytes(_archive(faces.clip(0, 1) * WHITE))


def verify(path: Path) -> None:
    faces = _read(path)
    if faces.shape != (PEOPLE * POSES, SIDE**2) or faces.dtype != np.uint8 or faces.max() != WHITE:
        raise ValueError("These are not the Olivetti faces.")


def shrink(paths: list[Path]) -> Files:
    """Average down to 24 by 24 pixels, which makes an eigendecomposition 360 times less work.

    That leaves more pixels than faces, so any number of eigenfaces that matters still exists.
    """
    shares = np.eye(SIDE).repeat(3, axis=0).reshape(-1, 8, SIDE).mean(axis=1)
    return {FILE: _archive(shares @ _read(paths[0]).reshape(-1, SIDE, SIDE) @ shares.T)}


def _photograph(features: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    y, x = np.mgrid[-1 : 1 : SIDE * 1j, -1 : 1 : SIDE * 1j] + rng.normal(0, 0.05, (2, 1, 1))
    x0, y0, width, height, brightness = features.T[..., None, None]
    blobs = brightness * np.exp(-(((x - x0) / width) ** 2) - ((y - y0) / height) ** 2)
    light = rng.normal(0.2, 0.05) + rng.normal(0, 0.07) * x
    return blobs.sum(axis=0) + light + rng.normal(0, 0.02, x.shape)


def _read(path: Path) -> np.ndarray:
    with path.open("rb") as file:
        return np.load(file)["faces"]


def _archive(levels: np.ndarray) -> bytes:
    file = BytesIO()
    np.savez(file, faces=levels.round().astype(np.uint8).reshape(len(levels), -1))
    return file.getvalue()


DATASETS = [
    Dataset(
        name="olivetti",
        files=(FILE,),
        assignments=("eigenfaces",),
        credit="AT&T Laboratories Cambridge",
        download=download,
        sample=sample,
        verify=verify,
        cut=shrink,
    )
]
