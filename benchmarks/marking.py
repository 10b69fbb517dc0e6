"""From saving a mark to the next answer on screen, in Chromium, beside formgrader's Next."""

import asyncio
import json
import random
import secrets
import shutil
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from statistics import median

from playwright.async_api import Browser, Error, Page, async_playwright

from benchmarks.classroom import Classroom, Plan
from benchmarks.tables import Unmeasured, row, seconds, table, times
from benchmarks.workloads import ESSAY, NAME, NUMPY, WRITTEN

MARKERS, SMALL_CLASS = 6, 30
TURNS = 4  # For each marker. One more would leave the small class with no next answer.
READING = 1.5, 4.5  # Seconds.
_PATIENCE = 120

# Each sample's answers open with their own number. It is looked for before every frame.
_WHOSE = r"document.body?.textContent.match(/draft = (\d+)/)?.[1]"
_ANOTHER = f"last => {{ const now = {_WHOSE}; return now && now !== last && Date.now(); }}"
_OFFLINE = [
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_OTHER_EXTENSIONS = "jupyterlab", "notebook", "jupyter_lsp"
_NOTEBOOKS = "select id from submitted_notebook order by id"
_MARKED = "select count(*) from grade where manual_score is not null"

Step = Callable[[Page], Awaitable[None]]


@dataclass(frozen=True)
class Tool:
    addresses: list[str]  # One for each marker.
    begin: Step
    enter_score: Step
    go_on: Step


def marking(plan: Plan) -> None:
    large = 10 * plan.sizes()[0]
    table(
        "Marking",
        f"""The median time from saving a mark to the next answer on screen, on the plain course
        with {WRITTEN.title}. Each marker has a page in Chromium, and marks
        {TURNS} answers after reading each for {READING[0]} to {READING[1]} s. formgrader's clock
        stops when the answer's text is there, before its scripts and formulas are ready.""",
        *("Students", "Markers", "Ours", "Our slowest", "formgrader's Next", "Speed-up"),
    )
    released, ours = WRITTEN.released(plan.scratch), {}
    for size, teams in ((SMALL_CLASS, [MARKERS]), (large, [1, MARKERS])):
        room = released.copy().hand_in(released.assignment(NAME), NUMPY.mistakes, range(size))
        room.run("autograder", "grade")
        with _ours(room) as tool:
            waits = {team: _timed(room, tool, team) for team in teams}
        with _formgrader(room) as tool:
            for team in teams:
                room.query("update grade set manual_score = null")
                ours[size], stock = median(waits[team]), median(_timed(room, tool, team))
                durations = map(seconds, (ours[size], max(waits[team]), stock))
                row(f"{size:,}", team, *durations, times(stock / ours[size]))
    row("Growth", MARKERS, times(ours[large] / ours[SMALL_CLASS]), "", "", "")


@contextmanager
def _ours(room: Classroom) -> Iterator[Tool]:
    with room.serving("autograder", "serve", "--port=0") as printed:
        next(line for line in printed if "/enter/" in line)
        invite = (room.output("autograder", "invite", f"m{n}", "--marker") for n in range(MARKERS))
        yield Tool(
            [link.strip() for link in invite],
            begin=lambda page: page.get_by_role("button", name="Mark").click(),
            enter_score=lambda page: page.keyboard.press("1"),
            go_on=lambda page: page.keyboard.press("Enter"),
        )


@contextmanager
def _formgrader(room: Classroom) -> Iterator[Tool]:
    token, private = secrets.token_hex(), str(room.root / ".jupyter")
    room.configure(f"c.Exchange.root = {private!r}")
    options = ["--allow-root", "--ip=127.0.0.1", "--port=0", "--log-level=WARN"]
    options += [f"--ServerApp.jpserver_extensions={name}=False" for name in _OTHER_EXTENSIONS]
    folders = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], private)
    with room.serving("jupyter_server", *options, JUPYTER_TOKEN=token, **folders):
        url, notebooks = _announced(room), [id for (id,) in room.query(_NOTEBOOKS)]
        shares = notebooks[:: len(notebooks) // MARKERS]
        yield Tool(
            [f"{url}login?token={token}&next=/formgrader/submissions/{id}/" for id in shares],
            begin=lambda page: page.wait_for_load_state("networkidle"),
            enter_score=_type_score,
            go_on=lambda page: page.locator("li.next a").dispatch_event("click"),
        )


async def _type_score(page: Page) -> None:
    """formgrader saves as the box is left, which is not on its clock."""
    await page.wait_for_load_state("networkidle")
    async with page.expect_response(lambda response: response.request.method == "PUT"):
        await page.locator(f"input#{ESSAY}").fill(str(random.randrange(1, 200) / 100))
        await page.locator(f"input#{ESSAY}").blur()


def _announced(room: Classroom) -> str:
    for _ in range(5 * _PATIENCE):
        with suppress(StopIteration, ValueError):
            return str(
                json.loads(next(room.root.glob(".jupyter/jpserver-*.json")).read_text())["url"]
            )
        time.sleep(0.2)
    raise Unmeasured("The Jupyter server did not start.")


def _timed(room: Classroom, tool: Tool, team: int) -> list[float]:
    before = room.query(_MARKED)[0][0]
    try:
        waits = asyncio.run(_team_at_work(tool, team))
    except Error as error:
        raise Unmeasured(str(error)) from error
    if (stored := room.query(_MARKED)[0][0] - before) != len(waits):
        raise Unmeasured(f"Of {len(waits)} marks, {stored} were stored.")
    return waits


async def _team_at_work(tool: Tool, team: int) -> list[float]:
    async with async_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=chromium, args=_OFFLINE)
        pages = [await _first_answer(browser, tool, address) for address in tool.addresses[:team]]
        each = await asyncio.gather(*(_mark(tool, page, n) for n, page in enumerate(pages)))
    return [wait for waits in each for wait in waits]


async def _first_answer(browser: Browser, tool: Tool, address: str) -> Page:
    page = await browser.new_page(bypass_csp=True)  # For the clock's own script.
    page.set_default_timeout(1000 * _PATIENCE)
    await page.goto(address, wait_until="networkidle")
    await tool.begin(page)
    await page.wait_for_function(_WHOSE)
    return page


async def _mark(tool: Tool, page: Page, seed: int) -> list[float]:
    chance, waits = random.Random(seed), []
    for _ in range(TURNS):
        await tool.enter_score(page)
        await asyncio.sleep(chance.uniform(*READING))
        last = await page.evaluate(_WHOSE)
        start = time.time()
        await tool.go_on(page)
        shown = await page.wait_for_function(_ANOTHER, arg=last)
        waits.append(await shown.json_value() / 1000 - start)
    return waits
