"""What grading, release and `autograder data` get from a course's data sets."""

import hashlib
import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from threading import Thread

import numpy as np
import pytest

from autograder.course import Course
from autograder.course.datasets import download, grading_files, release_files
from autograder.errors import UserError
from solutions.datasets import olivetti

TIDES = """
from pathlib import Path
from urllib.request import urlretrieve

from autograder.datasets import Dataset

NAMES = ["ports.csv", "tides_2.csv"]

def verify(path):
    assert path.read_text().startswith("port")

def first_rows(paths):
    with Path(__file__).with_name("cuts.log").open("a") as log:
        log.write("cut ")
    return {path.name: b" ".join(path.read_bytes().split()[:2]) for path in paths}

DATASETS = [
    Dataset(
        name="tides",
        files=("ports.csv", "tides_*.csv"),
        assignments=("sailing",),
        credit="The harbour",
        download=lambda folder: [urlretrieve(f"URL/{name}", folder / name) for name in NAMES],
        sample=lambda folder: [(folder / name).write_text("port sample more") for name in NAMES],
        verify=verify,
        cut=first_rows,
    )
]
"""


@pytest.fixture
def published(tmp_path):
    folder = tmp_path / "published"
    folder.mkdir()
    (folder / "ports.csv").write_text("port Brest Cork")
    (folder / "tides_2.csv").write_text("port 7.1 4.2")
    return folder


@pytest.fixture
def url(published):
    handler = partial(SimpleHTTPRequestHandler, directory=published)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def make_course(root, **modules):
    (root / "sets").mkdir(parents=True)
    (root / "data").mkdir()
    (root / "nbgrader_config.py").write_text("c.Autograder.datasets = 'sets'")
    for name, text in modules.items():
        (root / "sets" / f"{name}.py").write_text(text)
    return Course.load(root)


@pytest.fixture
def course(tmp_path, url):
    faces = Path(olivetti.__file__).read_text()
    return make_course(tmp_path / "course", tides=TIDES.replace("URL", url), olivetti=faces)


@pytest.fixture
def data(course):
    return course.root / "data"


def faces_in(files):
    return np.load(BytesIO(files[olivetti.FILE]))["faces"]


def test_an_assignment_or_course_without_data_has_no_files(course):
    assert grading_files(course, "essay") == ({}, "")
    (course.root / "nbgrader_config.py").write_text("")
    plain = Course.load(course.root)
    assert grading_files(plain, "sailing") == ({}, "")
    assert release_files(plain, "sailing") == download(plain, ["sailing"]) == []


def test_the_sample_is_graded_on_but_never_released(course):
    expected = {"ports.csv": b"port sample", "tides_2.csv": b"port sample"}
    assert grading_files(course, "sailing") == (expected, "sample")
    assert release_files(course, "sailing") == []


def test_downloaded_files_are_released_whole_and_cut_for_grading(course, data):
    grading_files(course, "sailing")
    paths = download(course, ["sailing"])
    assert paths == release_files(course, "sailing") == [data / "ports.csv", data / "tides_2.csv"]
    assert paths[0].read_text() == "port Brest Cork"
    expected = {"ports.csv": b"port Brest", "tides_2.csv": b"port 7.1"}
    assert grading_files(course, "sailing") == (expected, "real")


def test_sound_files_are_not_downloaded_again(course, published):
    paths = download(course, ["sailing"])
    (published / "ports.csv").unlink()
    assert download(course, ["sailing"]) == paths


def test_files_are_cut_once(course):
    assert grading_files(course, "sailing") == grading_files(course, "sailing")
    assert (course.root / "sets/cuts.log").read_text() == "cut "


def test_a_changed_file_is_cut_again_even_with_its_old_size_and_date(course):
    ports, _ = download(course, ["sailing"])
    grading_files(course, "sailing")
    before = ports.stat()
    while ports.stat().st_ctime_ns == before.st_ctime_ns:  # The file system's clock is coarse.
        ports.write_text("port Dover Cork")
        os.utime(ports, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert grading_files(course, "sailing")[0]["ports.csv"] == b"port Dover"


def test_an_edited_module_takes_effect_at_once(course):
    grading_files(course, "sailing")
    module = course.root / "sets/tides.py"
    module.write_text(module.read_text().replace("[:2]", "[:1]"))
    assert grading_files(course, "sailing")[0]["ports.csv"] == b"port"


def test_damaged_cut_files_are_made_again(course, data):
    expected = grading_files(course, "sailing")
    kept = data / ".grading/tides.zip"
    kept.write_bytes(kept.read_bytes().replace(b"sample", b"simple"))
    assert grading_files(course, "sailing") == expected


def test_courses_side_by_side_keep_their_own_data_sets(course, tmp_path):
    other = make_course(tmp_path / "other", tides=TIDES.replace("port sample", "port other"))
    assert grading_files(course, "sailing")[0]["ports.csv"] == b"port sample"
    assert grading_files(other, "sailing")[0]["ports.csv"] == b"port other"


@pytest.mark.parametrize("use", [grading_files, release_files])
@pytest.mark.parametrize(
    ("dropped", "message"),
    [
        ({}, r"tides_\*.csv is missing. Run `autograder data sailing`"),
        ({"tides_1.csv": "<html>"}, "tides_1.csv is damaged. Run `autograder data sailing`"),
        ({"tides_1.csv": "port", "tides_2.csv": "port"}, "tides_1.csv and tides_2.csv. Keep only"),
    ],
)
def test_a_bad_file_is_named_with_the_remedy(course, data, use, dropped, message):
    for name, text in {"ports.csv": "port", **dropped}.items():
        (data / name).write_text(text)
    with pytest.raises(UserError, match=message):
        use(course, "sailing")


def test_a_download_keeps_the_files_that_it_replaces(course, data):
    (data / "tides_1.csv").write_text("port mine")
    assert download(course, ["sailing"]) == release_files(course, "sailing")
    assert (data / "replaced/tides_1.csv").read_text() == "port mine"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [(Path.unlink, "404"), (lambda path: path.write_text("<html>"), "incomplete or damaged")],
)
def test_a_failed_download_leaves_the_cache_as_it_was(course, data, published, spoil, message):
    (data / "ports.csv").write_text("port mine")
    spoil(published / "tides_2.csv")
    with pytest.raises(UserError, match=rf"{message}.* put ports.csv, tides_\*.csv"):
        download(course, ["sailing"])
    assert {path.name: path.read_text() for path in data.iterdir()} == {"ports.csv": "port mine"}


def test_one_failed_download_does_not_stop_the_next(course, url):
    lost = TIDES.replace("URL", f"{url}/gone").replace("tides", "currents")
    (course.root / "sets/currents.py").write_text(lost.replace("sailing", "diving"))
    with pytest.raises(UserError, match="Downloading currents failed"):
        download(course, ["diving", "sailing"])
    assert len(release_files(course, "sailing")) == 2


def test_a_broken_or_missing_package_is_named(course):
    (course.root / "sets/tides.py").write_text("DATASETS = [")
    with pytest.raises(UserError, match=r"tides\.py failed to load"):
        grading_files(course, "sailing")
    shutil.rmtree(course.root / "sets")
    with pytest.raises(UserError, match="sets, which is missing"):
        grading_files(course, "sailing")


def test_sample_faces_repeat_and_have_the_real_layout(course, data):
    files, _ = grading_files(course, "eigenfaces")
    assert faces_in(files).shape == (400, 24 * 24)
    olivetti.sample(data)
    assert grading_files(course, "eigenfaces") == (files, "real")


def test_faces_come_through_scikit_learn_and_are_shrunk(course, published, url, monkeypatch):
    from scipy.io import savemat
    from sklearn.datasets import _olivetti_faces as fetcher

    blocks = np.random.default_rng(0).integers(0, 243, (400, 8, 8), dtype=np.uint8)
    images, small = (blocks.repeat(size, axis=1).repeat(size, axis=2) for size in (8, 3))
    savemat(published / "faces.mat", {"faces": images.T.reshape(4096, 400)})
    checksum = hashlib.sha256((published / "faces.mat").read_bytes()).hexdigest()
    local = fetcher.FACES._replace(url=f"{url}/faces.mat", checksum=checksum)
    monkeypatch.setattr(fetcher, "FACES", local)

    (path,) = download(course, ["eigenfaces"])
    assert np.array_equal(np.load(path)["faces"], images.reshape(400, -1))
    assert np.array_equal(faces_in(grading_files(course, "eigenfaces")[0]), small.reshape(400, -1))


def test_truncated_faces_are_refused(course, data):
    np.savez(data / olivetti.FILE, faces=np.full((400, 4096), 242, dtype=np.uint8))
    (path,) = release_files(course, "eigenfaces")
    path.write_bytes(path.read_bytes()[:-1000])
    with pytest.raises(UserError, match=f"{olivetti.FILE} is damaged"):
        grading_files(course, "eigenfaces")
