"""`autograder serve` in headless Chromium."""

import base64
import io
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image

from tests.support.courses import RIGHT, WRONG_SQUARES
from tests.support.office import Office
from tests.web.classes import TESTS, author_of, cells, essay_scores, graded, numbered

WORTH = {"1": 4, "2": 2, "3": 1}
MARKUP = """<b>inert</b> <script>window.ran = 1</script> <img src="/x" onerror="window.ran = 1">
<a href="javascript:window.ran = 1">tag</a> <style>main { display: none }</style>
<form id="marking"><button id="save" data-key="1" autofocus>trap</button></form>
<a href="https://example.org" id="score" name="marking" data-key="2" data-view class="primary">a</a>
"""
ACTIVE = """:is(.reading, dialog .content, .words) :is(
    script, style, form, button, [onerror], [href^=javascript], [src^='/'], .prose [data-key],
    .output [data-key], .prose [id], .output [id], .prose [name], .output [name])"""


def begin(page):
    page.get_by_role("button", name="Mark").first.press("Enter")
    page.wait_for_selector("#marking")
    return page


def on_show(page):
    return author_of(page.inner_text("#answer"))


def wait_for_save(page, address):
    page.wait_for_url(lambda now: now != address)
    assert "Saved" in page.inner_text("#done")


def save(page, keys="Enter"):
    address = page.url
    page.keyboard.press(keys)
    wait_for_save(page, address)


@pytest.mark.heavy
class TestOnEachDatabase:
    @pytest.fixture
    def office(self, tmp_path, graders, new_database):
        return Office.open(tmp_path / "course", graders, cells(), db_url=new_database())

    def test_two_markers_lose_nothing_to_a_regrade_or_a_killed_server(self, office, server, visit):
        for student, essay in (essays := numbered(12)).items():
            wait = "\nimport time; time.sleep(0.5)"  # So that the regrade lasts.
            office.hand_in(student, office.answered(essay=essay, total=RIGHT["total"] + wait))
        office.autograder("grade")
        pages = [begin(visit(server.invite(name))) for name in ("first", "second")]
        confirmed = {}

        def tick():
            """Returns what each marker is about to give, and where."""
            given = {}
            for turn, page in enumerate(pages, start=len(confirmed)):
                page.keyboard.press(key := "123"[turn % 3])
                given[on_show(page)] = WORTH[key]
            assert len(given) == 2 and not given.keys() & confirmed.keys()
            return given

        def save_both(given):
            addresses = [page.url for page in pages]
            for page in pages:
                page.keyboard.press("Enter")
            for page, address in zip(pages, addresses, strict=True):
                wait_for_save(page, address)
            confirmed.update(given)

        save_both(tick())
        notebooks = list(office.root.glob("autograded/*/ps1/ps1.ipynb"))
        before = max(path.stat().st_mtime_ns for path in notebooks)
        regrade = office.start("autograder", "grade", "--force", "--jobs", 1)
        while not any(written_since(path, before) for path in notebooks):
            assert regrade.poll() is None, regrade.stdout.read()
            pages[0].wait_for_timeout(100)
        save_both(tick())
        assert regrade.poll() is None

        given = tick()
        pages[0].keyboard.press("Enter")  # This one is cut off at some point of its way.
        server.kill()
        pages[1].keyboard.press("Enter")
        pages[1].get_by_text("The server did not answer").wait_for()
        pages[0].wait_for_selector("#marking:not([aria-busy])")
        assert confirmed.items() <= essay_scores(office).items()
        server.start()
        for page in pages:
            if on_show(page) in given:
                save(page)
        confirmed |= given
        while len(confirmed) < len(essays):
            save_both(tick())

        printed = regrade.communicate(timeout=300)[0]
        assert regrade.returncode == 0, printed
        assert office.exported() == {student: TESTS + n for student, n in confirmed.items()}


def written_since(path, moment):
    try:
        return path.stat().st_mtime_ns > moment
    except FileNotFoundError:
        return True


def test_the_keyboard_alone_will_do(office, server, visit):
    graded(office, **numbered(3))
    page = visit(server.link)
    keys = page.keyboard
    for _ in range(20):
        keys.press("Tab")
        if page.locator(".question button:focus").count():
            break
    keys.press("Enter")
    page.wait_for_selector("#marking")
    keys.type("12c")
    keys.type("Say why $x^2$ matters.")
    page.wait_for_selector("#preview math")
    page.reload()  # What was typed survives it.
    assert page.inner_text("#score") == "6"
    first = on_show(page)
    save(page)

    keys.press("w")
    assert "def middle" in page.wait_for_selector("dialog[open]").inner_text()
    keys.press("Escape")
    keys.type("0cmatt")
    keys.press("Tab")
    keys.press("Enter")  # It takes the earlier comment.
    second = on_show(page)
    save(page)
    keys.press("u")
    page.get_by_text("Undone.").wait_for()
    page.wait_for_load_state()
    assert on_show(page) == second and essay_scores(office) == {first: 6}

    keys.type("nNames a case.")
    keys.press("Tab")
    keys.type("0.5\n")
    page.wait_for_selector("[data-key='4']:checked")
    keys.type("a1")
    save(page)
    assert essay_scores(office) == {first: 6, second: 1.5}
    assert "Say why $x^2$ matters." in office.export()[first]["comments"]


def test_outsiders_get_nothing_and_markup_runs_nothing(office, server, visit):
    shows = f"\nimport IPython.display as d\nd.display(d.HTML({MARKUP!r}), d.Javascript('ran = 1'))"
    office.hand_in("sample", office.answered(essay=MARKUP, middle=RIGHT["middle"] + shows))
    office.hand_in("sample", MARKUP, "page.html")
    office.autograder("grade")
    page = begin(visit(link := server.invite("first")))
    address = page.url
    assert page.locator(".reading b", has_text="inert").count() == 2
    assert page.locator(ACTIVE).count() == 0
    for view in ("Whole notebook", "file 1"):
        page.get_by_role("link", name=view).click()
        assert "inert" in page.wait_for_selector("dialog[open]").inner_text()
        assert page.locator(ACTIVE).count() == 0
        page.keyboard.press("Escape")
    # Were the cleaning to miss something, the page's policy would stop it.
    page.evaluate("html => document.querySelector('#answer').innerHTML = html", MARKUP)
    page.wait_for_timeout(300)
    assert page.evaluate("window.ran") is None and page.is_visible("main")

    # Another port of this host is sent the cookie, so only the form's proof stands in the way.
    page.goto(address)
    version = page.input_value("[name=version]")
    form = f"""<form method="post" action="{address}"><input name="points" value="8">
        <input name="version" value="{version}"><button>Go</button></form>"""
    with serving(form) as elsewhere:
        page.goto(f"http://127.0.0.1:{elsewhere.server_port}")
        page.click("button")
        page.get_by_text("This came from another site").wait_for()
        elsewhere.shutdown()
    assert essay_scores(office) == {}

    office.autograder("invite", "first", "--revoke")
    page.goto(address)
    for refused in (page, visit(address), visit(link)):
        assert refused.inner_text("h1") == "You are not signed in"
        assert "inert" not in refused.content()


def serving(html):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n{html}".encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server


def with_a_picture(notebook):
    Image.new("RGB", (200, 80), "teal").save(png := io.BytesIO(), "png")
    essay = notebook["cells"][-1]
    essay["source"] += " ![](attachment:plot.png)"
    essay["attachments"] = {"plot.png": {"image/png": base64.b64encode(png.getvalue()).decode()}}
    return notebook


def tour(office, server, page):
    """Stops at each kind of page."""
    page.wait_for_selector(".summary")
    yield "home"
    begin(page).keyboard.type("1mcSay why $x$ matters.")
    page.wait_for_selector("#preview math")
    yield "marking"
    save(page, "Control+Enter")
    page.keyboard.type("n")
    yield "next"
    page.get_by_role("link", name="Whole notebook").click()
    page.wait_for_selector("dialog[open]")
    yield "notebook"
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Edit the rubric").click()
    page.get_by_label("Points of item 1").fill("3")
    page.get_by_role("button", name="Save the rubric").click()
    page.wait_for_selector("[name=confirmed]")
    yield "rubric"
    page.locator(".top nav a").last.dispatch_event("click")
    page.wait_for_selector("#agreement")
    yield "question"
    office.autograder("feedback")
    office.autograder("report", "ps1")
    for name, address in {
        "changes": f"{server.url}/changes/ps1",
        "attention": f"{server.url}/attention",
        "case": f"{server.url}/attention/ps1/twice",
        "file": f"{server.url}/attention/ps1/twice/file?name=two.ipynb",
        "error": f"{server.url}/nowhere",
        "feedback": (office.root / "feedback/sample00/ps1/ps1.html").as_uri(),
        "report": (office.root / "reports/ps1.html").as_uri(),
    }.items():
        page.goto(address)
        yield name


@pytest.mark.heavy
@pytest.mark.parametrize(("width", "height", "touch"), [(1366, 768, False), (820, 1180, True)])
def test_every_page_is_accessible_and_fits(office, server, visit, tmp_path, width, height, touch):
    for student, essay in numbered(3).items():
        office.hand_in(student, with_a_picture(office.answered(essay=essay + r" $\sum_i x_i$")))
    office.hand_in("twice", name="one.ipynb")
    office.hand_in("twice", office.answered(squares=WRONG_SQUARES), "two.ipynb")
    office.autograder("grade")
    server.invite("first")
    page = visit(server.link, viewport={"width": width, "height": height}, has_touch=touch)
    faults = []
    for name in tour(office, server, page):
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            page.screenshot(path=tmp_path / f"{name}-{scheme}.png")
            options = {"runOnly": ["color-contrast"]} if scheme == "dark" else {}
            found = Axe().run(page, options=options).response["violations"]
            faults += [(name, scheme, each["id"], each["nodes"][0]["html"]) for each in found]
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        shown = page.inner_text("body")
        assert not any(raw in shown for raw in ("\\bar", "\\sum", "_test", "attachment:")), name
    assert not faults
