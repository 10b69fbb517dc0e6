"""The setup in docs/jupyterhub.md, with a real hub on loopback, over TLS."""

import json
import re
import shutil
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

NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
access_log off; client_body_temp_path body; proxy_temp_path proxy;
fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
%s
}
"""
SCRATCH_HUB = """
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{1}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{2}"
c.JupyterHub.authenticator_class, c.JupyterHub.spawner_class = "dummy", "simple"
c.Authenticator.allow_all = True
c.SimpleLocalProcessSpawner.home_dir_template = folder + "/../home"
c.Spawner.cmd = ["sh", "-c", '''autograder submit ps1.ipynb > said.tmp 2>&1; mv said.tmp said.txt''']
c.Spawner.environment = {{"SSL_CERT_FILE": "{0}"}}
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


def documented(language, own):
    """The page's block in this language, with our values in place of its own."""
    page = (REPOSITORY / "docs/jupyterhub.md").read_text()
    block = re.search(f"```{language}\n(.*?)```", page, re.DOTALL)[1]
    return re.sub("|".join(map(re.escape, own)), lambda found: str(own[found[0]]), block)


@pytest.fixture
def hub(office, tmp_path):
    public, proxy, service, *others = free_ports(5)
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=hub -addext subjectAltName=IP:127.0.0.1 -out fullchain.pem -keyout privkey.pem"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    certificate, host = str(tmp_path / "fullchain.pem"), f"127.0.0.1:{public}"
    own = {"data-science": "scratch", "/srv/course": office.root, "/etc/ssl/hub": tmp_path}
    own |= {"hub.example.edu": host, "443": host, "8000": proxy, "8710": service}
    config = documented("python", own) + SCRATCH_HUB.format(certificate, *others)
    office.write({"jupyterhub_config.py": config})
    (tmp_path / "nginx.conf").write_text(NGINX % documented("nginx", own))
    nginx = shutil.which("nginx") or "/usr/sbin/nginx"
    front = subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"])
    process = office.start("jupyterhub", "--log-level=WARN")
    address = f"https://{host}/services/autograder/"
    try:
        eventually(lambda: "--paper" in requests.get(f"{address}app.css", verify=certificate).text)
        yield address
    finally:
        for each in [front, process, *psutil.Process(process.pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.terminate()
        front.wait()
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
    script = {"name": "ps1.py", "mimeType": "text/plain", "buffer": b"total = sum" + b" " * 2**21}
    student.set_input_files("#files", script)
    student.get_by_role("button", name="Hand in", exact=True).click()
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
    marker.goto(hub.replace("services/autograder/", "hub/logout"))
    marker.goto(f"{hub}attention")
    assert "/hub/login" in marker.url
    assert signed_in("outsider").goto(f"{hub}work").status == 403
