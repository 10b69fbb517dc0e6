"""What a figure says: its labels, units, categories, shades and layout."""

from contextlib import nullcontext

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from autograder.checks.figures import canvas
from autograder.checks.figures.contents import Bars, Curve, Image, Line, Points, Regions
from autograder.checks.verdicts import Failure
from autograder.wire.expressions import Code
from tests.support.figures import judge

pytestmark = pytest.mark.usefixtures("empty_record")

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(2, 40))
SICK = X > 0
DIGITS = np.arange(1, 6)
SHARES, LAW = RNG.dirichlet(np.ones(5), 2)
FACES = RNG.random((3, 6, 6)) * [[[0.5]], [[0.8]], [[1]]]
TUMOURS = [
    Points(X[SICK], Y[SICK], label=True, means="malignant 0"),
    Points(X[~SICK], Y[~SICK], label=True, means="benign 1"),
]


def verdict(message):
    return pytest.raises(Failure, match=message) if message else nullcontext()


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (DIGITS[::-1], LAW[::-1], ""),
        ([0, *DIGITS], [np.nan, *LAW], ""),
        ([0, *DIGITS], [0, *LAW], "has 6 points"),
        (np.roll(DIGITS, 1), np.roll(LAW, 1), "zigzags"),
    ],
)
def test_an_exact_line_has_no_other_points_and_joins_them_in_order(x, y, message):
    plt.plot(x, y)
    with verdict(message):
        judge(Line(DIGITS, LAW, exact=True))


@pytest.mark.parametrize(("end", "message"), [(5, ""), (4, "cut off part")])
def test_all_of_a_line_may_have_to_be_in_view(end, message):
    plt.plot(DIGITS, LAW)
    plt.xlim(1, end)
    with verdict(message):
        judge(Line(DIGITS, LAW, in_view=True))


@pytest.mark.parametrize(
    ("sick", "well", "message"),
    [
        ("Malignant", "Benign", ""),
        ("M", "B", ""),
        ("class 0", "class 1", ""),
        ("恶性", "良性", ""),
        ("not benign", "benign", ""),
        ("malignant", "non-malignant", ""),
        ("malignant (1)", "benign (2)", ""),
        ("malignant (0, not 1)", "benign (1, not 0)", ""),
        ("malignant (1)", "benign (0)", "other data"),
        ("group 1", "group 2", ""),
        ("benign", "malignant", 'says "benign" for the 21 points'),
        ("Tumeurs bénignes", "Tumeurs malignes", "other data"),
        ("benign (0)", "malignant (1)", "other data"),
        ("1", "0", "other data"),
        (r"$\mathrm{ben.}$", "other", "other data"),
        ("benign cases", "benign cases", "other data"),
        ("tumours", "tumours", "both for"),
        ("malignant", "_hidden", "no entry"),
    ],
)
def test_a_legend_is_false_only_if_it_names_something_else(sick, well, message):
    plt.scatter(X[SICK], Y[SICK], label=sick)
    plt.scatter(X[~SICK], Y[~SICK], label=well)
    plt.legend()
    with verdict(message.replace("21", str(SICK.sum()))):
        judge(*TUMOURS)


@pytest.mark.parametrize(
    ("truth", "fit", "message"),
    [
        ("f(x)", "F(x)", ""),
        ("f", "f (estimated)", ""),
        ("F(x), true", "f(x), fit", ""),
        ("F", "f", '"F" for the point,'),
        ("$F$: four neurons", "$f$: what the fit aims at", "other data"),
    ],
)
def test_letters_that_differ_only_in_case_may_not_change_places(truth, fit, message):
    plt.scatter([0], [1], label=truth)
    plt.scatter([2], [3], label=fit)
    plt.legend()
    with verdict(message):
        judge(Points([0], [1], means="f true"), Points([2], [3], means="F fit"))


@pytest.mark.parametrize(("colours", "message"), [("rb", ""), ("br", "other data")])
def test_a_legend_made_by_hand_is_read_by_colour(colours, message):
    plt.scatter(X, Y, c=SICK, cmap="coolwarm")
    plt.legend([Patch(color=each) for each in colours], ["malignant", "benign"])
    with verdict(message):
        judge(*TUMOURS)


def test_a_message_calls_points_by_their_colour_if_their_label_is_a_choice():
    plt.scatter(X, Y, color="red", label="sick")
    plt.legend()
    with verdict("the 40 red points should be drawn as a line"):
        judge(Points(X, Y, color="red", style="line", label=("sick", "ill")))


@pytest.mark.parametrize(
    ("entries", "xlabel", "message"),
    [
        ([], "first", 'no legend to name "malignant"'),
        (["_hidden", "rule"], "first", 'no entry for "malignant"'),
        (["tumours"], "first", 'says "tumours" where it should mention "malignant"'),
        (["Maligne"], "x", 'label "x", which should mention "pc1"'),
    ],
)
def test_a_message_asks_only_for_the_first_of_the_choices(entries, xlabel, message):
    drawn = [plt.scatter(X, Y, color="red"), plt.axhline(0, color="black")]
    for artist, entry in zip(drawn, entries, strict=False):
        artist.set_label(entry)
        plt.legend(handles=[each for each in drawn if each.get_label()[0] != "_"])
    plt.xlabel(xlabel)
    with verdict(rf"{message}\.$"):
        judge(Points(X, Y, label=("malignant", "malig", "0")), xlabel=("pc1", "1", "first"))


def test_bare_numbers_are_read_with_the_title_of_the_legend():
    sns.scatterplot(
        pd.DataFrame({"x": X, "y": Y, "malignant": SICK * 1}), x="x", y="y", hue="malignant"
    )
    judge(*TUMOURS)


def test_an_entry_does_not_speak_for_another_series_of_its_colour():
    plt.bar(DIGITS, SHARES)
    plt.scatter(DIGITS, LAW, label="law")
    plt.legend()
    judge(Bars(SHARES, means="observed"), Line(DIGITS, LAW, means="law"))


@pytest.mark.parametrize(
    ("entry", "message"),
    [("h = 0.2", ""), ("0.20", ""), ("a fifth", ""), ("h = 0.25", "says"), ("10.2", "says")],
)
def test_a_number_in_a_label_is_a_whole_number(entry, message):
    plt.plot(X, label=entry)
    plt.legend()
    with verdict(message):
        judge(Line(None, X, label=("0.2", "fifth")))


@pytest.mark.parametrize(
    ("means", "labels", "message"),
    [
        (("x", "y f"), ("input", "$g(x)$"), ""),
        (("year", "rate"), ("Année", "Jobless per year"), ""),
        (("first 1", "second 2"), ("PC 0", "PC 1"), ""),
        (("first 1", "second 2"), ("PC1 (44.2%)", "PC2 (19.1%)"), ""),
        (("predicted", "true"), ("Predicted label", "Label"), ""),
        (("x", "y f"), ("$f(x)$", "$x$"), "The y axis is labelled"),
        (("year", "rate"), ("Chômage", "Years"), 'The y axis is labelled "Years"'),
        (("first 1", "second 2"), ("$PC_2$", "PC₁"), "other axis"),
        (("first 1", "second 2"), ("pc1", "pc1"), "The y axis"),
        (("predicted", "true"), ("True digit", "Prediction made"), "other axis"),
        (("digit", "share %"), ("Percentage of cases", "Digit seen"), "other axis"),
    ],
)
def test_an_axis_is_not_labelled_as_the_other(means, labels, message):
    plt.subplot(xlabel=labels[0], ylabel=labels[1]).scatter(X, Y)
    with verdict(message):
        judge(Points(X, Y), xmeans=means[0], ymeans=means[1])
    with verdict(message):
        judge(points=40, xmeans=means[0], ymeans=means[1])


@pytest.mark.parametrize(
    ("titles", "message"),
    [
        (("Training set", "Testing set"), ""),
        (("Apprentissage", "Test"), ""),
        (("First half", "Not trained on"), ""),
        (("Test set", "Training set"), 'title "Test set" names'),
        (("Train", "Train"), "names something"),
        (("Train and test", "train and test"), "which is which"),
        (("Confusion", "Confusion"), "which is which"),
        (("Train, not test", "Test, not train"), ""),
        (("Train", ""), "no title of its own"),
    ],
)
def test_a_title_does_not_name_another_panel(titles, message):
    figure, axes = plt.subplots(1, 2)
    figure.suptitle("Train and test")
    for ax, face, title in zip(axes, FACES, titles, strict=False):
        ax.imshow(face)
        ax.set_title(title)
    with verdict(message):
        judge(Image(FACES[0], means="train"), Image(FACES[1], means="test"), panel_titles=True)


@pytest.mark.parametrize(
    ("earlier", "title", "message"),
    [
        ("Paris in 2020", "Nice in 2020", ""),
        ("Fit", "Fit", ""),
        ("Paris in 2020", "Paris in 2020", "names something"),
        (None, "Paris", "names something"),
        (None, "Fit for Paris", "names something"),
        (None, "Far from Paris", ""),
    ],
)
def test_a_title_is_not_that_of_another_figure(earlier, title, message):
    if earlier:
        plt.figure().add_subplot(title=earlier).plot(Y)
    plt.figure().add_subplot(title=title).plot(X, "o", X / 2)
    contents = Line(None, X, means="nice data"), Line(None, X / 2, means="nice fit")
    with verdict(message):
        judge(*contents, others=[Line(None, Y, means="paris fit")])


@pytest.mark.parametrize(
    ("label", "message"),
    [("Share", ""), ("Nice or Paris", ""), ("Share who live in Paris", "not shown")],
)
def test_an_axis_label_is_not_that_of_another_figure(label, message):
    for values in (X, Y):
        plt.figure().add_subplot(ylabel=label).plot(values)
    with verdict(message):
        judge(Line(None, X, means="nice"), others=[Line(None, Y, means="paris")])


@pytest.mark.parametrize(
    ("title", "first", "message"),
    [
        ("{}", 0, ""),
        ("Panel {}", 1, ""),
        ("{}", 1, 'title "1" names'),
        ("Digit {}", 1, 'title "Digit 1" names'),
        ("Digit {} (n=182)", 0, ""),
        ("Digit {} (n=182)", 1, "names something"),
        ("{}\n182 images", 1, "names something"),
        ("Digit (panel {})", 1, ""),
    ],
)
def test_a_number_is_false_where_numbers_are_names(title, first, message):
    for digit, ax in enumerate(plt.subplots(1, 3)[1]):
        ax.imshow(FACES[digit])
        ax.set_title(title.format(first + digit))
    with verdict(message):
        judge(*(Image(face, means=f"digit {digit}") for digit, face in enumerate(FACES)))


@pytest.mark.parametrize(
    ("label", "ticks", "message"),
    [
        ("t (radians, not degrees)", None, ""),
        ("t (degrees)", lambda t, _: f"{np.degrees(t):.0f}", ""),
        ("t (degrees)", lambda t, _: f"{t / np.pi:.2f}π", "says degrees"),
        ("t (°)", None, "says degrees"),
    ],
)
def test_radians_are_not_called_degrees(label, ticks, message):
    plt.subplot(xlabel=label).scatter(X, Y)
    if ticks:
        plt.gca().xaxis.set_major_formatter(ticks)
    with verdict(message):
        judge(Points(X, Y), unit="radian")


@pytest.mark.parametrize(
    ("turn", "label", "ticks", "message"),
    [
        (2, r"$\theta / \pi$", None, ""),
        (2, r"$\frac{t}{\pi}$", None, ""),
        (2, "t (in multiples of pi)", None, ""),
        (2, "t (×π rad)", None, ""),
        (2, "t", ["0", "π", "2π"], ""),
        (2, "t", ["0", "π/2", "π"], "tick"),
        (2, "t, from 0 to 2π", None, "No figure|wrong values"),
        (360, "angle (degrees)", None, ""),
        (360, "t", ["0°", "180°", "360°"], ""),
        (360, "t", None, "No figure"),
    ],
)
def test_angles_may_be_in_another_unit_if_the_axis_says_so(turn, label, ticks, message):
    t = np.linspace(0, 1, 60)
    plt.subplot(xlabel=label).plot(turn * t, np.sin(2 * np.pi * t))
    if ticks:
        plt.xticks([0, turn / 2, turn], ticks)
    with verdict(message):
        judge(Curve(np.sin, (0, 2 * np.pi), strict=True, in_view=True), unit="radian")


@pytest.mark.parametrize(
    ("bars", "law", "label", "ticks", "message"),
    [
        (100, 100, "share (%)", None, ""),
        (100, 100, "Pourcentage", None, ""),
        (100, 100, "Anteil in Prozent", None, ""),
        (100, 100, "share", PercentFormatter(100), ""),
        (1, 1, "share (%)", PercentFormatter(1), ""),
        (1, 1, "%", lambda value, _: f"{100 * value:.0f}", ""),
        (1, 1, "share (1 = 100%)", None, ""),
        (100, 100, "share", None, "wrong values.*If they are per cent"),
        (100, 100, "%", PercentFormatter(1), "wrong values"),
        (100, 1, "%", None, "times|wrong values"),
        (10, 10, "%", None, "wrong values"),
        (1, 1, "count / total", None, ""),
        (1, 1, "Number of people (normalised)", None, ""),
        (1, 1, "count", PercentFormatter(1), ""),
        (1, 1, "People (millions)", PercentFormatter(1), "shares of a whole"),
        (1, 1, "Count", None, "shares of a whole"),
        (1, 1, "Number of people (millions)", None, "shares of a whole"),
        (1, 1, "Unemployed (millions of people)", None, "shares of a whole"),
        (1, 1, "Inhabitants in thousands", None, "shares of a whole"),
        (1, 1, "Share of the 2 millions", None, ""),
        (1, 1, "per cent", None, "says per cent"),
        (1, 1, "share", PercentFormatter(100), "says per cent"),
    ],
)
def test_shares_may_be_per_cent_if_the_figure_says_so(bars, law, label, ticks, message):
    ax = plt.subplot(ylabel=label)
    ax.bar(DIGITS, bars * SHARES)
    ax.plot(DIGITS, law * LAW)
    if ticks:
        ax.yaxis.set_major_formatter(ticks)
    with verdict(message):
        judge(Bars(SHARES), Line(DIGITS, LAW), unit="share")


@pytest.mark.parametrize(
    ("factor", "label", "message"),
    [(100, "rate", ""), (100, "%", ""), (1, "rate", ""), (1, "%", "wrong"), (1e4, "%", "wrong")],
)
def test_per_cent_may_be_shares_unless_the_figure_says_otherwise(factor, label, message):
    plt.subplot(ylabel=label).plot(DIGITS, factor * LAW)
    with verdict(message):
        judge(Line(DIGITS, 100 * LAW), unit="percent")


@pytest.mark.parametrize(
    ("label", "ticks", "message"),
    [
        ("mice", None, ""),
        ("share of the 1000 mice", None, ""),
        ("probability times population", None, ""),
        ("mice (%)", PercentFormatter(1000), ""),
        ("mice (%)", PercentFormatter(1400), ""),
        ("mice (%)", None, "shows counts"),
        (r"Probability of $\omega$", None, '"Probability of ω"'),
        (r"Probability of $\sqrt[$", None, "shows counts"),
        ("Percentage of mice in the room", None, "shows counts"),
        ("Probability", None, "shows counts"),
    ],
)
def test_counts_are_not_called_shares(label, ticks, message):
    plt.subplot(ylabel=label).plot(DIGITS, 1000 * LAW)
    if ticks:
        plt.gca().yaxis.set_major_formatter(ticks)
    with verdict(message):
        judge(Line(DIGITS, 1000 * LAW), unit="count")


def test_lying_bars_turn_their_labels_their_unit_and_what_is_drawn_over_them():
    ax = plt.subplot(xlabel="share (%)", ylabel="digit")
    ax.barh(DIGITS.astype(str), 100 * SHARES)
    ax.plot(100 * LAW, DIGITS.astype(str), "o")
    contents = Bars(dict(zip(DIGITS, SHARES, strict=True))), Line(DIGITS, LAW)
    judge(*contents, xmeans="digit", ymeans="share")
    with verdict("other axis"):
        judge(*contents, xmeans="share", ymeans="digit")


CROPS = pd.Series({"Guinea": 3, "Guinea-Bissau": 1, "Mali": 7, "Chad": 0})
BY_DIGIT = dict(zip(DIGITS, SHARES, strict=True))
CHARTS = {
    "sorted": (CROPS.sort_values().plot.bar, dict(CROPS), ""),
    "lying": (CROPS.sort_values().plot.barh, dict(CROPS), ""),
    "seaborn": (lambda: sns.barplot(x=CROPS.values[::-1], y=CROPS.index[::-1]), dict(CROPS), ""),
    "grouped": (pd.DataFrame({"a": CROPS + 1, "b": CROPS})[::-1].plot.bar, dict(CROPS), ""),
    "no empty bar": (lambda: plt.bar(CROPS.index[2::-1].str.upper(), [7, 1, 3]), dict(CROPS), ""),
    "other words": (lambda: plt.bar(["GIN", "GNB", "MLI", "TCD"], CROPS), dict(CROPS), ""),
    "numbers": (lambda: plt.bar(DIGITS - 0.2, SHARES, 0.4), BY_DIGIT, ""),
    "histogram": (lambda: plt.hist(DIGITS, range(1, 7), weights=SHARES), BY_DIGIT, ""),
    "empty ends": (lambda: plt.bar(range(7), [0, *SHARES, 0]), BY_DIGIT, ""),
    "names reversed": (lambda: plt.bar(CROPS.index[::-1], CROPS), dict(CROPS), "wrong names"),
    "one wrong": (CROPS.replace(7, 6)[::-1].plot.bar, dict(CROPS), 'bar "Mali" is 6, not 7'),
    "from zero": (lambda: plt.bar(range(5), SHARES), BY_DIGIT, "their names"),
    "ticks from zero": (pd.Series(SHARES).plot.bar, BY_DIGIT, "their names"),
}


@pytest.mark.parametrize(("draw", "heights", "message"), CHARTS.values(), ids=CHARTS)
def test_bars_are_matched_by_name(draw, heights, message):
    draw()
    with verdict(message):
        judge(Bars(heights))


@pytest.mark.parametrize(
    ("convert", "options", "message"),
    [
        (lambda face: face, {"vmin": 0, "vmax": 1}, ""),
        (lambda face: 100 * face, {"vmin": 0, "vmax": 100}, ""),
        (lambda face: (255 * face).astype("u1"), {"vmin": 0, "vmax": 255}, ""),
        (lambda face: np.dstack([face] * 3), {"cmap": "jet"}, ""),
        (lambda face: face, {}, "another value in each"),
        (lambda face: 255 * face, {"vmin": 0, "vmax": 1}, "hardly be seen"),
        (lambda face: face, {"vmin": 0, "vmax": 255}, "hardly be seen"),
        (lambda face: 16 * face, {"vmin": 0, "vmax": 16}, "scaled"),
        (lambda face: face, {"vmin": 0, "vmax": 1, "cmap": "viridis"}, "shades of grey"),
    ],
)
def test_images_are_judged_by_their_shades(convert, options, message):
    for ax, face in zip(plt.subplots(1, 3)[1], FACES, strict=True):
        ax.imshow(convert(face), **{"cmap": "gray"} | options)
    with verdict(message):
        judge(*(Image(face, grey=True, contrast=True) for face in FACES), same_scale=True)


def test_panels_are_read_in_rows_whenever_they_were_made():
    for spot in (3, 1, 2):
        plt.subplot(2, 2, spot).imshow(FACES[spot - 1])
    judge(*map(Image, FACES), own_panels=True, in_order=True)
    with verdict("wrong order"):
        judge(*map(Image, FACES[[0, 2, 1]]), in_order=True)


def test_twin_axes_are_not_panels_of_their_own():
    plt.plot(X)
    plt.twinx().plot(Y)
    with verdict("panel of its own"):
        judge(Line(None, X), Line(None, Y), own_panels=True)


def test_a_style_may_be_asked_for():
    plt.plot(X, Y, "o-")
    judge(Line(X, Y, style="line"))
    with verdict("markers with no line"):
        judge(Points(X, Y, style="markers"))


@pytest.mark.parametrize(("shades", "message"), [(SICK, ""), (X, "own"), (X * 0, "own")])
def test_colours_may_have_to_tell_the_classes(shades, message):
    plt.scatter(X, Y, c=shades)
    with verdict(message):
        judge(Points(X, Y, classes=SICK))


@pytest.mark.parametrize(
    ("options", "message"), [({"alpha": 0.3}, ""), ({"zorder": 0}, ""), ({}, "hide the points")]
)
def test_regions_may_have_to_lie_behind_the_points(options, message):
    across, up = np.meshgrid(*[np.linspace(-3, 3, 50)] * 2)
    plt.scatter(X, Y)
    plt.contourf(across, up, across > 0, **options)
    with verdict(message):
        judge(Regions(lambda xy: xy[:, 0] > 0, x=(-2, 2), y=(-2, 2), behind=True))


@pytest.mark.parametrize(
    ("shade", "top", "message"),
    [
        (np.sign, 2, ""),
        (np.positive, 2, "several colours"),
        (lambda x: x.clip(-0.3, 0.3), 2, "finer grid"),
        (np.sign, 1.5, "should cover"),
    ],
)
def test_solid_regions_have_one_colour_each_up_to_the_edges(shade, top, message):
    across, up = np.meshgrid(np.linspace(-2, 2, 100), np.linspace(-2, top, 100))
    plt.contourf(across, up, shade(across))
    with verdict(message):
        judge(Regions(lambda xy: xy[:, 0] > 0, x=(-2, 2), y=(-2, 2), solid=True))


@pytest.mark.parametrize(("spare", "message"), [(np.ones((6, 6)), ""), (FACES[1], "not asked for")])
def test_further_images_may_be_ruled_out(spare, message):
    for axes, values in zip(plt.subplots(1, 2)[1], [FACES[0], spare], strict=True):
        axes.imshow(values)
    with verdict(message):
        judge(Image(FACES[0]), only=True)


@pytest.mark.parametrize(("cmap", "message"), [("Greys_r", ""), ("Greys", "a negative")])
def test_a_photograph_is_lighter_where_its_values_are_larger(cmap, message):
    plt.imshow(FACES[0], cmap=cmap)
    with verdict(message):
        judge(Image(FACES[0], positive=True))


@pytest.mark.parametrize(
    ("draw", "kept"),
    [
        (lambda: plt.colorbar(plt.imshow(FACES[0])), True),
        (lambda: plt.subplot(111).plot(X), False),
        (lambda: (plt.clf(), plt.plot(X)), False),
    ],
)
def test_a_function_draws_on_its_callers_axes(draw, kept):
    assert Code(canvas.KEEPS_THE_OPEN_AXES)(draw) is kept


@pytest.mark.parametrize(
    ("draw", "new_figure"),
    [
        (lambda: plt.plot(X), False),
        (lambda: plt.colorbar(plt.imshow(FACES[0])), False),
        (lambda: plt.subplots()[1].plot(X), True),
        (lambda: (plt.plot(X), plt.close()), True),
    ],
)
def test_a_function_starts_a_figure_or_keeps_its_callers(draw, new_figure):
    kept = Code(canvas.KEEPS_THE_OPEN_FIGURE)(draw)
    canvas.require_canvas("draw", kept, new_figure)
    with verdict("current axes" if new_figure else "new figure"):
        canvas.require_canvas("draw", kept, not new_figure)
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("angle(t)", ""),
        ("t in sin(t)", ""),
        ("argument of sin(t)", ""),
        ("sin(t)", "other axis"),
        (r"$\sin(t)$ and $\cos(t)$", "other axis"),
    ],
)
def test_a_function_of_a_quantity_is_no_name_for_it(label, message):
    plt.subplot(xlabel=label).plot(DIGITS, LAW)
    with verdict(message):
        judge(Line(DIGITS, LAW), xmeans="t angle", ymeans="sin cos")
