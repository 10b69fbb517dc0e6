"""A scratch copy of a course, with a class of sample students."""

import random
import shutil
from pathlib import Path

from autograder.authoring import demonstrations, essays, samples
from autograder.authoring.catalogue import read_catalogue
from autograder.course import Course
from autograder.course.assignments import load_assignment
from autograder.course.folders import CONFIG_FILE
from autograder.errors import UserError
from autograder.files import remove_tree, write_files
from autograder.model import Files

_MARKER = ".demo"
_JSON_SETTINGS = """
import json
from traitlets.config import Config

get_config().merge(Config(json.loads({text!r})))
"""
_SCRATCH_SETTINGS = """
# The demo never touches the real course, wherever that keeps its files.
c = get_config()
c.CourseDirectory.root = {root!r}
c.CourseDirectory.db_url = "sqlite:///" + {root!r} + "/gradebook.db"
c.CourseDirectory.directory_structure = "{{nbgrader_step}}/{{student_id}}/{{assignment_id}}"
for step in ("source", "release", "submitted", "autograded", "feedback"):
    c.CourseDirectory[f"{{step}}_directory"] = step
c.Execute.timeout = 3  # Some of the sample answers never end.
"""


def scratch_copy(course: Course, folder: Path) -> Course:
    """The course's notebooks, reference and settings in `folder`, with no students and no marks."""
    if folder.exists() and not (folder / _MARKER).exists():
        raise UserError(f"{folder} is in the way, and is not an earlier demo. Move it first.")
    remove_tree(folder)
    folder.mkdir()
    (folder / _MARKER).touch()
    for name in course.assignments:
        shutil.copytree(course.folder("source", name), folder / "source" / name)
    if (course.root / "solutions").is_dir():
        shutil.copytree(course.root / "solutions", folder / "solutions")
    config = course.root / CONFIG_FILE
    original = config.read_text(encoding="utf-8") if config.exists() else ""
    if (more := config.with_suffix(".json")).exists():
        original += _JSON_SETTINGS.format(text=more.read_text(encoding="utf-8"))
    settings = original + _SCRATCH_SETTINGS.format(root=str(folder))
    (folder / CONFIG_FILE).write_text(settings, encoding="utf-8")
    return Course.load(folder)


def hand_in_class(course: Course, names: list[str], students: list[str], few: int) -> None:
    """All of `students` hand in the first assignment, and `few` of them each of the others."""
    first, *others = names
    hand_in_samples(course, first, students)
    for name in others:
        hand_in_samples(course, name, students[:: (len(students) - 1) // (few - 1)])
    save_demonstrations(course, first)
    hand_in_twice(course, first, students[11], students[8])


def hand_in_samples(course: Course, name: str, students: list[str]) -> None:
    """The first of `students` gets everything right, and each later one does worse."""
    assignment = load_assignment(course, name)
    model = samples.model_answers(assignment)
    mistakes = read_catalogue(course, name).mistakes
    slots = (slot for master in assignment.masters for slot in master.answers)
    written = {s.grade_id: essays.read_parts(course, name, s) for s in slots if s.kind != "code"}
    for rank, student in enumerate(students):
        chance = random.Random(f"{name} {student}")
        weakness = rank / max(len(students) - 1, 1)
        answers = dict(list(model.items())[: round(len(model) * min(1, 2.2 - 2 * weakness))])
        for mistake in chance.sample(mistakes, min(len(mistakes), round(4 * weakness))):
            if mistake.cell in answers:
                answers[mistake.cell] = mistake.apply(model[mistake.cell])
        if weakness < 1:
            answers |= {c: essays.essay(parts, weakness, chance) for c, parts in written.items()}
        _hand_in(course.folder("submitted", name, student), samples.filled_in(assignment, answers))


def save_demonstrations(course: Course, name: str) -> None:
    """As if each sample had run them. It takes a kernel, and so a few seconds."""
    outputs = demonstrations.of_model_answer(load_assignment(course, name))
    for student in course.students(name):
        for path in course.folder("submitted", name, student).glob("*.ipynb"):
            path.write_bytes(demonstrations.saved_in(path.read_bytes(), outputs))


def hand_in_twice(course: Course, name: str, student: str, classmate: str) -> None:
    """Give the attention queue something to show: a second version, which is the classmate's."""
    for path in sorted(course.folder("submitted", name, classmate).glob("*.ipynb"))[:1]:
        shutil.copy(path, course.folder("submitted", name, student) / f"Copy of {path.name}")


def _hand_in(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True)
    write_files(folder, files)
