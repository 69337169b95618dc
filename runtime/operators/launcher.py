"""What an operator does with real tensors: it asks the user's function for the outputs and the shape, and launches."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...errors import LaunchError
from ..arguments.binding import Binder
from ..arguments.pointers import is_writable
from ..arguments.refusal import is_one_of
from ..generics.kernel import GenericKernel
from ..kernel import Kernel, entry_of
from ..tuning.configs import Names, Shape, launch_in
from ..tuning.tuned import TunedKernel, launch_of


class Launcher:
    def __init__(
        self,
        name: str,
        kernel: Kernel | TunedKernel,
        plan: Callable[..., Mapping[str, Any]],
        outputs: Sequence[str],
        mutates: Sequence[str],
    ) -> None:
        if not is_one_of(kernel, Kernel, TunedKernel):
            raise TypeError(f"expected a kernel for `{name}`, such as `kernels.f`, got {kernel!r}")
        self.name = name
        self.plan = plan
        self.outputs = outputs
        self.mutates = mutates
        self.signature = inspect.signature(plan, eval_str=True)
        self.inputs = list(self.signature.parameters)
        self._tuned = kernel if isinstance(kernel, TunedKernel) else None
        self._kernel = kernel.kernel if isinstance(kernel, TunedKernel) else kernel
        names = Names.of(self._kernel)
        self._require_consistent(names)
        self.bind = Binder(name, self.inputs).function()
        """From a call to the values of all inputs."""
        self.bind.__defaults__, self.bind.__qualname__ = plan.__defaults__, plan.__name__
        own = {*names.parameters, *names.generics}
        self._passed = [(name, index) for index, name in enumerate(self.inputs) if name in own]
        self._shape_names = [None if name in own else name for name in Shape._fields]
        self._slices = [
            name for name in _slices_of(self._kernel) if name in self.inputs and name not in mutates
        ]
        self._is_on_gpu = self._kernel.device.startswith("cuda")
        self._are_writes_checked = False

    def _require_consistent(self, names: Names) -> None:
        for parameter in self.signature.parameters.values():
            if parameter.kind is not parameter.POSITIONAL_OR_KEYWORD:
                raise LaunchError(
                    f"`{self.name}`: `{parameter.name}` must be a plain parameter, with no `*` or `/`"
                )
        names.require_known(self.outputs, f"an output of `{self.name}`")
        if both := set(self.outputs) & set(self.inputs):
            raise LaunchError(
                f"`{self.name}`: `{min(both)}` is an input, so it belongs in `mutates`, not in the outputs"
            )

    def allocate(self, values: Sequence[Any]) -> list[Any]:
        """The outputs alone, which is all that tracing needs."""
        return self._outputs_in(self.plan(*values))

    def _outputs_in(self, planned: Mapping[str, Any]) -> list[Any]:
        try:
            return [planned[name] for name in self.outputs]
        except (KeyError, TypeError):
            raise LaunchError(
                f"`{self.name}`: expected its function to return a dictionary with {', '.join(self.outputs)}"
            ) from None

    def run(self, values: Sequence[Any]) -> list[Any]:
        planned = self.plan(*values)
        outputs = self._outputs_in(planned)
        given = {name: values[index] for name, index in self._passed}
        given.update(planned)
        for name in self._slices:
            if hasattr(given[name], "contiguous"):
                given[name] = given[name].contiguous()
        shape = [given.pop(name, None) if name else None for name in self._shape_names]
        launch = launch_of(self._tuned, tuple(shape)) if self._tuned else launch_in(self._kernel, *shape)
        # PyTorch orders a GPU's work by stream, so nothing need wait. Its CPU operators are finished on return.
        if self._is_on_gpu:
            launch.enqueue(**given)
        else:
            launch(**given)
        if not self._are_writes_checked:
            self._require_declared_writes()
        return outputs

    def _require_declared_writes(self) -> None:
        """`torch.compile` would reorder or drop a write that it does not know of. Only an instance can show one."""
        entry = entry_of(self._kernel)
        for parameter in entry.signature.parameters:
            is_read_only = parameter.name in self.inputs and parameter.name not in self.mutates
            if is_read_only and is_writable(
                entry.types, entry.types[parameter.type], parameter.reaches_atomic_write
            ):
                raise LaunchError(
                    f"`{self.name}`: its kernel may write `{parameter.name}`, so name that in `mutates`"
                )
        self._are_writes_checked = True


def _slices_of(kernel: Kernel) -> list[str]:
    """The parameters that take only a contiguous array."""
    if isinstance(kernel, GenericKernel):
        # This may miss a `DisjointSlice`, which is written, and so is never copied anyway.
        parameters = GenericKernel.signature_of(kernel).parameters
        return [one.name for one in parameters if one.pattern.kind == "pointer"]
    entry = entry_of(kernel)
    return [one.name for one in entry.signature.parameters if entry.types[one.type].kind in ("ref", "ptr")]
