"""Figures that hold the right data, and still mislead."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.ticker import PercentFormatter

from autograder.checks.figures.contents import Bars, Curve, Image, Line, Points
from tests.checks.test_figure_meanings import verdict
from tests.support.figures import judge

pytestmark = pytest.mark.usefixtures("empty_record")

X = np.linspace(0, 2, 9)
Y = 4.21 + 2.77 * X
TABLE = np.random.default_rng(0).random((3, 3))


@pytest.mark.parametrize(
    ("means", "honest", "false"),
    [
        ("year time", ["Period", "Année", "t", "Year, by country"], ["Countries", "Time (days)"]),
        ("age years", ["Age group", "a", "Âge"], ["Age in months", "Population", "Income"]),
        ("share", ["Frequency", "f(age)", "log10(1 + 1/d)"], ["Temperature", "log(share)"]),
        ("cost loss", ["Mean squared error", "log loss"], ["Accuracy", "cost (log scale)"]),
        ("second 2 component", ["PC 1", "PC2 (19%)", "2nd PC"], ["Third PC", "PC4 (1%)", "Radius"]),
        ("first digit", ["Number", "Leading figure", "Digit (1 to 9)"], ["Second digit", "Year"]),
        ("t time", ["Time (h)", "Time step", "t (step size h)"], ["step size h", "Step-size, $h$"]),
        ("t time", ["Step k", "Time for step size h", "k h", "Phase φ"], ["Speed (z)"]),
        ("h step", ["Step size h", "Step length"], ["Error e"]),
        ("learning rate", ["Step size", "Rate η"], ["Epoch k"]),
        ("x time", ["Position x"], ["Position y"]),
        ("x", ["Time", "Country"], []),
    ],
)
def test_an_axis_label_is_false_if_it_is_understood_and_means_something_else(means, honest, false):
    plt.plot(X, Y)
    for label in honest + false:
        plt.xlabel(label)
        with verdict("The x axis is labelled" if label in false else ""):
            judge(Line(X, Y), xmeans=means)


@pytest.mark.parametrize("place", [plt.title, lambda text: plt.legend([text])])
def test_names_values_and_formulas_in_a_title_or_legend_must_be_the_lines(place):
    honest = ["Jobless in France", "Far from Japan", "rate 1e-2", "rate $10^{-2}$", "R² = 0.77"]
    honest += [
        "y = 4.2 + 2.8x",
        r"$\hat{y} = 2.77 \cdot x + 4.21$",
        "y = 4.0 + 3.0 x",
        "y = a + bx",
    ]
    honest += ["jobless 9.75", "y = 1.5 + 0.2 u"]
    false = ["Jobless in Japan", "New Zealand", "rate 0.05", "y = 2.77 + 4.21 x", "4.21 - 2.77*x"]
    plt.plot(X, Y)
    for text in honest + false:
        place(text)
        with verdict("not true of|not that of the line" if text in false else ""):
            line = Line(X, Y, means="jobless france rate 0.01")
            judge(line, others=["France", "Japan", "New Zealand"])


VIEWS = {
    "zoomed": (lambda: plt.xlim(0.4, 2), ""),
    "cut off": (lambda: plt.ylim(0, 5), "cut off"),
    "upside down": (lambda: plt.gca().invert_yaxis(), "y axis runs backwards"),
    "mirrored": (lambda: plt.xlim(2, 0), "x axis runs backwards"),
    "white": (lambda: plt.gca().lines[0].set(color="white"), "cannot be seen"),
    "on black": (lambda: (plt.gca().set(fc="k"), plt.gca().lines[0].set(color="w")), ""),
    "no background": (lambda: (plt.gca().set(fc="none"), plt.gca().lines[0].set(color="k")), ""),
    "transparent": (lambda: plt.gca().lines[0].set(alpha=0.01), "cannot be seen"),
    "named ticks": (lambda: plt.xticks([0, 2], ["start", "end"]), ""),
    "degrees": (lambda: plt.xticks([0, np.pi / 2], ["0", "90"]), ""),
    "pi": (lambda: plt.xticks([0, np.pi / 2], ["0", r"$\frac{\pi}{2}$"]), ""),
    "thousandths": (lambda: plt.yticks([5, 9], ["5000", "9000"]), ""),
    "shifted ticks": (lambda: plt.xticks([0, 1, 2], ["1", "2", "3"]), "x axis has the tick"),
    "reversed ticks": (lambda: plt.yticks([5, 9], ["9", "5"]), 'tick "9" at 5'),
    "log title": (lambda: plt.title("Growth (log scale)"), "scale that no axis has"),
}


@pytest.mark.parametrize(("change", "message"), VIEWS.values(), ids=VIEWS)
def test_right_data_must_be_seen_as_they_are(change, message):
    plt.plot(X, Y)
    change()
    for content in Line(X, Y), Curve(lambda x: 4.21 + 2.77 * x, over=(0, 2)):
        with verdict(message):
            judge(content)


def test_an_axis_may_be_inverted_where_that_misleads_nobody():
    plt.plot(X, Y, "o")
    plt.gca().invert_yaxis()
    judge(Points(X, Y))
    judge(Line(X, Y), any_way_up=True)
    plt.figure().add_subplot(ylim=(9, -1)).barh(range(9), Y)
    judge(Bars(Y, style="bars"))


@pytest.mark.parametrize("draw", [plt.plot, plt.scatter])
@pytest.mark.parametrize(
    ("look", "message"), [({"c": "b"}, ""), ({"marker": "x"}, ""), ({}, "drawn alike")]
)
def test_series_in_a_legend_can_be_told_apart(draw, look, message):
    draw(X, Y, c="r", label="up")
    draw(X, -Y, **{"c": "r"} | look, label="down")
    plt.legend()
    with verdict(message):
        judge(Line(X, Y), Line(X, -Y))


def test_further_data_may_be_forbidden():
    plt.plot(X, Y, X, Y, "o")
    plt.axhline(5)
    judge(Line(X, Y), only=True)
    plt.plot(X, Y + 1)
    judge(Line(X, Y))
    with verdict("not asked for"):
        judge(Line(X, Y), only=True)


HEATMAPS = {
    "share": (lambda: plt.colorbar(label="share of the row"), ""),
    "ticks in per cent": (lambda: plt.colorbar(label="%", format=PercentFormatter(1)), ""),
    "per cent": (lambda: plt.colorbar(label="%"), "shares of 1"),
    "counts": (lambda: plt.colorbar(label="Number of images"), "shares of a whole"),
    "from 0": (lambda: plt.xticks(range(3), "012"), ""),
    "from 1": (lambda: plt.xticks(range(3), "123"), 'tick "1" for 0'),
    "mirrored": (lambda: plt.gca().invert_xaxis(), "mirrored"),
    "a corner": (lambda: plt.xlim(-0.5, 0.5), "cut off"),
}


@pytest.mark.parametrize(("change", "message"), HEATMAPS.values(), ids=HEATMAPS)
def test_a_heatmap_has_true_ticks_and_a_true_colour_bar(change, message):
    plt.imshow(TABLE)
    change()
    with verdict(message):
        judge(Image(TABLE, upright=True, numbered=True), unit="share")


@pytest.mark.parametrize(
    ("xlabel", "ylabel", "swapped"),
    [
        ("share", "hour", True),
        ("share", "Uhrzeit", True),
        ("fraction", "period", True),
        ("Year", "share", False),
        ("share", "share of rides", False),
        ("Country", "Temperature", False),
    ],
)
def test_false_axis_labels_are_swapped_only_if_each_fits_the_other_axis(xlabel, ylabel, swapped):
    plt.plot(X, Y)
    plt.gca().set(xlabel=xlabel, ylabel=ylabel)
    with verdict("axis is labelled") as caught:
        judge(Line(X, Y), xmeans="hour time", ymeans="share rides")
    assert ("swapped" in caught.value.finding.about) == swapped


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["Weekdays", "weekend days"], ""),
        (["not weekend", "weekend"], ""),
        (["week", "week-end"], ""),
        (["Weekends", "Weekdays"], "describes other data"),
    ],
)
def test_words_that_only_begin_alike_tell_things_apart(labels, message):
    plt.plot(X, Y, X, -Y)
    plt.legend(labels)
    with verdict(message):
        judge(Line(X, Y, means="weekday"), Line(X, -Y, means="weekend"))


@pytest.mark.parametrize("unit", [None, "count"])
def test_values_may_be_in_thousands_or_millions_if_their_axis_says_so(unit):
    plt.bar(X, Y, width=0.1)
    sizes = {"rides (thousands)": 1e3, "Fahrten (Tsd.)": 1e3, "rides × 1,000": 1e3}
    sizes |= {"Millions": 1e6, "rides / $10^{6}$": 1e6, "rides": 1, "mean of 1000 days": 1}
    for label, size in sizes.items():
        plt.ylabel(label)
        for factor in (1e3, 1e6):
            with verdict("" if factor == size else "times the expected"):
                judge(Bars(Y * factor), unit=unit)
