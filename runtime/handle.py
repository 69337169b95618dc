"""What `copy` and `pickle` make of an object that stands for something in this process."""

from __future__ import annotations

from typing import Any, Self


class Handle:
    """Like a function, it is its own copy. A second object would release the same resource, or outlive it."""

    __slots__ = ()

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        name = type(self).__name__
        raise TypeError(
            f"an xmir.{name} belongs to its process, and cannot be pickled; xmir.save stores kernels"
        )
