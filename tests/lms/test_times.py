from datetime import datetime

import pytest

from autograder.errors import UserError
from autograder.times import parse_moodle_time, parse_time, submitted_at


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-13 12:00:00 -0500",
        "2024-01-13T12:00-05:00",
        "2024-01-13 09:00:00 PST",
        "2024-01-13 17:00:00.000000 UTC",
        "2024-01-13T17:00Z",
        "2024-01-13 20:00 UTC+3",
        "2024-01-13 18:00 Europe/Paris",
        "2024-01-13 11:00",
        "2024-01-13 11:00 CST",
        "13/01/2024 11:00",
        "1/13/24 11:00 AM",
        "Saturday, 13 January 2024, 11:00 AM",
    ],
)
def test_every_spelling_gives_the_same_moment(text):
    assert parse_time(text, "America/Chicago") == datetime(2024, 1, 13, 17)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/02/2024 12:00", "more than one date"),
        ("13/02/24 12:00", "more than one date"),
        ("Jan 5 12:00", "more than one date"),
        ("2024-01-10", "no time of day"),
        ("2024-10-27 02:30", "happens twice"),
        ("2024-03-31 02:30", "never happens"),
        ("2024-01-10 12:00 CST", "CST is unclear"),
        ("0001-01-01 00:00", "not a date"),
        ("soon", "not a date"),
    ],
)
def test_an_unclear_time_is_refused(text, cause):
    with pytest.raises(UserError, match=cause):
        parse_time(text, "Europe/Paris")


@pytest.mark.parametrize(
    "text",
    [
        "segunda-feira, 2 fev. 2026, 23:17",
        "lundi 2 février 2026, 23:17",
        "Montag, 2. Februar 2026, 23:17",
        "lunes, 2 de febrero de 2026, 23:17",
    ],
)
def test_moodle_writes_times_in_its_own_language(text):
    assert parse_moodle_time(text, "UTC") == datetime(2026, 2, 2, 23, 17)


def test_a_timestamp_file_is_in_utc_and_is_never_a_link(tmp_path):
    stamp = tmp_path / "timestamp.txt"
    assert submitted_at(tmp_path) is None
    stamp.write_text("\n")
    assert submitted_at(tmp_path) is None
    stamp.write_text("2024-01-10 12:00:00\n")
    assert submitted_at(tmp_path, "Asia/Tokyo") == datetime(2024, 1, 10, 12)
    stamp.symlink_to(stamp.rename(tmp_path / "elsewhere"))
    with pytest.raises(UserError, match="link"):
        submitted_at(tmp_path)
