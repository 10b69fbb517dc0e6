"""Wrong answers to `least_squares`, and the hints that they earn."""

from autograder.checks.mistakes import Mistake
from solutions.cases.least_squares import MARSEILLE, PARIS, coefficients, communes
from solutions.least_squares import by_age

BY_AGE = [
    Mistake(
        "absent ages left out",
        cell="by_age",
        edit={".reindex(AGES, fill_value=0)": ""},
        hint="`groupby` only knows the ages that have a row. The result needs all 101.",
    ),
    Mistake(
        "sexes averaged",
        cell="by_age",
        edit={'["NB"].sum()': '["NB"].mean()'},
        hint="An age can have two rows, one for each sex. How many people is that in all?",
    ),
    Mistake(
        "one sex overwrites the other",
        cell="by_age",
        edit={'["NB"].sum()': '["NB"].last()'},
        hint="An age can have two rows, and you keep only the later one.",
    ),
    Mistake(
        "head counts rounded",
        cell="by_age",
        edit={".sum().reindex": ".sum().round().reindex"},
        hint="The counts are estimates, with fractions. Round nothing.",
    ),
]

POP = [
    Mistake(
        "men only",
        cell="pop",
        edit={"== code]": '== code].query("SEXE == 1")'},
        gives=lambda code: by_age(communes()[code].query("SEXE == 1")),
        hint="These are the men. The commune's rows go on, with the women.",
    ),
    Mistake(
        "always Paris",
        cell="pop",
        edit={"== code]": "== PARIS]"},
        gives=lambda code: by_age(communes()[PARIS]),
        hint="You return Paris whatever the caller asks for. Use the argument.",
    ),
]

TOTAL = [
    Mistake(
        "counts ages instead of people",
        cell="pop",
        edit={"pop(PARIS).sum()": "len(pop(PARIS))"},
        gives=lambda: 101,
        hint="That is the number of ages. Each entry is itself a number of people.",
    ),
]

PLOT_POP = [
    Mistake(
        "head counts instead of shares",
        cell="plot_pop",
        edit={"counts / counts.sum()": "counts"},
        code="figure.data.values",
        hint="The 101 values that you draw should add up to 1, for the commune that is asked for.",
    ),
    Mistake(
        "axis without a label",
        cell="plot_pop",
        edit={"plt.xlabel(": "print("},
        code="figure.labels",
        about=("xlabel", "ylabel"),
        hint="Set the labels inside the function, so that every call has them.",
    ),
    Mistake(
        "shares called per cent",
        cell="plot_pop",
        edit={'"share of the population"': '"% of the population"'},
        code="figure.untrue",
        about="unit",
        hint="Multiply the shares by 100, or do not call them per cent.",
    ),
    Mistake(
        "shares called head counts",
        cell="plot_pop",
        edit={'"share of the population"': '"number of people"'},
        code="figure.untrue",
        about="counts",
        hint="The head counts were divided by the population. Say so on the axis.",
    ),
    Mistake(
        "one name for both communes",
        cell="plot_pop",
        edit={"label=code": 'label="Marseille"'},
        code="figure.untrue",
        about=("legend", "title"),
        hint="The function draws any commune, so take the name from its argument.",
    ),
    Mistake(
        "axis labels swapped",
        cell="plot_pop",
        edit={
            'xlabel("age")': 'ylabel("age")',
            'ylabel("share of the population")': 'xlabel("share")',
        },
        code="figure.untrue",
        about="swapped",
        hint="The x label goes with the values across the page, and the y label with those up it.",
    ),
]

DESIGN = [
    Mistake(
        "highest power first",
        cell="system",
        edit={", increasing=True": ""},
        hint="The columns must come in the order of the coefficients, with the constant first.",
    ),
    Mistake(
        "powers 1 to 3",
        cell="system",
        edit={"3, increasing=True)": "4, increasing=True)[:, 1:]"},
        hint="Which power of the age does the constant term multiply?",
    ),
]

TARGET = [
    Mistake(
        "shares of the adults",
        cell="system",
        edit={"/ counts.sum()": "/ counts[FIT_AGES].sum()"},
        hint="Your vector adds up to 1, as if nobody were under 25. Divide before you slice.",
    ),
    Mistake(
        "head counts instead of shares",
        cell="system",
        edit={" / counts.sum()": ""},
        hint="The vector holds shares of the population, not numbers of people.",
    ),
    Mistake(
        "ages 24 to 99",
        cell="system",
        edit={"counts[FIT_AGES]": "counts[24:100]"},
        hint="The head counts start at age 0, so an age is its own index.",
    ),
]

SOLVE = "np.linalg.solve(X.T @ X, X.T @ p)"

FIT = [
    Mistake(
        "multiplies instead of solving",
        cell="fit",
        edit={SOLVE: "X.T @ X @ X.T @ p"},
        hint="XᵀX multiplies the unknown, so you have to undo it, not apply it.",
    ),
    Mistake(
        "solves the first equations only",
        cell="fit",
        edit={SOLVE: "np.linalg.solve(X[: X.shape[1]], p[: X.shape[1]])"},
        hint="Your fit is exact on the first rows and ignores the rest. All of them should count.",
    ),
]

COEFFICIENTS = [
    Mistake(
        "order of polyfit",
        cell="fit",
        edit={"r = fit(X, p)": "r = np.polyfit(FIT_AGES, p, 2)"},
        gives=lambda: coefficients(MARSEILLE)[::-1],
        hint="`np.polyfit` puts the highest power first. Here the constant comes first.",
    ),
]

PARABOLAS = [
    Mistake(
        "one parabola for both",
        cell="parabolas",
        edit={"fit(X, target(people))": "r"},
        code="figure.data.values",
        about="Curve",
        hint="Each commune needs a fit of its own shares. `r` belongs to Marseille.",
    ),
    Mistake(
        "data from age 25 only",
        cell="parabolas",
        edit={"AGES, people / people.sum()": "FIT_AGES, target(people)"},
        code="figure.data.size",
        about="Line",
        hint="Only the parabola starts at 25. Draw the shares at every age.",
    ),
    Mistake(
        "communes swapped in the legend",
        cell="parabolas",
        edit={"label=commune": 'label="Paris" if commune == MARSEILLE else "Marseille"'},
        code="figure.untrue",
        about=("legend", "title"),
        hint="Check that each name stands beside the data or the fit that it belongs to.",
    ),
    Mistake(
        "parabola stops at 99",
        cell="parabolas",
        edit={"FIT_AGES, parabola": "FIT_AGES[:-1], parabola[:-1]"},
        code="figure.data.range",
        about="Curve",
        hint="Draw the parabola over the ages that it was fitted to, which are `FIT_AGES`.",
    ),
    Mistake(
        "parabola from age 0",
        cell="parabolas",
        edit={"X @ fit": "design_matrix(AGES) @ fit", "plot(FIT_AGES": "plot(AGES"},
        code="figure.data.range",
        about="Curve",
        hint="Draw the parabola over the ages that it was fitted to, which are `FIT_AGES`.",
    ),
]
