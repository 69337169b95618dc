import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("name", ["dialect.md", "passes.md"])
def test_a_generated_reference_is_current(name):
    generate = runpy.run_path(str(ROOT / "scripts/write_references.py"))["REFERENCES"][name]
    assert (ROOT / "docs" / name).read_text() == generate(), "run scripts/write_references.py"
