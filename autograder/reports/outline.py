"""A notebook as students received it: the only source of the instructor's words in a report."""

import base64
import mimetypes
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from autograder.assignment import source_notebooks
from autograder.course import Course
from autograder.errors import UserError
from autograder.model import Json
from autograder.notebooks import grading_of, read_notebook
from autograder.reports.standings import Question

_HEADING = re.compile(r"^#{1,6} +(.+)", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
_DECORATION = re.compile(r" *(?:[★☆]+|\([\d.]+ points?[^)]*\)|\(optional\))")


class Outline:
    def __init__(self, source: Path, release: Path) -> None:
        self.name = source.stem
        self.cells: list[Json] = read_notebook(release)["cells"]
        self.released = _by_id(self.cells)
        # The source also knows the cells that were added since the release.
        known = self.released | _by_id(read_notebook(source)["cells"])
        self.grading = {grade_id: grading_of(cell) for grade_id, cell in known.items()}
        self.pictures = _pictures(release.parent, self.cells)
        self.title = next(filter(None, map(_headings, self.cells)), [self.name])[0]
        self._titles = self._question_titles()
        self._texts = {cell["source"].strip() for cell in self.cells}

    def holds(self, text: str) -> bool:
        return text.strip() in self._texts

    def title_of(self, grade_id: str) -> str:
        return self._titles.get(grade_id, f"`{grade_id}`")

    def own(self, questions: Iterable[Question]) -> list[Question]:
        """Those in this notebook, in the order of the page."""
        position = {grade_id: number for number, grade_id in enumerate(self.grading)}
        ours = (question for question in questions if question.notebook == self.name)
        return sorted(ours, key=lambda question: position.get(question.cell, len(position)))

    def _question_titles(self) -> dict[str, str]:
        """The heading above each graded cell, with the cell's id where that is not enough."""
        above, heading = {}, ""
        for cell in self.cells:
            grading = grading_of(cell)
            if not grading.get("solution"):
                heading = [heading, *_headings(cell)][-1]
            if (grading.get("grade") or grading.get("task")) and heading not in ("", self.title):
                above[grading["grade_id"]] = heading
        uses = Counter(above.values())
        return {
            grade_id: heading if uses[heading] == 1 else f"{heading}: `{grade_id}`"
            for grade_id, heading in above.items()
        }


def outlines(course: Course, assignment: str) -> list[Outline]:
    folder = course.folder("release", assignment)
    sources = source_notebooks(course, assignment)
    if missing := [path.name for path in sources if not (folder / path.name).is_file()]:
        raise UserError(
            f"{assignment} has no release of {missing[0]}. Run: autograder release {assignment}"
        )
    return [Outline(path, folder / path.name) for path in sources]


def _by_id(cells: list[Json]) -> dict[str, Json]:
    return {grade_id: cell for cell in cells if (grade_id := grading_of(cell).get("grade_id"))}


def _headings(cell: Json) -> list[str]:
    prose = _FENCED.sub("", cell["source"]) if cell["cell_type"] == "markdown" else ""
    return [_DECORATION.sub("", heading).strip() for heading in _HEADING.findall(prose)]


def _pictures(folder: Path, cells: list[Json]) -> dict[str, str]:
    """Data URLs for the released images that the prose names."""
    prose = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    pictures: dict[str, str] = {}
    for path in folder.rglob("*"):
        name, mime = path.relative_to(folder).as_posix(), mimetypes.guess_type(path)[0] or ""
        if mime.startswith("image/") and name in prose:
            url = f"data:{mime};base64,{base64.b64encode(path.read_bytes()).decode()}"
            pictures |= {name: url, f"./{name}": url}
    return pictures
