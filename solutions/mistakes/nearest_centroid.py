"""Wrong answers to `nearest_centroid`, and the hints that they earn."""

from autograder.checks.mistakes import Mistake
from solutions import nearest_centroid as reference
from solutions.cases.nearest_centroid import digits

X, y = digits()

SIZES = [
    Mistake(
        "counts pixels, not images",
        cell="sizes",
        edit={"len(X)": "X.size"},
        gives=lambda: X.size,
        hint="`size` counts every number in the array. How many numbers make one image?",
    ),
]

ONE_IMAGE = [
    Mistake(
        "takes the twelfth row",
        cell="one_image",
        edit={"X[12]": "X[11]"},
        gives=lambda: X[11],
        hint="That is the twelfth row. The task gives the index itself, so subtract nothing.",
    ),
]

PICTURE = [
    Mistake(
        "title says that it shows another digit",
        cell="one_image",
        edit={"plt.show()": 'plt.title("Image 12 shows a 3")'},
        code="figure.untrue",
        about="title",
        hint="Check the digit in your title against the image's label in `y`.",
    ),
    Mistake(
        "drawn from the bottom up",
        cell="one_image",
        edit={"plt.imshow": "plt.pcolormesh"},
        code="figure.data.order",
        hint="The first eight pixels are the top line, which is where `imshow` puts them.",
    ),
]

ZEROS = [
    Mistake(
        "keeps the other digits",
        cell="zeros",
        edit={"y == 0": "y != 0"},
        gives=lambda: X[y != 0],
        hint="A boolean index keeps the rows where it is true. You kept all but the zeros.",
    ),
]

MEAN_ZERO = [
    Mistake(
        "one mean per image",
        cell="mean_zero",
        edit={"axis=0": "axis=1"},
        gives=lambda: X[y == 0].mean(axis=1),
        hint="You have one mean for each image. `axis` names the dimension that disappears.",
    ),
    Mistake(
        "one mean for everything",
        cell="mean_zero",
        edit={"axis=0": ""},
        gives=lambda: X[y == 0].mean(),
        hint="Without an `axis`, `mean` averages all the pixels of all the images together.",
    ),
]

CLASS_MEANS = [
    Mistake(
        "leaves out the nines",
        cell="class_means",
        edit={"range(10)": "range(9)"},
        hint="A range stops before its bound. Which digit has no centroid?",
    ),
    Mistake(
        "divides by the number of all images",
        cell="class_means",
        edit={".mean(axis=0)": ".sum(axis=0) / len(X)"},
        hint="Each class has its own number of images to divide by.",
    ),
    Mistake(
        "median for mean",
        cell="class_means",
        edit={"X[y == digit].mean(axis=0)": "np.median(X[y == digit], axis=0)"},
        hint="A centroid is made of means, not medians.",
    ),
    Mistake(
        "means kept in the type of the pixels",
        cell="class_means",
        edit={"range(10)])": "range(10)], X.dtype)"},
        hint="If the pixels are integers, an array of their type cuts the fractions off the means.",
    ),
]

PORTRAIT = [
    Mistake(
        "shows examples, not centroids",
        cell="portrait",
        edit={"class_means(X, y)": "X[:10]"},
        code="figure.data",
        about="Image",
        hint="Each panel should show the mean of all the images of one digit, folded to 8 × 8.",
    ),
    Mistake(
        "from 9 down to 0",
        cell="portrait",
        edit={"panels[digit]": "panels[9 - digit]"},
        code="figure.layout",
        hint="The centroid of 0 goes in the first panel, on the left, and that of 9 in the last.",
    ),
    Mistake(
        "titles in reverse",
        cell="portrait",
        edit={"set_title(digit)": "set_title(9 - digit)"},
        code="figure.untrue",
        about="title",
        hint="A panel's title should be the digit whose centroid it shows.",
    ),
    Mistake(
        "captions from 1 to 10",
        cell="portrait",
        edit={"set_title(digit)": "set_xlabel(digit + 1)", '.axis("off")': ".set_xticks([])"},
        code="figure.untrue",
        about="title",
        hint="A panel's title should be the digit whose centroid it shows.",
    ),
    Mistake(
        "titles in the plural, from 1 to 10",
        cell="portrait",
        edit={"set_title(digit)": 'set_title(f"mean of the {digit + 1}s")'},
        code="figure.untrue",
        about="title",
        hint="A panel's title should be the digit whose centroid it shows.",
    ),
    Mistake(
        "titles from 1 to 10",
        cell="portrait",
        edit={"set_title(digit)": "set_title(digit + 1)"},
        code="figure.untrue",
        about="title",
        hint="A panel's title should be the digit whose centroid it shows.",
    ),
]

SPLIT = [
    Mistake(
        "skips the image at the cut",
        cell="split",
        edit={"[898:]": "[899:]"},
        gives=lambda: X[899:],
        hint="A slice leaves out its upper bound, so one image is now in neither half.",
    ),
    Mistake(
        "one image too many for training",
        cell="split",
        edit={"898": "899"},
        gives=lambda: X[:899],
        hint="Indices start at 0, so a slice up to `n` already holds `n` images.",
    ),
]

CENTROIDS_TRAIN = [
    Mistake(
        "trains on the test images too",
        cell="centroids_train",
        edit={"X_train, y_train": "X, y"},
        gives=lambda: reference.class_means(X, y),
        hint="These are the centroids of all the images. The classifier has seen its exam.",
    ),
]

CLASSIFY = [
    Mistake(
        "returns the distance, not the label",
        cell="classify",
        edit={"int(distances.argmin())": "distances.min()"},
        hint="That is how far the nearest centroid is. The task asks which one it is.",
    ),
    Mistake(
        "picks the farthest centroid",
        cell="classify",
        edit={"argmin": "argmax"},
        hint="The more alike two images are, the smaller their distance.",
    ),
    Mistake(
        "adds absolute differences",
        cell="classify",
        edit={"np.linalg.norm(centroids - image, axis=1)": "abs(centroids - image).sum(axis=1)"},
        hint="Adding absolute differences is another distance. The Euclidean one adds squares.",
    ),
    Mistake(
        "squares after adding",
        cell="classify",
        edit={"np.linalg.norm(centroids - image, axis=1)": "(centroids - image).sum(axis=1) ** 2"},
        hint="Differences of opposite signs cancel if you add them before you square them.",
    ),
]

PREDICT = [
    Mistake(
        "predicts with the centroids of all images",
        cell="accuracy",
        edit={"centroids_train": "class_means(X, y)"},
        gives=lambda: reference.predict(X[898:], reference.class_means(X, y)),
        hint="These predictions use centroids to which the test images contributed.",
    ),
]

ACCURACY = [
    Mistake(
        "a percentage",
        cell="accuracy",
        edit={"np.mean(": "100 * np.mean("},
        gives=lambda: 100 * 787 / 899,
        hint="Give a share between 0 and 1, not a percentage.",
    ),
    Mistake(
        "the error rate",
        cell="accuracy",
        edit={"==": "!="},
        gives=lambda: 1 - 787 / 899,
        hint="That is the share of the predictions that are wrong.",
    ),
]

HARMLESS = {
    "portrait: plt.subplots(1, 10, figsize=(10, 1.5)) → plt.subplots(1, 11, figsize=(10, 1.5))": (
        "The extra panel stays empty, and the ten centroids still fill one row."
    ),
}
