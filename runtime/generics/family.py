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
        self.bind: Callable[..., tuple[tuple[Any, ...], object]] = self._binder.function(*self._key_parts())
        """Gives a call's values, and a key that is equal for two calls only if they get the same instance."""
        self._chosen: dict[object, Kernel] = {}

    def _key_parts(self) -> Iterator[str]:
        for index in range(len(self._generics)):
            yield f"g{index}, type(g{index})"
        constants = {generic.name for generic in self.signature.generics if generic.is_const}
        for index, (_, _, pattern) in enumerate(self.signature.parameters):
            if pattern.generics:
                yield f"getattr(v{index}, 'dtype', type(v{index}))"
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
        if key is None or not self._is_told_by_key(values):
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

    def _is_told_by_key(self, values: Sequence[Any]) -> bool:
        return all(
            value is None
            or is_one_of(value, int, float, str)
            or (hasattr(value, "dtype") and hasattr(value, "shape"))
            for parameter, value in zip(self.signature.parameters, values, strict=True)
            if parameter.pattern.generics
        )


def is_instance_of(signature: GenericSignature, name: str) -> bool:
    return name.startswith(f"{signature.name}::<")
