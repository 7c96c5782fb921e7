"""How kernels are compiled and cached, and the two machine instructions that Numba lacks."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, event
from numba.extending import intrinsic

from ufim.model import tolerances

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels never allocate, so they need no reference counts: those cost more than a small node's arithmetic.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
}
_INTERNAL: dict[str, Any] = {"no_cpython_wrapper": True}

# An unsigned index spares the test for a negative one. Mixing the two kinds in arithmetic would give a float.
signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]
unsigned: Callable[[Any], int] = np.uint64  # type: ignore[assignment]

_SOURCES = [*sorted(Path(__file__).parent.glob("*.py")), Path(tolerances.__file__)]
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]


def entry(function: Function) -> Function:
    """A kernel that Python calls. It is cached on disk."""
    function.__qualname__ += f"_{_DIGEST}"  # Numba's cache would miss a change in another file
    return cast(Function, njit(cache=True, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """A kernel that only other kernels call."""
    return cast(Function, njit(**_INTERNAL, **_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A kernel that runs too often for its arguments to be copied at each call."""
    return cast(Function, njit(forceinline=True, **_INTERNAL, **_OPTIONS)(function))


class _Compilations(event.Listener):
    running = 0

    def on_start(self, started: event.Event) -> None:
        self.running += 1

    def on_end(self, ended: event.Event) -> None:
        self.running -= 1


_compilations = _Compilations()
event.register("numba:compile", _compilations)


def is_compiling() -> bool:
    return _compilations.running > 0


_instruction: Callable[[Any], Callable[[Any, int], int]] = intrinsic


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])


@_instruction
def take_ticket(typing: Any, counters: Any, index: Any) -> Any:
    """Add one to a counter that threads share, and return its old value."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.atomic_rmw("add", _address(context, builder, signature, args), ir.IntType(64)(1), "monotonic")

    return types.int64(counters, types.int64), generate


@_instruction
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start loading an element that will soon be read."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer, word = cgutils.voidptr_t, cgutils.int32_t
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        instruction = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        address = builder.bitcast(_address(context, builder, signature, args), pointer)
        builder.call(instruction, [address, word(0), word(3), word(1)])  # to read, into every cache, as data

    return types.void(array, types.int64), generate
