"""A kernel that chooses its own configuration, and its launches."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from ...errors import CompileError, DeviceError, Error, KernelPanic, LaunchError
from ..arguments.binding import Binder
from ..arguments.refusal import Refusal, is_one_of
from ..handle import Handle
from ..kernel import Kernel, entry_of, module_of
from ..launch import grid_of
from . import winners
from .benches import Bench, bench_for
from .configs import Config, Names, Shape, launch_in
from .launches import Choice, TunedLaunch, resolve_shape

_MOST_KEYS = 4096
_NUMBERS = (int, float, bool)


class Trial(NamedTuple):
    config: dict[str, Any]
    cost: float | None
    """Seconds, or steps on `check`. None if it has failed."""
    error: Error | None


def autotune(
    kernel: Kernel, configs: Iterable[Mapping[str, Any]], key: str | Iterable[str] = ()
) -> TunedKernel:
    """A kernel that tries all `configs` at its first call for each value of the arguments in `key`.

    A configuration maps the names of generics and parameters to values, and may have a `grid`, a `block` or
    `num_warps`, and `shared_bytes`.
    """
    if not is_one_of(kernel, Kernel):
        raise TypeError(f"expected a kernel to tune, such as `kernels.f`, got {kernel!r}")
    listed = list(configs)
    if not listed or not all(is_one_of(config, Mapping) for config in listed):
        raise LaunchError(
            f"`{kernel.name}`: expected a list of one or more dictionaries as configs, got {listed!r}"
        )
    return TunedKernel(kernel, listed, [key] if isinstance(key, str) else list(key))


class TunedKernel(Handle):
    """Launch it as a kernel, with the arguments that its configurations leave open.

    A grid, a block or an extent may be a function of one dictionary, which has the configuration and the arguments.
    """

    def __init__(self, kernel: Kernel, configs: Sequence[Mapping[str, Any]], key: Sequence[str]) -> None:
        self._kernel = kernel
        self._names = names = Names.of(kernel)
        self._configs = [Config(names, config) for config in configs]
        self._key = key
        tuned = {name for config in self._configs for name in config.keywords}
        self._parameters = [name for name in names.parameters if name not in tuned]
        self._generics = [name for name in names.generics if name not in tuned]
        self._tuned = tuned
        self._require_consistent()
        self._has_blocks = all(config.shape.block is not None for config in self._configs)
        self._binder = Binder(names.kernel, self._parameters, self._generics)
        self._bind = self._binder.function(*self._key_parts(), scope={"sketch": _sketch})
        self._chosen: dict[object, Choice] = {}
        self._launches: dict[object, TunedLaunch] = {}
        self._latest: Config | None = None
        self._trials: list[Trial] = []

    def _require_consistent(self) -> None:
        name = self._names.kernel
        self._names.require_known(self._key, "the key")
        if both := self._tuned.intersection(self._key):
            raise LaunchError(f"`{name}`: `{min(both)}` is in the key, and a configuration gives it")
        for config in self._configs:
            if missing := self._tuned.intersection(self._names.parameters) - config.keywords.keys():
                raise LaunchError(
                    f"`{name}`: {config.given} lacks `{min(missing)}`, which another configuration gives"
                )

    def _key_parts(self) -> list[str]:
        parts = [f"g{index}" for index in range(len(self._generics))]
        for index, name in enumerate(self._parameters):
            parts.append(f"getattr(v{index}, 'dtype', None)")
            if name in self._key:
                parts.append(f"sketch(v{index})")
        return parts or ["None"]

    @property
    def kernel(self) -> Kernel:
        return self._kernel

    @property
    def best_config(self) -> dict[str, Any] | None:
        """That of its latest launch."""
        return self._latest and dict(self._latest.given)

    @property
    def trials(self) -> list[Trial]:
        """Of its latest tuning in this process: each configuration, with its `cost` or else its `error`."""
        return list(self._trials)

    def __getitem__(self, shape: Any) -> TunedLaunch:
        """`[grid, block]`, or `[grid]`."""
        if type(shape) is not tuple:
            return self._launch_in((shape, None, None, None))
        parts = cast("tuple[Any, ...]", shape)
        if len(parts) != 2:
            return self._launch_in((parts, None, None, None))
        if self._has_blocks and all(hasattr(one, "__index__") for one in parts):
            x, y = parts
            raise LaunchError(
                f"`{self._names.kernel}`: the configurations give the block, so [{x}, {y}] is ambiguous; "
                f"write [{x}] for a grid of one axis, or [{x}, {y}, 1] for one of two"
            )
        return self._launch_in((*parts, None, None))

    def forall(self, *extents: Any) -> TunedLaunch:
        """A launch with a thread for each point, in blocks of the configuration's if it has any."""
        return self._launch_in((None, None, extents[0] if len(extents) == 1 else extents, None))

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        """For configurations that give the whole shape."""
        return self._launch_in(Shape())(*arguments, **keywords)

    def __repr__(self) -> str:
        return f"<xmir.TunedKernel `{self._names.kernel}` with {len(self._configs)} configurations>"

    def _launch_in(self, shape: tuple[Any, ...]) -> TunedLaunch:
        """`shape` has the parts of a `Shape`."""
        try:
            if launch := self._launches.get(shape):
                return launch
        except TypeError:
            return TunedLaunch(self, shape, {})  # It holds a list.
        launch = TunedLaunch(self, shape, {})
        # A function is mostly a new one at each call, and may hold on to arrays.
        if not any(map(callable, shape)):
            _remember(self._launches, shape, launch)
        return launch

    def _choice_for(
        self, shape: tuple[Any, ...], stream: object, arguments: tuple[Any, ...], keywords: dict[str, Any]
    ) -> tuple[Choice, tuple[Any, ...]]:
        """With the values of all the kernel's parameters."""
        try:
            values, key = self._bind(*arguments, **keywords) if keywords else self._bind(*arguments)
            choice = self._chosen.get(key)
        except TypeError:
            if both := self._tuned.intersection(keywords):
                message = f"`{self._names.kernel}`: `{min(both)}` is the configurations' to give"
                raise LaunchError(message) from None
            values, key, choice = self._binder.values(arguments, keywords), None, None
        if choice is None:
            given = dict(zip(self._parameters, values, strict=True), **keywords)
            config, is_settled = self._choose(shape, stream, given)
            choice = Choice(self._names, config, given)
            if is_settled and key is not None:
                _remember(self._chosen, key, choice)
        self._latest = choice.config
        return choice, choice.arrange(values + choice.values) if choice.values else values

    def _choose(self, shape: tuple[Any, ...], stream: object, given: dict[str, Any]) -> tuple[Config, bool]:
        """With whether it holds for later calls. A launch over nothing says nothing of those."""
        if len(self._configs) == 1:
            return self._configs[0], True
        bench = bench_for(self._kernel.device, list(given.values()), stream)
        module, contest = module_of(self._kernel), self._contest(bench, given)
        if (winner := winners.recall(module, contest)) is None:
            bench.require_ready(self._names.kernel)
            winner = self._tune(bench, shape, given)
            if self._trials[winner].cost == 0:
                return self._configs[winner], False
            winners.remember(module, contest, winner)
        return self._configs[winner], True

    def _contest(self, bench: Bench, given: dict[str, Any]) -> str:
        """All that a winner depends on, but for the program."""
        described: dict[str, str] = {}
        for name, value in given.items():
            try:
                if name in self._key or name in self._generics:
                    described[name] = winners.describe(value)
                elif hasattr(value, "dtype"):
                    described[name] = str(value.dtype).removeprefix("torch.")
            except Refusal as refusal:
                raise LaunchError(f"`{self._names.kernel}`, argument `{name}`: {refusal.reason}") from None
        configs = winners.describe([config.given for config in self._configs])
        return f"{self._names.kernel} on {bench.model} for {sorted(described.items())} among {configs}"

    def _tune(self, bench: Bench, shape: tuple[Any, ...], given: dict[str, Any]) -> int:
        self._trials = trials = [self._try(bench, shape, config, given) for config in self._configs]
        costs = {index: trial.cost for index, trial in enumerate(trials) if trial.cost is not None}
        if costs:
            return min(costs, key=costs.__getitem__)
        by_reason: dict[str, list[str]] = {}
        for config, _, error in trials:
            by_reason.setdefault(str(error).replace("\n", "\n    "), []).append(winners.describe(config))
        reasons = "".join(f"\n  {', '.join(failed)}: {reason}" for reason, failed in by_reason.items())
        raise LaunchError(f"`{self._names.kernel}`: every configuration has failed{reasons}") from trials[
            0
        ].error

    def _try(self, bench: Bench, shape: tuple[Any, ...], config: Config, given: dict[str, Any]) -> Trial:
        """Undefined behaviour is no reason to go on to the next: elsewhere, this one might win."""
        given = given | config.keywords
        resolved = resolve_shape(shape, config, given)
        values = [given[name] for name in self._names.parameters]
        try:
            instance = self._kernel.instance(**given)
            launch = launch_in(instance, *resolved)
            regions = entry_of(instance).marshaller.marshal_in_full(values, None)[1]
            cost = bench.measure(launch, values, regions) if grid_of(launch)[0] else 0
        except (CompileError, LaunchError, KernelPanic, DeviceError) as error:
            # Its frames would keep the arguments alive.
            return Trial(dict(config.given), None, error.with_traceback(None))
        return Trial(dict(config.given), cost, None)


def launch_of(tuned: TunedKernel, shape: tuple[Any, ...]) -> TunedLaunch:
    return tuned._launch_in(shape)  # pyright: ignore[reportPrivateUsage]


def _remember(table: dict[object, Any], key: object, value: object) -> None:
    if len(table) >= _MOST_KEYS:
        table.clear()
    table[key] = value


def _sketch(value: Any) -> object:
    """A quick key, which differs wherever `winners.describe` does."""
    if type(value) in _NUMBERS:
        return value
    if shape := getattr(value, "shape", None):
        return shape, value.stride() if hasattr(value, "stride") else getattr(value, "strides", None)
    return winners.describe(value)
