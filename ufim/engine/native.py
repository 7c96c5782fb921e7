"""Compiling kernels, and caching their machine code. This is the only file that imports Numba.

It leans on Numba's cache classes and code generator, which are private: pyproject.toml bounds the version.
"""

import hashlib
import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import caching, cgutils, event
from numba.extending import intrinsic, overload

from ufim.engine import jit
from ufim.model import tolerances

# Kernels never allocate, so they need no reference counts (`_nrt`): those cost more than a small node's arithmetic.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "no_cfunc_wrapper": True,
    "_nrt": False,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
}
_CONFIG: Any = numba.config

# Numba's cache would miss a change in another file, or in the checking of bounds, so both go into its file names.
_SOURCES = [*sorted(Path(__file__).parent.glob("*.py")), Path(tolerances.__file__)]
_DIGEST = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]
_VERSION = _DIGEST + "_checked" * bool(_CONFIG.BOUNDSCHECK)

_dispatchers: dict[Callable[..., Any], Any] = {}
_lock = threading.Lock()


def compiled(function: Callable[..., Any]) -> Any:
    """An entry kernel as Numba runs it. Its first call loads it from the cache, or compiles it."""
    if _CONFIG.DISABLE_JIT:
        return function
    with _lock:
        while jit.KERNELS:
            marked, is_inlined = jit.KERNELS.pop()
            _implement(marked, inspect.unwrap(marked), is_inlined)
        if function not in _dispatchers:
            function.__qualname__ += f"_{_VERSION}"
            dispatcher: Any = numba.njit(**_OPTIONS)(function)
            with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
                dispatcher._cache = _Cache(function)
            _dispatchers[function] = dispatcher
        return _dispatchers[function]


def is_cached(entry: Callable[..., Any]) -> bool:
    """Whether an entry kernel can run without being compiled first."""
    cache = getattr(compiled(inspect.unwrap(entry)), "_cache", None)
    return isinstance(cache, _Cache) and cache.has_code()


def is_compiling() -> bool:
    return _compilations.running > 0


def thread_count() -> int:
    """The cores that this process may use, unless NUMBA_NUM_THREADS says otherwise."""
    return int(_CONFIG.NUMBA_NUM_THREADS)


class _Cache(caching.FunctionCache):
    """Numba's cache, except that a damaged file or a full disk costs only a compilation.

    Unpickling a damaged file can raise nearly any exception.
    """

    def has_code(self) -> bool:
        with suppress(Exception):
            return bool(self._cache_file._load_index())
        return False

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba's own method first imports all that compiling needs, which takes longer than the loading.
        try:
            return self._load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


class _Compilations(event.Listener):
    """Counts the compilations that are under way."""

    running = 0

    def on_start(self, started: event.Event) -> None:
        self.running += 1

    def on_end(self, ended: event.Event) -> None:
        self.running -= 1


def _implement(name: Callable[..., Any], body: Callable[..., Any], is_inlined: bool = True) -> None:
    """Where a kernel calls `name`, compile a call of `body`."""
    options: Any = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": is_inlined}
    overload(name, jit_options=options, strict=False)(lambda *arguments: body)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """The address of `array[index]`, for the arguments (array, index)."""
    return builder.gep(context.make_array(signature.args[0])(context, builder, args[0]).data, [args[1]])


_instruction: Callable[[Any], Any] = intrinsic


@_instruction
def _fetch_and_add(typing: Any, counters: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        one = context.get_constant(types.int64, 1)
        return builder.atomic_rmw("add", _address(context, builder, signature, args), one, "monotonic")

    return types.int64(counters, types.int64), generate


@_instruction
def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        pointer, word = cgutils.voidptr_t, cgutils.int32_t
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        instruction = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        address = builder.bitcast(_address(context, builder, signature, args), pointer)
        builder.call(instruction, [address, word(0), word(3), word(1)])  # to read, into every cache, as data

    return types.void(array, types.int64), generate


_implement(jit.signed, lambda number: np.int64(number))
_implement(jit.unsigned, lambda number: np.uint64(number))
_implement(jit.fetch_and_add, lambda counters, index: _fetch_and_add(counters, index))
_implement(jit.prefetch, lambda array, index: _prefetch(array, index))

_compilations = _Compilations()
event.register("numba:compile", _compilations)
