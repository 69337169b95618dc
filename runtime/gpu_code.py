"""Code for one GPU architecture, as the cache and saved modules hold it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from ..errors import Diagnostic
from ..facts import Plan
from ..signature import ModuleInterface
from .entries import contents_for, interface_in, remarks_in
from .storage.container import Container


class GpuCode(NamedTuple):
    arch: str
    cubin: bytes
    ptx: str
    resources: Mapping[str, Sequence[int]]
    """By symbol: registers, static shared bytes, local bytes and, unless an older release saved it, spilled bytes."""
    interface: ModuleInterface
    remarks: Sequence[Diagnostic] = ()
    """With the warnings."""
    plan: Plan = Plan()

    def relocated_shared(self, symbol: str) -> int:
        """It belongs to the code, since a variant may lay out its shared memory in another way."""
        return next(kernel.relocated_shared for kernel in self.interface.kernels if kernel.symbol == symbol)

    def pack(self) -> Container:
        contents = contents_for(self.arch, self.interface, self.remarks)
        contents |= {"resources": dict(self.resources), "plan": asdict(self.plan)}
        return Container(contents, {"cubin": self.cubin, "ptx": self.ptx.encode()})

    @staticmethod
    def unpack(packed: Container) -> GpuCode:
        contents, blobs = packed
        return GpuCode(
            contents["arch"],
            blobs["cubin"],
            blobs["ptx"].decode(),
            contents["resources"],
            interface_in(packed),
            remarks_in(packed),
            Plan.from_json(contents["plan"]) if "plan" in contents else Plan(),
        )
