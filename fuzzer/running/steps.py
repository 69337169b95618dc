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
from ..language.harness import BATCH_FILE, TRACE_LENGTH, kernel_name
from .columns import Column
from .outcomes import Failure, Outcome

if TYPE_CHECKING:
    from xdsl.dialects.builtin import ModuleOp

    from ...runtime.kernels import Kernels

_STEP_LIMIT = 1_000_000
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


def generate_source(seed: int, static_count: int) -> str:
    from ..generator import generate
    from ..language.printing import show_program

    return show_program(generate(seed, static_count))


def export(source: str, opt_level: int) -> bytes:
    """All that the importer needs of rustc, compressed."""
    from ...importer.export import export_program

    with _classified():
        exported = export_program(RustSource(source, BATCH_FILE), Options(opt_level=opt_level))
    return lzma.compress(json.dumps(exported.program, separators=(",", ":")).encode(), preset=4)


@functools.lru_cache(maxsize=2)
def _translated(exported: bytes, opt_level: int, indices: tuple[int, ...]) -> ModuleOp:
    from ...importer.translate import translate

    program = json.loads(lzma.decompress(exported))
    wanted = [*map(kernel_name, indices)]
    program["roots"] = [root for root in program["roots"] if root["name"].rpartition("::")[2] in wanted]
    return translate(program, Options(opt_level=opt_level))


def load(exported: bytes, name: str, indices: Sequence[int]) -> None:
    """Compiles some programs of an export, for `launch`."""
    from ...runtime import api

    column = Column.named(name)
    with _classified():
        module = _translated(exported, column.opt_level, tuple(indices))
        passes = [PASSES[one]()() for one in column.passes]
        options: dict[str, Any] = {
            "opt_level": column.opt_level,
            "backend": column.backend,
            "line_info": False,
        }
        _loaded[:] = [api.compile(module, column.device, passes=passes, **options)]


def launch(index: int) -> Outcome:
    import numpy as np

    trace = np.zeros((TRACE_LENGTH, 2), np.uint64)
    with _classified():
        getattr(_loaded[0], kernel_name(index))[1, 1].configure(step_limit=_STEP_LIMIT)(trace)
    return Outcome.of_trace([low | high << 64 for low, high in trace.tolist()])
