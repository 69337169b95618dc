"""Generic kernels: how a call chooses an instance, and how instances make up one program."""

import array
from pathlib import Path

import numpy as np
import pytest

import xmir
from support.source_trees import write_tree
from xmir.runtime.source import Source, Surroundings
from xmir.tools import mir_run

SOURCE = Path(__file__).parents[1] / "inputs" / "runtime" / "generics.rs"
NAMES = ["count", "describe", "least", "offset", "pick_last", "scale", "size", "width"]


@pytest.fixture(autouse=True)
def one_environment(monkeypatch):
    """pytest changes a variable after the fixtures. An instance would then be made in a new process, which is slow."""
    now = Surroundings.now()
    monkeypatch.setattr(Surroundings, "now", lambda: now)


@pytest.fixture
def kernels():
    return xmir.compile(SOURCE, device="cpu")


def result_of(kernel, dtype, count, *arguments, **keywords):
    out = np.zeros(count, dtype)
    kernel[1, 1](*arguments, out=out, **keywords)
    return out.tolist()


def test_generic_kernels_are_listed_with_no_instance(kernels):
    assert sorted(kernels) == dir(kernels) == NAMES
    assert isinstance(kernels["width"], xmir.Kernel)
    assert kernels.width.signature == "fn width<T, const N>(rows: &[[T; N]], out: &mut [usize])"
    with pytest.raises(xmir.LaunchError, match="`width` is generic"):
        _ = kernels.width.ptx


def test_a_type_follows_the_dtype(device):
    kernels = xmir.compile(SOURCE, device=device)
    launch = kernels.scale.forall(3)
    for dtype in (np.float32, np.int16, np.float32):
        values = np.arange(3, dtype=dtype)
        launch.enqueue(3, values)
        launch.start(values=values, factor=2).finalize()
        assert values.tolist() == [0, 6, 12]
    assert [name for name in kernels if "<" in name] == ["scale::<f32>", "scale::<i16>"]


def test_settings_reach_the_instance(kernels):
    values = np.ones(2, np.float32)
    assert kernels.scale[1, 2].configure(epilogue=values.sum)(3, values) == 6
    with pytest.raises(TypeError, match="unexpected keyword argument 'epilog'"):
        kernels.scale[1, 2].configure(epilog=values.sum)


def test_code_is_that_of_the_latest_instance(kernels):
    for dtype, instruction in [("f4", ".f32"), ("i2", "mul.lo.s16"), ("f4", ".f32")]:
        kernels.scale[1, 1](1, np.ones(1, dtype))
        assert instruction in kernels.scale.ptx
        assert kernels.scale.dtype("values") == dtype


def test_the_first_argument_with_a_dtype_decides(kernels):
    with pytest.raises(xmir.LaunchError, match="`values`: expected dtype int16 for `i16`, got float32"):
        kernels.scale[1, 1](np.int16(2), np.ones(1, np.float32))


def test_arrays_with_no_dtype_are_asked_each_time(kernels):
    for code in "fh":
        kernels.scale[1, 1](2, values := array.array(code, [4]))
        assert values[0] == 8


def test_a_rank_and_a_width_follow_the_shape(kernels):
    assert result_of(kernels.describe, "u8", 2, np.zeros((3, 4), "u2").T) == [2, 2]
    assert result_of(kernels.describe, "u8", 2, np.zeros((), "u2")) == [2, 0]
    assert result_of(kernels.describe, "u8", 2, np.zeros((3, 4), "u2"), T="[u16; 4]") == [8, 1]
    assert result_of(kernels.width, "u8", 2, np.zeros((5, 3), "u1")) == [3, 5]
    assert result_of(kernels.width, "u8", 2, np.zeros((5, 2), "u1")) == [2, 5]
    assert result_of(kernels.width, "u8", 2, np.zeros(12, "u1"), N=3) == [3, 4]
    with pytest.raises(xmir.LaunchError, match="needs its generic `N`, and the array has no axis for it"):
        result_of(kernels.width, "u8", 2, np.zeros(12, "u1"))


def test_narrow_floats_of_pytorch(kernels):
    torch = pytest.importorskip("torch")
    assert result_of(kernels.describe, "u8", 2, torch.zeros(3, dtype=torch.bfloat16)) == [2, 1]
    named = [kernels.describe.instance(T=one, R=1) for one in ("bf16", "bfloat16", torch.bfloat16)]
    assert named == [kernels["describe::<bf16, 1>"]] * 3


def test_generics_in_a_struct(kernels):
    values = np.array([5, 6, 7], np.int8)
    assert result_of(kernels.pick_last, "f8", 1, ([0, 2], values)) == [7]
    assert result_of(kernels.pick_last, "f8", 1, {"values": values, "picks": [1]}) == [6]


def test_generics_by_name(kernels):
    assert result_of(kernels.least, "i4", 1, -9, LEAST=-3, FLIP=True) == [3]
    assert result_of(kernels.least, "i4", 1, LEAST=np.int64(-3), FLIP=True, **{"in": 4}) == [-4]
    assert result_of(kernels.size, "u8", 1, T="Pair") == [8]
    for same in ("i16", np.int16, np.dtype("i2")):
        assert result_of(kernels.size, "u8", 1, T=same) == [2]
    with pytest.raises(xmir.LaunchError, match="generic `LEAST`: expected an integer"):
        result_of(kernels.least, "i4", 1, 0, LEAST=-3.0, FLIP=True)
    with pytest.raises(xmir.LaunchError, match=r"needs its generic `FLIP`.* by name"):
        result_of(kernels.least, "i4", 1, 0, LEAST=-3)


@pytest.mark.parametrize(
    "text", ["u8, u8", "u8> } fn f() { g::<u8", "u8; 1", "[u8; { 1 }]", 'env!("X")', "u8 // x", "", float]
)
def test_a_type_by_name_is_nothing_but_one_type(kernels, text):
    with pytest.raises(xmir.LaunchError, match="generic `T`: expected"):
        kernels.size.instance(T=text)


def test_a_bad_instance_fails_alone_at_the_users_line(kernels):
    with pytest.raises(xmir.CompileError, match=r"generics.rs:21:\d+: error: .*too wide"):
        result_of(kernels.width, "u8", 2, np.zeros((1, 100), "u1"))
    with pytest.raises(xmir.CompileError, match=r"generics.rs:8:\d+: .*`scale::<bool>`: cannot multiply"):
        kernels.scale[1, 1](True, np.ones(1, bool))
    assert result_of(kernels.width, "u8", 2, np.zeros((5, 3), "u1")) == [3, 5]


def test_a_constant_never_wraps():
    source = "#![allow(overflowing_literals)]\n#[cuda_device::kernel] fn f<const N: u8>() {}"
    with pytest.raises(xmir.CompileError, match="256 is out of range for `u8`"):
        xmir.compile(source, device="check").f.instance(N=256)


def test_an_instance_is_compiled_and_cached_alone(monkeypatch, tmp_path):
    path = tmp_path / "a.rs"
    path.write_text("#[cuda_device::kernel] fn plain() {} #[cuda_device::kernel] fn f<const N: u8>() {}")
    loads, load = [], Source.load

    def noting(*arguments):
        loaded = load(*arguments)
        loads.append([op.source_name for op in loaded.module.ops])
        return loaded

    monkeypatch.setattr(Source, "load", noting)
    for numbers in ([1], [1, 2, 2]):
        kernels = xmir.compile(path, device="check")
        for number in numbers:
            kernels.f[1, 1](N=number)
    assert loads == [["plain"], ["f::<1>"], ["f::<2>"]]
    path.write_text(path.read_text().replace("u8", "u16"))
    kernels.f[1, 1](N=2)
    with pytest.raises(xmir.CompileError, match="the file has changed"):
        kernels.f[1, 1](N=3)


def test_an_instance_sees_the_environment_of_the_compile(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setenv("WORD", "four")
    source = '#[cuda_device::kernel] fn f<const N: usize>(out: &mut usize) { *out = N + env!("WORD").len() }'
    kernels = xmir.compile(source, device="check")
    monkeypatch.setenv("WORD", "eleven")
    assert result_of(kernels.f, "u8", 1, N=10) == [14]


def test_constants_are_shared_by_all_instances(device):
    kernels = xmir.compile(SOURCE, device=device)
    xmir.set_constant(kernels, "OFFSET", 10)
    assert result_of(kernels.offset, "u4", 1, N=1) == [11]
    xmir.set_constant(kernels, "OFFSET", 20)
    assert [result_of(kernels.offset, "u4", 1, N=n) for n in (1, 2)] == [[21], [22]]


def test_a_static_that_changes_is_shared_or_refused(kernels):
    assert [result_of(kernels.count, "u4", 1, N=1) for _ in range(2)] == [[1], [2]]
    with pytest.raises(xmir.CompileError, match="not share the static `TOTAL` with `count::<1>`"):
        kernels.count.instance(N=2)
    together = xmir.compile(SOURCE, device="cpu", instantiate=["count::<1>", "count::<2>"])
    assert [result_of(together.count, "u4", 1, N=n) for n in (1, 2)] == [[1], [3]]
    with pytest.raises(xmir.CompileError, match="not share the static `TOTAL`"):
        together.count.instance(N=3)


def test_a_sole_named_instance_serves_what_it_accepts():
    kernels = xmir.compile(SOURCE, device="cpu", instantiate=["size::<Pair>", "scale::<f32>"])
    assert (kernels.size.name, result_of(kernels.size, "u8", 1)) == ("size::<Pair>", [8])
    kernels.scale[1, 1](2, values := np.ones(1, np.int16))
    assert values == 2
    with pytest.raises(xmir.LaunchError, match="expected dtype float32"):
        kernels["scale::<f32>"][1, 1](2, values)


def test_a_saved_module_keeps_its_instances(kernels, device, tmp_path):
    kernels.scale.instance(T="f32")
    kernels.scale.instance(2, np.ones(1, np.int16))
    xmir.save(kernels, tmp_path / "a.xmir")
    loaded = xmir.load(tmp_path / "a.xmir", device)
    for dtype in ("f4", "i2"):
        loaded.scale.forall(2)(3, values := np.ones(2, dtype))
        assert values.tolist() == [3, 3]
    with pytest.raises(
        xmir.CompileError, match=r"no instance `scale::<f64>`.* it has `scale::<f32>`, `scale::<i16>`"
    ):
        loaded.scale[1, 1](3, np.ones(1))


def test_mir_run(tmp_path, capsys):
    np.save(tmp_path / "x.npy", np.array([1, 2], np.int16))
    for words, printed in [
        (["scale", "3", str(tmp_path / "x.npy"), "--block", "2"], "values = [3, 6]"),
        (["scale", "3", "[1]", "T=f32"], "values = [3.0]"),
        (["scale::<f32>", "3", "[1]"], "values = [3.0]"),
        (["least", "-9", "0", "LEAST=-3", "FLIP=true"], "out = 3"),
        (["describe", "[[1, 2], [3, 4]]", "[0; 2]", "T=u16", "R=2"], "out = [2, 2]"),
    ]:
        assert mir_run.main([str(SOURCE), *words, "--device", "cpu"]) == 0
        assert capsys.readouterr().out == printed + "\n"


def test_generic_kernels_of_a_package_and_of_its_dependency(tmp_path):
    kernel = "#[cuda_device::kernel] pub fn {}<T>(_: &[T], out: &mut usize) {{ *out = size_of::<T>() }}"
    manifest = (
        '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2024"\n[dependencies]\ncuda-device = "*"\n'
    )
    files = {
        "app/Cargo.toml": manifest.format("app") + 'parts = { path = "../parts" }\n',
        "app/src/lib.rs": "mod inner;",
        "app/src/inner.rs": kernel.format("own"),
        "parts/Cargo.toml": manifest.format("parts"),
        "parts/src/lib.rs": kernel.format("theirs"),
    }
    kernels = xmir.compile(write_tree(tmp_path, files), device="check")
    assert sorted(kernels) == ["inner::own", "parts::theirs"]
    assert result_of(kernels.own, "u8", 1, np.zeros(1, "f2")) == [2]
    assert result_of(kernels.theirs, "u8", 1, np.zeros(1, "f8")) == [8]
