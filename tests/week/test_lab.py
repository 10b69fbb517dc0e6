"""JupyterLab and formgrader, in headless Chromium."""

import csv
import json
import secrets
import shlex
import subprocess
import time
from contextlib import suppress
from getpass import getuser

import pytest

from tests.support.browser import CHROMIUM, OFFLINE
from tests.support.courses import REPOSITORY, RIGHT, graded_test, judged_cells

PATIENCE_SECONDS = 120

MARKUP = """<b>inert {0}</b> <script>window.ran = "{0}"</script>
<img src="x" onerror="window.ran = '{0}'"> <a href="javascript:window.ran = '{0}'">tag</a>"""
ESSAY = MARKUP.format("essay") + "\n\n[link](javascript:window.ran='link')"
DISPLAYS = f"""
from IPython.display import HTML, Javascript, Markdown, display
display(HTML({MARKUP.format("html")!r}), Markdown({MARKUP.format("markdown")!r}))
display(Javascript("window.ran = 'script'"))
"""
ACTIVE = "#notebook :is(script, [onerror], a[href^='javascript' i])"

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(not CHROMIUM, reason="there is no `chromium` on PATH"),
]


@pytest.fixture
def lab(configured_course, tmp_path):
    """The address and token of a server that runs the command of `make lab`."""
    dry_run = ["make", "--silent", "--dry-run", "--old-file=.venv/.ready", "lab"]
    _, *arguments = shlex.split(subprocess.check_output(dry_run, cwd=REPOSITORY, text=True))
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = dict.fromkeys(private, str(tmp_path)) | {"JUPYTER_TOKEN": secrets.token_hex()}
    configured_course.configure(f"c.Exchange.root = {str(tmp_path / 'exchange')!r}")
    local = ["--no-browser", "--ip=127.0.0.1", "--log-level=WARN", "--LabApp.news_url=None"]
    local += ["--LabApp.extension_manager=readonly", "--LanguageServerManager.autodetect=False"]
    local += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    server = configured_course.start("jupyter", *arguments, *local, env=environment)
    try:
        yield announced(server, tmp_path)
    finally:
        server.terminate()
        print(server.communicate(timeout=PATIENCE_SECONDS)[0])


def announced(server, runtime):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(StopIteration, ValueError):
            return json.loads(next(runtime.glob("jpserver-*.json")).read_text())
        time.sleep(0.2)
    pytest.fail("JupyterLab did not start.")


@pytest.fixture
def page(lab):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        page = browser.new_page(base_url=lab["url"], viewport={"width": 1200, "height": 900})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.route(lambda url: not url.startswith(lab["url"]), lambda route: route.abort())
        yield page
        browser.close()


def run_a_check(page, token):
    page.goto(f"lab/tree/release/ps1/ps1.ipynb?token={token}")
    page.get_by_text("| Idle").wait_for()
    cells = page.locator(".jp-CodeCell .cm-content")
    cells.nth(1).fill("total = sum")
    for number in range(3):
        cells.nth(number).press("Control+Enter")
    page.get_by_text("✓ `total([1, 2])` is right").wait_for()


def open_formgrader(page):
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name="Formgrader").first.click()
    page.frame_locator("iframe").get_by_role("link", name="ps1", exact=True).wait_for()


def autograde(page):
    page.goto("formgrader/manage_submissions/ps1", wait_until="networkidle")
    page.locator("td.autograde a").click()
    said = page.locator(".modal-body").text_content()
    assert "Successfully autograded" in said, said


def enter(page, selector, text):
    with page.expect_response(lambda response: response.request.method == "PUT") as saved:
        page.locator(selector).fill(text)
        page.locator(selector).blur()
    assert saved.value.ok


def test_a_check_runs_and_a_mark_from_formgrader_reaches_the_export(
    configured_course, lab, page, tmp_path
):
    course = configured_course
    course.hand_in("sample", course.answered(essay=ESSAY, total=RIGHT["total"] + DISPLAYS))

    run_a_check(page, lab["token"])
    page.screenshot(path=tmp_path / "lab.png")
    open_formgrader(page)
    autograde(page)
    assert course.totals() == {"sample": 7}

    notebook_id = course.grades()["sample"]["essay"]["notebook_id"]
    page.goto(f"formgrader/submissions/{notebook_id}/", wait_until="networkidle")
    assert "Eight points for robustness" in page.locator(".alert-info").inner_text()
    assert "robustness" not in json.dumps(course.autograded("sample"))
    shown = page.locator("#notebook b").all_inner_texts()
    assert {"inert html", "inert markdown", "inert essay"} <= set(shown)
    assert page.locator(ACTIVE).count() == 0
    assert page.evaluate("window.ran") is None

    enter(page, "input#essay", "6.5")
    enter(page, "#essay-comment", "Say why outliers matter.")
    page.screenshot(path=tmp_path / "formgrader.png", full_page=True)
    course.autograder("export", "ps1", "--output", "marks.csv")
    [row] = csv.DictReader((course.root / "marks.csv").read_text("utf-8-sig").splitlines())
    assert (row["ps1/essay"], row["total"], row["status"]) == ("6.5", "13.5", "marked")
    assert "Say why outliers matter." in row["comments"]


def open_lab(page, token):
    """This sets the cookies that formgrader's requests need."""
    page.goto(f"lab?token={token}")


def press(page, address, button):
    """What formgrader says after a press of the button in that column."""
    page.goto(f"formgrader/{address}", wait_until="networkidle")
    page.locator(f"td.{button} a").first.click()
    return page.locator(".modal-body").text_content()


def test_the_buttons_do_our_work_and_report_no_false_success(configured_course, lab, page):
    course = configured_course
    course.hand_in("sample")
    course.autograder("grade")
    open_lab(page, lab["token"])

    hidden = 'judge.function("total", reference.total, [[]])'
    course.write_source([*judged_cells(), graded_test("added", 16, "total([])", hidden)])
    assert "Successfully" in press(page, "manage_assignments", "assign")
    released = (course.root / "release/ps1/ps1.ipynb").read_text()
    assert '"added"' in released and "judge" not in released
    assert "must be autograded first" in press(page, "manage_assignments", "generate-feedback")
    assert "Successfully" in press(page, "manage_submissions/ps1", "autograde")
    assert course.totals() == {"sample": 23}

    course.write_source([*judged_cells(), graded_test("unjudged", 1, "total([])")])
    assert "no hidden region" in press(page, "manage_assignments", "assign")
    assert (course.root / "release/ps1/ps1.ipynb").read_text() == released
    course.write_source(judged_cells())
    course.hand_in("sample", "{")
    said = press(page, "manage_submissions/ps1", "autograde")
    assert "got no automatic marks" in said and "Successfully" not in said


def test_a_mark_typed_on_an_old_page_is_not_for_the_new_work(configured_course, lab, page):
    course = configured_course
    course.hand_in("sample")
    course.autograder("grade")
    notebook_id = course.grades()["sample"]["essay"]["notebook_id"]
    open_lab(page, lab["token"])
    page.goto(f"formgrader/submissions/{notebook_id}/", wait_until="networkidle")
    course.hand_in("sample", course.answered(essay="Something else."))
    course.autograder("grade")
    enter(page, "input#essay", "6")
    assert "sample,,unmarked" in course.autograder("export", "ps1", "-o", "-")

    page.reload(wait_until="networkidle")
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.locator(".mark-graded:visible").click()
    assert "sample,,marked,13" in course.autograder("export", "ps1", "-o", "-")
    assert [row["who"] for row in course.sql("select who from autograder_decision")] == [
        getuser()
    ] * 2
