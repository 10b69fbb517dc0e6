"""Reading the pages that the commands write."""

from bs4 import BeautifulSoup


def page_at(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def feedback_for(course, student, assignment="ps1"):
    return page_at(course.root / f"feedback/{student}/{assignment}/{assignment}.html")


def words(element):
    return " ".join(element.get_text().split())


def rows(table):
    return [[words(cell) for cell in row("td")] for row in table("tr") if row("td")]


def active_parts(page):
    """All that could run, submit or fetch something, or restyle the page."""
    tags = page.body(
        ["script", "iframe", "object", "embed", "form", "style", "link", "meta", "svg"]
    )
    return tags + [
        (name, value)
        for tag in page.body()
        for name, value in tag.attrs.items()
        if name.startswith("on")
        or (name == "src" and not value.startswith("data:image/"))
        or (name == "href" and not value.startswith(("#", "https://", "../feedback/")))
    ]
