"""Asks PyTorch, in one call, whether tensors are laid out as some earlier ones were.

Reading their attributes one by one takes several times as long. The class that does it is private to `torch.compile`,
so it is tried out first, and nothing depends on its being there.
"""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Sequence
from typing import Any

Guard = Callable[..., bool]


def guard_for(tensors: Sequence[Any]) -> Guard:
    """It accepts only tensors of the same class, device, dtype, shape and strides, and not always those."""
    return _guard(tensors) if _can_be_trusted() else lambda *tensors: False


def _guard(tensors: Sequence[Any]) -> Guard:
    guards = sys.modules["torch"]._C._dynamo.guards
    return guards.TensorGuards(*tensors, dynamic_dims_sizes=None, dynamic_dims_strides=None).check


@functools.cache
def _can_be_trusted() -> bool:
    torch = sys.modules["torch"]
    try:
        one = torch.empty(2, 2, dtype=torch.float32, device="cpu")
        unlike = (one.t(), one[:1], one.view(torch.int32), one._neg_view(), one.to("meta"))
        guard = _guard([one])
        return guard(one) is True and not any(map(guard, unlike))
    except (AttributeError, RuntimeError, TypeError):
        return False
