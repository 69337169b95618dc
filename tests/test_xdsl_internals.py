"""All use of xDSL's private members sits in one file."""

import ast
import dataclasses
import functools
import importlib
import inspect
import sys
import tomllib
from pathlib import Path

import pytest
from xdsl.dialects.arith import AddiOp
from xdsl.dialects.builtin import CallSiteLoc, FileLineColLoc, IntAttr, StringAttr, SymbolRefAttr, i32
from xdsl.ir import Block, Operation
from xdsl.parser import Parser

from xmir.dialects.locations import location_at, location_in_call
from xmir.dialects.xdsl_internals import append_op, new_op, ops_of, symbol_ref
from xmir.errors import Position

ROOT = Path(__file__).parent.parent
ALLOWED = "xmir.dialects.xdsl_internals"
NAMED_TUPLE = ("_asdict", "_field_defaults", "_fields", "_make", "_replace")


def is_private(name):
    return name.startswith("_") and not name.endswith("_") and name not in NAMED_TUPLE


def private_names(tree):
    """Those of the attributes, methods and class variables in `tree`."""
    names = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for node in ast.walk(tree):
        for member in node.body if isinstance(node, ast.ClassDef) else ():
            targets = getattr(member, "targets", [getattr(member, "target", member)])
            names |= {getattr(it, "id", getattr(it, "name", "")) for it in targets}
    return set(filter(is_private, names))


@functools.cache
def classes_of(module_name):
    tree = ast.parse(inspect.getsource(sys.modules[module_name]))
    return {node.name: private_names(node) for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}


def privates_of_xdsl(classes):
    theirs = (it for it in classes if it.__module__.startswith("xdsl."))
    return {name for it in theirs for name in classes_of(it.__module__).get(it.__name__, ())}


def uses_in(text, namespace):
    """A subclass's use of what it inherits, an import, or the use of another object's member."""
    found, tree = set(), ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef) and inspect.isclass(ours := namespace.get(node.name)):
            found |= private_names(node) & privates_of_xdsl(ours.__mro__)
        elif isinstance(node, ast.ImportFrom) and not node.level and node.module.startswith("xdsl"):
            found |= {alias.name for alias in node.names if is_private(alias.name)}
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) not in ("self", "cls", "super()"):
            found |= {node.attr} & core_privates()
    return found


@functools.cache
def core_privates():
    modules = map(importlib.import_module, ("xdsl.ir", "xdsl.parser", "xdsl.printer", "xdsl.context"))
    classes = (it for module in modules for it in vars(module).values() if inspect.isclass(it))
    return privates_of_xdsl({base for it in classes for base in it.__mro__})


def test_only_one_file_uses_xdsls_private_members():
    users = {}
    for package in tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]:
        for file in ROOT.joinpath(*package.split(".")[1:]).glob("*.py"):
            text = file.read_text()
            if "xdsl" in text or "dialects" in package:
                name = f"{package}.{file.stem}".removesuffix(".__init__")
                users[name] = uses_in(text, vars(importlib.import_module(name)))
    assert users.pop(ALLOWED) >= {"_parse_block", "_ssa_values"}
    assert {name: found for name, found in users.items() if found} == {}


def test_each_kind_of_use_is_seen():
    text = """if True:
        from xdsl.irdl import _hidden
        class Mine(Parser):
            def _parse_block(self): return self._current_token, self._own
        block._first_op
    """
    assert uses_in(text, {"Mine": Parser}) == {"_hidden", "_parse_block", "_current_token", "_first_op"}


def test_the_shortcuts_make_what_xdsl_makes():
    block = Block(arg_types=[i32])
    location = CallSiteLoc(*[FileLineColLoc(StringAttr("a.rs"), IntAttr(3), IntAttr(4))] * 2)
    assert location_in_call(*[location_at(Position("a.rs", 3, 4))] * 2) == location
    ours = new_op(AddiOp, block.args * 2, [i32], {}, location)
    assert [(use.operation, use.index) for use in block.args[0].uses] == [(ours, 1), (ours, 0)]
    theirs = AddiOp.create(operands=block.args * 2, result_types=[i32], location=location)
    for name in (field.name for field in dataclasses.fields(Operation)):
        if name not in ("results", "_operand_uses"):
            assert getattr(ours, name) == getattr(theirs, name), name
    assert [(it.op, it.index, it.type) for it in ours.results] == [(ours, 0, i32)]


def test_the_shortcuts_link_ops_as_xdsl_does():
    block = Block(arg_types=[i32])
    ops = [AddiOp(*block.args * 2) for _ in range(3)]
    for op in ops:
        append_op(op, block)
    assert list(block.ops) == ops_of(block) == ops == list(reversed(block.ops))[::-1]
    assert all(op.parent is block for op in ops)
    with pytest.raises(ValueError, match="already attached"):
        append_op(ops[0], Block())
    assert symbol_ref("name") == SymbolRefAttr("name")
