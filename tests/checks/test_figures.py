"""Figures drawn with real libraries, judged as the judge does."""

import base64
import copy

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from mpl_toolkits.axes_grid1 import ImageGrid
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import ConfusionMatrixDisplay
from sklearn.tree import DecisionTreeClassifier, plot_tree

from autograder.checks.figures import capture
from autograder.checks.figures.contents import Bars, Curve, Image, Line, Points, Regions, Text
from autograder.checks.figures.matching import require_figure
from autograder.checks.figures.outline import require_outline
from autograder.checks.verdicts import Failure, NotAttempted, Unclear
from tests.support.figures import judge

RNG = np.random.default_rng(0)
YEARS = np.arange(1991, 2021)
A, B = RNG.uniform(2, 12, (2, 30))
TABLE = pd.DataFrame({"France": A, "Spain": B}, index=YEARS)
LONG = TABLE.rename_axis("year").reset_index().melt("year", var_name="country")
DATES = pd.to_datetime(YEARS.astype(str))
X, Y = RNG.normal(size=(2, 60))
SICK = X + Y > 0
T = np.linspace(0, 6, 80)
DIGITS = RNG.permutation(np.repeat(np.arange(1, 6), [9, 6, 4, 2, 3]))
COUNTS, EDGES = np.histogram(DIGITS, np.arange(0.5, 6))
MATRIX = RNG.integers(0, 50, (4, 4))
XY = np.column_stack([X, Y])
TREE = DecisionTreeClassifier(max_depth=2, random_state=0).fit(
    XY, np.digitize(X, [0]) * (1 + (Y > 0))
)
LINEAR = LogisticRegression().fit(XY, SICK)
GX, GY = np.meshgrid(np.linspace(-2, 2, 90), np.linspace(-3, 3, 110))
GZ = TREE.predict(np.column_stack([GX.ravel(), GY.ravel()])).reshape(GX.shape)

COUNTRIES = [Line(YEARS, A, label="france"), Line(YEARS, B, label="spain")]
CLASSES = [Points(X[SICK], Y[SICK], color="red"), Points(X[~SICK], Y[~SICK], color="blue")]
NAMED = [Points(X[SICK], Y[SICK], label="sick"), Points(X[~SICK], Y[~SICK], label="well")]
SINE = [Curve(np.sin, over=(0, 6))]
STRICT = [Curve(np.sin, over=(0, 6), strict=True)]
REGIONS = [Regions(TREE.predict, x=(-1.5, 1.5), y=(-1.5, 1.5))]


pytestmark = pytest.mark.usefixtures("empty_record")


def two_scatters(sick="red", well="blue", **options):
    plt.scatter(X[SICK], Y[SICK], color=sick, label="Sick", **options)
    plt.scatter(X[~SICK], Y[~SICK], color=well, label="Well", **options)


def twin_axes():
    figure, ax = plt.subplots()
    ax.plot(YEARS, A, "r", label="France")
    ax.twinx().plot(YEARS, B, "b", label="Spain")
    ax.set_xlabel("year")
    figure.supylabel("%")
    figure.legend()


def disc(points):
    return np.hypot(*points.T) < 1


RIGHT = {
    "pyplot": (lambda: (plt.plot(YEARS, TABLE), plt.legend(["France", "Spain"])), COUNTRIES),
    "one colour": (
        lambda: (plt.plot(YEARS, A, "k-", YEARS, B, "k--"), plt.legend(["France", "Spain"])),
        COUNTRIES,
    ),
    "no pyplot": (lambda: Figure().subplots().plot(YEARS, A), [Line(YEARS, A)]),
    "pandas": (TABLE.plot, COUNTRIES),
    "pandas strings": (TABLE.set_axis(YEARS.astype(str)).plot, COUNTRIES),
    "pandas strings, newest first": (TABLE.set_axis(YEARS.astype(str))[::-1].plot, COUNTRIES),
    "pandas uneven strings": (
        pd.Series(A, (YEARS**2 % 1000).cumsum().astype(str)).plot,
        [Line((YEARS**2 % 1000).cumsum(), A)],
    ),
    "pandas dates": (TABLE.set_axis(DATES).plot, COUNTRIES),
    "pandas periods": (TABLE.set_axis(DATES.to_period("Y")).plot, COUNTRIES),
    "pandas secondary": (lambda: TABLE.plot(secondary_y="Spain"), COUNTRIES),
    "year strings": (lambda: plt.plot(YEARS.astype(str), A), [Line(YEARS, A)]),
    "expected strings": (lambda: plt.plot(YEARS, A), [Line(YEARS.astype(str), A)]),
    "year ends": (lambda: plt.plot(DATES + pd.offsets.YearEnd(), A), [Line(YEARS, A)]),
    "expected dates": (TABLE.set_axis(DATES).plot, [Line(DATES, A)]),
    "categories": (lambda: plt.plot(list("cab"), [3, 1, 2]), [Line(list("abc"), [1, 2, 3])]),
    "lineplot": (lambda: sns.lineplot(LONG, x="year", y="value", hue="country"), COUNTRIES),
    "twin axes": (twin_axes, COUNTRIES),
    "gaps": (lambda: plt.plot(YEARS[A > 4], A[A > 4]), [Line(YEARS, np.where(A > 4, A, np.nan))]),
    "markers": (lambda: plt.scatter(YEARS, A), [Line(YEARS, A)]),
    "any x": (lambda: plt.loglog(YEARS, A), [Line(None, A)]),
    "axhline": (lambda: (plt.plot(YEARS, A), plt.axhline(3)), [Line(YEARS, [3] * 30)]),
    "step": (lambda: plt.step(YEARS, A), [Line(YEARS, A)]),
    "strokes": (lambda: [plt.plot(X[i : i + 2], Y[i : i + 2]) for i in range(59)], [Line(X, Y)]),
    "line collection": (
        lambda: (
            plt.gca().add_collection(LineCollection(np.stack([XY[:-1], XY[1:]], 1), array=X[1:])),
            plt.autoscale(),  # Older versions leave the view as it was.
        ),
        [Line(X, Y)],
    ),
    "curve": (lambda: plt.plot(T[::4], np.sin(T[::4])), SINE),
    "jump": (lambda: plt.plot(T, T > 3), [Curve(lambda x: x > 3, over=(0, 6))]),
    "errorbar": (
        lambda: (plt.errorbar(YEARS, A, 1, label="France"), plt.legend()),
        COUNTRIES[:1],
    ),
    "months": (
        pd.Series(A, pd.date_range("2020", periods=30, freq="MS")).plot,
        [Line(pd.date_range("2020", periods=30, freq="MS"), A)],
    ),
    "working days": (
        pd.Series(A, pd.bdate_range("2020", periods=30)).plot,
        [Line(pd.bdate_range("2020", periods=30), A)],
    ),
    "named stems": (
        lambda: (plt.stem(COUNTS, label="seen"), plt.legend()),
        [Bars(COUNTS, label="seen")],
    ),
    "wider curve": (lambda: plt.plot(2 * T - 3, np.sin(2 * T - 3)), SINE),
    "two ends": (lambda: plt.plot([-1, 7], [-1, 15]), [Curve(lambda x: 2 * x + 1, over=(0, 6))]),
    "axline": (
        lambda: (plt.scatter(T, T), plt.axline((0, 1), slope=2), plt.ylim(0, 14)),
        [Curve(lambda x: 2 * x + 1, over=(0, 6))],
    ),
    "scatters": (lambda: two_scatters("crimson", "navy"), CLASSES),
    "hollow": (lambda: two_scatters("darkred", "tab:blue", facecolors="none"), CLASSES),
    "colour list": (lambda: plt.scatter(X, Y, c=np.where(SICK, "tab:red", "b")), CLASSES),
    "colour map": (lambda: plt.scatter(X, Y, c=SICK, cmap="coolwarm"), CLASSES),
    "dots": (lambda: plt.plot(X[SICK], Y[SICK], "ro", X[~SICK], Y[~SICK], "bx"), CLASSES),
    "one by one": (lambda: [plt.plot(*p, "ro" if p.sum() > 0 else "bo") for p in XY], CLASSES),
    "painted over": (lambda: (plt.plot(X, Y, "bo"), plt.plot(X[SICK], Y[SICK], "ro")), CLASSES),
    "hue": (lambda: sns.scatterplot(x=X, y=Y, hue=np.where(SICK, "sick", "well")), NAMED),
    "legend_elements": (
        lambda: plt.legend(plt.scatter(X, Y, c=SICK * 1).legend_elements()[0], ["well", "sick"]),
        NAMED,
    ),
    "pandas scatter": (lambda: TABLE.plot.scatter("France", "Spain"), [Points(A, B)]),
    "pairplot": (
        lambda: sns.pairplot(
            pd.DataFrame({"x": X, "y": Y, "is": np.where(SICK, "sick", "well")}), hue="is"
        ),
        NAMED,
    ),
    "bar": (lambda: plt.bar(list("abcde"), COUNTS), [Bars(COUNTS)]),
    "barh": (lambda: plt.barh(range(5), COUNTS[::-1]), [Bars(COUNTS)]),
    "hist": (lambda: plt.hist(DIGITS, EDGES, density=True), [Bars(COUNTS, up_to_scale=True)]),
    "hist outline": (lambda: plt.hist(DIGITS, EDGES, histtype="step"), [Bars(COUNTS)]),
    "hist filled": (lambda: plt.hist(DIGITS, EDGES, histtype="stepfilled"), [Bars(COUNTS)]),
    "empty bins": (lambda: plt.hist(DIGITS, range(9)), [Bars(COUNTS)]),
    "stairs": (lambda: plt.stairs(COUNTS, EDGES), [Bars(COUNTS)]),
    "stem": (lambda: plt.stem(COUNTS), [Bars(COUNTS)]),
    "vlines": (lambda: plt.vlines(range(5), 0, COUNTS), [Bars(COUNTS)]),
    "pandas bars": (TABLE.plot.bar, [Bars(A, label="France"), Bars(B, label="Spain")]),
    "pandas hist": (lambda: pd.Series(DIGITS).plot.hist(bins=EDGES), [Bars(COUNTS)]),
    "barplot": (lambda: sns.barplot(x=list("abcde"), y=COUNTS, hue=list("abcde")), [Bars(COUNTS)]),
    "barplot hue": (
        lambda: sns.barplot(LONG, x="year", y="value", hue="country"),
        [Bars(A, label="France"), Bars(B, label="Spain")],
    ),
    "histplot": (lambda: sns.histplot(DIGITS, discrete=True), [Bars(COUNTS)]),
    "histplot steps": (lambda: sns.histplot(DIGITS, bins=EDGES, element="step"), [Bars(COUNTS)]),
    "imshow": (lambda: plt.imshow(MATRIX), [Image(MATRIX)]),
    "matshow": (lambda: plt.matshow(1 - MATRIX / 7), [Image(MATRIX, up_to_scale=True)]),
    "pcolormesh": (lambda: plt.pcolormesh(MATRIX), [Image(MATRIX)]),
    "pcolor upright": (lambda: plt.pcolor(MATRIX[::-1]), [Image(MATRIX)]),
    "heatmap": (lambda: sns.heatmap(MATRIX, annot=True), [Image(MATRIX)]),
    "confusion": (lambda: ConfusionMatrixDisplay(MATRIX).plot(), [Image(MATRIX)]),
    "mosaic": (lambda: plt.imshow(np.hstack([MATRIX, -MATRIX])), [Image(MATRIX), Image(-MATRIX)]),
    "contourf": (lambda: plt.contourf(GX, GY, GZ, alpha=0.3), REGIONS),
    "mesh": (lambda: plt.pcolormesh(GX, GY, GZ), REGIONS),
    "mesh ij": (lambda: plt.pcolormesh(GX.T, GY.T, GZ.T), REGIONS),
    "image regions": (lambda: plt.imshow(GZ, extent=(-2, 2, -3, 3), origin="lower"), REGIONS),
    "dense scatter": (lambda: plt.scatter(GX, GY, c=GZ), REGIONS),
    "display": (lambda: DecisionBoundaryDisplay.from_estimator(TREE, XY), REGIONS),
    "display scores": (
        lambda: DecisionBoundaryDisplay.from_estimator(LINEAR, XY),
        [Regions(LINEAR.predict, x=(-2, 2), y=(-2, 2))],
    ),
    "hole": (
        lambda: plt.contourf(GX, GY, np.hypot(GX, GY) > 1),
        [Regions(disc, x=(-2, 2), y=(-2, 2))],
    ),
    "plot_tree": (
        lambda: plot_tree(TREE, feature_names=["Petal width", "b"]),
        [Text("petal width")],
    ),
}

WRONG = {
    "swapped line": (lambda: plt.plot(A, YEARS), [Line(YEARS, A)], "x and y are swapped"),
    "flat line": (lambda: plt.plot(YEARS, A * 0), [Line(YEARS, A)], "it has y = 0, not"),
    "no x": (lambda: plt.plot(A), [Line(YEARS, A)], "x runs from 0 to 29, not from 1991 to 2020"),
    "a year late": (
        lambda: plt.plot(YEARS + 1, A),
        [Line(YEARS, A, rtol=0.01)],
        "x runs from 1992",
    ),
    "wrong strings": (pd.Series(A, (YEARS + 1).astype(str)).plot, [Line(YEARS, A)], "x runs"),
    "cut short": (lambda: plt.plot(YEARS[:9], A[:9]), [Line(YEARS, A)], "only 9 of its 30"),
    "missing series": (TABLE[["France"]].plot, COUNTRIES, 'does not show the line for "spain"'),
    "no legend": (lambda: TABLE.plot(legend=False), COUNTRIES, "no legend"),
    "legend swapped": (
        lambda: TABLE.plot().legend(["Spain", "France"]),
        COUNTRIES,
        'says "Spain" where it should mention "france"',
    ),
    "invisible": (lambda: plt.plot(YEARS, A, alpha=0), [Line(YEARS, A)], "No figure was found"),
    "cosine": (lambda: plt.plot(T, np.cos(T)), SINE, "wrong values"),
    "samples for a fit": (
        lambda: plt.scatter(T, np.sin(T) + 0.1 * np.cos(40 * T)),
        [Curve(np.sin, over=(0, 6), atol=0.3)],
        "No figure was found",
    ),
    "half a curve": (lambda: plt.plot(T / 2, np.sin(T / 2)), SINE, "runs from 0 to 3"),
    "coarse": (lambda: plt.plot([0, np.pi, 6], np.sin([0, np.pi, 6])), SINE, "more points"),
    "unsorted": (
        lambda: plt.plot(T[np.argsort(T % 1)], np.sin(T[np.argsort(T % 1)])),
        SINE,
        "sort",
    ),
    "curve a tenth short": (
        lambda: plt.plot(0.9 * T, np.sin(0.9 * T)),
        [Curve(np.sin, over=(0, 6), covers=0.94)],
        "should run from",
    ),
    "strict curve too long": (lambda: plt.plot(2 * T, np.sin(2 * T)), STRICT, "should run from"),
    "strict curve jagged": (lambda: plt.plot(np.sin(range(7))), STRICT, "needs more points"),
    "picture on its head": (
        lambda: plt.imshow([[1, 2], [3, 5]], origin="lower"),
        [Image([[1, 2], [3, 5]], upright=True)],
        "is upside down",
    ),
    "one for two": (
        lambda: plt.plot(T, np.sin(T)),
        [*SINE, Curve(np.sin, over=(0, 6), atol=0.3)],
        "does not show the curve",
    ),
    "colours swapped": (
        lambda: two_scatters("blue", "red"),
        CLASSES,
        "should be red came out blue",
    ),
    "orange": (lambda: two_scatters("tab:orange"), CLASSES, "should be red came out orange"),
    "all in both": (lambda: plt.plot(X, Y, "ro", X, Y, "bo"), CLASSES, "came out blue"),
    "swapped points": (lambda: plt.scatter(Y, X), CLASSES, "x and y are swapped"),
    "some points": (lambda: plt.scatter(X[5:], Y[5:]), [Points(X, Y)], "5 missing"),
    "background only": (
        lambda: plt.scatter(GX, GY),
        [Points(GX[0, :5], GY[:5, 0])],
        "No figure was found",
    ),
    "shares": (lambda: plt.bar(range(5), COUNTS / 2), [Bars(COUNTS)], "0.5 times"),
    "sorted bars": (lambda: plt.bar(range(5), sorted(COUNTS)), [Bars(COUNTS)], "wrong order"),
    "even bars": (lambda: plt.bar(range(5), 1), [Bars(COUNTS, up_to_scale=True)], "proportions"),
    "transposed": (lambda: plt.imshow(MATRIX.T), [Image(MATRIX)], "transposed"),
    "flipped": (lambda: plt.imshow(MATRIX[::-1]), [Image(MATRIX)], "upside down"),
    "scaled": (lambda: plt.imshow(MATRIX / 2), [Image(MATRIX)], "scaled"),
    "blank image": (lambda: plt.imshow(MATRIX * 0), [Image(MATRIX, up_to_scale=True)], "not show"),
    "other regions": (lambda: plt.contourf(GX, GY, GX > 0), REGIONS, "do not follow"),
    "shifted regions": (lambda: plt.contourf(GX + 0.3, GY, GZ), REGIONS, "do not follow"),
    "swapped regions": (lambda: plt.contourf(GY, GX, GZ), REGIONS, "swapped"),
    "gradient": (lambda: plt.pcolormesh(GX, GY, GX + 9 * GY), REGIONS, "do not follow"),
    "data for regions": (lambda: plt.scatter(X, Y, c=TREE.predict(XY)), REGIONS, "No figure was"),
    "table for regions": (lambda: plt.imshow(MATRIX), REGIONS, "No figure was found"),
    "scatter for a line": (lambda: plt.scatter(A, B), [Line(YEARS, A)], "No figure was found"),
    "other text": (lambda: plot_tree(TREE), [Text("petal")], 'shows the text "petal"'),
    "other question": (lambda: plt.hexbin(A, B, gridsize=5), CLASSES, "No figure was found"),
}


@pytest.mark.parametrize(("draw", "contents"), RIGHT.values(), ids=RIGHT)
def test_any_correct_method_passes(draw, contents):
    with pytest.raises(NotAttempted):
        judge(*contents)
    draw()
    judge(*contents)


@pytest.mark.parametrize(("draw", "contents", "message"), WRONG.values(), ids=WRONG)
def test_a_wrong_figure_is_told_what_differs(draw, contents, message):
    draw()
    with pytest.raises(Failure, match=message):
        judge(*contents)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"xlabel": True}, "The x axis has no label"),
        ({"ylabel": "share"}, 'label "Rate", which should mention "share"'),
        ({"title": True, "legend": True}, "no title. The figure has no legend"),
        ({"yscale": "log"}, "log scale"),
        ({"grid": (1, 2)}, "1 × 1, not 1 × 2"),
    ],
)
def test_what_the_axes_lack_is_named(labels, message):
    plt.plot(YEARS, A)
    plt.ylabel("Rate")
    with pytest.raises(Failure, match=message):
        judge(Line(YEARS, A), **labels)
    with pytest.raises(Failure, match=message):
        require_outline(capture.described(), lines=1, **labels)


def test_twin_axes_are_one_panel_with_the_labels_of_the_figure():
    twin_axes()
    judge(*COUNTRIES, xlabel="Year", ylabel=True, legend=True, same_axes=True, grid=(1, 1))
    assert require_outline(capture.described(), lines=2, panels=1).endswith("2 lines and 1 panel")


def test_colour_bars_are_not_panels():
    figure, axes = plt.subplots(2, 3)
    for number, ax in enumerate(axes.flat):
        image = ax.imshow(MATRIX + number)
    figure.colorbar(image)
    judge(*(Image(MATRIX + number) for number in range(6)), grid=(2, 3))
    with pytest.raises(Failure, match="has 6 panels; it needs at least 7"):
        require_outline(capture.described(), panels=7)


def test_an_image_grid_has_its_layout_before_it_is_rendered():
    for number, ax in enumerate(ImageGrid(plt.figure(), 111, (2, 3))):
        ax.imshow(MATRIX + number)
    judge(*(Image(MATRIX + number) for number in range(6)), grid=(2, 3))


def test_contents_are_spread_out_only_as_far_as_allowed():
    lines = Line(YEARS, A), Line(YEARS, B)
    TABLE.plot(subplots=True)
    judge(*lines)
    with pytest.raises(Failure, match="one pair of axes"):
        judge(*lines, same_axes=True)
    capture.forget(0)
    for country in TABLE:
        TABLE[[country]].plot()
    judge(*lines, several=True)
    with pytest.raises(Failure, match="does not show"):
        judge(*lines)


def test_the_closest_figure_is_reported():
    Figure().subplots().semilogy(YEARS, A)
    Figure().subplots().plot(YEARS, B)
    with pytest.raises(Failure, match="no label"):
        judge(Line(YEARS, A), xlabel=True, yscale="log")


def test_a_picture_comes_with_wrong_data_and_is_not_taken_for_an_answer():
    plt.plot(YEARS, B)
    for _ in range(2):
        with pytest.raises(Failure) as wrong:
            judge(Line(YEARS, A + 1))
    assert base64.b64decode(wrong.value.finding.picture).startswith(b"\x89PNG")
    assert len(capture.described()) == 1
    with pytest.raises(Failure) as unrelated:
        judge(Image(MATRIX))
    assert not unrelated.value.finding.picture


def test_unreadable_artists_where_the_data_belong_go_to_a_marker():
    plt.gca().add_collection(PatchCollection([Circle(point, 0.05) for point in XY]))
    with pytest.raises(Unclear, match="PatchCollection"):
        judge(*CLASSES)


@pytest.mark.parametrize("wipe", [plt.close, plt.clf, plt.cla])
def test_a_figure_outlives_its_closing_or_clearing(wipe):
    plt.plot(YEARS, A)
    plt.xlabel("year")
    wipe()
    plt.plot(YEARS, B)
    assert len(capture.described()) == 2
    judge(Line(YEARS, A), xlabel=True)
    judge(Line(YEARS, B))


def test_drawing_on_an_open_figure_counts_and_can_be_forgotten():
    plt.plot(YEARS, A)
    start = capture.mark()
    assert (capture.described(start), capture.mark()) == ([], start)
    plt.plot(YEARS, B)
    require_figure(capture.described(start), [Line(YEARS, B)])
    capture.forget(start)
    judge(Line(YEARS, A))
    with pytest.raises(Failure):
        judge(Line(YEARS, B))


def test_only_the_last_figures_are_kept(monkeypatch):
    monkeypatch.setattr(capture, "MAX_FIGURES", 2)
    for title in "abc":
        Figure().add_subplot(title=title).plot(A)
    assert [each["panels"][0]["title"] for each in capture.described()] == ["b", "c"]


def test_huge_artists_are_thinned_and_still_judged():
    x, image = np.arange(250_000.0), np.random.default_rng(1).random((1100, 600))
    plt.plot(x, np.sqrt(x))
    plt.matshow(image)
    line, raster = (each["panels"][0] for each in capture.described())
    assert len(line["series"][0]["xy"]) <= 100_000
    assert raster["rasters"][0]["values"].size <= 512**2
    judge(Line(x, np.sqrt(x)), Image(image), several=True)
    with pytest.raises(Failure):
        judge(Line(x, np.sqrt(x) + 1))


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


def test_a_malformed_description_is_a_failure_and_nothing_worse():
    plt.imshow(MATRIX)
    plt.plot(["1", "2", "3"], [1, 2, 4], "o-", label="a")
    plt.fill([0, 1, 1], [0, 0, 1])
    plt.legend()
    descriptions = capture.described()
    contents = [Line([1, 2, 3], [1, 2, 4], label="a"), Points([0], [1], color="red"), *SINE]
    contents += [
        Bars({1: 1, 2: 2, 3: 4}),
        Image(MATRIX, up_to_scale=True, contrast=True),
        *REGIONS,
        Text("absent"),
    ]
    for holder, key in list(slots(descriptions)):
        good = holder[key]
        junk = [None, "x", -1, 10**30, [], {}, [[]], np.zeros(0), np.array(["a"])]
        if isinstance(good, np.ndarray):
            junk += [
                good[:0],
                good[:1],
                *(np.full_like(good, v) for v in (np.nan, np.inf, 0, 1e38)),
            ]
        for holder[key] in junk:
            with pytest.raises(Failure):
                require_figure(copy.deepcopy(descriptions), contents)
        holder[key] = good


def test_the_judge_takes_counts_in_place_of_contents():
    plt.plot(YEARS, A)
    judge(panels=1)
    with pytest.raises(Failure, match="has 1 panel; it needs at least 2"):
        judge(panels=2)
