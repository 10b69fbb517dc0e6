"""A course's data files: real ones in `data/`, seeded samples, and what grading and release use."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from autograder.course.folders import CONFIG_FILE, Course
from autograder.datasets import Dataset, whole
from autograder.errors import UserError
from autograder.files import digest
from autograder.model import Files


def grading_files(course: Course, assignment: str, keep: bool = True) -> tuple[Files, str]:
    """The files to lay beside the notebook, and their origin: "real", "sample" or "" for none.

    The origin is "sample" if any one of the assignment's data sets is. Files that had to be
    cut down are kept for the next time, unless `keep` is false.
    """
    files: Files = {}
    origin = ""
    for dataset, module in _used_by(course, [assignment]):
        real = _find(dataset, _cache(course))
        files |= _cut_once(dataset, module, real, _cache(course) / ".grading", keep)
        origin = "real" if real and origin != "sample" else "sample"
    return files, origin


def release_files(course: Course, assignment: str) -> list[Path]:
    """The real files that the course has for `assignment`. Samples never go to students."""
    return [
        path
        for dataset, _ in _used_by(course, [assignment])
        for path in _verified(dataset, _find(dataset, _cache(course)))
    ]


def file_patterns(course: Course, assignment: str, only_cut: bool = False) -> list[str]:
    """The names of the assignment's data files, which may hold `*`."""
    datasets = (dataset for dataset, _ in _used_by(course, [assignment]))
    return [name for each in datasets if not only_cut or each.cut != whole for name in each.files]


def download(course: Course, assignments: list[str]) -> list[Path]:
    """Fetch what is missing or damaged, and return all the real files of these assignments.

    A publisher that cannot be reached does not keep the other data sets from being fetched.
    """
    paths, failures = [], []
    for dataset, _ in _used_by(course, assignments):
        try:
            paths += _sound_files(dataset, _cache(course)) or _fetch(dataset, _cache(course))
        except UserError as error:
            failures.append(str(error))
    if failures:
        raise UserError("\n".join(failures))
    return paths


def _cache(course: Course) -> Path:
    return course.root / "data"


def _used_by(course: Course, assignments: list[str]) -> Iterator[tuple[Dataset, Path]]:
    """The data sets of these assignments, each with the module that declares it."""
    if not (package := course.settings.datasets):
        return
    folder = course.root.joinpath(*package.split("."))
    if not folder.is_dir():
        raise UserError(f"Autograder.datasets in {CONFIG_FILE} names {folder}, which is missing.")
    for module in sorted(folder.glob("[!._]*.py")):
        for dataset in _declared_in(module):
            if set(dataset.assignments) & set(assignments):
                yield dataset, module


def _declared_in(module: Path) -> list[Dataset]:
    # An import would be remembered, and go stale after an edit or serve another course.
    namespace: dict[str, Any] = {"__name__": module.stem, "__file__": str(module)}
    try:
        exec(compile(module.read_bytes(), module, "exec"), namespace)
        return namespace["DATASETS"]
    except Exception as error:
        raise UserError(f"The DATASETS of {module} failed to load: {error!r}") from error


def _find(dataset: Dataset, folder: Path) -> list[Path]:
    """All of the data set's files, in order, or none."""
    matches = {pattern: sorted(folder.glob(pattern)) for pattern in dataset.files}
    if not any(matches.values()):
        return []
    for pattern, paths in matches.items():
        if not paths:
            raise UserError(f"{folder / pattern} is missing. {_remedy(dataset)}")
        if len(paths) > 1:
            names = " and ".join(path.name for path in paths)
            raise UserError(f"{folder} has several versions of one file, {names}. Keep only one.")
    return [path for (path,) in matches.values()]


def _verified(dataset: Dataset, paths: list[Path]) -> list[Path]:
    for path in paths:
        try:
            dataset.verify(path)
        except Exception as error:
            raise UserError(f"{path} is damaged. {_remedy(dataset)}") from error
    return paths


def _remedy(dataset: Dataset) -> str:
    return f"Run `autograder data {dataset.assignments[0]}` to download it ({dataset.credit})."


def _sound_files(dataset: Dataset, folder: Path) -> list[Path]:
    with suppress(UserError):
        return _verified(dataset, _find(dataset, folder))
    return []


def _fetch(dataset: Dataset, cache: Path) -> list[Path]:
    """Download into scratch, so that a failure leaves the cache as it was."""
    advice = f"Try again, or put {', '.join(dataset.files)} ({dataset.credit}) into {cache}."
    cache.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=cache, prefix=".download-") as scratch:
        try:
            dataset.download(Path(scratch))
        except Exception as error:
            raise UserError(f"Downloading {dataset.name} failed ({error}). {advice}") from error
        if not (fresh := _sound_files(dataset, Path(scratch))):
            raise UserError(f"The download of {dataset.name} is incomplete or damaged. {advice}")
        _set_aside(dataset, cache)
        return [path.replace(cache / path.name) for path in fresh]


def _set_aside(dataset: Dataset, cache: Path) -> None:
    """Keep the files that a download replaces: an instructor may have put them there."""
    for old in [path for pattern in dataset.files for path in cache.glob(pattern)]:
        (cache / "replaced").mkdir(exist_ok=True)
        old.replace(cache / "replaced" / old.name)


def _cut_once(dataset: Dataset, module: Path, real: list[Path], store: Path, keep: bool) -> Files:
    """The cut-down files, kept in an archive whose comment says what they were made from."""
    stamp = _stamp(module, real)
    kept = store / f"{dataset.name}.zip"
    with suppress(FileNotFoundError, BadZipFile), ZipFile(kept) as archive:
        if archive.comment == stamp:
            return {name: archive.read(name) for name in archive.namelist()}
    with TemporaryDirectory() as scratch:
        files = dataset.cut(_verified(dataset, real) or _sample(dataset, Path(scratch)))
    if not keep:
        return files
    store.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=store) as scratch:
        with ZipFile(fresh := Path(scratch, ".cut"), "w") as archive:
            archive.comment = stamp
            for name, content in files.items():
                archive.writestr(name, content)
        fresh.replace(kept)
    return files


def _stamp(module: Path, real: list[Path]) -> bytes:
    # The change time also catches a copy that kept the size and the modification time.
    states = [(path.name, path.stat().st_size, path.stat().st_ctime_ns) for path in real]
    return digest([module.read_bytes(), states]).encode()


def _sample(dataset: Dataset, folder: Path) -> list[Path]:
    dataset.sample(folder)
    return _find(dataset, folder)
