"""The limits that `cpu` and `check` hold a launch to."""

import pytest

from xmir.backends.nvidia import ptxas
from xmir.backends.rejection import Rejected
from xmir.options import Options
from xmir.runtime.geometry import max_shared_bytes


@pytest.mark.parametrize("capability", [90, 100, 103, 107, 110, 120, 121])
def test_the_limit_of_shared_memory_is_that_of_ptxas(capability):
    arch = f"sm_{capability}a"

    def assemble(size):
        kernel = f".entry k() {{ .shared .b8 tile[{size}]; st.volatile.shared.b8 [tile], 1; ret; }}"
        header = f".version {ptxas.version_for(arch)}\n.target {arch}\n.address_size 64\n"
        ptxas.assemble(header + kernel, Options(arch=arch))

    assemble(max_shared_bytes(capability))
    with pytest.raises(Rejected, match="too much shared data"):
        assemble(max_shared_bytes(capability) + 1)
