"""Compiled host code as bytes. It is for caches only: any other build of xmir or processor refuses it."""

from __future__ import annotations

import functools
import hashlib
import json
from dataclasses import asdict, dataclass
from importlib.resources import files

from ...errors import DeviceError, Diagnostic
from ...passes.host.conventions import SHARED_END, SHARED_START, MappedStatic
from .machine import llvm, this_machine

_DIGEST_BYTES = 32


@dataclass(frozen=True)
class Kernel:
    entry: str
    shared_bytes: int
    """Static shared memory."""
    dynamic_start: int


@dataclass(frozen=True)
class Image:
    kernels: dict[str, Kernel]
    statics: dict[str, str]
    """The object's symbol for each static that the host may read or write."""
    refused: dict[str, list[Diagnostic]]
    """The kernels that have no code, and why."""
    scheduler: bytes
    code: bytes
    mapped: dict[str, MappedStatic]
    """By symbol."""

    def to_bytes(self) -> bytes:
        kernels = {name: asdict(kernel) for name, kernel in self.kernels.items()}
        refused = {name: list(map(asdict, why)) for name, why in self.refused.items()}
        mapped = {name: asdict(static) for name, static in self.mapped.items()}
        header = json.dumps([kernels, self.statics, refused, mapped, len(self.scheduler)]).encode()
        body = b"".join([header, b"\n", self.scheduler, self.code])
        return _digest(body) + body

    @staticmethod
    def from_bytes(data: bytes) -> Image:
        body = data[_DIGEST_BYTES:]
        if data[:_DIGEST_BYTES] != _digest(body):
            raise DeviceError("the cpu code is damaged, or is for another processor or version of xmir")
        header, _, objects = body.partition(b"\n")
        kernels, statics, refused, mapped, split = json.loads(header)
        kernels = {name: Kernel(**fields) for name, fields in kernels.items()}
        refused = {name: list(map(Diagnostic.from_json, why)) for name, why in refused.items()}
        mapped = {name: MappedStatic(**fields) for name, fields in mapped.items()}
        return Image(kernels, statics, refused, objects[:split], objects[split:], mapped)


def _digest(body: bytes) -> bytes:
    return hashlib.sha256(host_key().encode() + body).digest()


@functools.cache
def host_key() -> str:
    """Covers the processor, LLVM, and the scheduler, whose records Python and the code both use."""
    digest = hashlib.sha256(f"{this_machine()} {llvm.llvm_version_info} {SHARED_START} {SHARED_END}".encode())
    for source in sorted(files(f"{__package__}.scheduler").iterdir(), key=str):
        if source.name.endswith(".py"):
            digest.update(source.read_bytes())
    return digest.hexdigest()
