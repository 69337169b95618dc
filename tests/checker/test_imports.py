"""The checker's modules import each other in no cycle, so that each can be read after those that it uses."""

import ast
import graphlib
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def imports_of(text, package, modules):
    """Wherever they stand: at the top, under `TYPE_CHECKING` or inside a function."""
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                submodule = f"{base}.{alias.name}"
                yield submodule if submodule in modules else base


def import_order(sources):
    """`sources` has each file's text by its path. Raises `graphlib.CycleError`."""
    modules = {
        ".".join(("xmir", *path.with_suffix("").parts)).removesuffix(".__init__"): path for path in sources
    }
    graph = {
        name: set(imports_of(sources[path], ".".join(("xmir", *path.parent.parts)), modules)) & set(modules)
        for name, path in modules.items()
    }
    return list(graphlib.TopologicalSorter(graph).static_order())


def test_there_is_no_cycle():
    order = import_order({file.relative_to(ROOT): file.read_text() for file in ROOT.glob("checker/**/*.py")})
    assert order.index("xmir.checker.permissions") < order.index("xmir.checker.ops.loads")


@pytest.mark.parametrize(
    "way_back",
    [
        "from .a import A",
        "from . import a",
        "import xmir.checker.a",
        "if TYPE_CHECKING:\n from .a import A",
        "def f():\n from ..checker.a import A",
    ],
)
def test_each_spelling_of_a_cycle_is_seen(way_back):
    with pytest.raises(graphlib.CycleError):
        import_order({Path("checker/a.py"): "from .b import B", Path("checker/b.py"): way_back})
