"""Joins a forward operator to its backward one, by the names of their inputs and outputs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from ...errors import LaunchError
from ..arguments.arrays import is_tensor
from .launcher import Launcher


class Gradients:
    """The *values* of a call are the forward operator's inputs, then its outputs."""

    def __init__(self, forward: Launcher, backward: Launcher, call: Callable[..., Sequence[Any]]) -> None:
        """`call` runs `backward`, and gives all its outputs."""
        self._forward = forward
        self._call = call
        values = [*forward.inputs, *forward.outputs]
        incoming = [f"d_{name}" for name in forward.outputs]
        outgoing = [f"d_{name}" for name in forward.inputs]
        parameters = backward.signature.parameters
        for name, parameter in parameters.items():
            if name not in (*values, *incoming) and parameter.default is parameter.empty:
                known = ", ".join([*values, *incoming])
                raise LaunchError(
                    f"`{backward.name}` takes `{name}`, and `{forward.name}` can give only {known}"
                )
        for found, names, verb in ((parameters, incoming, "takes"), (backward.outputs, outgoing, "gives")):
            if not set(found) & set(names):
                raise LaunchError(
                    f"`{backward.name}` {verb} no gradient: expected some of {', '.join(names)}"
                )
        self._kept = [(name, values.index(name)) for name in parameters if name in values]
        self._incoming = [(name, index) for index, name in enumerate(incoming) if name in parameters]
        self._constant = [index for index, name in enumerate(incoming) if name not in parameters]
        self._outgoing = [
            backward.outputs.index(name) if name in backward.outputs else None for name in outgoing
        ]

    def keep(self, context: Any, inputs: Sequence[Any], outputs: Sequence[Any]) -> None:
        values = (*inputs, *outputs)
        tensors: dict[str, Any] = {}
        context.others = others = dict[str, Any]()
        for name, index in self._kept:
            (tensors if is_tensor(values[index]) else others)[name] = values[index]
        context.saved_names = tuple(tensors)
        context.save_for_backward(*tensors.values())
        if self._constant:
            context.mark_non_differentiable(*[outputs[index] for index in self._constant])
        # Else each output that has no gradient would cost a tensor of zeros.
        if len(self._incoming) == 1:
            context.set_materialize_grads(False)

    def compute(self, context: Any, *gradients: Any) -> tuple[Any, ...]:
        """Autograd sums a gradient that has more axes than its input, and converts it to the input's dtype."""
        given = dict(zip(context.saved_names, context.saved_tensors, strict=True), **context.others)
        for name, index in self._incoming:
            if gradients[index] is None:
                return (None,) * len(self._outgoing)
            given[name] = gradients[index]
        for name, index, is_needed in zip(
            self._forward.inputs, self._outgoing, context.needs_input_grad, strict=False
        ):
            if is_needed and index is None:
                raise LaunchError(
                    f"`{self._forward.name}`: `{name}` needs a gradient, and `backward` gives no `d_{name}`"
                )
        results = self._call(**given)
        return tuple([None if index is None else results[index] for index in self._outgoing])
