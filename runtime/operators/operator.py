"""A launcher as a custom operator of PyTorch's.

PyTorch's dispatcher costs a Python operator several times what its launch does. So a call goes through it only if
something could tell the difference: a compiler, a tracer, a mode, a transform, or a subclass of `Tensor`.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterable, Sequence
from typing import Any

from ...errors import LaunchError
from .gradients import Gradients
from .launcher import Launcher

torch: Any = importlib.import_module("torch")
_CustomOpDef: Any = torch.library.CustomOpDef

_PLAIN_TENSORS = (torch.Tensor, torch.nn.Parameter)
_count_dispatch_modes = torch._C._len_torch_dispatch_stack
_has_function_mode = torch._C._is_torch_function_mode_enabled
_has_transform = torch._C._are_functorch_transforms_active
_is_tracing = torch._C._is_tracing
_records_gradients = torch.is_grad_enabled
_forward_mode = torch.autograd.forward_ad


class Operator(_CustomOpDef):
    """To PyTorch its outputs are the visible ones, and then those that are saved."""

    def __init__(self, launcher: Launcher, visible_count: int, backward: object) -> None:
        namespace, _, name = launcher.name.partition("::")
        if not (namespace.isidentifier() and name.isidentifier()):
            raise LaunchError(f"expected an operator's name to be like 'mylib::f', got {launcher.name!r}")
        self._launcher = launcher
        self._visible_count = visible_count
        self._output_count = len(launcher.outputs)
        self._function: Any = None
        self.__doc__ = launcher.plan.__doc__

        def run(*arguments: Any) -> Any:
            return _packed(launcher.run(launcher.bind(*arguments)))

        def allocate(*arguments: Any) -> Any:
            return _packed(launcher.allocate(arguments))

        super().__init__(namespace, name, _schema_of(launcher), run)  # pyright: ignore[reportUnknownMemberType]
        self.register_kernel(None, run)
        self.register_fake(allocate)
        if backward is not None:
            self._differentiate_by(backward)
        self._may_bypass = True

    def _differentiate_by(self, backward: object) -> None:
        launcher = self._launcher
        if not isinstance(backward, Operator):
            raise TypeError(
                f"expected `backward` to be an operator that xmir.torch_op made, got {backward!r}"
            )
        if launcher.mutates:
            raise LaunchError(
                f"`{launcher.name}`: an operator that mutates its inputs cannot have a `backward`"
            )
        gradients = Gradients(launcher, backward._launcher, backward._all_outputs)

        def keep(ctx: Any, inputs: Sequence[Any], output: Any) -> None:
            gradients.keep(ctx, inputs, self._unpacked(output))

        def forward(context: Any, *values: Any) -> tuple[Any, ...]:
            outputs = launcher.run(values)
            gradients.keep(context, values, outputs)
            return tuple(outputs)

        self.register_autograd(gradients.compute, setup_context=keep)
        methods = {"forward": staticmethod(forward), "backward": staticmethod(gradients.compute)}
        self._function = type(self._name, (torch.autograd.Function,), methods)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        outputs = self._all_outputs(*arguments, **keywords)
        return outputs[0] if self._visible_count == 1 else _packed(outputs[: self._visible_count])

    def _all_outputs(self, /, *arguments: Any, **keywords: Any) -> Sequence[Any]:
        if _forward_mode._current_level >= 0:
            self._refuse_tangents((*arguments, *keywords.values()))
        if not torch.compiler.is_compiling() and self._may_bypass and not _is_watched():
            values = self._launcher.bind(*arguments, **keywords)
            needs_gradient = False
            for value in values:
                if type(value) in _PLAIN_TENSORS and not (value.is_meta or value.is_neg()):
                    needs_gradient = needs_gradient or value.requires_grad
                elif type(value) not in (int, float, bool):
                    break
            else:
                if not (needs_gradient and _records_gradients()):
                    return self._launcher.run(values)
                if self._function:
                    return self._function.apply(*values)
        if self._launcher.mutates:
            self._refuse_unseen_writes(self._launcher.bind(*arguments, **keywords))
        return self._unpacked(self._opoverload(*arguments, **keywords))

    def _refuse_unseen_writes(self, values: Sequence[Any]) -> None:
        """The dispatcher turns gradients off, so the launch itself would not refuse."""
        launcher = self._launcher
        for name, value in zip(launcher.inputs, values, strict=True):
            if name in launcher.mutates and _records_gradients() and getattr(value, "requires_grad", False):
                raise LaunchError(
                    f"`{launcher.name}`: `{name}` requires gradients, and autograd would not see the write; detach it"
                )

    def _refuse_tangents(self, values: Iterable[Any]) -> None:
        """PyTorch would take the outputs' tangents to be zero."""
        for value in values:
            if isinstance(value, torch.Tensor) and _forward_mode.unpack_dual(value).tangent is not None:
                raise LaunchError(f"`{self._launcher.name}` has no derivative in forward mode")

    def __deepcopy__(self, memo: object) -> Operator:
        """As a function is, so that a model which holds it can be copied."""
        return self

    def _unpacked(self, result: Any) -> Sequence[Any]:
        return (result,) if self._output_count == 1 else result or ()

    # Only the dispatcher knows of the rules that a user adds.

    def register_kernel(self, *arguments: Any, **keywords: Any) -> Any:
        self._may_bypass = False
        return _CustomOpDef.register_kernel(self, *arguments, **keywords)

    def register_autograd(self, *arguments: Any, **keywords: Any) -> Any:
        self._may_bypass = False
        return _CustomOpDef.register_autograd(self, *arguments, **keywords)

    def register_autocast(self, *arguments: Any, **keywords: Any) -> Any:
        self._may_bypass = False
        return _CustomOpDef.register_autocast(self, *arguments, **keywords)


def _is_watched() -> bool:
    return _count_dispatch_modes() or _has_function_mode() or _has_transform() or _is_tracing()


def _packed(outputs: Sequence[Any]) -> Any:
    return outputs[0] if len(outputs) == 1 else tuple(outputs) or None


def _schema_of(launcher: Launcher) -> str:
    def prototype() -> None: ...

    tensors: Any = (torch.Tensor,) * len(launcher.outputs)
    result = tuple[tensors] if len(tensors) > 1 else _packed(tensors)
    vars(prototype)["__signature__"] = launcher.signature.replace(return_annotation=result)
    try:
        return torch.library.infer_schema(prototype, mutates_args=launcher.mutates)
    except ValueError as error:
        raise LaunchError(f"`{launcher.name}`: {error}") from None
