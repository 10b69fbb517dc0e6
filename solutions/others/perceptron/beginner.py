"""A beginner's right answers: loops, lists and plain pyplot calls."""

import math

from flask import jsonify


class Dice:
    def __init__(self, sides=6):
        self.sides = sides

    def roll(self):
        faces = list(range(1, self.sides + 1))
        random.shuffle(faces)
        return faces[0]


def roll_many(die, n):
    throws = []
    while len(throws) < n:
        throws.append(die.roll())
    return throws


def random_step():
    distance = random.randint(0, 4)
    if random.random() < 0.5:
        return -distance
    return distance


class RandomWalk:
    def __init__(self, num_points=5000):
        start = 0
        self.x_values = [start]
        self.y_values = [start]
        self.num_points = num_points

    def fill_walk(self):
        while len(self.y_values) != self.num_points:
            across = random_step()
            up = random_step()
            if across != 0 or up != 0:
                self.x_values.append(self.x_values[-1] + across)
                self.y_values.append(self.y_values[-1] + up)


walk = RandomWalk(10000)
walk.fill_walk()
plt.scatter(walk.x_values, walk.y_values, s=2)
plt.plot(0, 0, "go")
plt.plot(walk.x_values[-1], walk.y_values[-1], "r*", markersize=15)
plt.show()

input_vector = np.array(EXAMPLE_INPUT)
weights = np.array(EXAMPLE_WEIGHTS)
activation_level = EXAMPLE_BIAS
for i in range(5):
    activation_level += input_vector[i] * weights[i]
print(activation_level)


def fire(x, w, bias, threshold):
    total = bias
    for i in range(len(x)):
        total += x[i] * w[i]
    if total >= threshold:
        return 1
    return 0


class Perceptron(Neuron):
    def fit(self, X, y):
        self.w_ = np.zeros(len(X[0]) + 1)
        self.errors_ = []
        for epoch in range(self.n_iter):
            wrong = 0
            for i in range(len(X)):
                guess = self.predict(X[i])
                if guess != y[i]:
                    wrong += 1
                    self.w_[0] += self.eta * (y[i] - guess)
                    for j in range(len(X[i])):
                        self.w_[j + 1] += self.eta * (y[i] - guess) * X[i][j]
            print("epoch", epoch, "mistakes", wrong)
            self.errors_.append(wrong)
        return self


def plot_decision_regions(X, y, classifier):
    xs = np.linspace(min(X[:, 0]), max(X[:, 0]), 100)
    ys = np.linspace(min(X[:, 1]), max(X[:, 1]), 100)
    grid = []
    for across in xs:
        for up in ys:
            grid.append([across, up])
    grid = np.array(grid)
    classes = classifier.predict(grid)
    plt.scatter(grid[classes == -1, 0], grid[classes == -1, 1], color="lightblue", marker="s")
    plt.scatter(grid[classes == 1, 0], grid[classes == 1, 1], color="pink", marker="s")
    for i in range(len(X)):
        if y[i] == 1:
            plt.plot(X[i][0], X[i][1], "rx")
        else:
            plt.plot(X[i][0], X[i][1], "bo")


class Adaline(Neuron):
    def fit(self, X, y):
        self.w_ = np.zeros(len(X[0]) + 1)
        self.cost_ = []
        for _ in range(self.n_iter):
            errors = []
            for i in range(len(X)):
                errors.append(y[i] - self.net_input(X[i]))
            self.cost_.append(sum(error**2 for error in errors) / 2)
            for i in range(len(X)):
                self.w_[0] += self.eta * errors[i]
                self.w_[1:] += self.eta * errors[i] * X[i]
        return self


plt.figure()
plt.subplot(2, 1, 1)
plt.semilogy(Adaline(0.0001, 100).fit(X, y).cost_, "o")
plt.xlabel("epoch")
plt.ylabel("cost")
plt.subplot(2, 1, 2)
plt.semilogy(Adaline(0.01, 20).fit(X, y).cost_, "o-")
plt.xlabel("epoch")
plt.ylabel("cost")
plt.show()
# Adaline takes its error before the threshold, and from all the rows at once. The large rate
# overshoots and the small one creeps. Standardising flattens the cost, so 0.01 is safe.


def to_json(model):
    saved = {}
    saved["weights"] = [float(weight) for weight in model.w_]
    saved["n_iter"] = model.n_iter
    saved["eta"] = model.eta
    return json.dumps(saved, indent=4)


def from_json(text):
    saved = json.loads(text)
    model = Perceptron()
    model.eta = saved["eta"]
    model.n_iter = saved["n_iter"]
    model.w_ = np.array(saved["weights"])
    return model


def create_app(model):
    app = Flask("irises")

    def answer(fields):
        try:
            sl = float(fields["sl"])
            pl = float(fields["pl"])
        except Exception:
            return "Give two numbers.", 400
        if not math.isfinite(sl) or not math.isfinite(pl):
            return "Give finite numbers.", 400
        print("asked about", sl, pl)
        prediction = model.predict(np.array([[sl, pl]]))[0]
        return jsonify(predicted_class=int(prediction), features=[sl, pl])

    @app.route("/predict_get")
    def predict_get():
        return answer(request.args)

    @app.route("/predict_post", methods=["POST"])
    def predict_post():
        return answer(request.get_json(silent=True))

    return app
