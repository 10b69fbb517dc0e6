"""When the instructor's cells run, among the statements of a script."""

from collections.abc import Callable

from autograder import syntax
from autograder.intake.scripts import Chunk
from autograder.intake.work import Cell, Statement
from autograder.notebooks import Master, Slot

# Whether the tests of a question, whose names are all defined, run before this statement.
Moment = Callable[[Master, Slot, Chunk, Cell], bool]

_SOONER: list[Moment] = [
    lambda master, question, chunk, home: home.slot is not question,
    lambda master, question, chunk, home: (
        home.slot is not question or bool(chunk.names.defines & master.asked[question])
    ),
    lambda master, question, chunk, home: True,
]


def running_order(
    master: Master, homes: dict[Chunk, Cell], cells: dict[Slot, Cell], moment: Moment | None = None
) -> list[Statement]:
    """The setup, the script, then the tests, but for the cells that cannot wait so long."""
    schedule = _Schedule(master, homes, cells)
    for chunk, home in homes.items():
        if chunk.given:
            schedule.reach_given(chunk.given)
        elif chunk.code:
            for test, question in schedule.answered_tests() if moment else []:
                if moment and moment(master, question, chunk, home):
                    schedule.run_early(test)
            schedule.reach_own(chunk, home)
    schedule.statements.append(Statement(list(homes.values())[-1], ""))  # Shows open figures.
    schedule.catch_up(len(master.slots))
    return schedule.statements


def earlier_orders(
    master: Master, homes: dict[Chunk, Cell], cells: dict[Slot, Cell], usual: list[Statement]
) -> list[list[Statement]]:
    """A script does not show where an answer ends and its later uses begin. These try it where
    the script moves on to another question, where it changes the answer, and at once."""
    orders = [usual]
    for moment in _SOONER:
        if (order := running_order(master, homes, cells, moment)) not in orders:
            orders.append(order)
    return orders[1:]


class _Schedule:
    def __init__(self, master: Master, homes: dict[Chunk, Cell], cells: dict[Slot, Cell]) -> None:
        self.master, self.cells = master, cells
        self.statements: list[Statement] = []
        self.waiting = [s for s in master.slots if s.kind == "code" and s.role != "answer"]
        self.promised = {name for chunk in homes for name in chunk.names.defines}
        self.defined: set[str] = set()
        self.needed: set[str] = set()
        self.answered: dict[str, Slot] = {}  # The question that each name was last defined for.
        self._set_up({chunk.given for chunk in homes})

    def _set_up(self, repeated: set[Slot | None]) -> None:
        """Run the cells that depend on no answer, and that the script does not place itself."""
        later: set[str] = set()
        began = False
        for slot in self.master.slots:
            began |= slot.role == "answer" and slot.kind == "code"
            if slot in self.waiting and slot.role != "test":
                names = syntax.names_in(slot.source)
                rebinds = (names.defines - syntax.imported_names(slot.source)) & self.defined
                if not (began and (slot in repeated or rebinds or names.needs & later)):
                    self._run(slot)
                    later -= slot.defines
                    continue
            later |= slot.defines

    def reach_given(self, slot: Slot) -> None:
        if slot not in self.waiting:
            return
        if slot.role != "test":
            self._run(slot)
        elif not self.master.judged and self._is_ready(slot):
            self.catch_up(slot.position + 1)

    def _is_ready(self, test: Slot) -> bool:
        """Whether nothing that the tests so far could use is still to come."""
        tests = (slot for slot in self.waiting if slot.position <= test.position)
        needs = self.needed.union(*(syntax.names_in(slot.source).needs for slot in tests))
        return not (needs & self.promised) - self.defined

    def reach_own(self, chunk: Chunk, home: Cell) -> None:
        if question := home.slot:
            asked = chunk.names.defines & self.master.asked[question]
            if any(self.answered.get(n, question).position < question.position for n in asked):
                self.catch_up(question.position)  # An earlier answer is about to be overwritten.
            self.answered |= dict.fromkeys(asked, question)
            if not any(isinstance(s, syntax.Definition) for s in syntax.statements(chunk.code)):
                self._supply(chunk.names.needs, question.position)
        self.statements.append(Statement(home, chunk.code, flush=False))
        self.defined |= chunk.names.defines
        self.needed |= chunk.names.needs

    def _supply(self, names: frozenset[str], position: int) -> None:
        """Run the cells above `position` that define these names, after what they need in turn."""
        for slot in [slot for slot in self.waiting if slot.position < position]:
            wanted = (slot.defines & names) - (self.promised & self.defined)
            if wanted and slot in self.waiting and slot.role != "test":
                self._supply(syntax.names_in(slot.source).needs, slot.position)
                self._run(slot)

    def answered_tests(self) -> list[tuple[Slot, Slot]]:
        """The waiting tests whose question has all its names by now, each with that question."""
        pairs = ((test, self.master.question_of.get(test)) for test in self.waiting)
        return [
            (test, question)
            for test, question in pairs
            if question
            and question in self.answered.values()
            and self.master.asked[question] & self.promised <= self.defined
        ]

    def run_early(self, test: Slot) -> None:
        for slot in [s for s in self.waiting if s.position < test.position and s.role != "test"]:
            if not (syntax.names_in(slot.source).needs & self.promised) - self.defined:
                self._run(slot)
        self._run(test)

    def catch_up(self, position: int) -> None:
        for slot in [slot for slot in self.waiting if slot.position < position]:
            self._run(slot)

    def _run(self, slot: Slot) -> None:
        self.waiting.remove(slot)
        self.defined |= slot.defines
        self.statements.append(Statement(self.cells[slot], slot.source))
