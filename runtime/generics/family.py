"""The instances of one generic kernel, and the choice among them for a call."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from ...errors import CompileError, LaunchError
from ...outline import GenericSignature
from ..arguments.binding import Binder
from ..arguments.refusal import is_one_of
from ..kernel import Kernel, entry_of
from ..library import Library
from .inference import depth_of, request_for


class Family:
    def __init__(self, library: Library, signature: GenericSignature) -> None:
        self.library = library
        self.signature = signature
        named = [kernel for name, kernel in library.kernels.items() if is_instance_of(signature, name)]
        self.sole = named[0] if len(named) == 1 else None
        """The only instance that `instantiate` has named. It serves every call that it accepts."""
        self.latest = self.sole
        self._generics = [generic.name for generic in signature.generics]
        self._binder = Binder(signature.name, [one.name for one in signature.parameters], self._generics)
        self._deciding = len(signature.parameters) if self.sole else _count_deciding(signature)
        self.bind: Callable[..., tuple[tuple[Any, ...], object]] = self._binder.function(*self._key_parts())
        """Gives a call's values, and a key that is equal for two calls only if they get the same instance."""
        self._chosen: dict[object, Kernel] = {}

    def _key_parts(self) -> Iterator[str]:
        for index in range(len(self._generics)):
            # 1, 1.0 and True are equal, but only as numbers.
            yield f"g{index}, type(g{index})" if self.signature.generics[index].is_const else f"g{index}"
        constants = {generic.name for generic in self.signature.generics if generic.is_const}
        for index, (_, _, pattern) in enumerate(self.signature.parameters[: self._deciding]):
            if pattern.generics:
                yield f"getattr(v{index}, 'dtype', v{index}.__class__)"
            if pattern.generics & constants:
                yield f"len(getattr(v{index}, 'shape', ()))"
                if depth := depth_of(pattern):
                    yield f"getattr(v{index}, 'shape', ())[-{depth}:]"

    def choose(
        self, arguments: Sequence[Any], keywords: Mapping[str, Any]
    ) -> tuple[Kernel, tuple[Any, ...], object]:
        """The instance, the values of its parameters, and the call's key, or None if a key cannot stand for it."""
        try:
            values, key = self.bind(*arguments, **keywords)
            if kernel := self._chosen.get(key):
                return kernel, values, key
        except TypeError:
            values, key = self._binder.values(arguments, keywords), None
        if self.sole and all(keywords.get(name) is None for name in self._generics):
            kernel = self._sole_or_inferred(self.sole, values)
        else:
            kernel = self.library.instance(request_for(self.signature, values, keywords))
        if key is None or not self._is_told_by_key(values, keywords):
            return kernel, values, None
        self._chosen[key] = kernel
        return kernel, values, key

    def named(self, keywords: Mapping[str, Any]) -> Kernel | None:
        """The instance for generics alone. None if there are other keywords."""
        if keywords.keys() - self._generics:
            return None
        if self.sole and not keywords:
            return self.sole
        return self.library.instance(request_for(self.signature, (), keywords))

    def _sole_or_inferred(self, sole: Kernel, values: tuple[Any, ...]) -> Kernel:
        try:
            entry_of(sole).marshaller.marshal(values, None)
        except LaunchError as refusal:
            try:
                inferred = self.library.instance(request_for(self.signature, values, {}))
            except (LaunchError, CompileError) as error:
                if isinstance(error, CompileError):
                    refusal.add_note(str(error))
                raise refusal from None
            # The fault may be of a kind that the key does not show.
            entry_of(inferred).marshaller.marshal(values, None)
            return inferred
        return sole

    def _is_told_by_key(self, values: Sequence[Any], keywords: Mapping[str, Any]) -> bool:
        deciding = values[: self._deciding]
        for parameter, value in zip(self.signature.parameters, deciding, strict=False):
            is_plain = value is None or is_one_of(value, int, float, str)
            if parameter.pattern.generics and not (
                is_plain or (hasattr(value, "dtype") and hasattr(value, "shape"))
            ):
                return False
        if len(deciding) < len(values):
            try:
                request_for(self.signature, deciding, keywords)
            except LaunchError:
                return False
        return True


def _count_deciding(signature: GenericSignature) -> int:
    """How many of the first parameters usually show all the generics that any does."""
    unknown = {name for parameter in signature.parameters for name in parameter.pattern.generics}
    for count, (_, _, pattern) in enumerate(signature.parameters):
        if not unknown:
            return count
        if pattern.kind in ("pointer", "tensor"):
            unknown -= pattern.generics
    return len(signature.parameters)


def is_instance_of(signature: GenericSignature, name: str) -> bool:
    return name.startswith(f"{signature.name}::<")
