"""Parabolas through age profiles, by QR, with pandas and seaborn figures."""

import seaborn as sns
from scipy.linalg import qr, solve_triangular

by_age = lambda rows: np.bincount(rows.AGED100, rows.NB, 101)
pop = lambda code: by_age(census.query("CODGEO == @code"))
paris_total = pop(PARIS).sum()
profile = lambda code: pd.Series(pop(code), name=code).pipe(lambda s: s / s.sum())


def plot_pop(code, ax=None):
    return profile(code).plot(ax=ax, drawstyle="steps-mid", xlabel="age", ylabel="share")


for code, ax in zip((MARSEILLE, PARIS), plt.subplots(2, sharex=True)[1]):
    plot_pop(code, ax)

design_matrix = lambda ages: np.vander(ages, 3, increasing=True)
target = lambda counts: counts[FIT_AGES] / counts.sum()


def fit(X, p):
    Q, R = qr(X, mode="economic")
    return solve_triangular(R, Q.T @ p)


r = fit(X := design_matrix(FIT_AGES), p := target(pop(MARSEILLE)))

fig, axes = plt.subplots(1, 2, sharey=True)
for code, ax in zip((MARSEILLE, PARIS), axes):
    sns.scatterplot(profile(code), ax=ax).set(xlabel=None, ylabel=None, title=code)
    sns.regplot(x=FIT_AGES, y=target(pop(code)), order=2, ci=None, scatter=False, ax=ax)
fig.supxlabel("age")
fig.supylabel("share")

# They keep the trend after 35 but not the crowd of young adults. Extrapolated, they make babies
# the largest group and turn upwards again past 100.
