"""The wheel in a zip works with its own few dependencies, and nothing else."""

import ast
import json
import subprocess
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.cli import student
from tests.support.courses import WRONG_SQUARES


def needed_by(distribution, found):
    for wanted in map(Requirement, distribution.requires or []):
        name = canonicalize_name(wanted.name)
        if name not in found and (not wanted.marker or wanted.marker.evaluate({"extra": ""})):
            found[name] = metadata.distribution(name)
            needed_by(found[name], found)
    return found


class Desk:
    """An unpacked zip, and an environment with links to just what its wheel asks for."""

    def __init__(self, course, root):
        zipfile.ZipFile(course.root / "handouts/ps1.zip").extractall(root)
        venv.create(root / "env", symlinks=True)
        self.course, self.folder, self.python = course, root / "ps1", root / "env/bin/python"
        (packages,) = root.glob("env/lib/*/site-packages")
        zipfile.ZipFile(*self.folder.glob("*.whl")).extractall(packages)
        self.installed = needed_by(*metadata.distributions(path=[str(packages)]), {})
        tops = {f.parts[0]: each for each in self.installed.values() for f in each.files}
        for top in tops.keys() - {"..", "__pycache__"}:
            (packages / top).symlink_to(tops[top].locate_file(top))

    def run(self, *arguments):
        command = [self.python, *arguments]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        return done.stdout + done.stderr

    def check(self, **answers):
        (self.folder / "ps1.ipynb").write_text(json.dumps(self.course.answered(**answers)))
        return self.run("-m", "autograder", "check", "ps1.ipynb")


@pytest.fixture(scope="module")
def desk(released, tmp_path_factory):
    return Desk(released["judged"], tmp_path_factory.mktemp("desk"))


def test_it_brings_nothing_that_only_grading_needs(desk):
    assert not desk.installed.keys() & {"nbgrader", "sqlalchemy", "flask", "pandas", "jupyterlab"}


def test_check_works_and_names_another_major_version(desk):
    manifest = json.loads((path := desk.folder / ".autograder.json").read_text())
    assert manifest["versions"] == {"numpy": metadata.version("numpy")}
    manifest["versions"] = {"numpy": "99.1", "ipython": metadata.version("ipython"), "absent": "1"}
    path.write_text(json.dumps(manifest))
    said = desk.check(middle="def middle(values):\n    return 0", squares=WRONG_SQUARES)
    assert "2 of 3 visible checks pass" in said, said
    assert said.count("grading has") == 1 and 'pip install "numpy==99.*"' in said


def test_every_command_of_a_students_can_be_imported(desk):
    nodes = ast.walk(ast.parse(Path(student.__file__).read_text()))
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.ImportFrom)]
    assert desk.run("-c", "\n".join(imports)) == ""


def test_a_teachers_command_says_what_is_missing(desk):
    (desk.folder / "nbgrader_config.py").touch()
    said = desk.run("-m", "autograder", "serve")
    (desk.folder / "nbgrader_config.py").unlink()
    assert "the students' package leaves out" in said and "Traceback" not in said
