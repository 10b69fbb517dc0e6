"""No reply can crash, hang or run code in the judge, and honest values arrive whole."""

import pickle
from contextlib import suppress

import msgpack
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder import inert
from autograder.checks.compare import difference
from autograder.checks.forms import Options
from autograder.checks.slips import wrong_value
from autograder.wire import messages, values

EXPECTED = [
    1.5,
    "text",
    [1, 2],
    (1, "a"),
    {"a": 1},
    {1, 2},
    np.eye(2),
    pd.Series([1.0, 2.0], ["a", "b"]),
    pd.DataFrame({"a": [1.0, 2.0], "b": ["x", "y"]}),
]
TAGS = [
    "tuple",
    "set",
    "dict",
    "integer",
    "complex",
    "array",
    "objects",
    "series",
    "frame",
    "handle",
    "<f8",
    "|O",
    "a",
    "b",
]
KEYS = [
    "output_type",
    "stream",
    "error",
    "display_data",
    "data",
    "text",
    "traceback",
    "text/html",
    "image/png",
]

leaves = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["a", "b", ""])
numeric_arrays = arrays.arrays(
    st.sampled_from(["?", "u1", "i8", "f4", "f8", "c16"]),
    arrays.array_shapes(min_dims=0, min_side=0, max_side=2),
)
columns = st.lists(leaves, min_size=2, max_size=2)
labels = st.lists(st.sampled_from(["a", "b", 0, 1]), min_size=2, max_size=2)
tables = st.builds(pd.Series, columns, labels) | st.builds(
    lambda a, b, names: pd.DataFrame({0: a, 1: b}).set_axis(names, axis=1), columns, columns, labels
)
data = st.recursive(
    leaves | numeric_arrays | tables,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(leaves, inner, max_size=2)
    ),
    max_leaves=6,
)


def trees(words):
    atoms = st.none() | st.integers(-2, 2**62) | st.floats() | st.binary(max_size=16)
    return st.recursive(
        atoms | st.sampled_from(words),
        lambda inner: (
            st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(words), inner, max_size=3)
        ),
    )


def refuse(*_):
    raise messages.WireError("not data")


def send(value):
    return messages.pack({"value": values.encode(value, refuse)})


def receive(packed):
    return values.decode(messages.unpack(packed).get("value"), refuse)


def judge_in_every_way(value):
    loose = Options(flat=True, up_to_sign=True, any_order=True, extra_columns=True)
    for expected in EXPECTED:
        for options in (Options(), loose):
            if difference(value, expected, options):
                assert "got:" in str(wrong_value("It", value, expected, options))


@given(data)
def test_values_arrive_unchanged(value):
    assert send(receive(send(value))) == send(receive(send(receive(send(value)))))
    assert type(receive(send(value))) is type(value)


@settings(max_examples=200)
@given(data)
def test_any_value_can_be_compared_and_shown(value):
    judge_in_every_way(receive(send(value)))


@given(st.binary(max_size=60) | trees(TAGS).map(lambda tree: msgpack.packb({"value": tree})))
def test_any_bytes_give_data_or_a_refusal(packed):
    with suppress(messages.WireError):
        judge_in_every_way(receive(packed))


@given(st.sampled_from(EXPECTED), st.integers(0), st.integers(0, 255))
def test_a_corrupted_reply_gives_data_or_a_refusal(value, position, byte):
    packed = bytearray(send(value))
    packed[position % len(packed)] = byte
    with suppress(messages.WireError):
        judge_in_every_way(receive(bytes(packed)))


@given(st.lists(trees(KEYS), max_size=3))
def test_any_outputs_can_be_made_inert(outputs):
    assert len(inert.outputs(outputs)) <= len(outputs)


def test_a_table_keeps_its_labels_and_missing_values():
    frame = pd.DataFrame(
        {"code": ["01", None], "n": pd.array([1, None])}, index=[("a", 1), ("b", 2)]
    )
    expected = pd.DataFrame({"code": ["01", np.nan], "n": [1, np.nan]}, index=frame.index)
    assert difference(receive(send(frame)), expected, Options()) is None


BOMBS = {
    "pickle": pickle.dumps(print),
    "object_dtype": msgpack.packb({"value": {"array": ["|O", [1], b"12345678"]}}),
    "huge_empty_array": msgpack.packb({"value": {"array": ["<f8", [0, 10**17], b""]}}),
    "huge_integer": msgpack.packb({"value": {"integer": b"x" * 10**6}}),
    "deep": b"\x81\xa5value" + b"\x91" * 500 + b"\x00",
    "very_deep": b"\x81\xa5value" + b"\x91" * 10**6,
    "claims_a_billion_items": b"\x81\xa5value\xdd\x3b\x9a\xca\x00",
    "millions_of_items": msgpack.packb({"value": [[0] * 10**6] * 3}),
    "many_keys": msgpack.packb({"value": {"set": list(range(10**5))}}),
}


@pytest.mark.parametrize("name", BOMBS)
def test_replies_past_a_limit_are_refused(name):
    with pytest.raises(messages.WireError):
        receive(BOMBS[name])
