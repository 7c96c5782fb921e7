"""Marking functions as kernels, which can run either as plain Python or compiled by Numba.

This file does not import Numba, so a small question never waits for it. `native.py` does the compiling.
"""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

from ufim.model.arrays import Ints

Function = TypeVar("Function", bound=Callable[..., Any])

INTERPRETED = ContextVar("interpreted", default=False)
"""Whether entry kernels run as plain Python. A `WorkerPool` sets it for one piece of work."""

KERNELS: list[tuple[Callable[..., Any], bool]] = []
"""Every kernel, and whether it is inlined."""

_counter_lock = threading.Lock()


def kernel(function: Function) -> Function:
    """A kernel that other kernels call. Called from Python, it is never compiled."""
    KERNELS.append((function, False))
    return function


def inlined(function: Function) -> Function:
    """A kernel that runs too often for its arguments to be copied at each call."""
    KERNELS.append((function, True))
    return function


def entry(function: Function) -> Function:
    """A kernel that Python calls, with positional arguments. Its machine code is cached on disk."""

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if INTERPRETED.get():
            return function(*arguments)
        from ufim.engine.native import compiled

        return compiled(function)(*arguments)

    return cast(Function, kernel(call))


# The four functions below have machine versions in native.py.


def signed(number: Any) -> int:
    """The number as an int64."""
    return int(number)


def unsigned(number: Any) -> int:
    """The number as a uint64. As an index, it spares compiled code the test for a negative one.

    Compiled arithmetic that mixes signed and unsigned numbers gives a float, so convert one side first.
    """
    return int(number)


def fetch_and_add(counters: Ints, index: int) -> int:
    """Add one to a counter that threads share, and return its old value."""
    with _counter_lock:
        counters[index] += 1
        return int(counters[index]) - 1


def prefetch(array: Any, index: int) -> None:
    """Have the processor start loading an element that will soon be read. The index may be out of bounds."""
