"""Keeping ordinary code working, and repeatable, inside the confinement."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing.context
import multiprocessing.heap
import os
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

import wrapt

SEED = 2718
unseeded: list[str] = []  # The libraries whose generators could not be seeded.

_SystemSemaphore: Any = _multiprocessing.SemLock
_semaphore_memory: list[mmap.mmap] = []


class _PrivateSemaphore:
    """A semaphore in anonymous memory, since /dev/shm is shared with everyone else."""

    SEM_VALUE_MAX = _SystemSemaphore.SEM_VALUE_MAX

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        _semaphore_memory.append(memory := mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), 1, value)
        return _SystemSemaphore._rebuild(address, kind, maxvalue, None)


def adapt_to_confinement() -> None:
    with suppress(AttributeError):  # Without these, a pool is refused, and goes to a marker.
        _keep_pools_private()
    multiprocessing.set_start_method("fork", force=True)
    # The ignored system call succeeds even on a missing file, which would fool `Path.touch`.
    os.utime = _require_existence


def _keep_pools_private() -> None:
    # Only a forked child inherits anonymous memory.
    contexts = multiprocessing.context._concrete_contexts  # type: ignore[attr-defined]
    contexts.update(dict.fromkeys(contexts, contexts["fork"]))
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    if hasattr(_SystemSemaphore, "_rebuild"):
        _multiprocessing.SemLock = _PrivateSemaphore


def _require_existence(path: Any, *times: Any, dir_fd: int | None = None, **options: Any) -> None:
    os.stat(path, dir_fd=dir_fd)


def seed_everything() -> None:
    """Make a regrade draw the same numbers, whichever generator the student picked."""
    random.seed(SEED)
    for name, seed in _SEEDERS.items():
        wrapt.register_post_import_hook(partial(_seed_or_own_up, seed), name)


def _seed_or_own_up(seed: Callable[[Any], object], module: Any) -> None:
    try:
        seed(module)
    except Exception:  # It must not fail the import.
        unseeded.append(module.__name__)


def keep_draws_across_forks() -> None:
    """Python and numba would give the next child fresh, unrepeatable numbers."""
    state, parent = random.getstate(), os.getpid()

    def restore() -> None:
        if os.getppid() == parent:  # A student's own workers must differ, as they would at home.
            random.setstate(state)
            if numba := sys.modules.get("numba"):
                _seed_or_own_up(_SEEDERS["numba"], numba)

    os.register_at_fork(after_in_child=restore)


def _seed_numpy(numpy_random: Any) -> None:
    numpy_random.seed(SEED)
    # Nothing public sets where a generator with no seed finds one, so see that this does.
    numpy_random.bit_generator.randbits = (source := random.Random(SEED)).getrandbits
    first = numpy_random.SeedSequence().entropy
    source.seed(SEED)
    if numpy_random.SeedSequence().entropy != first:
        raise RuntimeError("NumPy takes its entropy from elsewhere")
    source.seed(SEED)


@cache
def numba_seeder() -> Any:
    """Numba's generators can be seeded from compiled code only."""
    import numba
    import numpy as np

    @numba.njit("void(int64)")
    def seed(value: int) -> None:
        random.seed(value)
        np.random.seed(value)

    return seed


_SEEDERS: dict[str, Callable[[Any], object]] = {
    "numpy.random": _seed_numpy,
    "torch": lambda torch: torch.default_generator.manual_seed(SEED),
    "numba": lambda _: numba_seeder()(SEED),
}
