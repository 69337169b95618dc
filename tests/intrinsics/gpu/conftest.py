import pytest

ON_A_GPU = [
    pytest.param({"device": "cuda", "backend": backend}, id=f"cuda-{backend}", marks=pytest.mark.gpu)
    for backend in ("llvm", "libnvvm")
]


@pytest.fixture(params=[*(pytest.param({"device": name}, id=name) for name in ("cpu", "check")), *ON_A_GPU])
def target(request):
    """Options for `xmir.compile`: each device, and on a GPU each back end."""
    return request.param
