"""Tells a kernel's generics from the arguments of a call, by laying each over its parameter's pattern.

The first argument that shows a generic decides it. Nothing is checked here: the instance refuses, by name, an
argument that disagrees. A number of Python's has no width, so it shows nothing.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import LaunchError
from ...outline import GenericSignature, Pattern
from ..arguments.arrays import Array, as_view
from ..arguments.refusal import Refusal, is_one_of
from ..arguments.values import fields_by_name, items_of
from .spelling import spell, type_of_dtype


def request_for(signature: GenericSignature, values: Sequence[Any], keywords: Mapping[str, Any]) -> str:
    """The instance as Rust spells it. `values` are those of the first parameters."""
    inference = _Inference()
    for generic in signature.generics:
        try:
            if (given := keywords.get(generic.name)) is not None:
                inference.known[generic.name] = spell(generic, given)
        except Refusal as refusal:
            raise LaunchError(f"`{signature.name}`, generic `{generic.name}`: {refusal.reason}") from None
    for parameter, value in zip(signature.parameters, values, strict=False):
        try:
            inference.of_value(parameter.pattern, value)
        except (Refusal, RuntimeError) as refusal:
            raise LaunchError(f"`{signature.name}`, argument `{parameter.name}`: {refusal}") from None
    for generic in signature.generics:
        if generic.name not in inference.known:
            example = f"{generic.name}=4" if generic.is_const else f'{generic.name}="f32"'
            reason = inference.doubts.get(generic.name, "no argument shows it")
            raise LaunchError(
                f"`{signature.name}` needs its generic `{generic.name}`, and {reason}; "
                f"give it by name, as in {example}"
            )
    return f"{signature.name}::<{', '.join(inference.known[one.name] for one in signature.generics)}>"


class _Inference:
    def __init__(self) -> None:
        self.known: dict[str, str] = {}
        self.doubts: dict[str, str] = {}
        """Why an argument that might have shown a generic has not."""

    def of_value(self, pattern: Pattern, value: Any) -> None:
        if pattern.generics <= self.known.keys():
            return
        if pattern.kind == "struct":
            for field, item in _paired(pattern.parts, value):
                self.of_value(field, item)
        elif array := as_view(np.asarray(value) if is_one_of(value, np.generic) else value):
            self._of_array(pattern, array)
        elif pattern.kind == "pointer":
            # A slice with a row width may be `(array, width)`.
            has_width = pattern.parts[0].kind == "slice" and is_one_of(value, tuple) and len(value) == 2
            self.of_value(*((pattern, value[0]) if has_width else (pattern.parts[0], value)))
        elif pattern.kind == "array" and (items := items_of(value)) is not None:
            self._learn(pattern.parts[1], str(len(items)))
            for item in items:
                self.of_value(pattern.parts[0], item)
        else:
            self._doubt(pattern, "only an array or a NumPy scalar could show it")

    def _of_array(self, pattern: Pattern, array: Array) -> None:
        shape = array.shape
        is_pointer = pattern.kind == "pointer"
        if is_pointer:
            pattern = pattern.parts[0]
        element = pattern.parts[0] if pattern.kind in ("slice", "tensor") else pattern
        if pattern.kind == "tensor":
            self._learn(pattern.parts[1], str(max(0, len(shape) - self._axes_within(element, array))))
        elif pattern.kind == "slice":
            # A flat array does not say where one element ends.
            shape = shape[1:]
        elif pattern.kind == "generic" and shape and not is_pointer:
            return self._doubt(pattern, "an array does not show the type of a value")
        self._of_element(element, shape, array.dtype, array.dtype_name)

    def _of_element(self, pattern: Pattern, shape: tuple[int, ...], dtype: np.dtype[Any], name: str) -> None:
        """The last axes of `shape` lie within the element, as far as it is made of arrays."""
        if pattern.kind == "array":
            if len(shape) >= (depth := depth_of(pattern)):
                self._learn(pattern.parts[1], str(shape[-depth]))
            else:
                self._doubt(pattern.parts[1], "the array has no axis for it")
            self._of_element(pattern.parts[0], shape, dtype, name)
        elif pattern.kind == "struct":
            for field in pattern.parts:
                if dtype.names is None:
                    self._of_element(field.parts[0], (), dtype, name)
                elif field.name in dtype.names:
                    own = dtype[field.name]
                    self._of_element(field.parts[0], own.shape, own.base, own.base.name)
        elif spelled := type_of_dtype(name):
            self._learn(pattern, spelled)
        else:
            self._doubt(pattern, f"no Rust type matches dtype {name}")

    def _axes_within(self, element: Pattern, array: Array) -> int:
        """How many of the array's axes lie within one element of a tensor."""
        if element.kind == "array":
            return 1 + self._axes_within(element.parts[0], array)
        given = self.known.get(element.name, "") if element.kind == "generic" else ""
        return 0 if given == type_of_dtype(array.dtype_name) else len(given) - len(given.lstrip("["))

    def _learn(self, pattern: Pattern, spelled: str) -> None:
        if pattern.kind == "generic":
            self.known.setdefault(pattern.name, spelled)

    def _doubt(self, pattern: Pattern, reason: str) -> None:
        for name in pattern.generics:
            self.doubts.setdefault(name, reason)


def depth_of(pattern: Pattern) -> int:
    """Of the arrays in it, one inside another."""
    inner = max(map(depth_of, pattern.parts), default=0)
    return inner + 1 if pattern.kind == "array" else inner


def _paired(fields: Sequence[Pattern], value: Any) -> list[tuple[Pattern, Any]]:
    """As the marshaller pairs them. A field such as `PhantomData` may be left out."""
    sized = [field for field in fields if field.parts[0] != Pattern("struct")]
    named, items = fields_by_name(value), items_of(value)
    if named and any(field.name in named for field in sized):
        return [(field.parts[0], named[field.name]) for field in sized if field.name in named]
    if len(sized) == 1 and not (is_one_of(value, tuple) and len(value) == 1):
        return [(sized[0].parts[0], value)]
    items = list(named.values()) if named else items or ()
    listed = fields if len(items) == len(fields) else sized
    return [(field.parts[0], item) for field, item in zip(listed, items, strict=False)]
