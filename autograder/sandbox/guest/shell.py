"""An IPython shell that runs cells as a kernel would, with no kernel to start."""

import subprocess
import sys
import traceback
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.model import Json
from autograder.sandbox.guest import manners
from autograder.sandbox.guest.outputs import Outputs, drain
from autograder.sandbox.guest.pictures import Formatter
from autograder.sandbox.guest.witness import witness

CELL_FILE = "<ipython-input-"
outputs = Outputs()


class _Publisher(DisplayPublisher):
    def publish(self, data: Json, *args: Any, **kwargs: Any) -> None:
        outputs.display(data)

    def clear_output(self, wait: bool = False) -> None:
        outputs.wipe()


class _Results(DisplayHook):
    shell: Any
    prompt_count: Any = 0  # The number of the running cell.

    def __call__(self, result: Any = None) -> None:
        if result is not None:
            self.update_user_ns(result)
            outputs.display(self.compute_format_data(result)[0], "execute_result")


class Shell(InteractiveShell):
    display_formatter: Any

    @classmethod
    def start(cls) -> "Shell":
        config = Config()
        config.HistoryManager.hist_file = ":memory:"
        shell = cls.instance(
            config=config,
            display_pub_class=_Publisher,
            displayhook_class=_Results,
            colors="nocolor",
        )
        shell.display_formatter.active_types = shell.display_formatter.format_types
        shell.run_line_magic("load_ext", "storemagic")
        manners.adopt(shell)
        sys.argv = ["submission.py"]
        return shell

    def init_display_formatter(self) -> None:
        self.display_formatter = Formatter(parent=self)
        self.configurables.append(self.display_formatter)

    def init_virtualenv(self) -> None:
        """The environment is the grader's own."""

    def enable_gui(self, gui: str | None = None) -> None:
        """Figures are always inline."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")

    def system(self, command: str) -> None:
        command = self.var_expand(command, depth=1)
        done = subprocess.run(command, shell=True, check=False, stderr=subprocess.STDOUT)
        self.user_ns["_exit_code"] = done.returncode
        drain(outputs)

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> Any:
        printed = super().getoutput(cmd, split, depth + 1)
        witness.overhear(printed if isinstance(printed, str) else "\n".join(printed))
        return printed

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """Reached from magics such as `%%capture`, which run a cell of their own."""
        report((exc_tuple or sys.exc_info())[1] or RuntimeError("The cell failed."))

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()


def notebook_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The part of a traceback that lies in cells."""
    frames = traceback.walk_tb(error.__traceback__)
    inside = [(f, line) for f, line in frames if _is_cell(f.f_code.co_filename)]
    return list(traceback.StackSummary.extract(inside[-8:]))


def _is_cell(filename: str) -> bool:
    return filename.startswith(CELL_FILE) or "ipykernel_" in filename


def report(error: BaseException) -> None:
    witness.failure(error)
    lines = [
        f"line {frame.lineno} of {frame.name.replace('<module>', 'the cell')}: {frame.line}"
        for frame in notebook_frames(error)
    ]
    last = "".join(traceback.format_exception_only(error))[:4000].rstrip()
    message = last.partition(f"{type(error).__name__}: ")[2]
    outputs.error(type(error).__name__, message, [*lines, last])
