"""Headless Chromium, and `autograder serve` in a process of its own."""

import shutil
import threading
from urllib.parse import urlsplit

CHROMIUM = shutil.which("chromium")
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Server:
    def __init__(self, course):
        self.course, self.port = course, 0
        self.start()

    def start(self):
        """On the same port as before, if it has run before."""
        self.process = self.course.start("autograder", "serve", "--port", self.port)
        printed = []
        for line in self.process.stdout:
            printed.append(line)
            if "/enter/" in line:
                break
        assert "/enter/" in printed[-1], printed
        threading.Thread(target=lambda: print(self.process.stdout.read()), daemon=True).start()
        self.link = printed[-1].strip()
        self.url, self.port = self.link.partition("/enter/")[0], urlsplit(self.link).port

    def kill(self):
        self.process.kill()
        self.process.wait()

    def invite(self, name):
        return self.course.autograder("invite", name, "--marker").strip()
