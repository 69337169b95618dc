"""The decorator that makes an operator."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..kernel import Kernel
from ..tuning.tuned import TunedKernel
from .launcher import Launcher


def torch_op(
    name: str,
    kernel: Kernel | TunedKernel,
    *,
    outputs: str | Sequence[str] = (),
    saved: str | Sequence[str] = (),
    mutates: str | Sequence[str] = (),
    backward: Any = None,
) -> Callable[[Callable[..., Mapping[str, Any]]], Any]:
    """Makes the PyTorch operator `name`, as in `"mylib::f"`, from a kernel and the function that this decorates.

    That function's annotated parameters are the operator's, and go to the kernel's parameters of the same names. It
    returns a dictionary: the kernel's other arguments, new tensors among them, and `grid` and `block`, or `forall`.
    The operator returns the tensors that `outputs` names. It keeps those in `saved` for `backward`, and may write the
    inputs in `mutates`.

    `backward` is another such operator. By name, it takes any inputs and outputs of this one, and `d_y` for the
    gradient of an output `y`. Its output `d_x` is the gradient of the input `x`.
    """

    def define(plan: Callable[..., Mapping[str, Any]]) -> Any:
        from .operator import Operator

        launcher = Launcher(name, kernel, plan, (*_names(outputs), *_names(saved)), _names(mutates))
        return Operator(launcher, len(_names(outputs)), backward)

    return define


def _names(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
