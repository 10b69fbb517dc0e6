"""Right answers in terse NumPy, pandas and seaborn."""

from dataclasses import dataclass

import pandas as pd
import seaborn as sns

rng = np.random.default_rng()


@dataclass
class Dice:
    sides: int = 6

    def roll(self):
        return rng.integers(self.sides) + 1


def roll_many(die, n):
    return [die.roll() for _ in range(n)]


class RandomWalk:
    def __init__(self, num_points=5000):
        self.num_points, self.x_values, self.y_values = num_points, [0], [0]

    def fill_walk(self):
        while (missing := self.num_points - len(self.x_values)) > 0:
            moves = rng.choice([-1, 1], (missing, 2)) * rng.integers(5, size=(missing, 2))
            xs, ys = moves[moves.any(axis=1)].cumsum(axis=0).T
            self.x_values += list(self.x_values[-1] + xs)
            self.y_values += list(self.y_values[-1] + ys)


walk = RandomWalk(10_000)
walk.fill_walk()
points = pd.DataFrame({"x": walk.x_values, "y": walk.y_values}).rename_axis("t").reset_index()
axes = points.plot.scatter("x", "y", c="t", cmap="viridis", s=3)
sns.scatterplot(points.iloc[[0, -1]], x="x", y="y", hue="t", palette=["lime", "tab:red"], ax=axes)

input_vector, weights = np.array([EXAMPLE_INPUT, EXAMPLE_WEIGHTS])
activation_level = np.inner(input_vector, weights) + EXAMPLE_BIAS


def fire(x, w, bias, threshold):
    return np.heaviside(x @ w + bias - threshold, 1)


class Perceptron(Neuron):
    def fit(self, X, y):
        self.w_, self.errors_ = np.zeros(X.shape[1] + 1), []
        for _ in range(self.n_iter):
            self.errors_.append(sum(map(self.learn, X, y)))
        return self

    def learn(self, x, label):
        error = label - self.predict(x)
        self.w_ = self.w_ + self.eta * (error * np.r_[1, x])
        return error != 0


def plot_decision_regions(X, y, classifier):
    (left, bottom), (right, top) = X.min(axis=0) - 1, X.max(axis=0) + 1
    grid = np.mgrid[left:right:100j, top:bottom:120j].T
    classes = classifier.predict(grid.reshape(-1, 2)).reshape(grid.shape[:2])
    plt.imshow(classes, extent=(left, right, bottom, top), aspect="auto", cmap="bwr", alpha=0.3)
    sns.scatterplot(x=X[:, 0], y=X[:, 1], hue=y, style=y)


class Adaline(Neuron):
    def fit(self, X, y):
        A = np.insert(X, 0, 1, axis=1)
        self.w_, self.cost_ = np.zeros(A.shape[1]), []
        for _ in range(self.n_iter):
            errors = y - A @ self.w_
            self.cost_ += [errors @ errors / 2]
            self.w_ += self.eta * errors @ A
        return self


runs = {0.01: 20, 0.0001: 100}
costs = pd.DataFrame({eta: pd.Series(Adaline(eta, n).fit(X, y).cost_) for eta, n in runs.items()})
costs.rename(lambda epoch: epoch + 1).plot(subplots=True, logy=True, xlabel="epoch", ylabel="J")
# Adaline uses a continuous error and batch steps. 0.01 exceeds 2 / curvature on raw features and
# diverges, while 0.0001 converges slowly. Standardising lowers the largest curvature.


def to_json(model):
    return json.dumps(dict(eta=model.eta, n_iter=model.n_iter, weights=list(model.w_)))


def from_json(text):
    saved = json.loads(text)
    w = np.asarray(saved.pop("weights"), float)
    model = Perceptron(**saved)
    model.w_ = w
    return model


def create_app(model):
    app = Flask(__name__)

    @app.get("/predict_get")
    @app.post("/predict_post")
    def answer():
        fields = request.args if request.method == "GET" else request.get_json(silent=True)
        try:
            features = np.asarray_chkfinite([float(str(fields[key])) for key in ("sl", "pl")])
        except (KeyError, TypeError, ValueError) as error:
            return {"error": str(error)}, 400
        return {"features": features.tolist(), "predicted_class": model.predict(features).item()}

    return app
