"""Plain nbgrader courses, of the kind that an instructor may already have."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import dedent, indent

import nbformat
import numpy as np
import pandas as pd
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.checks.mistakes import Mistake
from benchmarks.classroom import Classroom

NAME, ESSAY = "ps1", "essay"


@dataclass(frozen=True)
class Question:
    signature: str
    body: str
    visible: str
    hidden: str
    slip: tuple[str, str]  # A piece of the body, and what a wrong answer has there.
    decorator: str = ""

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    def cells(self) -> list[nbformat.NotebookNode]:
        body = f"### BEGIN SOLUTION\n{dedent(self.body).strip()}\n### END SOLUTION"
        answer = f"{self.decorator}\ndef {self.signature}:\n{indent(body, '    ')}".lstrip()
        test = f"{self.visible}\n### BEGIN HIDDEN TESTS\n{self.hidden}\n### END HIDDEN TESTS"
        return [
            new_markdown_cell(f"## Write `{self.signature}`"),
            _cell(answer, self.name, solution=True, locked=False),
            _cell(test, f"{self.name}_test", grade=True, points=2),
        ]


@dataclass(frozen=True)
class Workload:
    title: str
    setup: str
    questions: list[Question]
    written: str = ""  # The model answer to a last question, for a marker.
    write_data: Callable[[Path], None] = lambda folder: None

    @property
    def mistakes(self) -> list[Mistake]:
        return [Mistake(q.name, cell=q.name, edit=dict([q.slip]), hint="") for q in self.questions]

    def released(self, scratch: Path) -> Classroom:
        room = Classroom.empty(scratch)
        room.configure("c = get_config()\nc.CourseDirectory.course_id = 'plain'")
        cells = [_cell(dedent(self.setup).strip(), "setup")]
        cells += [cell for question in self.questions for cell in question.cells()]
        if self.written:
            essay = _cell("", ESSAY, solution=True, locked=False, grade=True, points=2).metadata
            cells += [new_markdown_cell("## Why prefer the median to the mean?")]
            cells += [new_markdown_cell(self.written.strip(), metadata=essay)]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        (source := room.root / "source" / NAME).mkdir(parents=True)
        notebook = new_notebook(cells=cells, metadata={"kernelspec": kernel})
        nbformat.write(notebook, source / f"{NAME}.ipynb")
        self.write_data(source)
        room.run("autograder", "release")
        return room


def _cell(source: str, grade_id: str, **flags: int) -> nbformat.NotebookNode:
    locked = {"schema_version": 3, "grade": False, "solution": False, "locked": True}
    return new_code_cell(source, metadata={"nbgrader": locked | flags | {"grade_id": grade_id}})


NUMPY = Workload(
    "NumPy only",
    """
    import numpy as np

    X = np.random.default_rng(0).normal(size=(200, 5))
    """,
    [
        Question(
            "squares(n)",
            "return np.arange(1, n + 1) ** 2",
            "assert list(squares(2)) == [1, 4]",
            "assert squares(100).sum() == 338350",
            ("1, n + 1", "n"),
        ),
        Question(
            "standardise(X)",
            "return (X - X.mean(axis=0)) / X.std(axis=0)",
            "assert standardise(X).shape == X.shape",
            "assert np.allclose(standardise(X).std(axis=0), 1)",
            ("X.std(axis=0)", "X.var(axis=0)"),
        ),
        Question(
            "moving_average(x, width)",
            "return np.convolve(x, np.ones(width) / width, 'valid')",
            "assert np.allclose(moving_average([1, 3, 5], 2), [2, 4])",
            "assert np.isclose(moving_average(X[:, 0], 7)[0], X[:7, 0].mean())",
            ("valid", "same"),
        ),
        Question(
            "softmax(x)",
            "weights = np.exp(x - x.max())\nreturn weights / weights.sum()",
            "assert np.allclose(softmax(np.zeros(2)), 0.5)",
            "assert np.allclose(softmax(np.array([1000.0, 0.0])), [1, 0])",
            (" - x.max()", ""),
        ),
        Question(
            "distances(X)",
            "return np.sqrt(((X[:, None] - X) ** 2).sum(axis=2))",
            "assert distances(X[:3]).shape == (3, 3)",
            "assert np.isclose(distances(X)[3, 8], np.linalg.norm(X[3] - X[8]))",
            ("np.sqrt", ""),
        ),
        Question(
            "one_hot(labels, k)",
            "return np.eye(k)[labels]",
            "assert one_hot([1], 2).tolist() == [[0, 1]]",
            "assert one_hot([0, 2, 2], 4).sum(axis=0).tolist() == [1, 0, 2, 0]",
            ("[labels]", "[:, labels]"),
        ),
        Question(
            "covariance(X)",
            "centred = X - X.mean(axis=0)\nreturn centred.T @ centred / (len(X) - 1)",
            "assert covariance(X).shape == (5, 5)",
            "assert np.allclose(covariance(X), np.cov(X.T))",
            (" - 1", ""),
        ),
        Question(
            "least_squares(X, y)",
            "return np.linalg.solve(X.T @ X, X.T @ y)",
            "assert least_squares(X, X[:, 0]).shape == (5,)",
            "assert np.allclose(least_squares(X, X @ np.arange(5)), np.arange(5))",
            ("X.T @ X, X.T @ y", "X, y"),
        ),
        Question(
            "trapezium(f, a, b, n)",
            "y = f(np.linspace(a, b, n + 1))\nreturn (y[1:] + y[:-1]).sum() * (b - a) / (2 * n)",
            "assert np.isclose(trapezium(abs, 0, 1, 4), 0.5)",
            "assert np.isclose(trapezium(np.sin, 0, np.pi, 1000), 2)",
            ("n + 1", "n"),
        ),
        Question(
            "primes_below(n)",
            """
            is_prime = np.arange(n) > 1
            for p in range(2, int(n**0.5) + 1):
                is_prime[p * p :: p] = False
            return np.flatnonzero(is_prime)
            """,
            "assert list(primes_below(8)) == [2, 3, 5, 7]",
            "assert len(primes_below(10_000)) == 1229",
            ("> 1", "> 0"),
        ),
    ],
)

PANDAS = Workload(
    "pandas, scikit-learn and a figure",
    """
    import matplotlib.pyplot as plt
    import numpy as np
    import pandas as pd
    from sklearn.linear_model import LinearRegression

    rng = np.random.default_rng(0)
    flats = pd.DataFrame({"town": rng.choice(list("ABCD"), 500), "area": rng.uniform(20, 120, 500)})
    flats["rent"] = 200 + 12 * flats["area"] + rng.normal(0, 40, 500)
    flats.head()
    """,
    [
        Question(
            "median_rents(flats)",
            "return flats.groupby('town')['rent'].median()",
            "assert list(median_rents(flats).index) == list('ABCD')",
            "assert median_rents(flats)['B'] == flats.rent[flats.town == 'B'].median()",
            (".median()", ".mean()"),
        ),
        Question(
            "with_unit_rent(flats)",
            "return flats.assign(unit_rent=flats['rent'] / flats['area'])",
            "assert 'unit_rent' in with_unit_rent(flats)",
            "assert np.allclose(with_unit_rent(flats).unit_rent * flats.area, flats.rent)",
            (" / ", " // "),
        ),
        Question(
            "fit_rent(flats)",
            "return LinearRegression().fit(flats[['area']], flats['rent'])",
            "assert fit_rent(flats).score(flats[['area']], flats['rent']) > 0.9",
            "assert abs(fit_rent(flats).intercept_ - 200) < 20",
            ("Regression()", "Regression(fit_intercept=False)"),
        ),
        Question(
            "plot_rents(flats)",
            """
            _, ax = plt.subplots()
            ax.scatter(flats['area'], flats['rent'], s=8)
            ax.set(xlabel='area', ylabel='rent')
            return ax
            """,
            "ax = plot_rents(flats)",
            "assert ax.get_ylabel() and len(ax.collections[0].get_offsets()) == 500",
            (", ylabel='rent'", ""),
        ),
    ],
)

NUMBA = Workload(
    "two numba functions",
    "import numba\nimport numpy as np",
    [
        Question(
            "collatz_steps(n)",
            """
            steps = 0
            while n > 1:
                n = 3 * n + 1 if n % 2 else n // 2
                steps += 1
            return steps
            """,
            "assert collatz_steps(4) == 2",
            "assert collatz_steps(27) == 111",
            ("steps = 0", "steps = 1"),
            decorator="@numba.njit",
        ),
        Question(
            "row_norms(X)",
            """
            norms = np.zeros(X.shape[0])
            for i in range(X.shape[0]):
                for j in range(X.shape[1]):
                    norms[i] += X[i, j] ** 2
                norms[i] **= 0.5
            return norms
            """,
            "assert row_norms(np.eye(3)).shape == (3,)",
            "assert np.allclose(row_norms(np.ones((500, 400))), 20)",
            ("+=", "="),
            decorator="@numba.njit",
        ),
    ],
)


def _write_trips(folder: Path) -> None:
    rng, count = np.random.default_rng(0), 260_000
    trips = {
        "start": pd.Timestamp("2024") + pd.to_timedelta(rng.integers(0, 365 * 86400, count), "s"),
        "station": rng.choice([f"Station {number}" for number in range(400)], count),
        "minutes": rng.gamma(2, 9, count).round(1),
        "member": rng.random(count) < 0.7,
        "fare": rng.uniform(1, 9, count).round(2),
    }
    pd.DataFrame(trips).to_csv(folder / "trips.csv", index=False)


TABLE = Workload(
    "a setup cell that loads a 12 MB table",
    """
    import numpy as np
    import pandas as pd

    trips = pd.read_csv("trips.csv", parse_dates=["start"])
    trips.head()
    """,
    [
        Question(
            "mean_minutes(trips)",
            "return trips.groupby('member')['minutes'].mean()",
            "assert len(mean_minutes(trips.head(50))) == 2",
            "assert np.isclose(mean_minutes(trips)[True], trips.minutes[trips.member].mean())",
            (".mean()", ".median()"),
        ),
        Question(
            "long_trips(trips, minutes)",
            "return trips[trips['minutes'] > minutes]",
            "assert long_trips(trips.head(50), 1000).empty",
            "assert long_trips(trips, 60).minutes.min() > 60",
            (" > ", " >= "),
        ),
        Question(
            "takings(trips)",
            "return trips.loc[~trips['member'], 'fare'].sum()",
            "assert takings(trips.head(50)) > 0",
            "assert np.isclose(takings(trips), (trips.fare * (1 - trips.member)).sum())",
            ("~", ""),
        ),
        Question(
            "busiest_hour(trips)",
            "return trips['start'].dt.hour.value_counts().idxmax()",
            "assert 0 <= busiest_hour(trips.head(50)) < 24",
            "assert busiest_hour(trips) == np.bincount(trips.start.dt.hour).argmax()",
            ("idxmax", "idxmin"),
        ),
    ],
    write_data=_write_trips,
)

WORKLOADS = {"numpy": NUMPY, "pandas": PANDAS, "numba": NUMBA, "table": TABLE}

_MODEL_ESSAY = """
The median depends only on the *order* of the values, so moving one of them to $10^6$ hardly moves
it. The mean $\\bar x = \\frac{1}{n} \\sum_i x_i$ follows that value, by $1/n$ of the way.

### BEGIN MARK SCHEME
- 1 point: Says that the median resists outliers.
- 1 point: Says why the mean does not.
### END MARK SCHEME
"""
WRITTEN = replace(NUMPY, title=f"{NUMPY.title} and one written answer", written=_MODEL_ESSAY)
