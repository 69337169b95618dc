"""Native rustc as an oracle. Neither LLVM nor rustc's own passes optimise, since both have been wrong.

Results are kept on disk by content. `XMIR_RECORDED` names the folder, so that results recorded on one
machine serve another that has no Rust.
"""

import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

_DEFAULT_FOLDER = Path(__file__).parents[2] / ".pytest_cache" / "native"
_FLAGS = [
    "--edition=2024",
    "-Copt-level=0",
    "-Zmir-opt-level=0",
    "-Cdebug-assertions=off",
    "-Cpanic=abort",
    "-Awarnings",
]


def native_output(program):
    """What the Rust program, given as text with a `fn main`, prints when rustc builds it."""
    folder = Path(os.environ.get("XMIR_RECORDED") or _DEFAULT_FOLDER)
    record = folder / f"native-{hashlib.sha256(program.encode()).hexdigest()}.txt"
    if not record.exists():
        folder.mkdir(parents=True, exist_ok=True)
        partial = record.with_suffix(f".{os.getpid()}")
        partial.write_text(_build_and_run(program), encoding="utf-8")
        partial.replace(record)
    return record.read_text(encoding="utf-8")


def native_results(source, inputs):
    """`case(x)` for each input, where `source` defines `fn case(x: u64) -> u64`."""
    main = f'fn main() {{ for x in {list(inputs)} {{ println!("{{}}", case(std::hint::black_box(x))); }} }}'
    return [int(line) for line in native_output(f"{source}\n{main}\n").split()]


def _build_and_run(program):
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "native.rs"), Path(folder, "native")
        source.write_text(program, encoding="utf-8")
        _run(["rustc", *_FLAGS, source, "-o", binary], RUSTC_BOOTSTRAP="1")
        return _run([binary])


def _run(command, **variables):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env={**os.environ, **variables})
    assert done.returncode == 0, f"{command[0]} exited with {done.returncode}:\n{done.stderr}"
    return done.stdout
