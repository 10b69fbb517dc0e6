"""Gathering an assignment from the course's folders into plain data."""

import hashlib
import json
import os
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from autograder import datasets, syntax
from autograder.course import Course
from autograder.errors import UserError
from autograder.model import Assignment, Files, Json, Master
from autograder.notebooks import Blueprint, read_notebook

_NO_CELLS: Json = {"cells": []}


def load_assignment(course: Course, name: str, confined: bool = True) -> Assignment:
    masters = tuple(_master(course, name, path) for path in source_notebooks(course, name))
    blueprints = list(map(Blueprint, masters))
    data, origin = datasets.grading_files(course, name)
    files = source_files(course, name) | data
    reference = _reference(course.root, {m for b in blueprints for m in b.hidden_imports})
    editable = course.setting("Autograde.exclude_overwriting", {}).get(name, [])
    # What AUTOTEST generates is salted anew each time, so the cells are hashed as written.
    written = [
        _graded_content(path.stem, _framed(course, path)) for path in source_notebooks(course, name)
    ]
    return Assignment(
        name=name,
        masters=masters,
        files=files,
        editable=frozenset(editable),
        reference=reference,
        fingerprint=digest(files, reference, [written, sorted(editable), vars(course.limits)]),
        limits=course.limits,
        data_origin=origin,
        confined=confined,
        readable=tuple(str(course.root / p) for p in course.setting("Autograder.readable", [])),
        neighbours=neighbours(course, name, blueprints),
        secrets=tuple(map(str, _secrets(course, name))),
    )


def digest(*parts: Files | list[Any]) -> str:
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, dict):
            part = [(name, hashlib.sha256(part[name]).hexdigest()) for name in sorted(part)]
        total.update(json.dumps(part, sort_keys=True).encode())
    return total.hexdigest()


def source_notebooks(course: Course, name: str) -> list[Path]:
    return sorted(course.folder("source", name).glob("[!.]*.ipynb"))


def read_source(course: Course, name: str, path: Path) -> Json:
    """A source notebook with the header, the footer and the tests that nbgrader would add."""
    notebook = _framed(course, path)
    language = notebook["metadata"].get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise UserError(f"{path} is written in {language}. Only Python can be graded here.")
    marker = course.setting("InstantiateTests.autotest_delimiter", "AUTOTEST")
    if any(marker in cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"):
        from autograder.authoring.stages import with_autotests

        return with_autotests(course, name, path, notebook)
    return notebook


def _framed(course: Course, path: Path) -> Json:
    notebook = read_notebook(path)
    before, after = (
        course.setting(f"IncludeHeaderFooter.{end}", "") for end in ("header", "footer")
    )
    header, footer = (read_notebook(course.root / p) if p else _NO_CELLS for p in (before, after))
    notebook["cells"] = header["cells"] + notebook["cells"] + footer["cells"]
    return notebook


def _master(course: Course, name: str, path: Path) -> Master:
    released = course.folder("release", name) / path.name
    if not released.is_file():
        raise UserError(f"{name} has no release of {path.name}. Run: autograder release {name}")
    return Master(path.stem, read_source(course, name, path), read_notebook(released))


def _graded_content(name: str, notebook: Json) -> list[Any]:
    """What can change a mark or what markers see. Prose and model answers cannot."""
    slots = Blueprint(Master(name, notebook, _NO_CELLS)).slots
    return [
        name,
        *(
            (s.grade_id, s.role, s.kind, s.points, s.skipped, s.role != "answer" and s.source)
            for s in slots
            if s.kind == "code" or s.role in ("answer", "task")
        ),
    ]


def source_files(course: Course, name: str) -> Files:
    """The files beside the source notebooks."""
    folder = course.folder("source", name)
    paths = walk(folder, [*course.ignored, "*.ipynb"], follow_links=True)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def walk(folder: Path, ignored: list[str], follow_links: bool = False) -> Iterator[Path]:
    """The entries below `folder` that are not folders, and the links that are not followed."""
    pending = [folder]
    while pending:
        for entry in sorted(os.scandir(pending.pop()), key=lambda entry: entry.name):
            if any(fnmatch(entry.name, pattern) for pattern in ignored):
                continue
            if entry.is_dir(follow_symlinks=follow_links):
                pending.append(Path(entry))
            else:
                yield Path(entry)


def _reference(root: Path, imported: set[str]) -> Files:
    """The modules of `solutions` that the hidden tests import, directly or not, with their data."""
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


def neighbours(course: Course, name: str, own: list[Blueprint]) -> frozenset[str]:
    group = course.group_of(name)
    others = [member for member in group.members if member != name] if group else []
    paths = [path for member in others for path in source_notebooks(course, member)]
    theirs = [Blueprint(Master(path.stem, read_notebook(path), _NO_CELLS)) for path in paths]
    ours = {name for blueprint in own for slot in blueprint.slots for name in slot.defines}
    return frozenset().union(*(blueprint.all_asked for blueprint in theirs)) - ours


def _secrets(course: Course, name: str) -> list[Path]:
    database = Path(course.db_url.removeprefix("sqlite:///"))
    students = [
        course.folder(step, name, student)
        for step in ("submitted", "autograded")
        for student in course.students(name, step)[:1]
    ]
    return [
        *source_notebooks(course, name),
        course.root / "solutions",
        course.root / database,
        *students,
    ]
