"""What several assignments ask of a table that they have students load."""

import pandas as pd

from autograder import judge


def check_default_index(table: object, name: str) -> None:
    """Comparing two tables goes by position, and so overlooks the index."""
    numbered = isinstance(table, pd.DataFrame) and table.index.equals(pd.RangeIndex(len(table)))
    judge.holds(numbered, f"`{name}` should keep the default index: 0, 1, 2, …")
