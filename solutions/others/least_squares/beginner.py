"""Parabolas through age profiles, with loops, lists and plain pyplot calls."""


def by_age(rows):
    counts = np.zeros(101)
    for i in range(len(rows)):
        row = rows.iloc[i]
        counts[int(row["AGED100"])] += row["NB"]
    return counts


def pop(code):
    return by_age(census[census["CODGEO"] == code])


paris_total = int(round(sum(pop(PARIS))))
print("Paris has", paris_total, "inhabitants")


def shares(counts):
    total = sum(counts)
    return [count / total for count in counts]


def plot_pop(code):
    plt.scatter(range(101), shares(pop(code)), label=code)
    plt.xlabel("Age")
    plt.ylabel("Share")
    plt.legend()


plot_pop(MARSEILLE)
plot_pop(PARIS)
plt.show()


def design_matrix(ages):
    rows = []
    for a in ages:
        rows.append([1, a, a * a])
    return np.array(rows)


def target(counts):
    return np.array(shares(counts)[25:])


X = design_matrix(FIT_AGES)
p = target(pop(MARSEILLE))


def fit(X, p):
    return np.linalg.inv(X.T.dot(X)).dot(X.T).dot(p)


r = fit(X, p)

for code in [PARIS, MARSEILLE]:
    best = fit(X, target(pop(code)))
    xs = np.linspace(25, 100, 200)
    ys = []
    for x in xs:
        ys.append(best[0] + best[1] * x + best[2] * x**2)
    plt.figure()
    for age, share in enumerate(shares(pop(code))):
        plt.plot(age, share, "o", color="grey")
    plt.plot(xs, ys, "r--")
    plt.axvline(25, color="black")
    plt.xlabel("Age")
    plt.ylabel("Share")
    plt.title(code)
    plt.show()

# The parabolas follow the slow decline and miss the peak near 25. They predict far too many
# children and a rise at 120, so a fit says nothing outside its range.
