"""Someone who uses the web app without JavaScript, in this process."""

from urllib.parse import urlsplit

from bs4 import BeautifulSoup

from tests.reports.reading import words


class Visitor:
    def __init__(self, app, link="/"):
        self.client = app.test_client()
        self.open(urlsplit(link).path)

    def open(self, address="/"):
        return self._show(self.client.get(address, follow_redirects=True))

    def follow(self, text):
        return self.open(self._named("a", text)["href"].partition("#")[0])

    def press(self, text, **typed):
        """Send the form of the first button that begins with `text`, as a browser would."""
        button = self._named("button", text)
        form, fields = button.find_parent("form"), {}
        for field in [*form.select("input, textarea"), button]:
            is_box = field.get("type") in ("checkbox", "radio")
            if field.get("name") and (not is_box or field.has_attr("checked")):
                value = field.text if field.name == "textarea" else field.get("value", "")
                fields.setdefault(field["name"], []).append(value)
        address = button.get("formaction") or form["action"]
        return self._show(self.client.post(address, data=fields | typed, follow_redirects=True))

    def save(self, *numbers, **typed):
        """Tick the rubric's items with these numbers, and no others."""
        boxes = [self.page.select_one(f"[data-key='{number}']")["value"] for number in numbers]
        return self.press("Save", item=boxes, **typed)

    def text(self, selector="main"):
        return " ".join(map(words, self.page.select(selector)))

    def _named(self, tag, text):
        found = [
            each for each in self.page.main(tag) + self.page(tag) if words(each).startswith(text)
        ]
        assert found, f"There is no {text!r} in: {self.text()}"
        return found[0]

    def _show(self, response):
        self.status, self.address = response.status_code, response.request.full_path
        self.page = BeautifulSoup(response.text, "html.parser")
        return self
