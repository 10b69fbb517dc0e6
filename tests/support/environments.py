"""Other Python environments, and kernels for them."""

import json
import subprocess
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path

IPYKERNEL = ["-m", "ipykernel_launcher", "-f", "{connection_file}"]


@dataclass
class Environment:
    root: Path

    def __post_init__(self):
        venv.create(self.root, symlinks=True)
        self.python = str(self.root / "bin/python")
        (self.packages,) = self.root.glob("lib/*/site-packages")
        self.variables = {"JUPYTER_PATH": str(self.root / "jupyter")}

    def layered_on(self, *folders):
        lines = [f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})", *folders]
        (self.packages / "layers.pth").write_text("\n".join(map(str, lines)))
        return self

    def register(self, *command, **spec):
        (folder := self.root / "jupyter/kernels/course").mkdir(parents=True)
        argv = [*(command or [self.python]), *IPYKERNEL]
        spec |= {"argv": argv, "display_name": "Course", "language": "python"}
        (folder / "kernel.json").write_text(json.dumps(spec))

    def run(self, *arguments):
        return subprocess.check_output([self.python, *arguments], text=True)


def naming(course, kernel):
    source = json.loads((course.root / "source/ps1/ps1.ipynb").read_text())
    source["metadata"]["kernelspec"]["name"] = kernel
    course.write({"source/ps1/ps1.ipynb": source})
    return course
