"""Benford's law, in whole-array NumPy, with pandas figures."""

from decimal import Decimal

firstdigit = lambda n: np.int8(Decimal(str(n)).as_tuple().digits[0])
occurrences = lambda lst: np.bincount(np.fromiter(map(firstdigit, lst), int), minlength=10)[1:]
benford_distance = lambda counts: 1 - np.minimum(np.divide(counts, np.sum(counts)), BENFORD).sum()
verdict = lambda counts: (counts, benford_distance(counts) < TOLERANCE)


def plot_digits(counts, title):
    table = pd.DataFrame({"seen": np.divide(counts, np.sum(counts)), "law": BENFORD}, index=DIGITS)
    ax = table.plot.bar(y="seen", rot=0)
    table.plot(y="law", ax=ax, use_index=False, style="k_").set(xlabel="digit", ylabel="share")
    ax.figure.suptitle(title)


powers_counts, powers_follow = verdict(occurrences(1 << n for n in range(N)))
progression_counts, progression_follow = verdict(occurrences(3 * np.arange(N) + 1))
plot_digits(progression_counts, "$3n + 1$")
plot_digits(powers_counts, "$2^n$")

# The fractional part of n log 2 is spread evenly, so the powers converge to the law. The shares
# of 3n + 1 cycle with each power of ten and never settle.

pop1a, pop1b = (
    pd.read_csv(
        file,
        sep=";",
        usecols=[1, 3, 4, 5],
        dtype={"CODGEO": "string", "SEXE": "int8", "NB": "float32"},
        encoding="latin-1",
    ).astype({"CODGEO": "category"})
    for file in (POP1A_FILE, POP1B_FILE)
)


def commune_totals(census):
    return census.pivot_table("NB", "CODGEO", aggfunc="sum", observed=True).NB.round().sort_values()


def column_occurrences(column):
    digits = np.char.mod("%.15e", column[column != 0].abs()).astype("U1").astype(int)
    return pd.cut(pd.Series(digits), np.arange(10) + 0.5).value_counts(sort=False)


bands_counts, bands_follow = verdict(column_occurrences(pop1a.NB))
ages_counts, ages_follow = verdict(column_occurrences(pop1b.NB))
band_totals_counts, band_totals_follow = verdict(occurrences(commune_totals(pop1a)))
age_totals_counts, age_totals_follow = verdict(occurrences(commune_totals(pop1b)))

# Totals span several powers of ten, follow the law and agree between the tables. Counts by single
# age sit near small whole numbers, which gives too many ones and nines.
