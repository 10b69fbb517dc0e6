"""The kernel that the checks run in."""

import sys
from typing import Any


def running_shell() -> Any:
    """IPython's shell, or None. Asking does not import IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
