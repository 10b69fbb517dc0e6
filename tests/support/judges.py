"""Commands in this process, on judges that stay warm between them."""

from contextlib import chdir
from functools import cache
from unittest import mock

from click.testing import CliRunner

from autograder.cli import main
from autograder.grading.pool import LocalGraders


class WarmGraders(LocalGraders):
    """With `interrupt_after`, Ctrl-C comes once that many submissions have been graded."""

    interrupt_after = None

    def grade(self, assignment, submission):
        if self.interrupt_after == 0:
            raise KeyboardInterrupt
        if self.interrupt_after:
            self.interrupt_after -= 1
        return super().grade(assignment, submission)

    def close(self):
        """The next command wants them too."""


@cache
def shared_graders():
    return WarmGraders(1)


def run_here(arguments, folder, graders, fails=False):
    with chdir(folder), mock.patch("autograder.cli.grading._graders", lambda *_: graders):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert (result.exit_code != 0) == fails, result.output
    return result
