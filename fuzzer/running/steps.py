"""What runs inside the sandbox: generating, exporting, compiling and launching."""

from __future__ import annotations

import contextlib
import functools
import json
import lzma
from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Any

from ...errors import CheckIncomplete, CompileError, Error, StepLimitReached, ToolCrashed, UndefinedBehavior
from ...importer import RustSource
from ...options import Options
from ...passes.registry import PASSES
from ..language.harness import BATCH_FILE, kernel_name
from ..profiles import SCALARS, AnyProfile
from .columns import Column
from .outcomes import Failure, Outcome

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from ...runtime.kernels import Kernels

_loaded: list[Kernels] = []


@contextlib.contextmanager
def _classified() -> Generator[None]:
    try:
        yield
    except UndefinedBehavior as error:
        raise Failure("undefined", str(error)) from None
    except ToolCrashed as error:
        raise Failure("crash", str(error)) from None
    except StepLimitReached as error:
        raise Failure("timeout", str(error)) from None
    except (CompileError, CheckIncomplete) as error:
        raise Failure("refusal", str(error)) from None
    except Error as error:
        raise Failure("crash", str(error)) from None


def generate_source(seed: int, static_count: int, profile: AnyProfile = SCALARS) -> str:
    return profile.show(profile.generate(seed, static_count))


def export(source: str, opt_level: int) -> bytes:
    """All that the importer needs of rustc, compressed."""
    from ...importer.export import export_program

    with _classified():
        exported = export_program(RustSource(source, BATCH_FILE), Options(opt_level=opt_level))
    return lzma.compress(json.dumps(exported.program, separators=(",", ":")).encode(), preset=1)


@functools.lru_cache(maxsize=1)
def _unpacked(exported: bytes) -> Any:
    return json.loads(lzma.decompress(exported))


@functools.lru_cache(maxsize=2)
def translated(exported: bytes, opt_level: int, indices: tuple[int, ...]) -> ModuleOp:
    from ...dialects.printing import mark_source
    from ...importer.translate import translate

    program, wanted = _unpacked(exported), [*map(kernel_name, indices)]
    roots = [root for root in program["roots"] if root["name"].rpartition("::")[2] in wanted]
    module = translate(program | {"roots": roots}, Options(opt_level=opt_level))
    # As a user's file is. In other modules every constant must keep one address, which rules out variants.
    mark_source(module, BATCH_FILE)
    return module


def load(exported: bytes, name: str, indices: Sequence[int]) -> None:
    """Compiles some programs of an export, for `launch`."""
    from ...runtime import api

    column = Column.named(name)
    with _classified():
        module = translated(exported, column.opt_level, tuple(indices))
        passes = [PASSES[one]()() for one in column.passes]
        options: dict[str, Any] = {
            "opt_level": column.opt_level,
            "backend": column.backend,
            "line_info": False,
            "specialize": column.specializes,
        }
        _loaded[:] = [api.compile(module, column.device, passes=passes, **options)]


def launch(profile: AnyProfile, index: int, source: str, name: str) -> Outcome:
    with _classified():
        return profile.launch(_loaded[0], kernel_name(index), source, Column.named(name))
