"""A student's week, in headless Chromium."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.courses import MISTAKES, REFERENCE, judged_cells
from tests.support.office import Office
from tests.web.classes import TESTS, cells

FROM_ZERO = "def squares(n):\n    return [i * i for i in range(n)]"


@pytest.fixture
def office(tmp_path, graders):
    files = {"solutions/ps1.py": REFERENCE, "solutions/mistakes/ps1.py": MISTAKES}
    files |= {"solutions/__init__.py": "", "solutions/mistakes/__init__.py": ""}
    judged = [*judged_cells()[:-1], cells()[-1]]
    return Office.open(tmp_path / "course", graders, judged, files=files)


def hand_in(page, notebook):
    upload = {
        "name": "ps1.ipynb",
        "mimeType": "text/plain",
        "buffer": json.dumps(notebook).encode(),
    }
    page.set_input_files("#files", upload)
    with page.expect_navigation():
        page.get_by_role("button", name="Hand in", exact=True).click()
    page.wait_for_selector("#verdict .score")
    return page.inner_text("#verdict")


def week(office, server, visit):
    """Stops at each kind of page."""
    office.autograder("collect", "ps1", "--due", "2099-01-31 23:59")
    office.autograder("invite", "sample")
    student = visit(office.printed.strip())
    yield "list", student
    student.get_by_role("link", name="A problem set").click()
    with student.expect_download() as handout:
        student.get_by_role("link", name="Download the assignment").click()
    assert handout.value.suggested_filename == "ps1.zip"
    assert "Hint. Start from 1." in hand_in(student, office.answered(squares=FROM_ZERO))
    yield "hint", student
    assert "7 / 7" in hand_in(student, office.answered(essay="Outliers barely move it, at all."))
    assert "Attempt 2" in student.locator(".attempt", has_text="Counts").inner_text()
    yield "mended", student

    marker = visit(server.invite("marker"))
    while "at all" not in marker.inner_text("main"):  # The verdict comes before the filing.
        marker.goto(server.url)
        marker.get_by_role("button", name="Mark").click()
        marker.wait_for_selector("#marking")
    marker.keyboard.type("1\n")
    marker.wait_for_selector("#done")

    teacher = visit(server.link)
    teacher.get_by_role("link", name="Students").click()
    teacher.get_by_label("Publish all the same").check()
    yield "publishing", teacher
    teacher.get_by_role("button", name="Publish").click()
    teacher.get_by_text("✓ Published").wait_for()

    student.goto(f"{server.url}/work/ps1")
    assert f"{TESTS + 4} / 15" in student.inner_text(".score")
    student.get_by_role("link", name="Read the full feedback").click()
    assert "Says that it resists outliers." in student.inner_text("main")
    student.go_back()
    student.get_by_text("Ask for another look").click()
    student.get_by_label("Why?").fill("I <b>did</b> say why.")
    yield "asking", student
    student.get_by_role("button", name="Send the request").click()
    student.get_by_text("A marker has yet to reply").wait_for()
    assert office.exported() == {"sample": "held"}

    marker.get_by_role("link", name="Attention").click()
    marker.get_by_role("link", name="sample").click()
    assert "I <b>did</b> say why." in marker.inner_text("main")
    yield "request", marker
    marker.get_by_role("link", name="See the answer").click()
    marker.wait_for_selector("#marking")
    marker.wait_for_load_state()
    marker.keyboard.type("2\n")
    marker.get_by_label("Your reply").fill("So you did.")
    marker.get_by_role("button", name="Send the reply").click()
    marker.get_by_text("Replied to the student").wait_for()

    student.reload()
    assert "So you did." in student.inner_text("main")
    assert "The mark went from 4 to 6." in student.inner_text("main")
    assert office.exported() == {"sample": TESTS + 6}
    yield "reply", student


def test_a_student_hands_in_twice_and_asks_for_another_look(office, server, visit):
    assert [name for name, _ in week(office, server, visit)][-1] == "reply"


@pytest.mark.heavy
def test_every_page_is_accessible_and_fits_a_phone(office, server, visit, tmp_path):
    faults = []
    for name, page in week(office, server, visit):
        for scheme, width in (("dark", 390), ("light", 1100)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size({"width": width, "height": 600})
            page.screenshot(path=tmp_path / f"{name}-{scheme}.png", full_page=True)
            found = Axe().run(page).response["violations"]
            faults += [(name, scheme, each["id"], each["nodes"][0]["html"]) for each in found]
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults.append((name, "too wide"))
    assert not faults
