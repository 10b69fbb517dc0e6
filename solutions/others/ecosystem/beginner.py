"""A beginner's right answers: loops, lists and plain pyplot calls."""

import math


def add_lists(list1, list2):
    if len(list1) != len(list2):
        print("The lists do not match!")
        raise ValueError
    result = []
    for i in range(len(list1)):
        result.append(list1[i] + list2[i])
    return result


times = []
sines = []
cosines = []
for i in range(63):
    times.append(i / 10)
    sines.append(math.sin(i / 10))
    cosines.append(math.cos(i / 10))
times.append(6.28)
sines.append(math.sin(6.28))
cosines.append(math.cos(6.28))
plt.plot(times, cosines, "r--")
plt.plot(times, sines, "bo")
plt.axhline(0, color="black")
plt.xlabel("t")
plt.legend(["Cosine", "Sine"])
plt.show()


def first_two_weights(table):
    return pd.Series([table["weight"][0], table["weight"][1]])


def adults(table):
    result = table.copy()
    for label in table.index:
        if table["age"][label] < 18:
            result = result.drop(label)
    return result.reset_index(drop=True)


petal_width_cut = 1
petal_length_cut = 5
print(iris.loc[iris["petal length (cm)"] > petal_length_cut, "species"].value_counts())
# I put the width in the gap above setosa and counted mistakes for the length.
# The other two species overlap, so no length parts them.


def classify(length, width, length_cut, width_cut):
    answer = "versicolor"
    if length > length_cut:
        answer = "virginica"
    if width < width_cut:
        answer = "setosa"
    return answer


def accuracy(truth, predicted):
    right = 0
    for i in range(len(truth)):
        if truth[i] == predicted[i]:
            right = right + 1
    return right / len(truth)


def fit_tree(features, labels, max_depth=None):
    if max_depth is None:
        model = DecisionTreeClassifier(random_state=0)
    else:
        model = DecisionTreeClassifier(random_state=0, max_depth=max_depth)
    model.fit(features, list(labels))
    return model


def gini(counts):
    total = sum(counts)
    impurity = 0
    for count in counts:
        impurity += count / total * (1 - count / total)
    return impurity


root_gini = gini([40, 41, 39])
print("top box:", root_gini)
# It is the chance that two flowers drawn with replacement differ in species: 0 in a pure box,
# and near 2/3 at the top, where the three shares are almost equal.

# I would take the shallow tree. The deep one draws thin strips around single flowers,
# which helps on the training set and hurts on the test set.
