"""What all the dossiers of one assignment are read against."""

from dataclasses import dataclass

from autograder.gradebook.attempts import Attempt
from autograder.gradebook.forms import Layout
from autograder.gradebook.penalties import LateRule
from autograder.gradebook.present import Present
from autograder.gradebook.receipts import Receipt
from autograder.gradebook.rubrics import Rubric
from autograder.model import Wordings


@dataclass
class Context:
    present: Present
    rule: LateRule
    layout: Layout
    wordings: Wordings
    receipts: dict[str, dict[str, Receipt]]  # By the folder's assignment or group, then student.
    rubrics: dict[str, Rubric]  # By `key_of`, for the questions whose rubric has been used.
    attempts: dict[str, list[Attempt]]  # By student.
