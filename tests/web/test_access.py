"""Every route checks who asks, whichever routes there are."""

import re

from tests.support.visitor import Visitor
from tests.web.classes import essay_scores, graded, numbered


def addresses(app, marking):
    """Each route that is not for anyone, filled in from the address of a real answer."""
    _, _, assignment, question, handle = marking.partition("?")[0].split("/")
    known = {"assignment": assignment, "question": question, "handle": handle, "int:number": "1"}
    for rule in app.url_map.iter_rules():
        if "anyone" not in app.view_functions[rule.endpoint].roles:
            path = re.sub(r"<(.+?)>", lambda name: known.get(name[1], "sample00"), rule.rule)
            yield from ((method, path) for method in rule.methods & {"GET", "POST"})


def test_strangers_the_revoked_and_forgers_get_nothing(office, app, sign_in):
    graded(office, **numbered(1))
    marker, revoked, replaced = sign_in("first").press("Mark"), sign_in("gone"), sign_in("twice")
    office.autograder("invite", "gone", "--revoke")
    office.autograder("invite", "twice", "--marker")
    routes = list(addresses(app, marker.address))
    assert len(routes) > 20

    form = {field["name"]: field.get("value", "") for field in marker.page.select("#marking input")}
    for method, path in routes:
        for outsider in (Visitor(app), revoked, replaced):
            response = outsider.client.open(path, method=method, data=form)
            assert (response.status_code, "Essay" in response.text) == (401, False), path
        if method == "POST":
            others = revoked.page.select_one("[name=proof]")["value"]
            assert marker.client.post(path, data=form | {"proof": others}).status_code == 403, path
    assert essay_scores(office) == {}

    give = marker.address.rpartition("/")[0] + "/markers"
    assert marker.client.post(give, data=form).status_code == 403
    assert marker.open("/attention/ps1/sample00/file?name=../../../gradebook.db").status == 404
    assert marker.open("/attention/ps1/..").status == 404
    assert marker.open().press("Sign out").status == 401
