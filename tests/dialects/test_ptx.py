"""The model of PTX. lit pins its round trip and its errors."""

import random

import pytest

from support import ROOT
from xmir.dialects import ptx
from xmir.dialects.ptx.lexer import tokenize
from xmir.dialects.ptx.origins import origin_of
from xmir.dialects.ptx.parser import MAX_NESTING
from xmir.dialects.ptx.registers import instructions_with_names
from xmir.dialects.ptx.roles import read_by, written_by
from xmir.dialects.ptx.templates import first_mnemonic
from xmir.errors import Position

SAMPLE = (ROOT / "lit" / "dialects" / "ptx" / "roundtrip.ptx").read_text()


def outline(text):
    return [
        (function.name, each.guard, each.mnemonic, [operand.names for operand in each.operands])
        for function in ptx.parse_ptx(text).functions
        for each in function.instructions()
    ]


def test_an_instruction_is_read_whatever_its_layout():
    (load,) = ptx.parse_statements("@ ! p ld .global/*;*/.v2.b32\n{a,b},[c+4] , d;")
    assert (load.guard, load.opcode, load.modifiers) == (ptx.Guard("p", True), "ld", ("global", "v2", "b32"))
    vector = ptx.Vector((ptx.Name("a"), ptx.Name("b")))
    assert load.operands == (vector, ptx.Address("[c+4]", ("c",)), ptx.Name("d"))


def test_white_space_and_comments_change_nothing():
    chance, gaps = random.Random(1), (" ", "\n", "\r\n", "/* } ; \n */", ' // { " ;\n')
    for _ in range(20):
        text = "".join(chance.choice(gaps) + token for _, token in tokenize(SAMPLE))
        assert outline(text) == outline(SAMPLE)
        assert str(ptx.parse_ptx(text)) == text


def test_damaged_text_is_refused_at_a_line_or_kept_whole():
    chance, refused = random.Random(2), 0
    for _ in range(400):
        cut = chance.randrange(len(SAMPLE))
        rest = chance.choice(("", SAMPLE[cut + chance.randrange(6) :]))
        text = SAMPLE[:cut] + chance.choice(' {}()[];,."@é') + rest
        try:
            assert str(ptx.parse_ptx(text)) == text
        except ptx.UnreadablePtx as error:
            refused += 1
            assert 1 <= error.position.line <= text.count("\n") + 1
            origin_of(text, error.position.line)
    assert 0 < refused < 400


@pytest.mark.parametrize("text", ["{" * 5000, "mov.b32 a, " + "(" * 5000])
def test_deep_nesting_is_refused(text):
    with pytest.raises(ptx.UnreadablePtx, match=f"nest more than {MAX_NESTING} deep"):
        ptx.parse_statements(text)


@pytest.mark.parametrize(
    ("text", "written", "read"),
    [
        ("@p add.u32 d, a, 1;", "d", "a p"),
        ("ld.L2::cache_hint.v2.f32 {d, e}, [a], policy;", "d e", "a policy"),
        ("st.b32 [a+4], b.x;", "", "a b"),
        ("shfl.sync.up.b32 d|p, a, 1, 0, -1;", "d p", "a"),
        ("bar.sync a, b;", "", "a b"),
        ("bar.red.popc.u32 d, a, !p;", "d", "a p"),
        ("call (d), f, (a);", "d", "f a"),
        ("call f, (a);", "", "f a"),
        ("brx.idx a, targets;", "", "a targets"),
        ("wgmma.mma_async {d}, a, b;", "d", "d a b"),
        ("tcgen05.dealloc.b32 a, 32;", "", "a"),
    ],
)
def test_operands_have_the_roles_of_their_instruction(text, written, read):
    (instruction,) = ptx.parse_statements(text)
    assert (list(written_by(instruction)), list(read_by(instruction))) == (written.split(), read.split())


def test_a_name_means_the_nearest_declaration_before_it():
    text = """.func f(.reg .b8 r3) {
        .reg .b32 r<3>, r1_<12>;
        use r1; use r3; use r4; use r1_11;
        { use r1; .reg .f64 r1; use r1; use r2; { .local .b16 r2; use r2; } }
        use r1;
    }"""
    (function,) = ptx.parse_ptx(text).functions
    found = [names.register(str(each.operands[0])) for each, names in instructions_with_names(function)]
    types = [register and register.type for register in found]
    assert types == ["b32", "b8", None, "b32", "b32", "f64", "b32", None, "b32"]


def test_a_line_comes_from_its_own_functions_last_place():
    text = """.func (.param .b32 r) f() {
        .loc 2 7 3
        .loc 2 0 0
        ret; // .loc 2 9 9
    }
    .entry k() {
        ret;
    }
    .file 2 "a.rs"
    """
    assert origin_of(text, 4) == ("f", Position("a.rs", 7, 3))
    assert origin_of(text, 7) == ("k", None)


@pytest.mark.parametrize(
    ("template", "mnemonic"),
    [
        ("{ .reg .pred p; again: @!p bra again; }", "bra"),
        ("/* first */ add.u32 $0, ${1:x}, 1; ret;", "add.u32"),
        ("{ .reg .u32 t; // nothing", None),
    ],
)
def test_a_template_is_named_by_its_first_instruction(template, mnemonic):
    assert first_mnemonic(template) == mnemonic
