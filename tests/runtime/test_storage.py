"""The disk cache, and saved modules."""

import os
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import xmir
from support.runtime import INPUTS, floats
from xmir import loading
from xmir.plumbing.cache import Section
from xmir.plumbing.inputs import Inputs
from xmir.runtime.storage import cache, container

MAIN = """
mod part;
#[cuda_device::kernel]
pub fn get(out: &mut u32) {
    *out = part::VALUE + cfg!(more) as u32 + option_env!("XMIR_TEST_EXTRA").map_or(0, |text| text.len() as u32);
}
"""
FIRST = INPUTS.parents[2] / "examples" / "first.rs"


@pytest.fixture
def entries(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "KERNELS", Section(tmp_path / "cache"))
    return lambda: sorted((tmp_path / "cache").iterdir())


@pytest.fixture
def loads(entries, monkeypatch):
    """The Rust sources that were really compiled."""
    seen, load = [], loading.load

    def counting(source, *arguments, **keywords):
        seen.extend([] if isinstance(source, loading.MlirSource) else [source])
        return load(source, *arguments, **keywords)

    monkeypatch.setattr(loading, "load", counting)
    return seen


@pytest.fixture
def main(tmp_path):
    (tmp_path / "part.rs").write_text("pub const VALUE: u32 = 10;")
    (tmp_path / "main.rs").write_text(MAIN)
    return tmp_path / "main.rs"


def value_of(path, device="cpu", **options):
    out = np.zeros(1, np.uint32)
    xmir.compile(path, device=device, **options).get[1, 1](out)
    return out[0]


@pytest.mark.parametrize("device", ["cpu", "check"])
def test_a_hit_compiles_nothing(main, loads, device):
    assert [value_of(main, device), value_of(main, device), len(loads)] == [10, 10, 1]


def test_a_hit_for_the_gpu_compiles_nothing(main, loads):
    first, second = (xmir.compile(main, device="cuda", arch="sm_90").get.ptx for _ in range(2))
    assert (first, len(loads)) == (second, 1)
    assert ".target sm_80" in xmir.compile(main, device="cuda", arch="sm_80").get.ptx


def test_a_hit_keeps_the_architecture_that_the_code_turned_out_to_need(loads):
    source = "use cuda_device::*; #[kernel] pub fn k() { if threadIdx_x() > 500 { wgmma::wgmma_fence() } }"
    for _ in range(2):
        kernel = xmir.compile(source, device="check").k
        kernel[1, 128]()
        assert ".target sm_90a" in kernel.ptx
    assert len(loads) == 2
    with pytest.raises(xmir.CompileError, match="needs --arch sm_90a"):
        xmir.compile(source, device="check", arch="sm_90")


def test_a_hit_imports_no_xdsl(main):
    script = "import sys, xmir; xmir.compile(sys.argv[1], 'cuda', arch='sm_90'); print('xdsl' in sys.modules)"
    runs = [subprocess.check_output([sys.executable, "-Pc", script, main]) for _ in range(2)]
    assert runs[-1] == b"False\n"


def test_every_input_is_in_the_key(main, loads, monkeypatch):
    part = main.with_name("part.rs")
    assert (value_of(main), value_of(main, cfg=["more"])) == (10, 11)
    times = part.stat()
    part.write_text("pub const VALUE: u32 = 20;")
    os.utime(part, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert value_of(main) == 20
    monkeypatch.setenv("XMIR_TEST_EXTRA", "abc")
    assert value_of(main) == 23
    monkeypatch.setattr(cache, "_compiler_stamp", lambda: "another release")
    assert (value_of(main), len(loads)) == (23, 5)


def test_a_file_that_changes_while_it_is_compiled_is_not_cached(main, entries, monkeypatch):
    load = loading.load

    def edit_meanwhile(*arguments, **keywords):
        loaded = load(*arguments, **keywords)
        main.with_name("part.rs").write_text("pub const VALUE: u32 = 20;")
        return loaded

    with monkeypatch.context() as patch:
        patch.setattr(loading, "load", edit_meanwhile)
        assert value_of(main) == 10
    assert value_of(main) == 20


def test_users_passes_bypass_the_cache_unless_keyed(main, loads):
    from xdsl.transforms.dead_code_elimination import DeadCodeElimination

    for key, compiles in ((None, 2), ("v1", 1)):
        loads.clear()
        assert [value_of(main, passes=[DeadCodeElimination()], cache_key=key) for _ in range(2)] == [10, 10]
        assert len(loads) == compiles


def test_a_damaged_entry_is_recompiled(main, entries, loads):
    value_of(main)
    (entry,) = entries()
    whole = entry.read_bytes()
    for damaged in (whole[: len(whole) // 2], whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]):
        entry.write_bytes(damaged)
        assert value_of(main) == 10
    assert (value_of(main), len(loads)) == (10, 3)


def test_a_cache_that_cannot_be_written_does_no_harm(main, monkeypatch):
    monkeypatch.setattr(cache, "KERNELS", Section(main / "under a file"))
    assert value_of(main) == 10


def store(key, data):
    cache.write(key, container.Container({}, {"data": data}), Inputs())


def test_the_entries_used_least_recently_are_evicted(entries, monkeypatch):
    monkeypatch.setenv("XMIR_CACHE_BYTES", "3900")
    keys = [cache.key_of(number) for number in range(4)]
    for age, key in enumerate(keys[:3]):
        store(key, os.urandom(1000))
        os.utime(cache.KERNELS.folder / key, (age, age))
    assert cache.read(keys[0], {})
    store(keys[3], os.urandom(1000))
    assert {entry.name for entry in entries()} == {keys[0], keys[2], keys[3]}


def test_readers_never_see_half_an_entry(entries):
    key, versions = cache.key_of(0), [os.urandom(100_000) for _ in range(4)]
    store(key, versions[0])

    def write_and_read(data):
        for _ in range(10):
            store(key, data)
            assert cache.read(key, {})[0].blobs["data"] in versions

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(write_and_read, versions))
    assert len(entries()) == 1


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "first.xmir"
    xmir.save(xmir.compile(FIRST, device="cpu", arch=["sm_80", "sm_90"]), path)
    return path


def check_saxpy(kernels):
    y = floats(1, 1, 1)
    kernels.saxpy[1, 32](2.0, floats(1, 2, 3), y)
    assert y.tolist() == [3, 5, 7]
    with pytest.raises(xmir.KernelPanic, match=r"first\.rs:9"):
        kernels.saxpy[1, 32](2.0, floats(1), y)


def test_a_saved_module_runs_on_every_device(saved, device):
    check_saxpy(xmir.load(saved, device=device))


def test_a_module_saved_in_format_1_still_runs(device):
    check_saxpy(xmir.load(INPUTS / "first-format-1.xmir", device=device))


def test_a_module_saved_in_format_2_still_runs(device):
    """`count` adds 1 for each thread. `scale<T, DETOURS>` multiplies, and was tuned on `cpu` for four `f32`."""
    kernels = xmir.load(INPUTS / "tuned-format-2.xmir", device=device)
    threads, values = np.zeros(1, np.uint32), np.arange(4, dtype=np.float32)
    kernels.count[2, 3](threads)
    kernels.scale[1, 2](values, 3.0, DETOURS=0)
    assert (threads.tolist(), values.tolist()) == ([6], [0, 3, 6, 9])


def test_a_winner_saved_in_format_2_still_holds():
    kernel = xmir.load(INPUTS / "tuned-format-2.xmir", device="cpu").scale
    configs = [{"DETOURS": 1_000_000, "block": 4}, {"DETOURS": 0, "block": 2}]
    tuned, values = xmir.autotune(kernel, configs, key="values"), np.arange(4, dtype=np.float32)
    tuned[1](values, 3.0)
    assert (values.tolist(), tuned.best_config, tuned.trials) == ([0, 3, 6, 9], configs[1], [])


def test_a_saved_module_needs_no_rust(saved, tmp_path):
    script = "import sys, numpy, xmir; y = numpy.ones(1, 'f4'); "
    script += "xmir.load(sys.argv[1], 'cpu').saxpy[1, 1](2, y.copy(), y); print(y)"
    environment = {"PATH": "", "HOME": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-Pc", script, saved], env=environment) == b"[3.]\n"


def test_each_gpu_gets_a_cubin_or_else_ptx(saved):
    from xmir.runtime.build import Extensions
    from xmir.runtime.storage.saved import read_saved

    build = read_saved(saved, Extensions())
    assert build.image_for(80) == build.image_for(89) != build.image_for(90)
    assert build.image_for(90).startswith(b"\x7fELF")
    assert b".target sm_90" in build.image_for(120)
    with pytest.raises(xmir.DeviceError, match="built for sm_80, sm_90, and cannot run on this sm_75"):
        build.image_for(75)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "not a module that xmir.save wrote"),
        (lambda data: data[:20], "damaged"),
        (lambda data: data[:-1], "damaged"),
        (lambda data: data[:500] + bytes([data[500] ^ 4]) + data[501:], "damaged"),
        (lambda data: container.encode(container.Container({"gpus": []}, {})), "damaged"),
        (lambda data: data[:8] + struct.pack("<I", container.VERSION + 1) + data[12:], "from a newer xmir"),
    ],
)
def test_a_bad_file_gets_a_clear_error(saved, tmp_path, spoil, message):
    (path := tmp_path / "bad.xmir").write_bytes(spoil(saved.read_bytes()))
    with pytest.raises(xmir.CompileError, match=rf"bad\.xmir: error: .*{message}"):
        xmir.load(path, device="cpu")


def test_saving_never_mixes_two_versions_of_the_source(main, tmp_path):
    kernels, path = xmir.compile(main, device="cpu"), tmp_path / "kept.xmir"
    path.write_bytes(b"kept")
    main.with_name("part.rs").write_text("pub const VALUE: u32 = 20;")
    with pytest.raises(
        xmir.CompileError, match=r"part\.rs: error: the file has changed since it was compiled"
    ):
        xmir.save(kernels, path)
    assert path.read_bytes() == b"kept"


def test_saving_never_replaces_a_source(main):
    with pytest.raises(xmir.CompileError, match="it is an input"):
        xmir.save(xmir.compile(main, device="cpu"), main.with_name("part.rs"))
    assert value_of(main) == 10


def test_rust_text_may_have_variables_with_the_names_of_mlir():
    source = """#[cuda_device::kernel] pub fn count(out: &mut u32) {
        let module = [1, 2];
        module.iter().for_each(|part| { *out += part });
    }"""
    out = np.zeros(1, np.uint32)
    xmir.compile(source, device="check").count[1, 1](out)
    assert out == 3


def test_mlir_text_and_modules_compile_and_are_not_changed():
    from xmir.dialects.parsing import parse_module

    text = xmir.emit(FIRST, "mlir")
    module = parse_module(text, "first.mlir")
    before = str(module)
    check_saxpy(xmir.compile(text, device="cpu"))
    check_saxpy(xmir.compile(module, device="cpu"))
    assert str(module) == before
