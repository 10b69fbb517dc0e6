"""Random terms, checked after every step against a model that shares no code with the gradebook.

TERMS=300 plays that many, in place of a few.
"""

import json
import os
import shutil
import tempfile
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.support.courses import answer, cell, graded_test
from tests.support.office import Office

DUE = datetime(2030, 1, 10)
TESTS, ESSAYS = {"t1": "a1", "t2": "a2"}, ("e1", "e2")
WRITTEN = st.sampled_from(["It is so.", "It is not so.", ""])
CODE = st.sampled_from(["= 1", "= 2 - 1", "= 0"])  # The first two are right.

students = st.sampled_from(["s1", "s2"])
questions = st.sampled_from([*TESTS, *ESSAYS])
answers = st.fixed_dictionaries({"a1": CODE, "a2": CODE, "e1": WRITTEN, "e2": WRITTEN})


@dataclass(frozen=True)
class Asked:
    name: str
    points: int = 4
    present: bool = True
    strict: bool = False  # A test that also refuses the second right answer.
    wording: int = 0


@dataclass(frozen=True)
class Work:
    answers: dict  # An essay that was not in the student's copy is None.
    file: str
    time: datetime | None
    may_be_late: bool = False


class Model:
    """What a careful clerk would write down."""

    def __init__(self):
        self.notebook, self.asked = "ps1", {name: Asked(name) for name in (*TESTS, *ESSAYS)}
        self.work, self.graded, self.extensions = {}, {}, defaultdict(int)
        self.marks = defaultdict(list)  # (what was judged, score, extra credit), oldest first.
        self.comments, self.waived, self.excused, self.flagged = {}, {}, set(), set()
        self.unsure = set()  # An interrupted run may or may not have got to them.

    @property
    def present(self):
        return {question: asked for question, asked in self.asked.items() if asked.present}

    def state(self, student):
        work = self.work[student]
        asked = {question: replace(each, wording=0) for question, each in self.present.items()}
        return self.notebook, asked, replace(work, may_be_late=False)

    def is_current(self, student):
        return student in self.work and self.graded.get(student) == self.state(student)

    def can_mark(self, student, question):
        """Whether formgrader shows the student's answer under the question's name."""
        if student not in self.graded or student in self.unsure or question not in self.present:
            return False
        notebook, asked, _ = self.graded[student]
        name = self.asked[question].name
        return notebook == self.notebook and question in asked and asked[question].name == name

    def automatic(self, student, question):
        _, asked, work = self.graded[student]
        if question in ESSAYS:
            return 0 if work.answers[question] == "" else None
        right = ["= 1"] if asked[question].strict else ["= 1", "= 2 - 1"]
        return asked[question].points * (work.answers[TESTS[question]] in right)

    def judged(self, student, question):
        given, points = self.graded[student][2].answers, self.asked[question].points
        if question in TESTS:
            return given[TESTS[question]], self.automatic(student, question), points
        return given[question] or [text for text in given.values() if text], points

    def ruling(self, student, question):
        """The score and extra credit on show, and whether they were given for this very work."""
        made, now = self.marks[student, question], self.judged(student, question)
        standing = [mark for mark in made if mark[0] == now]
        return (standing or made or [(None, None, None)])[-1][1:], bool(standing)

    def score(self, student, question):
        (manual, extra), stands = self.ruling(student, question)
        automatic = self.automatic(student, question)
        if not stands and (extra or manual not in (None, automatic)):
            return None
        given = automatic if manual is None else manual
        return None if given is None else given + (extra or 0)

    def days_late(self, student):
        time = self.graded[student][2].time
        return max(0, (time - DUE).days - self.extensions[student]) if time else 0

    def total(self, student):
        """None where no total may be exported."""
        if not self.is_current(student) or student in self.flagged:
            return None
        scores = [self.score(student, question) for question in self.present]
        if None in scores:
            return None
        late, work = self.days_late(student), self.work[student]
        if self.waived.get(student) == late:
            return sum(scores)
        if student in self.waived and late and sum(scores):
            return None
        if work.may_be_late and work.file not in self.excused and self.present:
            return None
        return 0 if late else sum(scores)


class Term(RuleBasedStateMachine):
    def __init__(self, graders, db_url):
        super().__init__()
        self.model, self.folder, self.uploads = Model(), Path(tempfile.mkdtemp()), 0
        rules = "c.LateSubmissionPlugin.penalty_method = 'zero'"
        self.office = Office.open(self.folder, graders, self.cells(), rules, db_url)
        self.office.write({"class.csv": "id\ns1\ns2\n"})
        self.office.autograder("collect", "ps1", "--roster", "class.csv", "--due", DUE)
        self.office.write({"submitted/.keep": ""})

    def teardown(self):
        shutil.rmtree(self.folder)

    def cells(self):
        cells = [cell("markdown", "# A problem set") | {"id": "title"}]
        for question, asked in self.model.asked.items():
            prompt = f"## About {question}, in wording {asked.wording}"
            cells.append(cell("markdown", prompt) | {"id": f"prompt-{question}"})
            if name := TESTS.get(question):
                cells.append(answer(name, f"{name} = {name}_plain = 1"))
                check = f"assert {name} == 1" + f" and {name}_plain" * asked.strict
                graded = graded_test(asked.name, asked.points, f"# Tests {name}.", check)
            else:
                graded = cell(
                    "markdown", f"A model for {question}.", asked.name, asked.points, True
                )
            cells += [graded | {"id": question}] * asked.present
        return cells

    def change(self, question, **changes):
        self.model.asked[question] = replace(self.model.asked[question], **changes)
        self.office.revise(self.cells(), name=self.model.notebook)

    def filled(self, given):
        """The notebook, which no two uploads share, and the answers that it holds."""
        self.uploads += 1
        typed = {
            name: f"{name} {given[name]}\n{name}_plain = {given[name] == '= 1'}"
            for name in TESTS.values()
        }
        typed |= {essay: given[essay] for essay in ESSAYS if given[essay]}
        notebook = self.office.answered(typed, name=self.model.notebook)
        notebook["metadata"]["upload"] = self.uploads
        lacking = {essay: None for essay in ESSAYS if essay not in self.model.present}
        return json.dumps(notebook), given | lacking

    @initialize(first=answers, second=answers)
    def begin(self, first, second):
        self.hand_in("s1", first, 0)
        self.collect("s2", second, True)
        self.grade()
        self.mark_what_waits(2)

    @rule(student=students, given=answers, day=st.sampled_from([0, 0, 2]))
    def hand_in(self, student, given, day):
        file, given = self.filled(given)
        shutil.rmtree(self.folder / f"submitted/{student}/ps1", ignore_errors=True)
        self.office.hand_in(student, file, f"{self.model.notebook}.ipynb")
        self.office.hand_in(student, f"{DUE + timedelta(day)} UTC", "timestamp.txt")
        self.model.work[student] = Work(given, file, DUE + timedelta(day))

    @rule(student=students, name=st.sampled_from([*TESTS.values(), *ESSAYS]), given=answers)
    def resubmit_one_answer(self, student, name, given):
        earlier = {key: text or "" for key, text in self.model.work[student].answers.items()}
        self.hand_in(student, earlier | {name: given[name]}, 0)

    @rule(student=students, given=answers, timed=st.booleans())
    def collect(self, student, given, timed):
        file, given = self.filled(given)
        time = DUE + timedelta(seconds=self.uploads - 10_000) if timed else None
        shutil.rmtree(self.folder / "inbox", ignore_errors=True)
        roster = f"id,submitted\n{student},{time or ''}\n"
        self.office.write({f"inbox/{student}/mine.ipynb": file, "class.csv": roster})
        self.office.autograder("collect", "ps1", "inbox", "--roster", "class.csv")
        self.model.work[student] = Work(given, file, time, may_be_late=not timed)

    @rule()
    def grade(self):
        self.office.autograder("grade")
        self.model.graded = {student: self.model.state(student) for student in self.model.work}
        self.model.unsure.clear()

    @precondition(lambda self: not all(map(self.model.is_current, self.model.work)))
    @rule()
    def grade_what_is_stale(self):
        self.grade()

    @rule(done=st.integers(0, 1))
    def interrupt(self, done):
        self.office.graders.interrupt_after = done
        try:
            self.office.autograder("grade", "--force", fails=True)
        finally:
            self.office.graders.interrupt_after = None
        self.model.unsure |= {s for s in self.model.work if not self.model.is_current(s)}

    @rule(
        student=students,
        question=questions,
        score=st.sampled_from([None, 0, 1, 2]),
        extra=st.sampled_from([None, None, 3]),
    )
    def mark(self, student, question, score, extra):
        model = self.model
        if not model.can_mark(student, question):
            return
        is_settled = model.is_current(student) and model.score(student, question) is not None
        if model.ruling(student, question)[0] == (score, extra) and (
            is_settled or score is None or not model.is_current(student)
        ):
            return  # Nothing would show that the marker had been there.
        self.office.mark(student, model.asked[question].name, score, extra, model.notebook)
        model.marks[student, question].append((model.judged(student, question), score, extra))

    @rule(score=st.integers(0, 2))
    def mark_what_waits(self, score):
        for student in filter(self.model.is_current, self.model.work):
            for question in self.model.present:
                if self.model.score(student, question) is None:
                    self.mark(student, question, score, None)

    @rule(student=students, essay=st.sampled_from(ESSAYS), text=st.sampled_from(["Good.", "Why?"]))
    def comment(self, student, essay, text):
        if essay in self.model.present:
            with self.office.tables() as book:
                name = self.model.asked[essay].name
                book.find_comment(name, self.model.notebook, "ps1", student).manual_comment = text
            self.model.comments[student, essay] = text

    @rule(question=questions, points=st.sampled_from([2, 4]))
    def repoint(self, question, points):
        self.change(question, points=points)

    @rule(question=questions)
    def reword(self, question):
        self.change(question, wording=self.model.asked[question].wording + 1)

    @rule(question=st.sampled_from(list(TESTS)))
    def edit_test(self, question):
        self.change(question, strict=not self.model.asked[question].strict)

    @rule(question=questions)
    def rename_cell(self, question):
        if (asked := self.model.asked[question]).present:
            self.change(question, name=f"{question}_new" if asked.name == question else question)

    @rule(question=questions)
    def remove_or_restore(self, question):
        self.change(question, present=not self.model.asked[question].present)

    @rule()
    def rename_notebook(self):
        (self.folder / f"source/ps1/{self.model.notebook}.ipynb").unlink()
        self.model.notebook = "week" if self.model.notebook == "ps1" else "ps1"
        self.office.revise(self.cells(), name=self.model.notebook)

    @rule(student=students, days=st.sampled_from([0, 1, 3]))
    def extend(self, student, days):
        self.office.write({"more.csv": f"student,days\n{student},{days}\n"})
        self.office.autograder("collect", "ps1", "--extensions", "more.csv")
        self.model.extensions[student] = days

    @rule(student=students)
    def waive(self, student):
        model = self.model
        if model.is_current(student) and model.days_late(student) and student not in model.waived:
            self.office.set_on_notebook(student, model.notebook, late_submission_penalty=0)
            model.waived[student] = model.days_late(student)

    @rule(student=students)
    def flag(self, student):
        if not self.model.work[student].may_be_late:
            self.office.autograder("release")  # So that no flag of ours is still showing.
            self.office.set_on_notebook(student, self.model.notebook, flagged=True)
            self.model.flagged.add(student)

    @rule(student=students)
    def settle(self, student):
        listed = self.office.autograder("attention", "--student", student)
        for code in ("flagged", "time_unknown"):
            if f"  {code}," in listed:
                self.office.autograder("attention", "--student", student, "--settle", code)
        self.model.flagged.discard(student)
        self.model.excused.add(self.model.work[student].file)

    @invariant()
    def each_total_is_true_or_blank_with_a_reason(self):
        for student, row in self.office.export().items():
            if student in self.model.unsure:
                self.resolve_doubt(student, row)
            total = float(row["total"]) if row["total"] else None
            if student not in self.model.unsure:
                assert total == self.model.total(student), row
            assert total is not None or row["attention"] or row["status"] == "unmarked", row

    def resolve_doubt(self, student, row):
        if row["status"] != "ungraded":
            self.model.graded[student] = self.model.state(student)
            self.model.unsure.remove(student)

    @invariant()
    def no_decision_is_lost(self):
        model = self.model
        with self.office.tables() as book:
            for (student, essay), text in model.comments.items():
                if asked := model.present.get(essay):
                    comment = book.find_comment(asked.name, model.notebook, "ps1", student)
                    assert comment.manual_comment == text
            for (student, question), made in list(model.marks.items()):
                if made and (asked := model.present.get(question)):
                    grade = book.find_grade(asked.name, model.notebook, "ps1", student)
                    shown = grade.manual_score, grade.extra_credit
                    if model.can_mark(student, question):
                        assert shown == model.ruling(student, question)[0]
                    assert shown in [mark[1:] for mark in made]


def test_random_terms(graders, new_database):
    length = settings(
        max_examples=int(os.environ.get("TERMS", 4)),
        stateful_step_count=30,
        suppress_health_check=list(HealthCheck),
        phases=["generate"],
    )
    run_state_machine_as_test(lambda: Term(graders, new_database()), settings=length)
