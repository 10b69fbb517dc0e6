"""The setup in docs/jupyterhub.md, with a real hub on loopback, over TLS."""

import json
import re
import socket
import subprocess
import time
from contextlib import ExitStack, suppress

import psutil
import pytest
import requests

from tests.support.courses import REPOSITORY
from tests.web.classes import TESTS

pytestmark = pytest.mark.heavy

SCRATCH_HUB = """
c.JupyterHub.bind_url = address
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{1}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.JupyterHub.authenticator_class, c.JupyterHub.spawner_class = "dummy", "simple"
c.Authenticator.allow_all = True
c.SimpleLocalProcessSpawner.home_dir_template = folder + "/../home"
c.Spawner.cmd = ["sh", "-c", '''autograder submit ps1.ipynb > said.tmp 2>&1; mv said.tmp said.txt''']
c.Spawner.environment = {{"SSL_CERT_FILE": certificate}}
c.Spawner.env_keep = ["PATH"]
members = dict(zip(groups, ["teacher", "assistant", "sample"]))
c.JupyterHub.load_groups = {{group: {{"users": [name]}} for group, name in members.items()}}
"""


def free_ports(count):
    with ExitStack() as stack:
        held = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in held]


def eventually(condition):
    for _ in range(400):
        with suppress(requests.ConnectionError):
            if condition():
                return
        time.sleep(0.3)
    pytest.fail("It never happened.")


@pytest.fixture
def hub(office, tmp_path):
    ports, (certificate, key) = free_ports(4), (str(tmp_path / n) for n in ("cert.pem", "key.pem"))
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=hub -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*make.split(), "-out", certificate, "-keyout", key], check=True)
    address = f"https://127.0.0.1:{ports[0]}"
    documented = re.search(
        r"```python\n(.*?)```", (REPOSITORY / "docs/jupyterhub.md").read_text(), re.S
    )[1]
    own = ("scratch", str(office.root), address, certificate, key, ports[3])
    values = f"course, folder, address, certificate, key, port = {own!r}\n"
    config = re.sub(r"course, folder = .*?port = 8710\n", lambda _: values, documented, flags=re.S)
    office.write({"jupyterhub_config.py": config + SCRATCH_HUB.format(*ports)})
    process = office.start("jupyterhub", "--log-level=WARN")
    service = f"{address}/services/autograder/"
    try:
        eventually(
            lambda: (
                requests.get(f"{service}app.css", verify=certificate)
                .headers["Content-Type"]
                .startswith("text/css")
            )
        )
        yield service
    finally:
        for each in [process, *psutil.Process(process.pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.terminate()
        print(process.communicate()[0])


def test_the_hub_says_who_is_who(office, hub, visit, tmp_path):
    def signed_in(name):
        page = visit(hub, ignore_https_errors=True)
        page.fill("[name=username]", name)
        page.fill("[name=password]", "any")
        with page.expect_navigation():
            page.press("[name=password]", "Enter")
        return page

    student = signed_in("sample")
    assert (student.url, student.inner_text("h1")) == (f"{hub}work", "Your assignments")
    assert all(each["secure"] for each in student.context.cookies() if "autograder" in each["name"])
    student.get_by_role("link", name="A problem set").click()
    script = {"name": "ps1.py", "mimeType": "text/plain", "buffer": b"total = sum"}
    student.set_input_files("#files", script)
    student.get_by_role("button", name="Hand in").click()
    assert "1 / 7" in student.wait_for_selector("#verdict .score").inner_text()
    assert student.goto(f"{hub}attention").status == 403

    # Their server, with the token that the hub gives it, does nothing but hand in.
    (home := tmp_path / "home").mkdir()
    (home / "ps1.ipynb").write_text(json.dumps(office.answered()))
    student.goto(hub.replace("services/autograder/", "hub/spawn"))
    eventually((home / "said.txt").exists)
    assert f"Automatic score: {TESTS} of {TESTS}" in (home / "said.txt").read_text()

    teacher = signed_in("teacher")
    teacher.get_by_role("link", name="Students").click()
    assert "2 attempts from 1 student" in teacher.inner_text("main")
    marker = signed_in("assistant")
    assert [marker.goto(f"{hub}{page}").status for page in ("attention", "students")] == [200, 403]
    assert signed_in("outsider").goto(f"{hub}work").status == 403
