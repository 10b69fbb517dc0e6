"""Nearest centroids with loops, lists and plain pyplot calls."""

import math

X_shape = X.shape
y_shape = y.shape
n_images = len(y)
print("There are", n_images, "images")


def as_square(row):
    square = []
    for line in range(8):
        square.append(list(row[8 * line : 8 * line + 8]))
    return square


pixels = list(X[12])
print(pixels)
plt.imshow(as_square(pixels), cmap="gray_r")
plt.colorbar()
plt.title("What is this?")
plt.show()
digit_seen = 2
print("The label is", y[12])

X_zeros = []
y_zeros = []
for i in range(n_images):
    if y[i] == 0:
        X_zeros.append(X[i])
        y_zeros.append(0)


def average(images):
    means = []
    for j in range(64):
        total = 0
        for image in images:
            total = total + image[j]
        means.append(total / len(images))
    return means


mean_zero = average(X_zeros)
plt.imshow(as_square(mean_zero))
plt.show()


def class_means(X, y):
    result = []
    for digit in range(10):
        images = []
        for i in range(len(y)):
            if y[i] == digit:
                images.append(X[i])
        result.append(average(images))
    return np.array(result)


centroids = class_means(X, y)
plt.figure(figsize=(12, 2))
for digit in range(10):
    plt.subplot(1, 10, digit + 1)
    plt.imshow(as_square(centroids[digit]), cmap="gray")
    plt.title(str(digit))
    plt.axis("off")
plt.colorbar()
plt.show()

X_train, y_train, X_test, y_test = [], [], [], []
for i in range(n_images):
    if i < 898:
        X_train.append(X[i])
        y_train.append(y[i])
    else:
        X_test.append(X[i])
        y_test.append(y[i])

centroids_train = class_means(X_train, y_train)


def distance(u, c):
    total = 0
    for j in range(64):
        total += (u[j] - c[j]) ** 2
    return math.sqrt(total)


def classify(image, centroids):
    distances = []
    for centroid in centroids:
        distances.append(distance(image, centroid))
    return distances.index(min(distances))


predictions = []
right = 0
for i in range(len(X_test)):
    predictions.append(classify(X_test[i], centroids_train))
    if predictions[i] == y_test[i]:
        right += 1
accuracy = right / len(X_test)
print("Accuracy:", round(100 * accuracy, 1), "%")

# People write a 9 in several ways, and one average blurs them, so some land nearer another digit.
# The centroids of step 6 have seen the test images, which would flatter the accuracy.
