"""With `--forbid-skips`, as in CI, a test that does not run for any reason but the GPU fails."""

import shutil
import subprocess
import sys

import pytest

from support import ROOT

CASES = {
    "in a test": ("def test_it(): pytest.skip('why')", False),
    "by a mark": ("@pytest.mark.skipif(True, reason='why')\ndef test_it(): ...", False),
    "of a module": ("pytest.importorskip('no_such_module')", False),
    "for a GPU": ("@pytest.mark.gpu\ndef test_it(): ...", True),
}


@pytest.mark.parametrize(("test", "passes"), CASES.values(), ids=CASES)
def test_a_skip(tmp_path, test, passes):
    shutil.copy(ROOT / "tests" / "conftest.py", tmp_path)
    (tmp_path / "test_it.py").write_text(f"import pytest\n{test}\n")
    command = [sys.executable, "-m", "pytest", "--forbid-skips", "-p", "no:cacheprovider"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode == 0) == passes, done.stdout
    assert ("excuses a skip" in done.stdout) != passes
