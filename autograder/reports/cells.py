"""The cells of a graded notebook, for a student's page or a marker's."""

import base64
import mimetypes
from pathlib import Path
from urllib.parse import quote, unquote

from markupsafe import Markup

from autograder.files import PICTURE_SUFFIXES
from autograder.model import Json
from autograder.notebooks import Master, Slot, grading_of, is_ours, text_of
from autograder.reports import markup


class Cells:
    def __init__(self, master: Master, pictures: dict[str, str]) -> None:
        self.master, self.pictures = master, pictures
        self._slots = {slot.grade_id: slot for slot in master.slots if slot.grade_id}
        self._released_texts = {cell["source"].strip() for cell in master.release["cells"]}

    def slot_of(self, cell: Json) -> Slot | None:
        return self._slots.get(grading_of(cell).get("grade_id", ""))

    def grading(self, cell: Json) -> Json:
        slot = self.slot_of(cell)
        return grading_of(slot.cell if slot else cell)

    def is_untouched(self, cell: Json) -> bool:
        return cell["source"].strip() in self._released_texts

    def is_students(self, cell: Json) -> bool:
        """An answer cell, or one that they added or changed."""
        is_given = grading_of(cell).get("grade_id") or is_ours(cell) or self.is_untouched(cell)
        return bool(self.grading(cell).get("solution") or not is_given)

    def body(self, cell: Json, is_given: bool = False) -> Markup:
        """`is_given` vouches that the instructor wrote it."""
        if not (text := text_of(cell["source"])).strip():
            return Markup()
        if cell["cell_type"] == "code":
            return markup.code(text)
        pictures = markup.attached(cell.get("attachments") or {})
        named = {name: url for name, url in self.pictures.items() if name in text}
        is_given = is_given or is_ours(cell) or self.is_untouched(cell)
        return (markup.handout if is_given else markup.markdown)(text, named | pictures)


def linked_pictures(folder: Path, cells: list[Json]) -> dict[str, str]:
    """Data URLs for the images in `folder` that the prose names."""
    prose = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
    prose, pictures = unquote(prose), dict[str, str]()
    for path in folder.rglob("*") if any(s in prose.lower() for s in PICTURE_SUFFIXES) else ():
        name, mime = path.relative_to(folder).as_posix(), mimetypes.guess_type(path)[0] or ""
        if mime.startswith("image/") and name in prose:
            url = f"data:{mime};base64,{base64.b64encode(path.read_bytes()).decode()}"
            pictures |= {f"{at}{link}": url for link in (name, quote(name)) for at in ("", "./")}
    return pictures
