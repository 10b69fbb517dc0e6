import pytest

from tests.support.courses import plain_cells
from tests.support.office import Office


@pytest.fixture
def office(tmp_path, graders, new_database):
    return Office.open(tmp_path / "course", graders, plain_cells(), db_url=new_database())
