"""Wrong answers to `world_bank`, and the hints that they earn."""

from autograder.checks.mistakes import Mistake

LOAD = [
    Mistake(
        "gaps filled with zeros",
        cell="load",
        edit={"preamble=4)": "preamble=4).fillna(0)"},
        code="value.filled",
        hint="An empty field means that nobody measured the value. Leave it as NaN.",
    ),
    Mistake(
        "rows with gaps dropped",
        cell="load",
        edit={"(COUNTRY_FILE)": '(COUNTRY_FILE).dropna(subset="Region")'},
        code="value.shape",
        hint="Keep every row below the header, even those with empty fields.",
    ),
]

PAIRS = [
    Mistake(
        "groups of countries dropped",
        cell="pairs",
        edit={"return metadata[": 'return metadata.dropna(subset="Region")['},
        code="value.shape",
        hint="Groups such as World have no region, but they have a code and a name. Keep them.",
    ),
]

NAMES = [
    Mistake(
        "index not set",
        cell="country_names",
        edit={'.set_index("code")': ""},
        code="value",
        hint="The codes are still a column. `set_index` returns a new table: did you keep it?",
    ),
]

PAIRS_KEPT = [
    Mistake(
        "pairs renamed in place",
        cell="country_names",
        edit={"index_by_code(pairs)": 'index_by_code(pairs)\npairs.columns = ["code", "country"]'},
        code="value",
        about="pairs",
        hint="`pairs` has changed. Without `inplace=True`, these methods return a new table.",
    ),
]

CODE_OF = [
    Mistake(
        "matches part of a name",
        cell="code_of",
        edit={'names["country"] == country': 'names["country"].str.contains(country, regex=False)'},
        hint="One country's name can be part of another's. Ask for an exact match.",
    ),
    Mistake(
        "position instead of label",
        cell="code_of",
        edit={
            'names.index[names["country"] == country][0]': '(names["country"] == country).argmax()'
        },
        hint="That is the row's position. The code is the row's label, in the index.",
    ),
    Mistake(
        "an array of one code",
        cell="code_of",
        edit={"[0]": ".to_numpy()"},
        code="value.type",
        hint="A search gives all its matches, even if there is only one. Take that one out.",
    ),
]

INDICATORS = [
    Mistake(
        "women only",
        cell="indicator_codes",
        edit={"SE.TER.CUAT.MS.ZS": "SE.TER.CUAT.MS.FE.ZS"},
        code="value.content",
        says=".FE.ZS",
        hint="Read this indicator's whole name: it covers women only.",
    ),
    Mistake(
        "men only",
        cell="indicator_codes",
        edit={"SE.TER.CUAT.MS.ZS": "SE.TER.CUAT.MS.MA.ZS"},
        code="value.content",
        says=".MA.ZS",
        hint="Read this indicator's whole name: it covers men only.",
    ),
]

HISTORY = [
    Mistake(
        "years left as text",
        cell="history",
        edit={".rename(index=int)": ""},
        says="indexed by integers",
        hint="Column names are text, even when they look like years. Convert them to numbers.",
    ),
    Mistake(
        "missing years kept",
        cell="history",
        edit={".dropna()": ""},
        hint="Some years hold NaN. Leave those out.",
    ),
    Mistake(
        "missing years set to zero",
        cell="history",
        edit={".dropna()": ".fillna(0)"},
        hint="A value that nobody measured is not zero. Leave that year out.",
    ),
    Mistake(
        "latest year first",
        cell="history",
        edit={".dropna()": ".dropna()[::-1]"},
        says="increasing order",
        hint="The earliest year comes first. `sort_index` sorts by year.",
    ),
    Mistake(
        "zeros taken for gaps",
        cell="history",
        edit={".dropna()": ".loc[lambda value: value > 0]"},
        hint="Zero is a value like any other. Only NaN stands for a gap.",
    ),
    Mistake(
        "negative values taken for gaps",
        cell="history",
        edit={".dropna()": ".loc[lambda value: value >= 0]"},
        hint="An indicator such as growth can be negative. Only NaN stands for a gap.",
    ),
]

FRANCE = [
    Mistake(
        "positions instead of years",
        cell="france",
        edit={"french_rate.index, french_rate": "french_rate.to_numpy()"},
        code="figure.data.range",
        hint="Given values alone, Matplotlib draws them at 0, 1, 2, … Give it the years too.",
    ),
    Mistake(
        "missing years drawn as zeros",
        cell="france",
        edit={'"FRA")': '"FRA").reindex(range(1960, 2024), fill_value=0)'},
        code="figure.data.size",
        hint="Draw the years that have a value: all of them, and no others.",
    ),
    Mistake(
        "axis without a label",
        cell="france",
        edit={"plt.ylabel(": "print("},
        code="figure.labels",
        about=("xlabel", "ylabel"),
        hint="A reader should learn from the figure alone what each axis measures.",
    ),
    Mistake(
        "axis labels swapped",
        cell="france",
        edit={
            'plt.xlabel("year")': 'plt.ylabel("year")',
            'plt.ylabel("unemployed': 'plt.xlabel("unemployed',
        },
        code="figure.untrue",
        about="swapped",
        hint="The x label goes with the values across the page, and the y label with those up it.",
    ),
    Mistake(
        "rate called a head count",
        cell="france",
        edit={"unemployed (% of labour force)": "number of unemployed (millions)"},
        code="figure.untrue",
        about="counts",
        hint="The indicator's name gives its unit.",
    ),
    Mistake(
        "title of another country",
        cell="france",
        edit={'"France"': '"Unemployment rate in Germany"'},
        code="figure.untrue",
        about="title",
        hint="The title should name what the figure shows: unemployment in France.",
    ),
]

TIME_PLOT = [
    Mistake(
        "no legend",
        cell="time_plot",
        edit={"    axes.legend()\n": ""},
        code="figure.labels",
        about="legend",
        hint="A line's `label=` only appears once you ask for the legend.",
    ),
    Mistake(
        "ignores the list of countries",
        cell="time_plot",
        edit={"in countries:": "in COUNTRIES:"},
        code="figure.data",
        about="Line",
        hint="The function is also called with other indicators and countries. Does it use both "
        "of its arguments, and draw every country on the same axes?",
    ),
    Mistake(
        "one title for every indicator",
        cell="time_plot",
        edit={"indicator_names[code]": '"Unemployment"'},
        code="figure.labels",
        about="title",
        hint="The function draws any indicator, so make the title from its argument `code`.",
    ),
    Mistake(
        "no new figure",
        cell="time_plot",
        edit={"_, axes = plt.subplots(figsize=(7, 3))": "axes = plt.gca()"},
        code="figure.canvas",
        hint="Begin with `plt.figure()` or `plt.subplots()`, inside the function.",
    ),
    Mistake(
        "one y label for every indicator",
        cell="time_plot",
        edit={'axes.set_xlabel("year")': 'axes.set(xlabel="year", ylabel="Unemployment (%)")'},
        code="figure.untrue",
        about="ylabel",
        hint="The function draws any indicator, so its labels must be true of them all.",
    ),
]
