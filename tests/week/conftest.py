import pytest

from tests.support.courses import REPOSITORY


@pytest.fixture
def configured_course(judged_course):
    """The scratch assignment under this repository's own configuration."""
    config = (REPOSITORY / "nbgrader_config.py").read_text()
    scratch = (judged_course.root / "nbgrader_config.py").read_text()
    trusting = [line for line in scratch.splitlines() if "unconfined" in line]
    judged_course.write({"nbgrader_config.py": "\n".join([config, *trusting, ""])})
    (judged_course.root / "solutions/datasets").mkdir()
    return judged_course
