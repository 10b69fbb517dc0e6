"""A beginner's right answers: loops, lists and plain pyplot calls."""


def add_ones(X):
    rows = []
    for row in X:
        rows.append([1] + list(row))
    return np.array(rows)


def dot(first, second):
    total = 0
    for j in range(len(first)):
        total += first[j] * second[j]
    return total


def predict(alpha, X):
    predictions = []
    for row in X:
        predictions.append(alpha[0] + dot(alpha[1:], row))
    return predictions


def mse(alpha, A, y):
    total = 0
    for i in range(len(y)):
        total += (dot(A[i], alpha) - y[i]) ** 2
    return total / len(y)


def mse_gradient(alpha, A, y):
    gradient = np.zeros(len(alpha))
    for i in range(len(y)):
        error = dot(A[i], alpha) - y[i]
        for j in range(len(alpha)):
            gradient[j] += 2 / len(y) * error * A[i][j]
    return gradient


def closed_form(A, y):
    inverse = np.linalg.inv(A.T.dot(A))
    return inverse.dot(A.T).dot(y)


alpha_best = closed_form(A, y)
y_ends = predict(alpha_best, [[0], [2]])
print(alpha_best, y_ends)
for i in range(len(y)):
    plt.plot(X[i][0], y[i], "b.")
plt.plot(X, predict(alpha_best, X), "r")
plt.xlabel("x")
plt.ylabel("y")
plt.show()


def batch_descent(A, y, eta, n_epochs):
    alpha = [0] * len(A[0])
    for _ in range(n_epochs):
        gradient = mse_gradient(np.array(alpha), A, y)
        for j in range(len(alpha)):
            alpha[j] = alpha[j] - eta * gradient[j]
    return alpha


alpha_by_rate = {}
for rate in [0.5, 0.1, 0.02]:
    alpha_by_rate[rate] = batch_descent(A, y, rate, 1000)
    print(rate, alpha_by_rate[rate])
# 0.02 is slow and 0.1 arrives. At 0.5 each step jumps over the valley and lands higher up.


def stochastic_descent(A, y, rows):
    alpha = np.zeros(len(A[0]))
    t = 0
    while t < len(rows):
        error = dot(A[rows[t]], alpha) - y[rows[t]]
        alpha -= learning_schedule(t) * 2 * error * A[rows[t]]
        t += 1
    return alpha


def constant_columns(X):
    same_as_first = X == X[0]
    how_many = np.sum(same_as_first, axis=0)
    return list(np.where(how_many == len(X))[0])


# A constant feature repeats the column of ones, so the inverse does not exist.
# Rounding can leave the variance of equal numbers just above 0.
