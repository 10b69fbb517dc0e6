"""Keeping ordinary code working, and repeatable, inside the confinement."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing.context
import multiprocessing.heap
import os
import random
from functools import cache
from typing import Any

import wrapt

SEED = 2718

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
    _multiprocessing.SemLock = _PrivateSemaphore
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    # Only a forked child inherits anonymous memory.
    contexts = multiprocessing.context._concrete_contexts  # type: ignore[attr-defined]
    contexts.update(dict.fromkeys(contexts, contexts["fork"]))
    multiprocessing.set_start_method("fork", force=True)
    # The ignored system call succeeds even on a missing file, which would fool `Path.touch`.
    os.utime = _require_existence


def _require_existence(path: Any, *times: Any, dir_fd: int | None = None, **options: Any) -> None:
    os.stat(path, dir_fd=dir_fd)


def seed_everything() -> None:
    """Make a regrade draw the same numbers, whichever generator the student picked."""
    random.seed(SEED)
    wrapt.register_post_import_hook(_seed_numpy, "numpy.random")
    wrapt.register_post_import_hook(
        lambda torch: torch.default_generator.manual_seed(SEED), "torch"
    )
    wrapt.register_post_import_hook(lambda _: numba_seeder()(SEED), "numba")


def _seed_numpy(numpy_random: Any) -> None:
    numpy_random.seed(SEED)
    numpy_random.bit_generator.randbits = random.Random(SEED).getrandbits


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
