"""A tuned kernel's launches. Each call goes on to a launch of the kernel, in the winner's shape."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..handle import Handle
from ..launch import Launch
from ..pending import Pending
from .configs import Config, Names, Shape, launch_in

if TYPE_CHECKING:
    from .tuned import TunedKernel


class Choice:
    """A winner, as the calls that have one key need it."""

    def __init__(self, names: Names, config: Config, given: dict[str, Any]) -> None:
        self.config = config
        self.parameters = names.parameters
        self.generics = {
            name: value for name, value in (given | config.keywords).items() if name in names.generics
        }
        tuned = [name for name in names.parameters if name in config.keywords]
        self.values = tuple(config.keywords[name] for name in tuned)
        joined = [*(name for name in names.parameters if name not in tuned), *tuned]
        order = [joined.index(name) for name in names.parameters]
        self.arrange: Callable[[tuple[Any, ...]], tuple[Any, ...]] = (
            tuple if order == sorted(order) else operator.itemgetter(*order)
        )
        """From the call's values and then its own, to the order of the parameters."""


class TunedLaunch(Handle):
    """As `Launch`. Background work and an epilogue belong to the real launch alone."""

    __slots__ = ("_fixed", "_settings", "_shape", "_tuned")

    def __init__(self, tuned: TunedKernel, shape: tuple[Any, ...], settings: dict[str, Any]) -> None:
        self._tuned = tuned
        self._shape = shape
        self._settings = settings
        self._fixed: dict[Config, Launch] = {}
        """Where no function has a say in the shape."""

    def configure(self, *, shared_bytes: Any = None, **settings: Any) -> TunedLaunch:
        shape = (
            self._shape if shared_bytes is None else Shape(*self._shape)._replace(shared_bytes=shared_bytes)
        )
        return TunedLaunch(self._tuned, shape, self._settings | settings)

    def _prepare(
        self, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[Launch, tuple[Any, ...], dict[str, Any]]:
        """The winner's launch, with its arguments and its generics."""
        tuned, shape, settings = self._tuned, self._shape, self._settings
        choice, values = tuned._choice_for(shape, settings.get("stream"), arguments, keywords)  # pyright: ignore[reportPrivateUsage]
        config = choice.config
        if not (launch := self._fixed.get(config)):
            given = dict(zip(choice.parameters, values, strict=True), **choice.generics)
            launch = launch_in(tuned.kernel, *resolve_shape(shape, config, given))
            if settings:
                launch = launch.configure(**settings)
            if not any(map(callable, shape + config.shape)):
                self._fixed[config] = launch
        return launch, values, choice.generics

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        launch, values, generics = self._prepare(arguments, keywords)
        return launch(*values, **generics)

    def start(self, /, *arguments: Any, **keywords: Any) -> Pending:
        launch, values, generics = self._prepare(arguments, keywords)
        return launch.start(*values, **generics)

    def enqueue(self, /, *arguments: Any, **keywords: Any) -> None:
        launch, values, generics = self._prepare(arguments, keywords)
        launch.enqueue(*values, **generics)


def resolve_shape(shape: tuple[Any, ...], config: Config, given: dict[str, Any]) -> list[Any]:
    """The parts of the shape. A function in the launch has the last word, then the configuration, then the launch."""
    parts: list[Any] = []
    for of_launch, own in zip(shape, config.shape, strict=True):
        part = of_launch if own is None or callable(of_launch) else own
        parts.append(part(config.visible | given) if callable(part) else part)
    return parts
