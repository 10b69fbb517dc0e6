"""`format_N.json` holds the files of a course that an earlier release graded and exported.

The first has manual marks, comments, extra credit, an extension, a penalty and a reworded question.
The second has decisions, a settled reason, and two identical answers that wait for a marker.
"""

import csv
import json
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
import sqlalchemy as sql
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from nbgrader import api

from autograder.course import Course
from autograder.gradebook import open_gradebook
from autograder.gradebook.stock import THEIRS
from autograder.gradebook.tables import OURS
from tests.support.courses import CONFINED
from tests.support.office import Office

FORMAT_1, FORMAT_2 = (
    json.loads(Path(__file__).with_name(f"format_{number}.json").read_text()) for number in (1, 2)
)


def exported(stored):
    return {r["student"]: r for r in csv.DictReader(stored["reports/ps1.csv"][1:].splitlines())}


@pytest.fixture
def old(request, tmp_path, graders, new_database):
    stored, file = getattr(request, "param", FORMAT_1), f"sqlite:///{tmp_path}/gradebook.db"
    office = Office(tmp_path, graders, new_database() or file)
    office.write(stored)
    office.configure(
        f"c.CourseDirectory.db_url = {office.db_url!r}\nc.Autograder.unconfined = {not CONFINED}"
    )
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as db:
        db.executescript(stored["gradebook.sql"])
    if office.db_url != file:
        copy_database(file, office.db_url)
    return office


def copy_database(source, target):
    with sql.create_engine(source).begin() as old, sql.create_engine(target).begin() as new:
        (ours := sql.MetaData()).reflect(old, only=lambda name, _: name.startswith("autograder_"))
        api.Base.metadata.create_all(new)
        for table in ours.sorted_tables:
            for column in table.columns:
                column.type = column.type.as_generic()
        ours.create_all(new)
        for table in (*api.Base.metadata.sorted_tables, *ours.sorted_tables):
            if rows := old.execute(table.select()).mappings().all():
                serial = {"id"} if table.name == "autograder_decision" else set()
                new.execute(table.insert(), [{k: r[k] for k in r.keys() - serial} for r in rows])


def entered(office):
    with office.tables() as book:
        return {
            (work.student_id, grade.name): (
                *(
                    grade.auto_score,
                    grade.manual_score,
                    grade.extra_credit,
                    grade.needs_manual_grade,
                ),
                *(work.extension, work.timestamp, notebook.late_submission_penalty),
                {comment.name: comment.manual_comment for comment in notebook.comments},
            )
            for work in book.assignment_submissions("ps1")
            for notebook in work.notebooks
            for grade in notebook.grades
        }


@pytest.mark.parametrize("first", ["grade", "release"])
def test_every_mark_is_kept_and_none_goes_back_to_a_marker(old, first):
    before = entered(old)
    assert before["extended", "essay"][4] == timedelta(2) and before["late", "essay"][6] == 13
    old.autograder(first)
    assert entered(old) == before
    old.autograder("grade")
    assert entered(old) == before

    rows = old.export()
    # These two were exported in spite of a marker's flag and of an unknown time.
    assert [student for student, row in rows.items() if row["status"] == "held"] == [
        "flagged",
        "untimed",
    ]
    old.autograder("attention", "--settle", "flagged", "--settle", "time_unknown")
    for student, row in old.export().items():
        for column in row.keys() - {"attention", "comments"}:
            assert row[column] == exported(FORMAT_1)[student][column], (student, column)
        assert f"A comment for {student}." in row["comments"]


def test_reading_changes_nothing_and_says_what_to_run(old):
    assert all("autograder grade ps1" in row["attention"] for row in old.export().values())
    assert not sql.inspect(sql.create_engine(old.db_url)).has_table("autograder_version")


def test_work_replaced_just_before_the_upgrade_does_go_back(old):
    old.hand_in("plain", old.answered(essay="Something else."), "plain.ipynb")
    old.autograder("grade")
    assert old.exported()["plain"] == "unmarked"


def test_the_marker_files_go_and_collecting_remembers(old):
    work = (old.root / "submitted/untimed/ps1/untimed.ipynb").read_text()
    old.write({"inbox/untimed.ipynb": work})
    assert "1 unchanged" in old.autograder("collect", "ps1", "inbox")
    assert [*old.root.rglob(".fingerprint"), *old.root.rglob("attention.txt")] == []


def test_the_revisions_lead_to_the_tables_that_the_code_uses(old):
    old.autograder("release")
    with sql.create_engine(old.db_url).connect() as connection:
        ours = {"include_name": lambda name, kind, _: kind != "table" or name in OURS.tables}
        assert compare_metadata(MigrationContext.configure(connection, opts=ours), OURS) == []


def test_a_newer_format_is_refused(office):
    with office.tables() as book:
        book.db.execute(sql.text("update autograder_version set version_num = '99'"))
    for command in ("export", "release"):
        assert "newer autograder" in office.autograder(command, fails=True)


def test_a_penalty_waived_just_before_the_upgrade_is_not_lost(old):
    old.set_on_notebook("late", late_submission_penalty=0)
    old.autograder("grade")
    assert old.exported()["late"] == "held"
    assert "total of 13" in old.autograder("attention", "--settle", "penalty_outdated")


@pytest.mark.parametrize("old", [FORMAT_2], ids=["format 2"], indirect=True)
def test_format_2_is_read_as_it_is_and_its_answers_join_the_pile(old):
    def stored(statement):
        with old.tables() as book:
            return sorted(book.db.execute(sql.text(statement)))

    before = entered(old)
    with open_gradebook(Course.load(old.root)) as gradebook:
        decisions = gradebook.decisions("ps1")
        assert [each.choice.matter for each in decisions["settled"]] == ["mark", "reason"]
        assert stored("select * from autograder_version") == [("2",)]
        gradebook.upgrade()
        assert (gradebook.decisions("ps1"), entered(old)) == (decisions, before)
        essay = gradebook.desks("ps1")[-1]
        sheet = essay.sheet(essay.take("a marker"))
        assert {each.student for each in (sheet.answer, *sheet.twins)} == {"twin", "waiting"}
    index = stored("select * from autograder_answer")
    old.autograder("grade", "--force")
    assert stored("select * from autograder_answer") == index
    assert old.export() == exported(FORMAT_2)


def test_our_account_of_nbgraders_tables_is_true():
    def described(metadata):
        return {
            str(column): (
                column.type.python_type,
                getattr(column.type, "length", None),
                column.primary_key,
                {str(key.column) for key in column.foreign_keys},
            )
            for table in metadata.tables.values()
            for column in table.columns
            if table.name != "solution_cells"
        }

    assert described(THEIRS) == described(api.Base.metadata)
