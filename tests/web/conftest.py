import pytest

from autograder.course import Course
from autograder.web.app import create_app
from autograder.web.site import Site
from tests.support.browser import CHROMIUM, OFFLINE, Server
from tests.support.office import Office
from tests.support.visitor import Visitor
from tests.web.classes import cells


@pytest.fixture
def office(tmp_path, graders):
    return Office.open(tmp_path / "course", graders, cells())


@pytest.fixture
def app(office):
    site = Site(Course.load(office.root))
    yield create_app(site)
    site.grading.close()
    site.database.close()


@pytest.fixture
def sign_in(office, app):
    return lambda name, role="marker": Visitor(
        app, office.autograder("invite", name, f"--{role}").strip()
    )


@pytest.fixture
def server(office):
    yield (running := Server(office))
    running.kill()


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no `chromium` on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Opens an address as another person. No script may fail on any of their pages."""
    failures = []

    def new_page(address, **options):
        page = browser.new_context(**options).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: failures.append(error))
        page.goto(address)
        return page

    yield new_page
    for context in browser.contexts:
        context.close()
    assert not failures
