"""Benford's law, with loops, lists and plain pyplot calls."""

import math


def firstdigit(n):
    for character in str(n):
        if character in "123456789":
            return int(character)
    return 0


def occurrences(lst):
    counts = [0] * 9
    for number in lst:
        digit = firstdigit(number)
        if digit != 0:
            counts[digit - 1] += 1
    return counts


def benford_distance(counts):
    total = 0
    for d in range(1, 10):
        total += abs(counts[d - 1] / sum(counts) - math.log10(1 + 1 / d))
    return total / 2


def follows(counts):
    if benford_distance(counts) < TOLERANCE:
        return True
    return False


def plot_digits(counts, title):
    plt.figure()
    names = ["1", "2", "3", "4", "5", "6", "7", "8", "9"]
    for i in range(9):
        plt.bar(names[i], counts[i] / sum(counts), color="skyblue")
    plt.scatter(names, BENFORD, color="red", label="Benford's law")
    plt.xlabel("First digit")
    plt.ylabel("Share")
    plt.legend()
    plt.title(title)
    plt.show()


powers = []
progression = []
for n in range(N):
    powers.append(2**n)
    progression.append(3 * n + 1)

powers_counts = occurrences(powers)
powers_follow = follows(powers_counts)
plot_digits(powers_counts, "Powers of two")
progression_counts = occurrences(progression)
progression_follow = follows(progression_counts)
plot_digits(progression_counts, "3n + 1")

# Only the powers follow it, however many we take: they spend longer between 100 and 200 than
# between 900 and 1,000, whereas equal steps spend the same time in each.

pop1a = pd.read_csv(POP1A_FILE, sep=";", dtype=str, encoding_errors="replace")
pop1b = pd.read_csv(POP1B_FILE, sep=";", dtype=str, encoding_errors="replace")
for column in ["SEXE", "AGEPYR10", "NB"]:
    pop1a[column] = pop1a[column].astype(float)
for column in ["SEXE", "AGED100", "NB"]:
    pop1b[column] = pop1b[column].astype(float)

bands_counts = occurrences(list(pop1a["NB"]))
bands_follow = follows(bands_counts)


def commune_totals(census):
    totals = {}
    for code, people in zip(census["CODGEO"], census["NB"]):
        totals[code] = totals.get(code, 0) + people
    for code in totals:
        totals[code] = round(totals[code])
    return pd.Series(totals)


band_totals_counts = occurrences(commune_totals(pop1a))
band_totals_follow = follows(band_totals_counts)


def column_occurrences(column):
    text = column[column != 0].astype(str)
    digits = text.str.lstrip("-0.").str[0].astype(int)
    return digits.value_counts().reindex(range(1, 10)).fillna(0).values


ages_counts = column_occurrences(pop1b["NB"])
ages_follow = follows(ages_counts)
age_totals_counts = occurrences(commune_totals(pop1b))
age_totals_follow = follows(age_totals_counts)
print(bands_follow, band_totals_follow, ages_follow, age_totals_follow)

# The totals follow the law, and are the same in both tables, which count the same people. Single
# ages do not: in a village they crowd round one person, with a weight such as 0.97 or 1.02.

# My own data: I expected the Fibonacci numbers to follow the law in any unit.
fibonacci = [1, 1]
while len(fibonacci) < 500:
    fibonacci.append(fibonacci[-1] + fibonacci[-2])
plot_digits(occurrences(fibonacci), "Fibonacci")
plot_digits(occurrences([3.28 * x for x in fibonacci]), "Fibonacci times 3.28")
