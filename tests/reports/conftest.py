import pytest

from tests.support.courses import RIGHT

FROM_ZERO = "def squares(n):\n    return [i * i for i in range(n)]"
MARKUP = """<script>alert(1)</script> <img src="http://localhost/x" onerror="alert(2)">
[click](javascript:alert(3)) $\\text{<script>alert(4)</script>}$ $\\href{javascript:alert(5)}{x}$
<style>body {display: none}</style> <iframe src="page.html"></iframe> </div></main>"""
SHOWING = f"""
from IPython.display import HTML, SVG, Javascript, Markdown, display
print({MARKUP!r})
display(HTML("<table><tr><td>a cell</td></tr></table>" + {MARKUP!r}), Markdown({MARKUP!r}))
display(Javascript("alert(6)"), SVG('<svg onload="alert(7)"></svg>'))
def total(values):
    raise ValueError("<script>alert(8)</script>")
"""
PLOTTING = f"import matplotlib.pyplot as plt\nplt.plot([1, 2]);\n{RIGHT['total']}"


@pytest.fixture(scope="session")
def markup_answers():
    return {"total": SHOWING, "essay": MARKUP}


@pytest.fixture(scope="session")
def graded(released, tmp_path_factory, markup_answers):
    """A judged class, with its feedback and its report. Copy it before changing it."""
    course = released["judged"].copy(tmp_path_factory.mktemp("reports") / "course")
    course.hand_in("right", course.answered(total=PLOTTING, essay=r"It moves by $\frac{1}{n}$."))
    for number in range(1, 9):
        answers = {"total": RIGHT["total"], "squares": FROM_ZERO, "essay": "No idea."}
        course.hand_in(f"slip{number}", course.answered(answers), "Copy of ps1.ipynb")
    course.hand_in("markup", course.answered(**markup_answers))
    course.hand_in("damaged", b"\0")
    course.write(
        {
            "submitted/right/ps1/timestamp.txt": "2026-03-01 10:00:00 UTC",
            "submitted/right/ps1/submission_secret.txt": "a secret",
        }
    )
    course.autograder("grade")
    course.mark_by_hand("right", "essay", 8, "A **neat** argument.")
    course.sql("update student set first_name = '<script>alert(9)</script>' where id = 'markup'")
    course.autograder("feedback")
    course.autograder("report", "ps1")
    return course


@pytest.fixture
def course(graded, tmp_path):
    return graded.copy(tmp_path / "course")
