"""From the name of a Jupyter kernel to what a sandbox needs to run its code."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

import msgspec
from jupyter_core.paths import jupyter_path

from autograder.errors import UserError
from autograder.notebooks import DEFAULT_KERNEL, Master
from autograder.sandbox.environments import environment_at

START_SECONDS = 60  # As in nbgrader.

_OLDEST_PYTHON = (3, 11)
_THIS_PYTHON = ("python", "python3", f"python3.{sys.version_info.minor}")  # As Jupyter reads them.
_IPYKERNEL = ("ipykernel_launcher", "ipykernel")
_SET_BY_SHELLS = ("_", "SHLVL", "PWD", "OLDPWD", "LC_CTYPE")
_FOR_CELLS = ("ipykernel",)  # It brings IPython and psutil.
_FOR_CHECKS = ("numpy", "matplotlib")
_ASK_PYTHON = f"""
import importlib.util, json, os, sys
if sys.flags.no_user_site:
    os.environ["PYTHONNOUSERSITE"] = "1"
lacking = [name for name in {_FOR_CELLS + _FOR_CHECKS} if not importlib.util.find_spec(name)]
print(json.dumps([sys.executable, sys.version_info[:2], lacking, dict(os.environ)]))
"""
_ASK_R = "cat(R.home(), .libPaths(), sep = '\\n')"


@dataclass(frozen=True)
class Kernel:
    """By default, the Python that runs the grader. Equal ones can share a warm parent."""

    name: str = field(default=DEFAULT_KERNEL, compare=False)
    language: str = "Python"
    python: str = sys.executable  # That of the warm parent.
    variables: tuple[tuple[str, str], ...] = ()
    lacking: tuple[str, ...] = field(default=(), compare=False)
    command: tuple[str, ...] = ()  # Only for a foreign kernel: one that our shell cannot stand for.
    folders: tuple[str, ...] = ()  # Where a foreign kernel is installed.


class _Spec(msgspec.Struct):
    argv: list[str]
    language: str = ""
    env: dict[str, str] = {}


def find_kernel(name: str, masters: list[Master]) -> Kernel:
    """The kernel of that name, if it can run these notebooks."""
    kernel, with_checks = _described(name), any(master.uses_checks for master in masters)
    for master in masters:
        if not (master.is_python or kernel.command):
            language = master.language.title()
            raise UserError(f"{master.name}.ipynb is in {language}, but {name} is a Python kernel.")
    if kernel.command and with_checks:
        raise UserError(f"The kernel {name} is not ipykernel, which the autograder's checks need.")
    if lacking := [each for each in kernel.lacking if with_checks or each in _FOR_CELLS]:
        install = shlex.join([kernel.python, "-m", "pip", "install", *lacking])
        raise UserError(f"The kernel {name} lacks what grading needs. Run: {install}")
    return kernel


def _described(name: str) -> Kernel:
    installed = {
        path.parent.name.lower(): path
        for folder in reversed(jupyter_path("kernels"))
        for path in Path(folder).glob("*/kernel.json")
    }
    wanted = DEFAULT_KERNEL if name == "python" else name.lower()
    if wanted == DEFAULT_KERNEL and wanted not in installed:
        return Kernel()
    if wanted not in installed:
        raise UserError(
            f"The kernel {name} is not installed here. There are: "
            f"{', '.join(sorted({DEFAULT_KERNEL, *installed}))}. Install it, or name another "
            "in the source notebook or in c.Execute.kernel_name."
        )
    spec = _read(installed[wanted])
    for position, word in enumerate(spec.argv[:-1]):
        if word == "-m" and spec.argv[position + 1] in _IPYKERNEL:
            return _python(name, spec.argv[:position], spec.env)
    return _foreign(name, spec, installed[wanted].parent)


def _read(path: Path) -> _Spec:
    try:
        spec = msgspec.json.decode(path.read_bytes(), type=_Spec)
        program, *arguments = spec.argv
    except (msgspec.DecodeError, ValueError) as error:
        raise UserError(f"{path} does not describe a kernel: {error}") from error
    spec.argv = [
        word.replace("{resource_dir}", str(path.parent)).replace("{prefix}", sys.prefix)
        for word in [sys.executable if program in _THIS_PYTHON else program, *arguments]
    ]
    spec.env = {key: Template(text).safe_substitute(os.environ) for key, text in spec.env.items()}
    return spec


def _python(name: str, command: list[str], variables: dict[str, str]) -> Kernel:
    """`command` may be a wrapper such as `conda run`, so ask what it starts, and how."""
    if command == [sys.executable] and not variables:
        return Kernel(name)
    said = _ask(name, [*command, "-c", _ASK_PYTHON], variables)
    python, version, lacking, environment = json.loads(said[-1])
    if tuple(version) < _OLDEST_PYTHON:
        raise UserError(
            "The kernel {} is Python {}.{}. ".format(name, *version)
            + "Grading needs Python {}.{} or later in it.".format(*_OLDEST_PYTHON)
        )
    changed = {
        key: value
        for key, value in environment.items()
        if key in variables or (value != os.environ.get(key) and key not in _SET_BY_SHELLS)
    }
    return Kernel(name, "Python", python, tuple(changed.items()), tuple(lacking))


def _foreign(name: str, spec: _Spec, resources: Path) -> Kernel:
    if not (found := shutil.which(spec.argv[0], path=spec.env.get("PATH"))):
        raise UserError(f"The kernel {name} needs the program {spec.argv[0]}, which is not there.")
    program, variables = Path(found), dict(spec.env)
    folders = [resources, program, *environment_at(program.parent.parent)]
    if program.name == "R":  # It finds a person's own packages by their home, which we change.
        home, *libraries = _ask(name, [found, "--slave", "-e", _ASK_R], variables)
        folders += map(Path, ["/etc/R", home, *libraries])
        variables["R_LIBS"] = os.pathsep.join(libraries)
    return Kernel(
        name,
        spec.language.title() or name,
        variables=tuple(variables.items()),
        command=(found, *spec.argv[1:]),
        folders=tuple(map(str, folders)),
    )


def _ask(name: str, command: list[str], variables: dict[str, str]) -> list[str]:
    try:
        done = subprocess.run(
            command,
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=START_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UserError(f"The kernel {name} does not start: {error}") from error
    if done.returncode or not done.stdout:
        raise UserError(f"The kernel {name} does not start: {done.stderr.strip()[-500:]}")
    return done.stdout.strip().splitlines()
