"""No edit of a lit file gives a traceback or a hang, and whatever verifies also compiles or is refused at a line.

`XMIR_MUTANTS=100000 XMIR_MUTANT_SEED=7` makes a long run.
"""

import os
import random
import signal
import traceback
from collections import Counter

from support.mutation import Mutator
from xmir import CompileError, loading, pipeline, roads
from xmir.dialects.context import DIALECTS, new_context
from xmir.dialects.parsing import parse_module
from xmir.dialects.printing import print_module
from xmir.dialects.verify import verify_module
from xmir.options import Options
from xmir.stages import Compilation

COUNT = int(os.environ.get("XMIR_MUTANTS", "1000"))
PASSES = ["mir-inline", "mir-mem2reg", "canonicalize", "cse", "symbol-dce", "mir-check-escapes"]


class Hang(BaseException):
    pass


def raise_hang(*_):
    raise Hang


def try_mutant(text, context, generator):
    """How far it got."""
    reached = "refused"
    try:
        module = loading.load(loading.MlirSource(text), Options(), context=context).module
        reached = "verified"
        printed = print_module(module)
        try:
            if all(op.dialect_name() in ("builtin", *DIALECTS) for op in module.walk()):
                verify_module(parse_module(printed, context=context))
        except CompileError as error:
            raise AssertionError("what was printed does not read back") from error
        device = generator.choice([None, "cuda"])
        is_mir = all(op.dialect_name() == "mir" for op in module.ops)
        passes = generator.sample(PASSES, 2 * is_mir * generator.randrange(2))
        target = "ptx" if generator.random() < 0.05 else "llvm"
        compilation = Compilation(Options(), target, context=context, device=device)
        module = pipeline.run(module, [*passes, *roads.STAGES], compilation, verify=True)
        pipeline.write(pipeline.finish(module, compilation), compilation)
        return "compiled"
    except CompileError as error:
        assert all(d.position and d.position.line for d in error.diagnostics), f"no line: {error}"
        return reached


def test_mutants():
    generator = random.Random(int(os.environ.get("XMIR_MUTANT_SEED", "0")))
    mutator, context = Mutator(generator), new_context()
    outcomes, failures = Counter(), {}
    previous = signal.signal(signal.SIGVTALRM, raise_hang)
    try:
        for _ in range(COUNT):
            text = mutator.mutant()
            signal.setitimer(signal.ITIMER_VIRTUAL, 10)
            try:
                outcomes[try_mutant(text, context, generator)] += 1
            except (Exception, Hang) as error:
                frames = traceback.extract_tb(error.__traceback__)
                key = frames[-1].filename, frames[-1].lineno, "".join(filter(str.isalpha, str(error)))[:70]
                report = f"{text}\n{''.join(traceback.format_exception(error, limit=-4))}"
                failures[key] = min(failures.get(key, report), report, key=len)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    print(f"{COUNT} mutants of {len(set(mutator.seeds))} seeds: {dict(outcomes)}")
    assert not failures, "\n// -----\n".join(failures.values())
    assert min(outcomes["refused"], outcomes["compiled"]) > COUNT // 20
