"""Where a function draws: in a figure of its own, or in the one that its caller has open."""

from autograder.checks.verdicts import Failure

# Calls a function with an empty figure open. Is that still the current one, and drawn on?
KEEPS_THE_OPEN_FIGURE = """lambda function, *args: (
    plt := __import__("matplotlib.pyplot").pyplot,
    opened := plt.figure(),
    function(*args),
    kept := plt.gcf() is opened and bool(opened.axes),
    plt.close(),
    plt.close(opened),
) and kept"""
# The same with one of two panels open, which a new pair of axes would ignore.
KEEPS_THE_OPEN_AXES = """lambda function, *args: (
    plt := __import__("matplotlib.pyplot").pyplot,
    axes := (opened := plt.figure()).add_subplot(1, 2, 2),
    function(*args),
    kept := plt.gcf() is opened and axes in opened.axes and axes.has_data(),
    plt.close(),
    plt.close(opened),
) and kept"""


def require_canvas(name: str, kept: object, new_figure: bool) -> None:
    if new_figure and kept is not False:
        message = f"`{name}` should start a new figure: two calls in one cell draw over each other."
    elif not new_figure and kept is not True:
        message = f"`{name}` should draw on the current axes, and leave them open for its caller."
    else:
        return
    raise Failure(message, code="figure.canvas", about=[name])
