"""Right answers in terse pandas, NumPy and seaborn."""

import seaborn as sns
from sklearn.metrics import accuracy_score


def add_lists(list1, list2):
    return list(np.sum([list1, list2], axis=0))  # Ragged rows raise ValueError.


waves = pd.DataFrame(index=pd.Index(np.linspace(0, 2 * np.pi, 50, endpoint=False), name="$t$"))
waves = waves.assign(**{r"$\sin t$": np.sin(waves.index), r"$\cos t$": np.cos(waves.index)})
sns.lineplot(waves)


def first_two_weights(table):
    return table.head(2)[["weight"]]


def adults(table):
    return table.query("age >= 18")


petal_width_cut = iris.groupby("species")[PETALS[1]].agg(["min", "max"]).stack().iloc[1:3].mean()
petal_length_cut = np.float32(iris.query("species != 'setosa'")[PETALS[0]].median())
# The width is the middle of a gap. The length is a median inside an overlap, so some flowers fail.


def classify(length, width, length_cut, width_cut):
    return np.select(
        [width < width_cut, length > length_cut], ["setosa", "virginica"], "versicolor"
    )[()]


accuracy = accuracy_score


def fit_tree(features, labels, max_depth=None):
    tree = DecisionTreeClassifier().set_params(max_depth=max_depth, random_state=0)
    return tree.fit(features, labels.astype("category"))


def gini(counts):
    return 1 - np.dot(counts, counts) / np.sum(counts) ** 2


root_gini = fit_tree(train[PETALS], train.species).tree_.impurity[0]
# The chance of mislabelling a flower by a random draw: 0 when pure, 2/3 for three equal shares.
# Depth 3 scores better on unseen flowers, because the unlimited tree memorises noise.
