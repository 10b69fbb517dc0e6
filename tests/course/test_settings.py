import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.course.settings import Autograder
from tests.support.courses import REPOSITORY


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("c.Autograder.memroy_mb = 512", "memroy_mb. Did you mean memory_mb?"),
        ("c.AutoGrader.memory_mb = 512", "c.AutoGrader"),
        ("c.Autograde.memory_mb = 512", "c.Autograder.memory_mb"),
        ("c.Autograder.unconfined = 'False'", "unconfined"),
        ("c.Autograder.processes = 0", "processes"),
        ("c.Autograder.readable = 'shared'", "readable"),
        ("c.Autograder.groups = {'term': {'allof': ['ps1']}}", "allof"),
        ("c.Autograder.groups = {'term': {'all_of': 'ps1'}}", "all_of"),
        ("c.Autograder.groups = {'term': {}}", "'term'"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(tmp_path, monkeypatch, line, named):
    (tmp_path / "nbgrader_config.py").write_text(line)
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(main, ["grade"], catch_exceptions=False)
    assert result.exit_code == 1 and named in result.output


def test_the_plugin_refuses_it_too(judged_course):
    judged_course.configure("c.Autograder.unconfined = 'False'")
    assert "unconfined" in judged_course.nbgrader("autograde", "ps1", fails=True)


def test_every_setting_is_documented():
    pages = "".join(page.read_text() for page in (REPOSITORY / "docs").glob("*.md"))
    names = Autograder.class_trait_names(config=True)
    assert [name for name in names if f"c.Autograder.{name}`" not in pages] == []
