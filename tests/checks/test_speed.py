"""`judge.faster`, on functions that use a known amount of CPU time whatever the machine."""

import pytest

from tests.support.courses import ScratchCourse, answer, graded_test

BURN = """
def burn(seconds):
    import time
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass
"""
# The first timing of the baseline is three times too long, as if the machine were busy.
REFERENCE = f"""{BURN}
busy = iter([3, 3, 3])

def plain():
    burn(0.06 * next(busy, 1))
"""
HIDDEN = """
from autograder import judge
from solutions import ps1 as reference
judge.faster("quick", reference.plain, (), times=2)
"""


@pytest.mark.parametrize(("seconds", "score"), [(0.001, 1), (0.038, None), (0.06, 0)])
def test_a_clear_race_is_scored_and_a_close_one_goes_to_a_marker(tmp_path, seconds, score):
    cells = [answer("quick", "def quick():\n    pass"), graded_test("race", 1, "", HIDDEN)]
    course = ScratchCourse.create(tmp_path, cells, files={"solutions/ps1.py": REFERENCE})
    course.hand_in("ada", course.answered({"quick": f"{BURN}\nquick = lambda: burn({seconds})"}))
    course.autograder("grade")
    assert course.grades()["ada"]["race"]["auto_score"] == score
