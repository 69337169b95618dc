"""`xmir.autotune`."""

import numpy as np
import pytest

import xmir
from support.runtime import INPUTS, compiled
from xmir.runtime.build import Build
from xmir.runtime.kernels import library_of


def configs_for(device):
    """The second is by far the fastest of those that work."""
    many = 100 if device == "check" else 300_000
    return [
        {"LIMIT": 8, "detours": many, "block": 4},
        {"LIMIT": 8, "detours": 0, "block": 2},
        {"LIMIT": 8, "detours": 0, "block": 16},
        {"LIMIT": 8, "detours": 0, "block": 2000},
    ]


def zeros(count=4):
    return np.zeros(count, np.uint32)


@pytest.fixture(autouse=True)
def no_earlier_winners(monkeypatch, request):
    """The cache outlives a run of the tests, and compiled code should go on coming from it."""

    real, run = Build.cache_slot, np.random.SeedSequence().entropy
    monkeypatch.setattr(Build, "cache_slot", lambda build, name: real(build, f"{run} {name}"))
    if "device" in request.fixturenames:
        library_of(compiled("tuning", request.getfixturevalue("device"))).build.winners.clear()


def test_the_fastest_wins_and_failures_are_skipped(device):
    configs = configs_for(device)
    tuned = xmir.autotune(compiled("tuning", device).bump, configs, key=["n"])
    whole = np.arange(8, dtype=np.uint32)
    tuned[2](whole[::-2], 4, step=10)
    assert whole.tolist() == [0, 11, 2, 13, 4, 15, 6, 17]
    assert tuned.best_config == configs[1]
    errors = [type(None), type(None), xmir.KernelPanic, xmir.LaunchError]
    assert [type(trial.error) for trial in tuned.trials] == errors
    assert tuned.trials[0].cost > tuned.trials[1].cost > 0


def test_an_instance_that_does_not_compile_is_skipped():
    configs = [{"LIMIT": 0}, {"LIMIT": 8}]
    tuned = xmir.autotune(compiled("tuning", "check").bump, configs)
    tuned[1, 1](zeros(), 0, 4, 1)
    assert (tuned.best_config, type(tuned.trials[0].error)) == (configs[1], xmir.CompileError)


def test_each_key_is_tuned_once(device):
    seen = []

    def grid(config):
        seen.append(config["detours"])
        return -(-config["n"] // config["block"])

    tuned = xmir.autotune(compiled("tuning", device).bump, configs_for(device)[:2], key="n")
    values = xmir.Buffer(zeros(), device)
    for n, step, is_new in (
        (4, 1, True),
        (4, 2, False),
        (np.int64(4), 4, False),
        (3, 8, True),
        (4, 16, False),
    ):
        seen.clear()
        tuned[grid].enqueue(values, n, step)
        assert len(seen) == (3 if is_new else 1)
    assert values.numpy().tolist() == [31, 31, 31, 23]


def test_an_array_in_the_key_counts_by_its_layout():
    seen = []
    configs = [{"scale": 1, "grid": lambda config: seen.append(1) or 1, "block": size} for size in (1, 2)]
    tuned = xmir.autotune(compiled("tuning", "check").count_threads, configs, key=["counts"])
    for counts, is_new in ((zeros(), True), (zeros() + 1, False), (zeros(5), True), (zeros(8)[::2], True)):
        seen.clear()
        tuned(counts)
        assert len(seen) == (3 if is_new else 1)


@pytest.mark.parametrize(
    ("config", "launch", "threads"),
    [
        ({}, lambda tuned: tuned[2, 3], 6),
        (
            {},
            lambda tuned: tuned[lambda config: (2, config["scale"]), lambda config: len(config["counts"])],
            8,
        ),
        ({}, lambda tuned: tuned.forall(3), 256),
        ({}, lambda tuned: tuned[0, 3], 0),
        ({"block": 4}, lambda tuned: tuned[2, 3, 1], 24),
        ({"block": 4}, lambda tuned: tuned[2, lambda config: config["block"]], 8),
        ({"block": 4}, lambda tuned: tuned.forall(9), 12),
        ({"block": (2, 2)}, lambda tuned: tuned.forall(3, 1), 8),
        ({"block": 4}, lambda tuned: tuned.forall(lambda config: 5 * config["scale"]), 8),
        ({"num_warps": 2}, lambda tuned: tuned[1], 64),
        ({"block": 2, "grid": 5, "shared_bytes": 64}, lambda tuned: tuned, 10),
    ],
)
def test_the_ways_to_give_a_shape(config, launch, threads):
    tuned, counts = (
        xmir.autotune(compiled("tuning", "check").count_threads, [{"scale": 1, **config}] * 2),
        zeros(),
    )
    launch(tuned)(counts)
    assert counts[0] == threads


def test_only_the_real_launch_has_the_epilogue(device):
    tuned = xmir.autotune(compiled("tuning", device).count_threads, [{"block": 2}, {"block": 2}])
    counts, seen = zeros(), []
    launch = tuned[1].configure(epilogue=lambda: seen.append(counts[0]) or "done", stream=xmir.Stream(device))
    assert (launch.start(counts, scale=3).finalize(), seen) == ("done", [6])


def test_a_launch_over_nothing_decides_nothing(device):
    configs = configs_for(device)[:2]
    tuned = xmir.autotune(compiled("tuning", device).bump, configs)
    tuned.forall(0)(zeros(0), 0, 1)
    tuned.forall(4)(zeros(), 4, 1)
    assert tuned.best_config == configs[1]


def test_one_error_if_all_fail(device):
    tuned, values = xmir.autotune(compiled("tuning", device).bump, configs_for(device)[2:]), zeros()
    with pytest.raises(xmir.LaunchError, match=r"(?s)every configuration.*block: 16.*too large.*block: 2000"):
        tuned[1](values, 4, 1)
    assert not values.any()


def test_check_reports_a_fault_in_any_configuration():
    with pytest.raises(xmir.UndefinedBehavior, match="race"):
        xmir.autotune(compiled("tuning", "check").race, [{"block": 1}, {"block": 2}])[1](zeros())


@pytest.mark.parametrize(
    ("configs", "key", "keywords", "message"),
    [
        ([], [], {}, "one or more dictionaries"),
        ([{"blocks": 1}], [], {}, "did you mean `block`"),
        ([{"block": 1}], ["m"], {}, "the key names `m`"),
        ([{"scale": 1}], ["scale"], {}, "`scale` is in the key"),
        ([{"scale": 1}, {}], [], {}, "lacks `scale`"),
        ([{"scale": 1}], [], {}, "gives the `block`"),
        ([{"scale": 1, "block": 1}], [], {"scale": 2}, "`scale` is the configurations' to give"),
        ([{"block": 1}], [], {}, "missing `scale`"),
    ],
)
def test_mistakes(configs, key, keywords, message):
    with pytest.raises(xmir.LaunchError, match=message):
        xmir.autotune(compiled("tuning", "check").count_threads, configs, key)[1](zeros(), **keywords)


def has_to_tune(kernels, configs):
    tuned, values = xmir.autotune(kernels.bump, configs, key=["n"]), zeros()
    tuned[1](values, 4, 1)
    assert (values.tolist(), tuned.best_config["detours"]) == ([1] * 4, 0)
    return bool(tuned.trials)


def test_winners_last_in_the_cache_and_in_a_saved_module(native_device, tmp_path, monkeypatch):
    configs = configs_for(native_device)[:2]
    assert has_to_tune(xmir.compile(INPUTS / "tuning.rs", native_device), configs)
    again = xmir.compile(INPUTS / "tuning.rs", native_device)
    assert not has_to_tune(again, configs)
    xmir.save(again, tmp_path / "tuned.xmir")
    assert has_to_tune(again, configs[::-1])
    monkeypatch.setenv("XMIR_CACHE_BYTES", "0")
    assert not has_to_tune(xmir.load(tmp_path / "tuned.xmir", native_device), configs)


def test_an_edit_forgets_the_winners(tmp_path):
    (tmp_path / "main.rs").write_text("mod part;")
    for value in (1, 2):
        (tmp_path / "part.rs").write_text(f"#[cuda_device::kernel] pub fn f(x: &mut u32) {{ *x = {value} }}")
        tuned = xmir.autotune(xmir.compile(tmp_path / "main.rs", "cpu").f, [{"block": 1}] * 2)
        tuned[1](zeros(1))
        assert tuned.trials


@pytest.mark.gpu
def test_a_capture_needs_a_winner():
    torch, kernels = pytest.importorskip("torch"), compiled("tuning", "cuda")
    tuned = xmir.autotune(kernels.count_threads, [{"block": 2, "grid": 3}, {"block": 3, "grid": 2}], "scale")
    counts, graph = torch.zeros(1, dtype=torch.uint32, device="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.stream(torch.cuda.Stream()):
        tuned(counts, 1)
    with torch.cuda.graph(graph):
        tuned[1].enqueue(counts, 1)
        with pytest.raises(xmir.LaunchError, match="call it once before the capture"):
            tuned[1].enqueue(counts, 2)
    graph.replay()
    assert counts.item() == 12


def test_two_numbers_are_ambiguous_where_the_configurations_give_the_block():
    tuned = xmir.autotune(compiled("tuning", "check").count_threads, [{"block": 4}, {"num_warps": 1}])
    with pytest.raises(xmir.LaunchError, match=r"write \[2\] for a grid of one axis, or \[2, 3, 1\]"):
        tuned[2, 3]
