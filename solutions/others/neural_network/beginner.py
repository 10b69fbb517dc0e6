"""A neural network with small helpers, loops where they are allowed, and plain pyplot calls."""

import math

xs = []
for i in range(101):
    xs.append(i / 100)
true_values = []
for x in xs:
    true_values.append(f(x))

plt.plot(x_data, y_data, "b.", label="measurements")
plt.plot(xs, true_values, "r", label="f")
plt.xlabel("x")
plt.ylabel("y")
plt.grid()
plt.legend()
plt.show()

J_f = 0
for k in range(500):
    J_f += (f(x_data[k]) - y_data[k]) ** 2
print("J_f =", J_f)


def sigmoid(z):
    return 1 / (1 + math.e ** (-z))


def sigmoid_prime(z):
    return np.exp(-z) / (1 + np.exp(-z)) ** 2


zs = np.arange(-6, 6, 0.1)
plt.plot(zs, sigmoid(zs))
plt.axhline(0.5, color="gray", linestyle="--")
plt.axvline(0, color="gray", linestyle="--")
plt.xlabel("z")
plt.ylabel("sigmoid(z)")
plt.show()


def unpack(omega):
    n = int(len(omega) / 3)
    return n, omega[0:n], omega[n : 2 * n], omega[2 * n : 3 * n]


def F(x, omega):
    n, a, b, w = unpack(omega)
    table = x.reshape(len(x), 1) * a + b
    return np.sum(w * sigmoid(table), axis=1) / n


# With z = a_i x + b_i, the chain rule gives dF/da_i = w_i sigma'(z) x / n,
# dF/db_i = w_i sigma'(z) / n and dF/dw_i = sigma(z) / n.
def grad_F(x, omega):
    n, a, b, w = unpack(omega)
    column = x.reshape(len(x), 1)
    table = column * a + b
    result = np.zeros((len(x), 3 * n))
    result[:, 0:n] = w * sigmoid_prime(table) * column / n
    result[:, n : 2 * n] = w * sigmoid_prime(table) / n
    result[:, 2 * n :] = sigmoid(table) / n
    return result


def J(omega, x, y):
    outputs = F(x, omega)
    total = 0
    for k in range(len(x)):
        total = total + (outputs[k] - y[k]) ** 2
    return total


def grad_J(omega, x, y):
    errors = F(x, omega) - y
    slopes = grad_F(x, omega)
    gradient = []
    for j in range(len(omega)):
        gradient.append(2 * np.dot(errors, slopes[:, j]))
    return np.array(gradient)


def train(omega, x, y, eta, steps):
    current = omega.copy()
    for step in range(steps):
        current -= eta * grad_J(current, x, y)
        if step % 1000 == 0:
            print("step", step, "cost", J(current, x, y))
    return current


omega_learned = train(OMEGA_START, x_data, y_data, 0.01, 10000)
J_learned = J(omega_learned, x_data, y_data)
print(J_learned, "should be below", 1.1 * J_f)


def plot_fit(omega):
    plt.plot(xs, true_values)
    plt.plot(xs, F(np.array(xs), omega), "--")
    plt.plot(x_data, y_data, ".", color="lightgray", zorder=0)
    plt.xlabel("x")
    plt.ylabel("y")
    plt.legend(["true curve", "network", "measurements"])
    plt.show()


plot_fit(OMEGA_START)
plot_fit(omega_learned)

# The two costs are close, and a lower one only means that some noise was fitted: new measurements
# would tell. The small rate is slow, and the large one jumps over the valley.
