"""Gathering an assignment from the course's folders into plain data."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from autograder import syntax
from autograder.assignment import Assignment
from autograder.course import datasets
from autograder.course.delimiters import standardised
from autograder.course.folders import Course
from autograder.errors import UserError
from autograder.files import PICTURE_SUFFIXES, walk
from autograder.model import Files, Json
from autograder.notebooks import Master, Slot, read_notebook

_NO_CELLS: Json = {"cells": []}


def load_assignment(
    course: Course, name: str, confined: bool = True, keep: bool = True, upcoming: bool = False
) -> Assignment:
    """`keep` is as for `datasets.grading_files`, and `upcoming` as for `read_masters`."""
    read = read_masters(course, name, upcoming)
    masters = tuple(with_autotests(course, name, each) for each in read)
    data, origin = datasets.grading_files(course, name, keep)
    files = source_files(course, name) | data
    editable = course.editable(name)
    return Assignment(
        name=name,
        masters=masters,
        files=files,
        editable=frozenset(editable),
        reference=reference_files(course, masters),
        limits=course.limits,
        data_origin=origin,
        confined=confined,
        readable=tuple(str(course.root / p) for p in course.settings.readable),
        neighbours=neighbours(course, name, masters),
        neighbour_notebooks=neighbour_notebooks(course, name),
        second_chance=course.settings.second_chance,
        secrets=tuple(map(str, _secrets(course, name))),
        private=tuple(map(str, _private(course, name))),
        execute=course.setting("Execute.enabled", True),
        kernel=course.kernel,
    )


def source_notebooks(course: Course, name: str) -> list[Path]:
    return sorted(course.folder("source", name).glob("[!.]*.ipynb"))


def read_masters(course: Course, name: str, upcoming: bool = False) -> list[Master]:
    """A release that is not there, or the `upcoming` one, is worked out from the source."""
    masters = []
    for path in source_notebooks(course, name):
        source, released = read_source(course, path), course.folder("release", name) / path.name
        if released.is_file() and not upcoming:
            release = read_notebook(released)
        else:
            from autograder.course.stages import as_released

            release = as_released(course, name, path, source, autotests=False).dict()
        masters.append(Master(path.stem, source, release))
    return masters


def released_notebooks(course: Course, name: str) -> list[Master]:
    """The releases as they stand, whatever has become of their sources."""
    paths = sorted(course.folder("release", name).glob("[!.]*.ipynb"))
    notebooks = {}
    for path in paths:
        with suppress(UserError):  # The next release replaces a damaged one.
            notebooks[path.stem] = read_notebook(path)
    return [Master(stem, notebook, notebook) for stem, notebook in notebooks.items()]


def with_autotests(course: Course, name: str, master: Master) -> Master:
    """The notebook with its AUTOTEST lines turned into tests, which takes a kernel."""
    path = course.folder("source", name) / f"{master.name}.ipynb"
    if not any(has_autotests(course, slot) for slot in master.slots):
        return master
    from autograder.course import stages

    source = stages.instantiated(course, name, path, master.source)
    return Master(master.name, source, master.release)


def has_autotests(course: Course, slot: Slot) -> bool:
    marker = course.setting("InstantiateTests.autotest_delimiter", "AUTOTEST")
    return slot.kind == "code" and marker in slot.source


def read_source(course: Course, path: Path) -> Json:
    """With the header and the footer, and with the standard delimiters."""
    notebook = read_notebook(path)
    before, after = (
        course.setting(f"IncludeHeaderFooter.{end}", "") for end in ("header", "footer")
    )
    header, footer = (read_notebook(course.root / p) if p else _NO_CELLS for p in (before, after))
    notebook["cells"] = header["cells"] + notebook["cells"] + footer["cells"]
    for cell in notebook["cells"]:
        cell["source"] = standardised(course, cell["source"])
    return notebook


def source_files(course: Course, name: str) -> Files:
    """The files beside the source notebooks, less the pictures that only markers are to see."""
    folder = course.folder("source", name)
    paths = walk(folder, [*course.ignored, "*.ipynb"], follow_links=True)
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    if pictures := [file for file in files if file.lower().endswith(PICTURE_SUFFIXES)]:
        sources = (Master("", read_source(course, path)) for path in source_notebooks(course, name))
        slots = [slot for master in sources for slot in master.slots]
        whole = unquote("\n".join(slot.source for slot in slots))
        secret = unquote("\n".join(slot.secret_prose for slot in slots))
        for file in pictures:
            if 0 < secret.count(shown := Path(file).name) >= whole.count(shown):
                del files[file]
    return files


def reference_files(course: Course, masters: Iterable[Master]) -> Files:
    """The modules of `solutions` that the hidden tests import, directly or not, with their data."""
    root, imported = course.root, {name for master in masters for name in master.hidden_imports}
    files: Files = {}
    pending = [module for module in imported if module.partition(".")[0] == "solutions"]
    while pending:
        module = pending.pop()
        stem = module.replace(".", "/")
        for name in (f"{stem}.py", f"{stem}/__init__.py"):
            if name not in files and (root / name).is_file():
                files[name] = (root / name).read_bytes()
                package = name.rpartition("/")[0].replace("/", ".")
                found = syntax.imported_modules(files[name].decode(), package)
                pending += [other for other in found if other.partition(".")[0] == "solutions"]
        pending += [module.rpartition(".")[0]] if "." in module else []
    for folder in {(root / name).parent for name in files} - {root}:
        data = (p for p in folder.glob("[!.]*") if p.is_file() and p.suffix != ".py")
        files |= {path.relative_to(root).as_posix(): path.read_bytes() for path in data}
    return files


def neighbours(course: Course, name: str, own: Iterable[Master]) -> frozenset[str]:
    theirs = [Master(path.stem, read_source(course, path)) for path in _rest_of_group(course, name)]
    ours = {name for master in own for slot in master.slots for name in slot.defines}
    return frozenset().union(*(master.all_asked for master in theirs)) - ours


def neighbour_notebooks(course: Course, name: str) -> frozenset[str]:
    own = {path.name for path in source_notebooks(course, name)}
    return frozenset(path.name for path in _rest_of_group(course, name)) - own


def _rest_of_group(course: Course, name: str) -> list[Path]:
    group = course.group_of(name)
    others = [member for member in group.members if member != name] if group else []
    return [path for member in others for path in source_notebooks(course, member)]


def _secrets(course: Course, name: str) -> list[Path]:
    students = [
        course.folder(step, name, student)
        for step in ("submitted", "autograded")
        for student in course.students(name, step)[:1]
    ]
    return [
        *source_notebooks(course, name),
        course.root / "solutions",
        *filter(None, [course.database_file]),
        *students,
    ]


def _private(course: Course, name: str) -> list[Path]:
    steps = ("source", "submitted", "autograded", "feedback")
    folders = [course.root / course.setting(f"CourseDirectory.{s}_directory", s) for s in steps]
    return [path.resolve() for path in [*folders, *_secrets(course, name)]]
