"""The project's numba settings, and methods for compiled code.

numba's cache watches only the file of the function that it compiled. After editing a kernel that
another file calls, delete the `__pycache__` folders.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.extending import overload

Function = TypeVar("Function", bound=Callable[..., Any])

# Wrappers that nothing calls would add to the time that the first run spends compiling.
_KERNEL = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINED = {"error_model": "numpy", "_nrt": False, "forceinline": True, "no_cfunc_wrapper": True}


class _OptionalCache(FunctionCache):  # type: ignore[misc]
    """A full or read-only disk only costs time, where numba's own cache would raise."""

    def load_overload(self, *arguments: Any) -> Any:
        with suppress(OSError):
            return super().load_overload(*arguments)

    def save_overload(self, *arguments: Any) -> None:
        try:
            super().save_overload(*arguments)
        except OSError:
            with suppress(OSError):
                self.flush()  # the index is written first, and may now point at older code


def _cached(dispatcher: Any) -> Any:
    with suppress(RuntimeError, AttributeError):  # no folder can be written to, or NUMBA_DISABLE_JIT is set
        dispatcher._cache = _OptionalCache(dispatcher.py_func)
    return dispatcher


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. Threads run kernels side by side."""
    return cast(Function, _cached(numba.njit(**_KERNEL)(function)))


def hot_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so needs no reference counts in its loops.

    Prefer it: allocating, or calling numpy on arrays, makes a kernel several times slower to compile.
    """
    return cast(Function, _cached(numba.njit(**_KERNEL, _nrt=False)(function)))


def inlined(function: Function) -> Function:
    """A helper of hot kernels. It is pasted into each caller, so that it is not first compiled by itself."""
    return cast(Function, numba.njit(**_INLINED, inline="always")(function))


def implements(method: Callable[..., Any], owner: type) -> Callable[[Function], Function]:
    """In kernels, calls of `method` run the decorated function when their first argument is an `owner`.

    `owner` is a NamedTuple. The choice is made at compile time, so it costs nothing.
    """

    def register(function: Function) -> Function:
        def choose(first: Any, *rest: Any) -> Function | None:
            return function if getattr(first, "instance_class", None) is owner else None

        overload(method, strict=False, jit_options=dict(_INLINED))(choose)
        return function

    return register
