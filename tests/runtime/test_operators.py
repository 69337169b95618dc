"""`xmir.torch_op`, against PyTorch's own operators."""

import copy
import functools
import subprocess
import sys

import pytest

import xmir
from support.runtime import compiled

torch = pytest.importorskip("torch")
pytest.importorskip("torch._dynamo.testing")
Tensor = torch.Tensor


@functools.cache
def rms_norm_on(device):
    kernels = compiled("tuning", device)
    # `scripts/gpu-bundle` must see each instance, and it records where no tensor can be made on a GPU.
    for dtype in ("f32", "bf16"):
        kernels.rms_norm.instance(T=dtype)
        kernels.rms_norm_backward.instance(T=dtype)
    tuned = xmir.autotune(kernels.rms_norm, [{"block": 8}, {"block": 32}], key="x")

    @xmir.torch_op(f"test_{device}::rms_backward", kernels.rms_norm_backward, outputs=["d_x", "d_weight"])
    def backward(x: Tensor, weight: Tensor, rstd: Tensor, d_y: Tensor):
        partial_sums = rstd.new_zeros(2, x.shape[1])
        return dict(d_x=x.new_empty(x.shape), d_weight=partial_sums, grid=x.shape[0], block=8)

    @xmir.torch_op(f"test_{device}::rms", tuned, outputs="y", saved="rstd", backward=backward)
    def forward(x: Tensor, weight: Tensor, epsilon: float = 1e-6):
        return dict(
            y=x.new_empty(x.shape), rstd=x.new_empty(x.shape[0], dtype=torch.float32), grid=x.shape[0]
        )

    return forward


def reference(x, weight, epsilon=1e-6):
    return torch.nn.functional.rms_norm(x.float(), weight.shape, weight.float(), epsilon).to(x.dtype)


def inputs(device, dtype=torch.float32, rows=5):
    torch.manual_seed(0)
    x, weight = torch.randn(rows, 30, dtype=dtype, device=device), torch.randn(11, dtype=dtype, device=device)
    return x[:, 8::2].requires_grad_(), weight.requires_grad_()


def with_gradients(function, x, weight, **keywords):
    y = function(x, weight, **keywords)
    return y.detach(), *torch.autograd.grad(y.sum(), (x, weight))


@pytest.mark.parametrize(("dtype", "rows"), [(torch.float32, 5), (torch.bfloat16, 5), (torch.float32, 0)])
def test_gradients(native_device, dtype, rows):
    arguments = inputs(native_device, dtype, rows)
    for keywords in ({}, {"epsilon": 0.5}):
        expected = with_gradients(reference, *arguments, **keywords)
        torch.testing.assert_close(
            with_gradients(rms_norm_on(native_device), *arguments, **keywords), expected
        )
    with torch.inference_mode():
        torch.testing.assert_close(rms_norm_on(native_device)(*arguments), reference(*arguments))


def test_opcheck(native_device):
    assert set(torch.library.opcheck(rms_norm_on(native_device), inputs(native_device)).values()) == {
        "SUCCESS"
    }


def test_compiling_for_any_number_of_rows(native_device):
    rms_norm, counter = (
        rms_norm_on(native_device),
        torch._dynamo.testing.CompileCounterWithBackend("aot_eager"),
    )
    function = torch.compile(
        lambda x, weight: 2 * rms_norm(x, weight, epsilon=0.5), fullgraph=True, dynamic=True, backend=counter
    )
    for rows in (5, 7):
        arguments = inputs(native_device, rows=rows)
        expected = with_gradients(lambda x, weight: 2 * reference(x, weight, 0.5), *arguments)
        torch.testing.assert_close(with_gradients(function, *arguments), expected)
    assert counter.frame_count == 1


def test_tracers_see_the_operator():
    from torch.fx.experimental.proxy_tensor import make_fx

    rms_norm, arguments = rms_norm_on("cpu"), inputs("cpu")
    assert "test_cpu.rms" in make_fx(lambda x, weight: rms_norm(x, weight))(*arguments).code
    assert rms_norm(*(one.to("meta") for one in arguments)).shape == (5, 11)


def test_a_model_that_holds_one_can_be_copied():
    model = torch.nn.Module()
    model.norm = rms_norm_on("cpu")
    assert copy.deepcopy(model).norm is model.norm


def test_a_saved_input_that_has_changed_is_noticed():
    x, weight = inputs("cpu")
    y = rms_norm_on("cpu")(x, weight)
    weight.detach().mul_(2)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()


def accumulate_plan(x: Tensor, total: Tensor):
    return dict(grid=1, block=4)


def test_an_operator_that_mutates(native_device):
    kernel = compiled("tuning", native_device).accumulate
    accumulate = xmir.torch_op(f"test_{native_device}::accumulate", kernel, mutates="total")(accumulate_plan)
    x, total = torch.arange(6.0, device=native_device)[::2], torch.zeros(1, device=native_device)
    assert accumulate(x, total) is None
    torch.compile(lambda: accumulate(x, total), fullgraph=True, backend="aot_eager")()
    assert total.item() == 12
    with pytest.raises(xmir.LaunchError, match="may write `total`, so name that in `mutates`"):
        xmir.torch_op("test::undeclared", kernel)(accumulate_plan)(x, total)


def test_what_autograd_would_get_wrong_is_refused():
    kernel = compiled("tuning", "cpu").accumulate
    accumulate = xmir.torch_op("test::accumulate_unseen", kernel, mutates="total")(accumulate_plan)
    x, total = torch.ones(3), torch.zeros(1, requires_grad=True) * 1
    with pytest.raises(xmir.LaunchError, match="`total` requires gradients"):
        accumulate(x, total)
    with pytest.raises(xmir.LaunchError, match="no derivative in forward mode"):
        torch.func.jvp(lambda x: accumulate(x, torch.zeros(1)), (x,), (x,))
    with torch.no_grad():
        accumulate(x, total)
    assert total.item() == 3


def test_a_missing_gradient_is_an_error():
    kernel = compiled("tuning", "cpu").accumulate

    @xmir.torch_op("test::sum", kernel, outputs="total")
    def total_of(x: Tensor):
        return dict(total=x.new_zeros(1), forall=3)

    with pytest.raises(RuntimeError, match="no autograd formula"):
        total_of(torch.ones(3, requires_grad=True)).backward()
    with pytest.raises(xmir.LaunchError, match="`test::sum` takes no gradient: expected some of d_total"):
        xmir.torch_op("test::sum_again", kernel, outputs="total", backward=total_of)(empty_plan)


def empty_plan(x: Tensor):
    return {}


@pytest.mark.parametrize(
    ("name", "keywords", "plan", "message"),
    [
        ("f", {}, accumulate_plan, "like 'mylib::f'"),
        ("test::f", {"outputs": "totl"}, empty_plan, "did you mean `total`"),
        ("test::f", {"outputs": "total"}, accumulate_plan, "belongs in `mutates`"),
        ("test::f", {"outputs": "total"}, lambda x: {}, "type annotation"),
        ("test::f", {"outputs": "total"}, empty_plan, "return a dictionary with total"),
    ],
)
def test_mistakes(name, keywords, plan, message):
    with pytest.raises(xmir.LaunchError, match=message):
        xmir.torch_op(name, compiled("tuning", "cpu").accumulate, **keywords)(plan)(torch.ones(1))


def test_pytorch_is_imported_only_for_an_operator():
    code = "import sys, xmir; xmir.torch_op, xmir.autotune; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.gpu
def test_a_cuda_graph():
    rms_norm, (x, weight), graph = rms_norm_on("cuda"), inputs("cuda"), torch.cuda.CUDAGraph()
    with_gradients(rms_norm, *inputs("cuda"))
    with torch.cuda.graph(graph):
        results = with_gradients(rms_norm, x, weight)
    x.detach().normal_()
    graph.replay()
    torch.testing.assert_close(results, with_gradients(reference, x, weight))
