"""What must hold for every assignment of this course. `make audit` tries the known mistakes."""

import re
import shutil
from contextlib import closing
from copy import copy
from dataclasses import replace

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.validator import Validator

from autograder.authoring import samples
from autograder.authoring.audit import Audit, Auditor
from autograder.authoring.demo import scratch_copy
from autograder.course import Course, datasets
from autograder.course.assignments import load_assignment
from autograder.files import write_files
from autograder.grading.pool import LocalGraders
from autograder.model import Submission
from autograder.notebooks import SOLUTION
from tests.support.courses import CONFINED, REPOSITORY

COURSE = Course.load(REPOSITORY)
each_assignment = pytest.mark.parametrize("name", COURSE.assignments)
# One process then loads the course's libraries, and runs each model answer once.
on_shared_judges = pytest.mark.xdist_group("assignments")


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """A copy on sample data, with those files beside the notebooks so that nothing is downloaded."""
    scratch = scratch_copy(COURSE, tmp_path_factory.mktemp("course") / "copy")
    scratch.config.Execute.timeout = COURSE.limits.cpu_seconds
    shutil.copytree(REPOSITORY / "release", scratch.root / "release")
    for name in scratch.assignments:
        for step in ("source", "release"):
            write_files(scratch.folder(step, name), datasets.grading_files(scratch, name)[0])
    return scratch


@pytest.fixture(scope="module")
def judges():
    """Not the suite's own, whose every fork would then carry torch."""
    with closing(LocalGraders(1)) as judges:
        yield judges


@pytest.fixture(scope="module", params=COURSE.assignments)
def auditor(request, course, judges):
    return Auditor(course, load_assignment(course, request.param, CONFINED), judges)


def master_of(course, name):
    [master] = load_assignment(course, name).masters
    return master


def test_there_are_seventeen():
    assert len(COURSE.assignments) == 17


@on_shared_judges
def test_the_model_answer_earns_every_point_and_the_release_none(auditor, judges):
    assignment = auditor.assignment
    model, blank = (
        judges.grade(assignment, Submission("sample", samples.filled_in(assignment, answers)))
        for answers in (auditor.model, {})
    )
    assert auditor.broken == {}
    assert {mark.status for mark in model.marks} <= {"passed", "manual"}
    assert [mark for mark in blank.marks if mark.score != 0 or mark.status == "passed"] == []
    assert model.reasons == blank.reasons == model.repairs == []


@on_shared_judges
def test_every_task_has_known_mistakes_and_other_right_answers(course, auditor):
    assert auditor.audit.gaps == []
    assert len(samples.other_right_answers(course, auditor.assignment.name)) >= 2


@on_shared_judges
def test_no_hint_relies_on_the_graders_wording(auditor):
    quoting = [mistake for mistake in auditor.catalogue.mistakes if mistake.says]
    if not quoting:
        pytest.skip("No mistake quotes a message.")
    auditor = copy(auditor)
    auditor.audit, auditor.catalogue = Audit(), replace(auditor.catalogue, mistakes=quoting)
    auditor.try_mistakes()
    assert auditor.audit.counts["known mistakes"] == len(quoting)
    assert auditor.audit.gaps == auditor.audit.failures == []


@pytest.mark.heavy
@each_assignment
def test_the_source_runs_in_a_real_kernel_and_passes_validation(course, name):
    """Unlike `nbgrader validate`, this runs the cells that grading skips too."""
    folder = course.folder("source", name)
    notebook = nbformat.read(folder / f"{name}.ipynb", 4)
    resources = {"metadata": {"path": folder}}
    NotebookClient(notebook, skip_cells_with_tag="none", resources=resources).execute()
    assert Validator()._get_failed_cells(notebook) == []


@pytest.mark.heavy
@each_assignment
def test_the_release_fails_every_visible_check_but_the_optional_ones(course, name):
    report = Validator().validate(str(course.folder("release", name) / f"{name}.ipynb"))
    failed = {cell["source"] for cell in report["failed"]}
    for slot in master_of(course, name).graded:
        if slot.kind == "code" and (slot.role == "test" or not slot.points):
            assert (slot.stub.strip() in failed) == bool(slot.points), slot.grade_id


@each_assignment
def test_no_secret_reaches_the_release(course, name):
    master = master_of(course, name)
    assert master.judged
    released = "\n".join(slot.stub for slot in master.slots)
    assert not re.search(r"SOLUTION|HIDDEN|judge\.|solutions\b.*import|Marking scheme", released)
    public = "\n".join(slot.visible for slot in master.slots if slot.role != "answer")
    for slot in master.slots:
        bodies = [body for _, body in SOLUTION.findall(slot.source)]
        whole = [slot.source] if slot.role == "answer" and not bodies else []
        assert bool(bodies or whole) == (slot.role == "answer")
        for line in "\n".join([slot.hidden, *bodies, *whole]).splitlines():
            is_telling = len(line := line.strip()) > 30 and line not in public
            assert not (
                is_telling and line in released and line not in SOLUTION.sub("", slot.visible)
            ), line
    assert [p.name for p in COURSE.folder("source", name).glob("*.py")] == []


def test_names_are_unique_among_assignments_that_one_script_answers(course):
    for group in course.groups.values():
        names = [name for member in group.members for name in master_of(course, member).all_asked]
        assert sorted(names) == sorted(set(names))


@on_shared_judges
@pytest.mark.parametrize("group", COURSE.groups)
def test_one_script_earns_every_point_of_its_group(course, judges, group):
    assignments = [load_assignment(course, name, CONFINED) for name in course.groups[group].members]
    answers = [slot for a in assignments for slot in a.masters[0].answers]
    script = "\n\n".join(slot.source for slot in answers if slot.kind == "code").encode()
    for assignment in assignments:
        result = judges.grade(
            replace(assignment, draw=False), Submission("sample", {"all.py": script})
        )
        assert [mark for mark in result.marks if mark.status not in ("passed", "manual")] == []


@each_assignment
def test_the_table_of_the_course_has_the_right_points(course, name):
    graded = master_of(course, name).graded
    automatic = sum(slot.points for slot in graded if slot.role == "test")
    manual = sum(slot.points for slot in graded) - automatic
    rows = (REPOSITORY / "docs/course.md").read_text().splitlines()
    [row] = [row for row in rows if row.startswith(f"| `{name}` |")]
    assert row.endswith(f"| {automatic + manual:g} | {automatic:g} | {manual:g} |")
