"""An IPython shell that runs cells as a kernel would, with no kernel to start."""

import ast
import inspect
import subprocess
import sys
import traceback
from collections.abc import Callable
from typing import Any

from IPython.core.async_helpers import get_asyncio_loop
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from autograder.model import Json
from autograder.sandbox.guest import manners
from autograder.sandbox.guest.outputs import Outputs, drain

CELL_FILE = "<ipython-input-"
outputs = Outputs()


class _Publisher(DisplayPublisher):
    def publish(self, data: Json, *args: Any, **kwargs: Any) -> None:
        outputs.display(data)

    def clear_output(self, wait: bool = False) -> None:
        errors = [item for item in outputs.take() if item["output_type"] == "error"]
        outputs.items += errors[:1]


class _Results(DisplayHook):
    shell: Any

    def __call__(self, result: Any = None) -> None:
        if result is not None:
            self.shell.user_ns["_"] = result
            self.shell.history_manager.output_hist[self.shell.execution_count] = result
            outputs.display(self.compute_format_data(result)[0], "execute_result")


class Shell(InteractiveShell):
    display_formatter: Any

    @classmethod
    def start(cls) -> "Shell":
        config = Config()
        config.HistoryManager.enabled = False
        shell = cls.instance(
            config=config,
            display_pub_class=_Publisher,
            displayhook_class=_Results,
            colors="nocolor",
        )
        shell.display_formatter.active_types = shell.display_formatter.format_types
        manners.adopt(shell)
        sys.argv = ["submission.py"]
        return shell

    def init_virtualenv(self) -> None:
        """The environment is the grader's own."""

    def enable_gui(self, gui: str | None = None) -> None:
        """Figures are always inline."""

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("inline")

    def system(self, command: str) -> None:
        done = subprocess.run(self.var_expand(command, depth=1), shell=True, check=False)
        self.user_ns["_exit_code"] = done.returncode
        drain(1, outputs)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """Reached from magics such as `%%capture`, which run a cell of their own."""
        _report((exc_tuple or sys.exc_info())[1] or RuntimeError("The cell failed."))

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()


class CellRunner:
    """Runs cells past the shell's own hooks, which a student can change to hide a failure."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self._transform = TransformerManager().transform_cell
        self._show_result = shell.displayhook

    def run(
        self, source: str, stop_at: int | None, on_statement: Callable[[int], object], flush: bool
    ) -> BaseException | None:
        """Run the statements of a cell, or those before number `stop_at`, up to the first error."""
        failure = None
        with self.shell.builtin_trap, self.shell.display_trap:
            self.shell.events.trigger("pre_execute")
            try:
                self._run(source, stop_at, on_statement)
            except BaseException as error:
                _report(failure := error)
            if flush:
                self.shell.events.trigger("post_execute")
        return failure

    def _run(self, source: str, stop_at: int | None, on_statement: Callable[[int], object]) -> None:
        try:  # Most cells are plain Python, and IPython's translation costs more than they do.
            name, statements = self._parse(python := source, source)
        except SyntaxError:
            name, statements = self._parse(python := self._translate(source), source)
        self._remember(source, python)
        quiet = DisplayHook.semicolon_at_end_of_expression(python) if ";" in python else False
        for number, statement in enumerate(statements[:stop_at]):
            on_statement(number)
            if statement is statements[-1] and isinstance(statement, ast.Expr) and not quiet:
                self._show_result(self._evaluate(ast.Expression(statement.value), name, "eval"))
            else:
                self._evaluate(ast.Module([statement], []), name, "exec")

    def _parse(self, python: str, source: str) -> tuple[str, list[ast.stmt]]:
        name = self.shell.compile.cache(python, self.shell.execution_count, raw_code=source)
        return name, self.shell.compile.ast_parse(python, filename=name).body

    def _translate(self, source: str) -> str:
        python = self._transform(source)
        # As in a kernel, a cell of one line may leave out the % of a magic: "pip install numpy".
        return self.shell.prefilter(python) if len(python.splitlines()) == 1 else python

    def _remember(self, source: str, python: str) -> None:
        """Keep `In` and `_i`, through which tests read the cell before them."""
        history: Any = self.shell.history_manager
        self.shell.execution_count = len(history.input_hist_parsed)
        self.shell.user_ns["_i"] = history.input_hist_raw[-1]
        history.input_hist_raw.append(source)
        history.input_hist_parsed.append(python.rstrip("\n"))

    def _evaluate(self, tree: ast.AST, name: str, mode: str) -> Any:
        with self.shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            code = self.shell.compile(tree, name, mode)
        result = eval(code, self.shell.user_ns)
        is_async = code.co_flags & inspect.CO_COROUTINE
        return get_asyncio_loop().run_until_complete(result) if is_async else result


def notebook_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The part of a traceback that lies in cells."""
    frames = traceback.walk_tb(error.__traceback__)
    inside = [(f, line) for f, line in frames if _is_cell(f.f_code.co_filename)]
    return list(traceback.StackSummary.extract(inside[-8:]))


def _is_cell(filename: str) -> bool:
    return filename.startswith(CELL_FILE) or "ipykernel_" in filename


def _report(error: BaseException) -> None:
    lines = [
        f"line {frame.lineno} of {frame.name.replace('<module>', 'the cell')}: {frame.line}"
        for frame in notebook_frames(error)
    ]
    last = "".join(traceback.format_exception_only(error))[:4000].rstrip()
    message = last.partition(f"{type(error).__name__}: ")[2]
    outputs.error(type(error).__name__, message, [*lines, last])
