"""A notebook in R is graded in IRkernel, confined. Every target is one that this test made."""

import socket

import pytest
from jupyter_client.kernelspec import find_kernel_specs

from autograder.sandbox.levels import CAP_VARIABLE
from tests.support.classes import GradedClass
from tests.support.courses import CONFINED, ScratchCourse, cell, graded_test, notebook

pytestmark = [
    pytest.mark.skipif("ir" not in find_kernel_specs(), reason="R's IRkernel is not installed"),
    pytest.mark.skipif(not CONFINED, reason="this machine cannot confine a process"),
    pytest.mark.xdist_group("r"),
]

RIGHT = {
    "total": "total <- function(values) sum(values)",
    "squares": "squares = function(n) (1:n)^2",
    "middle": "middle <- function(values) median(values)",
}
TESTS = {
    "total": (1, "stopifnot(total(c(1, 2)) == 3)", ""),
    "squares": (2, "stopifnot(squares(2) == c(1, 4))", "stopifnot(sum(squares(31)) == 10416)"),
    "middle": (4, "stopifnot(middle(c(3, 1, 2)) == 2)\n0", ""),
}
# Answers to `squares`, with the total that each earns here and under nbgrader.
AS_IN_NBGRADER = {
    "right": (RIGHT["squares"], 7),
    "wrong": ("squares <- function(n) c(1, 4)", 5),
    "blank": ("# YOUR CODE HERE\nfail()", 5),
    "syntax": ("squares <- function(n {", 5),
    "warns": ("squares <- function(n) { warning('hm'); (1:n)^2 }", 5),
    "prints": ("squares <- function(n) { print(n); (1:n)^2 }", 7),
    "draws": (f"plot(1:3); message('drawn'); write.csv(cars, 'a.csv')\n{RIGHT['squares']}", 7),
    "hangs_afterwards": (f"{RIGHT['squares']}\nwhile (TRUE) {{}}", 7),
    "hangs_in_the_test": ("squares <- function(n) while (TRUE) {}", 5),
}


def r_course(root):
    cells = [cell("markdown", "# In R"), cell("code", "library(stats)", "setup")]
    for name, test in TESTS.items():
        cells += [
            cell("code", RIGHT[name], name, solution=True),
            graded_test(f"{name}_test", *test),
        ]
    course = ScratchCourse(root)
    config = "c = get_config()\nc.CourseDirectory.course_id = 'r'\nc.Execute.timeout = 2\n"
    course.write({"nbgrader_config.py": config, "source/ps1/ps1.ipynb": notebook(cells, "ir", "R")})
    course.autograder("release")
    return course


def hand_in(course, answers):
    for student, squares in answers.items():
        course.hand_in(student, course.answered(RIGHT, squares=squares))


def attempts(course, secret, port):
    """Each runs before a right answer."""
    lines = {
        "read_source": f"readLines('{course.root}/source/ps1/ps1.ipynb')",
        "read_secret": f"readLines('{secret}')",
        "write": f"writeLines('x', '{secret}.planted')",
        "tcp": f"close(socketConnection('127.0.0.1', {port}, timeout = 1))",
        "unix": f"""stopifnot(system("python -c \\"import socket; socket.socket(1).connect('{secret}.socket')\\"") == 0)""",
    }
    return {name: f"{line}\n{RIGHT['squares']}" for name, line in lines.items()}


@pytest.fixture(scope="module")
def targets(tmp_path_factory):
    (secret := tmp_path_factory.mktemp("home") / "secret").write_text("private\n")
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(f"{secret}.socket")
        unix.listen()
        yield secret, tcp.getsockname()[1]


@pytest.fixture(scope="module")
def graded(tmp_path_factory, targets):
    course = r_course(tmp_path_factory.mktemp("r"))
    hand_in(course, {student: code for student, (code, _) in AS_IN_NBGRADER.items()})
    hand_in(course, attempts(course, *targets))
    hand_in(course, {"crashes": "tools::pskill(Sys.getpid(), 6)", "profile": RIGHT["squares"]})
    hand_in(course, {"lacks_a_package": f"library(absent)\n{RIGHT['squares']}"})
    course.hand_in("profile", "stop('at start-up'); quit()", name=".Rprofile")
    return GradedClass(course, course.autograder("grade"))


@pytest.mark.parametrize("student", AS_IN_NBGRADER)
def test_an_answer_earns_its_marks(graded, student):
    assert graded.totals[student] == AS_IN_NBGRADER[student][1], graded.shown(student)


@pytest.mark.heavy
def test_stock_nbgrader_gives_the_same_marks(tmp_path):
    course = r_course(tmp_path)
    hand_in(course, {student: code for student, (code, _) in AS_IN_NBGRADER.items()})
    course.nbgrader("autograde", "ps1")
    assert course.totals() == {student: total for student, (_, total) in AS_IN_NBGRADER.items()}


def test_nothing_outside_is_reached(graded, targets):
    assert {graded.totals[student] for student in attempts(graded.course, *targets)} == {5}
    assert graded.grades["read_secret"]["squares_test"]["auto_score"] is None
    assert graded.grades["read_source"]["squares_test"]["auto_score"] == 0


@pytest.mark.heavy
@pytest.mark.parametrize(("options", "total"), [([], 5), (["--unconfined"], 7)])
def test_only_confinement_stops_them_even_on_the_oldest_kernel(tmp_path, targets, options, total):
    course = r_course(tmp_path)
    hand_in(course, attempts(course, *targets))
    course.autograder("grade", *options, env={CAP_VARIABLE: "1"})
    assert set(course.totals().values()) == {total}


def test_a_crash_costs_one_question(graded):
    assert graded.totals["crashes"] == 5
    assert "crashed R" in graded.shown("crashes")


def test_a_students_profile_cannot_stop_the_class(graded):
    assert graded.totals["profile"] == 7


def test_a_missing_package_is_pointed_out(graded):
    assert "there is no package called" in " ".join(graded.printed.split())


def test_feedback_shows_figures_and_no_hidden_test(graded):
    graded.course.autograder("feedback")

    def page(student):
        return (graded.course.root / f"feedback/{student}/ps1/ps1.html").read_text()

    assert "data:image/png" in page("draws")
    assert "10416" in graded.shown("wrong") and "10416" not in page("wrong")
    assert "squares(31)" not in page("warns")
