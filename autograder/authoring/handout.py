"""A released assignment as one zip for an LMS, with all that a student needs to work on it."""

import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from autograder import syntax
from autograder.authoring.wheel import own_wheel, zipped
from autograder.course import Course, datasets
from autograder.course.assignments import neighbours, read_masters, source_files
from autograder.files import MANIFEST_FILE, checksum, walk
from autograder.model import Files
from autograder.notebooks import Master
from autograder.rehearsal.manifest import Manifest, ManifestEntry

_INSTRUCTIONS = """\
1. In this folder, with Python 3.11 or later:  python -m pip install -r requirements.txt
2. Open the notebook and write your answers:  python -m jupyterlab {notebook}
3. {last_step}
"""
_CHECK = "Save, check, and hand in the notebook:  python -m autograder check {notebook}"
_ON_COLAB = """
On Colab, put this folder in My Drive, open the notebook from there, and add a first cell:

import os
if "NBGRADER_EXECUTION" not in os.environ:  # Grading skips this.
    from google.colab import drive
    drive.mount("/content/drive")
    os.chdir("/content/drive/MyDrive/{folder}")
    %pip install --quiet *.whl

For step 3, run in a cell:  !python -m autograder check {notebook}
"""
_OTHER_LANGUAGE = """
The notebook is not in Python. Before step 2, install its language and its kernel, "{kernel}".
For R, run in R:  install.packages("IRkernel"); IRkernel::installspec()
"""
_RERUN = "Restart the kernel, run all cells, save, and hand in the notebook."
_installed_modules = cache(metadata.packages_distributions)


def hand_out(course: Course, assignment: str) -> Path:
    """Add the manifest for `autograder check` to the release, and zip the two."""
    folder = course.folder("release", assignment)
    masters = read_masters(course, assignment)
    paths = sorted(walk(folder, [MANIFEST_FILE]))
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    modules = _libraries(masters, files)
    files[MANIFEST_FILE] = _manifest(course, assignment, masters, modules).dumps()
    (folder / MANIFEST_FILE).write_bytes(files[MANIFEST_FILE])
    files |= _setup_files(assignment, masters, files, modules, course.settings.libraries)

    path = _zip_of(course, assignment)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(zipped({f"{assignment}/{name}": content for name, content in files.items()}))
    return path


def current_handout(course: Course, assignment: str) -> Path:
    """It is made first if nbgrader has generated the release by itself."""
    path, released = _zip_of(course, assignment), walk(course.folder("release", assignment), [])
    if path.exists() and all(each.stat().st_mtime <= path.stat().st_mtime for each in released):
        return path
    return hand_out(course, assignment)


def _zip_of(course: Course, assignment: str) -> Path:
    return course.root / "handouts" / f"{assignment}.zip"


def _manifest(
    course: Course, assignment: str, masters: list[Master], modules: set[str]
) -> Manifest:
    editable = course.editable(assignment)
    folder, beside = course.folder("release", assignment), source_files(course, assignment)
    files = {name: content for name, content in beside.items() if (folder / name).exists()}
    return Manifest(
        notebooks=[_entry(master) for master in masters],
        cpu_seconds=course.limits.cpu_seconds,
        provided={name: checksum(files[name]) for name in files if name not in editable},
        data=datasets.file_patterns(course, assignment),
        cut_down=datasets.file_patterns(course, assignment, only_cut=True),
        neighbours=sorted(neighbours(course, assignment, masters)),
        versions=_versions(modules - {"autograder"}),
    )


def _entry(master: Master) -> ManifestEntry:
    given = (s.stub for s in master.slots if s.kind == "code" and s.role != "answer")
    used = {name for source in given for name in syntax.names_in(source).needs}
    return ManifestEntry(
        master.name,
        master.release,
        asked={s.grade_id: sorted(names | s.defines & used) for s, names in master.asked.items()},
        titles={slot.grade_id: master.title_of(slot.grade_id) for slot in master.graded},
        judged=master.judged,
    )


def _setup_files(
    folder: str, masters: list[Master], files: Files, modules: set[str], allowed: list[str]
) -> Files:
    """The instructions, the requirements, and our wheel if the notebooks use it."""
    wheel = dict([own_wheel()] if "autograder" in modules else [])
    notebook = f"{masters[0].name}.ipynb"
    notebook = f'"{notebook}"' if " " in notebook else notebook
    last_step = (_CHECK if wheel else _RERUN).format(notebook=notebook)
    instructions = _INSTRUCTIONS.format(notebook=notebook, last_step=last_step)
    instructions += _ON_COLAB.format(folder=folder, notebook=notebook) if wheel else ""
    if not masters[0].is_python:
        instructions += _OTHER_LANGUAGE.format(kernel=masters[0].kernel)
    requirements = [
        *files.get("requirements.txt", b"").decode().splitlines(),  # The instructor's own.
        "jupyterlab",
        *_requirements(modules - {"autograder"}),
        *allowed,
        *(f"./{name}" for name in wheel),
    ]
    return wheel | {
        "INSTRUCTIONS.txt": instructions.encode(),
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
    }


def _libraries(masters: list[Master], files: Files) -> set[str]:
    """What the released code imports, and the model answers, as a task may ask for an import."""
    released = [cell for master in masters for cell in master.release["cells"]]
    answers = [slot.cell for master in masters for slot in master.answers]
    code = [cell["source"] for cell in released + answers if cell["cell_type"] == "code"]
    code += [files[name].decode(errors="replace") for name in files if name.endswith(".py")]
    modules = {name.partition(".")[0] for text in code for name in syntax.imported_modules(text)}
    local = {name.partition("/")[0].removesuffix(".py") for name in files}
    return modules - local - sys.stdlib_module_names - {"", "solutions"}


def _requirements(modules: set[str]) -> Iterator[str]:
    """With no bounds, so that a student's environment, or Colab's, stays as it is."""
    for name, version in _versions(modules).items():
        yield f"{name}  # Grading has {version}."
    for module in sorted(modules - _installed_modules().keys()):
        yield f"# Also needed: the package that provides `{module}`."


def _versions(modules: set[str]) -> dict[str, str]:
    """Of the packages that provide them here."""
    names = {name for module in modules for name in _installed_modules().get(module, [])}
    return {name: metadata.version(name) for name in sorted(names)}
