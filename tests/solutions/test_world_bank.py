"""The World Bank look-ups, against the `csv` module on sample files and on real ones."""

import csv
from pathlib import Path

import pytest

from solutions import world_bank
from solutions.datasets import worldbank

REAL = Path(__file__).parents[3] / "shared/data/worldbank"


@pytest.fixture(params=["sample", "real"])
def files(request, tmp_path):
    if request.param == "sample":
        worldbank.sample(tmp_path)
    elif not REAL.is_dir():
        pytest.skip("The real World Bank files are not beside the repository.")
    return sorted((REAL if request.param == "real" else tmp_path).glob("*.csv"))


def test_every_history_holds_the_filled_fields_of_its_line(files):
    table = world_bank.read_table(files[0], preamble=4)
    lines = list(csv.DictReader(files[0].read_text("utf-8-sig").splitlines()[4:]))
    assert len(table) == len(lines) > 100
    assert list(table.columns) == [name for name in lines[0] if name]
    for line in lines[::5]:
        known = {int(year): float(text) for year, text in line.items() if year.isdigit() and text}
        found = world_bank.history(table, line["Indicator Code"], line["Country Code"])
        assert found.to_dict() == pytest.approx(known)


def test_names_and_codes_lead_to_each_other(files):
    names = world_bank.index_by_code(world_bank.code_and_name(world_bank.read_table(files[1])))
    assert names.loc["FRA", "country"] == "France"
    assert names.loc["CIV", "country"] == "Côte d'Ivoire"
    codes = [world_bank.code_of(names, name) for name in ("Zimbabwe", "Guinea", "Niger")]
    assert codes == ["ZWE", "GIN", "NER"]


def test_a_loose_description_fits_three_indicators(files):
    names = world_bank.read_table(files[2]).set_index("INDICATOR_CODE")["INDICATOR_NAME"]
    for word, code in {"Unemployment": "SL.UEM.TOTL.ZS", "Master": "SE.TER.CUAT.MS.ZS"}.items():
        found = names[names.str.contains(word)]
        assert len(found) == 3
        assert list(found.index[found.str.contains("total")]) == [code]
