import pytest

from tests.support.office import Office


@pytest.fixture
def teach(tmp_path, graders):
    """Releases these cells, grades each student's answers, and gives the course."""

    def run(cells, config="", files=None, **work):
        office = Office.open(tmp_path / "course", graders, cells, config, files=files)
        for student, answers in work.items():
            office.hand_in(student, office.answered(answers))
        office.said = office.autograder("grade")
        return office

    return run
