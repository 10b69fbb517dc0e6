"""Starting an assignment, and if need be a course, from the files in `template/`."""

import json
import keyword
import re
from pathlib import Path

from autograder.course import Course
from autograder.course.delimiters import localised
from autograder.course.folders import CONFIG_FILE
from autograder.errors import UserError
from autograder.notebooks import write_notebook

_TEMPLATE = Path(__file__).with_name("template")
_RESERVED = ("mistakes", "others", "datasets", "cases")  # Inside `solutions`.


def add_assignment(here: Path, name: str) -> list[Path]:
    """Returns the files that were written. None is ever overwritten."""
    if not re.fullmatch(r"[A-Za-z]\w{0,63}", name, re.ASCII) or keyword.iskeyword(name):
        raise UserError(
            f"{name!r} cannot name an assignment, which is also a Python module: "
            "use up to 64 letters, digits and underscores, as in week_1."
        )
    if name.lower() in _RESERVED:
        raise UserError(f"The name {name} is kept for solutions/{name}/. Choose another.")
    started = _start_course(here) if all(map(_is_tooling, here.iterdir())) else []
    try:
        course = Course.load(here)
    except UserError as error:
        if (here / CONFIG_FILE).exists():
            raise
        raise UserError(f"{error} To start one, use an empty folder.") from error
    solutions = course.root / "solutions"
    templates = {
        course.folder("source", name) / f"{name}.ipynb": "assignment.ipynb",
        solutions / f"{name}.py": "reference.py",
        solutions / "mistakes" / f"{name}.py": "mistakes.py",
    }
    taken = (path for path in [course.folder("source", name), *templates] if path.exists())
    if path := next(taken, None):
        raise UserError(f"{path.relative_to(course.root)} exists already. Choose another name.")
    if name in course.groups:
        raise UserError(f"{name} is the name of a group. Choose another.")
    written = [_copy(template, path, name) for path, template in templates.items()]
    _use_own_delimiters(course, written[0])
    for package in (solutions, solutions / "mistakes"):
        if not (package / "__init__.py").exists():
            (package / "__init__.py").touch()
    return started + written


def _use_own_delimiters(course: Course, path: Path) -> None:
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = [localised(course, line) for line in cell["source"]]
    write_notebook(path, notebook)


def _is_tooling(path: Path) -> bool:
    return path.name.startswith(".") or (path / "pyvenv.cfg").exists()


def _start_course(root: Path) -> list[Path]:
    course_id = re.sub(r"[^\w-]+", "-", root.resolve().name).strip("-") or "course"
    templates = {root / CONFIG_FILE: "nbgrader_config.txt", root / ".gitignore": "gitignore.txt"}
    return [_copy(name, path, course_id) for path, name in templates.items() if not path.exists()]


def _copy(template: str, path: Path, name: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((_TEMPLATE / template).read_bytes().replace(b"new_name", name.encode()))
    return path
