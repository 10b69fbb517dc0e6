import matplotlib.pyplot as plt
import pytest

from autograder.checks.figures import capture


@pytest.fixture
def empty_record():
    plt.switch_backend("agg")
    capture.watch()
    capture.forget(0)
    yield
    capture.forget(0)
    plt.close("all")
