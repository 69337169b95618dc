import pytest
from xdsl.passes import ModulePass

import xmir
from xmir import embedding
from xmir.dialects.remarks import remark_at, warning_at

SOURCE = """
mir.func @library() {
  mir.return loc("/rustc/core/src/lib.rs":7:1)
} loc("/rustc/core/src/lib.rs":6:1)
mir.func kernel @k() {
  mir.call @library() : () -> () loc("mine.rs":3:5)
  mir.return loc("mine.rs":4:1)
} loc("mine.rs":2:1)
"""


class Complain(ModulePass):
    name = "complain"

    def apply(self, ctx, op):
        end = op.body.block.first_op.body.block.last_op
        remark_at(end, "only if asked")
        warning_at(end, "this is slow")
        warning_at(end, "this is slow")


@pytest.mark.parametrize(
    "run",
    [
        lambda module: embedding.run(module, Complain()),
        lambda module: xmir.emit(module, "llvm", passes=[Complain()]),
        lambda module: xmir.compile(module, device="cpu", passes=[Complain()]),
    ],
)
def test_a_warning_in_a_library_is_given_once_at_the_users_call(run):
    with pytest.warns(xmir.KernelWarning) as caught:
        run(embedding.parse(SOURCE))
    assert [str(one.message) for one in caught] == ["mine.rs:3:5: warning: this is slow"]
