"""The World Bank's and Insee's files: downloads, samples, and the cuts used in grading."""

import json
import re
import shutil
import socket
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from threading import Thread

import pandas as pd
import pytest

from autograder import downloads
from solutions.benford import commune_totals, read_census
from solutions.datasets import worldbank
from solutions.datasets.insee import POP1A, POP1B

ROOT = Path(__file__).parents[2]
REAL = ROOT.parent / "shared/data"
needs_real = pytest.mark.skipif(not REAL.is_dir(), reason="No real files beside the repository.")


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for part in ("topic", POP1A.name, POP1B.name):
        (folder / part).mkdir()
    worldbank.sample(folder / "topic")
    shutil.make_archive(folder / "topic", "zip", folder / "topic")
    for table in (POP1A, POP1B):
        table.sample(folder / table.name, communes=250)
        shutil.make_archive(folder / f"TD_{table.name}_2020_csv", "zip", folder / table.name)
    return folder


@pytest.fixture(scope="module")
def site(samples):
    handler = partial(SimpleHTTPRequestHandler, directory=samples)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def tables_in(folder, pattern="*.csv"):
    return {path.name: path.read_bytes() for path in sorted(folder.glob(pattern))}


def test_downloads_unpack_the_publishers_archives(samples, site, tmp_path):
    worldbank.download(tmp_path, f"{site}/topic.zip")
    POP1A.download(tmp_path, site)
    POP1B.download(tmp_path, site)
    assert tables_in(tmp_path) == tables_in(samples, "*/*.csv")


@pytest.mark.parametrize(
    ("assignment", "address", "folders"),
    [
        ("world_bank", "/topic.zip", "topic"),
        ("benford", "", "POP1?"),
        ("least_squares", "", "POP1B"),
    ],
)
def test_a_setup_cell_downloads_only_what_is_missing(
    assignment, address, folders, samples, site, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for url in (site + address, f"{site}/gone"):
        exec(setup_cell(assignment, url), {})
        assert tables_in(tmp_path) == tables_in(samples, f"{folders}/*.csv")


@pytest.mark.parametrize(
    ("assignment", "file", "constant"),
    [
        ("world_bank", "Metadata_Indicator_API", "COUNTRIES"),
        ("benford", "(?s)TD_POP1A_2020.csv.*TD_POP1B_2020.csv", "BENFORD"),
        ("least_squares", "TD_POP1B_2020.csv", "FIT_AGES"),
    ],
)
def test_a_silent_server_leaves_what_needs_no_data(
    assignment, file, constant, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(downloads, "PATIENCE_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        setup = setup_cell(assignment, f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(OSError, match=f"{file}.* could not be downloaded .*timed out.*Go on"):
            exec(setup, names := {})
    assert constant in names and not any(tmp_path.iterdir())


def setup_cell(assignment, url):
    cells = json.loads((ROOT / f"source/{assignment}/{assignment}.ipynb").read_bytes())["cells"]
    setup = "".join(next(cell for cell in cells if cell["id"] == "setup")["source"])
    local, addresses = re.subn(r'https?://[^"]+', url, setup)
    assert addresses == 1
    return local


def test_both_census_samples_count_the_same_people(samples):
    bands, ages = (read_census(samples / table.name / table.file) for table in (POP1A, POP1B))
    assert (len(bands), len(ages)) == (250 * 20, 250 * 202)
    assert commune_totals(bands).equals(commune_totals(ages))
    assert {"01001", "2A004"} < set(bands["CODGEO"])
    assert (ages["NB"] == 0).any() and ages["NB"].between(0.5, 0.99).any()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
def test_the_census_cut_keeps_whole_communes_unchanged(samples, tmp_path, encoding):
    path = tmp_path / POP1B.file
    path.write_text((samples / "POP1B" / POP1B.file).read_text("utf-8"), encoding)
    POP1B.verify(path)
    cut = POP1B.cut([path])[POP1B.file]
    rows = read_census(BytesIO(cut))["CODGEO"].value_counts()
    assert list(rows) == [202] * POP1B.graded_communes
    assert {"01001", "13201", "75102"} < set(rows.index)
    altered = set(cut.splitlines()) - set(path.read_bytes().splitlines())
    assert {line.split(b";")[1] for line in altered} == {b"13201", b"75102"}


def test_the_world_bank_cut_keeps_every_country_and_the_indicators_asked_for(samples):
    cut = worldbank.cut(sorted(samples.glob("topic/*")))
    table = pd.read_csv(BytesIO(cut["API.csv"]), skiprows=4)
    assert set(table["Country Code"]) == set(worldbank.COUNTRIES)
    assert set(worldbank.INDICATORS) - set(table["Indicator Code"]) == {"SE.XPD.TOTL.GD.ZS"}


def test_wrong_and_broken_files_are_refused(samples, tmp_path):
    with pytest.raises(ValueError, match="AGED100"):
        POP1B.verify(samples / "POP1A" / POP1A.file)
    for path in samples.glob("topic/*"):
        worldbank.verify(path)
        (tmp_path / path.name).write_bytes(path.read_bytes()[:-9])
        with pytest.raises(ValueError, match="cut short"):
            worldbank.verify(tmp_path / path.name)


@needs_real
def test_world_bank_samples_are_laid_out_like_the_real_files(samples):
    def header(path):
        line = path.read_bytes().splitlines()[4 if path.name.startswith("API") else 0]
        return path.read_bytes()[:4], re.sub(rb'"\d{4}",', b"", line)

    real = sorted(REAL.glob("worldbank/*.csv"))
    for path in real:
        worldbank.verify(path)
    assert list(map(header, sorted(samples.glob("topic/*")))) == list(map(header, real))


@needs_real
@pytest.mark.parametrize(("table", "pattern"), [(POP1A, "*POP1A*"), (POP1B, "POP1B*")])
def test_census_samples_are_laid_out_like_the_real_files(samples, table, pattern):
    (real,) = (REAL / "insee").glob(pattern)
    table.verify(real)
    assert table.cut([real])[table.file].splitlines() == real.read_bytes().splitlines()

    def first_place(path):
        rows = pd.read_csv(path, sep=";", dtype=str, nrows=2 * len(table.bands))
        return list(rows.columns), rows[["SEXE", table.age_column]].to_numpy().tolist()

    assert first_place(samples / table.name / table.file) == first_place(real)
