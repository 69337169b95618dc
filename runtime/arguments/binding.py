"""Matches a call's arguments and keywords to a kernel's parameters and generics.

Python does the matching, in a function that is generated for the kernel, since a loop would cost a good part of a
launch. The function's text holds no name of the user's: its code object is given those afterwards.
"""

from __future__ import annotations

import difflib
import functools
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...errors import LaunchError


class CallError(LaunchError, TypeError):
    """The arguments do not match the parameters, as when a function of Python's raises `TypeError`."""


def wrong_count(kernel: str, parameters: Sequence[str], count: int) -> CallError:
    listed = f" ({_quoted(parameters)})" if parameters else ""
    noun = "argument" if len(parameters) == 1 else "arguments"
    missing = f"; missing {_quoted(parameters[count:])}" if count < len(parameters) else ""
    return CallError(f"`{kernel}` takes {len(parameters)} {noun}{listed}, got {count}{missing}")


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


class Binder:
    def __init__(self, kernel: str, parameters: Sequence[str], generics: Sequence[str] = ()) -> None:
        self._kernel = kernel
        self._parameters = parameters
        self._generics = generics

    def function(self, *more: str, scope: Mapping[str, object] | None = None) -> Callable[..., Any]:
        """Takes a call, and raises `TypeError` unless it matches. Gives the parameters' values, as a tuple.

        With `more`, it gives a pair of that and those expressions. In them the parameters are `v0`, `v1` and so on,
        and the generics `g0` and so on, each None unless it is given. They may use the names in `scope`.
        """
        values = "".join(f"v{index}, " for index in range(len(self._parameters)))
        named = "".join(f"g{index}=None, " for index in range(len(self._generics)))
        result = f"({values}), ({', '.join(more)},)" if more else f"({values})"
        defined: dict[str, Any] = dict(scope or {})
        exec(f"def bind({values}{'*, ' if named else ''}{named}): return {result}", defined)
        bind = defined["bind"]
        names = tuple(map(sys.intern, (*self._parameters, *self._generics)))
        bind.__code__ = bind.__code__.replace(co_varnames=names)
        bind.__kwdefaults__ = dict.fromkeys(self._generics)
        return bind

    @functools.cached_property
    def _bind(self) -> Callable[..., tuple[Any, ...]]:
        return self.function()

    def values(self, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> tuple[Any, ...]:
        """Of the parameters, in order."""
        try:
            return self._bind(*arguments, **keywords)
        except TypeError:
            raise self._mismatch(len(arguments), list(keywords)) from None

    def _mismatch(self, count: int, keywords: Sequence[str]) -> CallError:
        kernel, known = self._kernel, [*self._parameters, *self._generics]
        for keyword in keywords:
            if keyword not in known:
                close = difflib.get_close_matches(keyword, known, 1)
                hint = f"did you mean `{close[0]}`?" if close else f"it takes {_quoted(known) or 'none'}"
                return CallError(f"`{kernel}` got an unexpected keyword argument `{keyword}`; {hint}")
            if keyword in self._parameters[:count]:
                return CallError(f"`{kernel}` got multiple values for argument `{keyword}`")
        if count > len(self._parameters) or set(keywords) <= set(self._generics):
            return wrong_count(kernel, self._parameters, count)
        missing = [name for name in self._parameters[count:] if name not in keywords]
        return CallError(f"`{kernel}` is missing {_quoted(missing)}")
