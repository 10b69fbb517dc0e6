"""Runs cells past the shell's own hooks, which a student can change to hide a failure."""

import ast
import asyncio
import contextvars
import inspect
import linecache
from collections.abc import Callable
from functools import cached_property
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.inputtransformer2 import TransformerManager

from autograder.sandbox.guest.authorship import authorship
from autograder.sandbox.guest.shell import Shell, report
from autograder.sandbox.step import Step


class CellRunner:
    def __init__(self, shell: Shell) -> None:
        self.shell: Any = shell
        self._transform = TransformerManager().transform_cell
        self._show_result: Any = shell.displayhook
        self._file = ""

    @cached_property
    def context(self) -> contextvars.Context:
        """What one cell sets there, such as NumPy's print options, holds for the next."""
        return contextvars.copy_context()

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        asyncio.set_event_loop(loop := asyncio.new_event_loop())
        return loop

    def close_loop(self) -> None:
        """Before a fork, since children would share its sockets. The next cell opens another."""
        self._loop.close()
        del self._loop

    def exercise(self, source: str) -> None:
        """Run code of our own before the fork, and leave no trace of it in the notebook."""
        names: dict[str, Any] = {}
        with self.shell.builtin_trap:
            exec(source, names)
            self.shell.display_formatter.format(names.get("shown"))
            self._finish_cell()

    def run(self, step: Step, on_statement: Callable[[int], object]) -> BaseException | None:
        """Run a cell up to its first error. As in a kernel, an event loop is running meanwhile."""
        with self.shell.builtin_trap, self.shell.display_trap:
            self.context.run(self.shell.events.trigger, "pre_execute")
            task = self._loop.create_task(self._attempt(step, on_statement), context=self.context)
            failure = self._loop.run_until_complete(task)
            if step.flush:
                self.context.run(self._finish_cell)
        if step.public is not None:
            linecache.cache.pop(self._file, None)
        return failure

    def _finish_cell(self) -> None:
        """Figures are shown and closed first, or pyplot would draw each once more, for no one."""
        hooks = self.shell.events.callbacks["post_execute"]
        hooks.sort(key=lambda hook: getattr(hook, "__name__", "") != "flush_figures")
        self.shell.events.trigger("post_execute")

    async def _attempt(
        self, step: Step, on_statement: Callable[[int], object]
    ) -> BaseException | None:
        try:
            python, statements = self._prepare(step)
            quiet = ";" in python and DisplayHook.semicolon_at_end_of_expression(python)
            for number, statement in enumerate(statements[: step.stop_at]):
                on_statement(number)
                shown = (
                    statement is statements[-1] and isinstance(statement, ast.Expr) and not quiet
                )
                result = eval(code := self._compile(statement, shown), self.shell.user_ns)
                if code.co_flags & inspect.CO_COROUTINE:
                    result = await result
                if shown:
                    self._show_result(result)
        except BaseException as error:
            report(error)
            return error
        return None

    def _prepare(self, step: Step) -> tuple[str, list[ast.stmt]]:
        python = source = step.source
        try:  # Most cells are plain Python, and IPython's translation costs more than they do.
            statements = self._parse(python, step)
        except SyntaxError:
            statements = self._parse(python := self._translate(source), step)
        finally:
            self._remember(*((python, source) if step.public is None else [step.public] * 2))
        return python, statements

    def _parse(self, python: str, step: Step) -> list[ast.stmt]:
        number = len(self.shell.history_manager.input_hist_parsed)
        self._file = self.shell.compile.cache(python, number, raw_code=step.source)
        (authorship.own if step.own else authorship.given).add(self._file)
        return list(self.shell.compile.ast_parse(python, filename=self._file).body)

    def _translate(self, source: str) -> str:
        python = self._transform(source)
        # As in a kernel, a cell of one line may leave out the % of a magic: "pip install numpy".
        return self.shell.prefilter(python) if len(python.splitlines()) == 1 else python

    def _remember(self, python: str, source: str) -> None:
        history = self.shell.history_manager
        self.shell.execution_count = self._show_result.prompt_count = len(history.input_hist_parsed)
        history.store_inputs(self.shell.execution_count, python, source)

    def _compile(self, statement: Any, as_value: bool) -> Any:
        tree = ast.Expression(statement.value) if as_value else ast.Module([statement], [])
        with self.shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            return self.shell.compile(tree, self._file, "eval" if as_value else "exec")
