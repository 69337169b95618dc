"""The exporter's JSON, against rustc's own text and against what was written."""

import os
import re
import subprocess
from collections import Counter

import pytest

from support.cases import INPUTS
from support.source_trees import errors_of, export, kernel_of, place, root_names, write_tree
from xmir.importer.mir_passes import AS_WRITTEN, OPTIMISING
from xmir.importer.toolchain import find_toolchain

CASES = sorted((INPUTS / "cases").glob("*.rs"))
ROOT = "\n#[xmir::kernel] pub fn root(x: u64, out: &mut u64) { *out = case(x) }\n"


def rustc_text(source, *flags):
    command = [
        find_toolchain().rustc,
        "-",
        "-o-",
        "--crate-name=a",
        "--crate-type=lib",
        "--edition=2024",
        "-O",
    ]
    command += ["-Cpanic=abort", *OPTIMISING, "-Awarnings", *flags]
    command += ["-Zcrate-attr=feature(register_tool)", "-Zcrate-attr=register_tool(xmir)"]
    environment = {**os.environ, "RUSTC_BOOTSTRAP": "1"}
    return subprocess.run(
        command, input=source, env=environment, capture_output=True, text=True, check=True
    ).stdout


def kind_in_text(rvalue):
    if cast := re.search(r" \((\w+)(?:\((\w+).*\))?\)$", rvalue) if " as " in rvalue else None:
        coercions = {"Unsize": "unsize", "ReifyFnPointer": "function", "ClosureFnPointer": "function"}
        if cast[1][0].isupper():
            return coercions.get(cast[2], "cast")
    if operator := re.match(
        r"(Add|Sub|Mul|Div|Rem|Bit\w+|Sh[lr]|Eq|Ne|[LG][te]|Cmp|Offset|Not|Neg|PtrMetadata)\w*\(", rvalue
    ):
        return operator[0][:-1]
    for start, kind in (("&raw ", "raw"), ("&", "ref"), ("discriminant(", "discriminant")):
        if rvalue.startswith(start):
            return kind
    if re.match(r"(deref_copy|copy|move|const) |[\w:<> ]+::[a-z]\w*$", rvalue):
        return "use"
    return (
        "raw_parts"
        if " from (" in rvalue
        else "repeat"
        if re.fullmatch(r"\[.*; \w+\]", rvalue)
        else "aggregate"
    )


def kind_in_json(rvalue):
    if rvalue[0] == "overflowing":
        return f"{rvalue[1]}WithOverflow"
    return rvalue[1] if rvalue[0] in ("binary", "unary") else rvalue[0]


def assignments_in_text(body):
    """For each block, the local that each assignment writes and the kind of its rvalue."""
    for block in re.findall(r"^    bb\d+: \{\n(.*?)^    \}", body, re.MULTILINE | re.DOTALL):
        lines = [line.strip() for line in block.splitlines()[:-1]]
        assigned = (re.fullmatch(r"[(*]*_(\d+).*? = (.*);", line) for line in lines)
        yield tuple((int(match[1]), kind_in_text(match[2])) for match in assigned if match)


@pytest.mark.parametrize("opt_level", [0, 3])
def test_bodies_agree_with_rustcs_text(opt_level):
    source = "".join(f"pub mod {case.stem} {{ {case.read_text()}{ROOT} }}\n" for case in CASES)
    text = rustc_text(
        source,
        "--emit=mir",
        *(AS_WRITTEN if opt_level == 0 else ()),
        "-Ztrim-diagnostic-paths=no",
    )
    printed = dict(re.findall(r"^fn ([\w:]+)\((.*?)^\}", text, re.MULTILINE | re.DOTALL)[::-1])
    kinds, compared = set(), 0
    for function in export(source, opt_level=opt_level).program["functions"]:
        theirs, body = printed.get(function["name"].removeprefix("a::")), function["body"]
        if theirs is None or body is None:
            continue
        assert (
            len(body["locals"]) == len(re.findall(r"^ +let ", theirs, re.MULTILINE)) + body["argument_count"]
        )
        # The export lacks dead blocks, and the statements that only feed a panic.
        blocks = [statements for statements, terminator in body["blocks"] if terminator[0] != "panic"]
        ours = [
            tuple((it[2][0], kind_in_json(it[3])) for it in block if it[0] == "assign") for block in blocks
        ]
        assert not Counter(filter(None, ours)) - Counter(assignments_in_text(theirs)), function["name"]
        for _, end in body["blocks"]:
            if end[0] == "switch":
                assert re.search(
                    r"-> \[" + "".join(rf"{value}: bb\d+, " for value, _ in end[3]) + "otherwise", theirs
                )
        kinds |= {kind for block in ours for _, kind in block}
        compared += 1
    assert compared > 50
    assert kinds > {
        "use",
        "ref",
        "raw",
        "cast",
        "unsize",
        "aggregate",
        "repeat",
        "discriminant",
        "Not",
        "Shl",
    }


def test_inline_intents_agree_with_rustcs_llvm_text():
    source = (INPUTS / "cases/drop_glue.rs").read_text() + ROOT
    flags = ("-Cno-prepopulate-passes", *AS_WRITTEN, "-Ccodegen-units=1")
    text = rustc_text(source, "--emit=llvm-ir", *flags)
    groups = dict(re.findall(r"^attributes (#\d+) = (.*)", text, re.MULTILINE))
    defined = dict(re.findall(r'^define [^@]*@"?([^"(]+).* (#\d+)', text, re.MULTILINE))
    keywords = {"hint": "inlinehint", "always": "alwaysinline", "never": "noinline"}
    seen = Counter()
    for function in export(source, opt_level=0).program["functions"]:
        if function["symbol"] in defined and function["kind"] != "intrinsic":
            words = groups[defined[function["symbol"]]].split()
            assert function["inline"] == next(
                (key for key, word in keywords.items() if word in words), None
            ), function["name"]
            seen[function["inline"]] += 1
    assert seen.total() > 20 and len(seen) == 4


def functions_of(source, **options):
    return {function["name"]: function for function in export(source, **options).program["functions"]}


@pytest.mark.parametrize("opt_level", [0, 3])
def test_panics_keep_their_literals_and_lose_their_formatting(opt_level):
    source = """
    #[derive(Debug, PartialEq)] struct Value(f32, &'static str);
    fn main() {
        let (value, result) = std::hint::black_box((Value(1.0, ""), Err::<(), _>(Value(2.0, ""))));
        assert!(value.0 < 2.0, "é \\" {{}}");
        assert!(value.0 < 3.0, "got {:>8.2} of {value:#?}", value.0);
        assert_ne!(value, Value(4.0, ""), "with {}", value.0);
        result.unwrap();
    }
    """
    functions = functions_of(source, opt_level=opt_level)
    ends = [
        end for function in functions.values() if function["body"] for _, end in function["body"]["blocks"]
    ]
    assert {end[2]["message"] for end in ends if end[0] == "panic"} == {
        'é " {}',
        "got {} of {}",
        "assertion `left != right` failed: with {}",
        "called `Result::unwrap()` on an `Err` value",
    }
    assert not [name for name in functions if "fmt" in name]


def test_a_load_that_only_a_panic_uses_is_kept():
    source = 'fn main() { let x = unsafe { *std::hint::black_box(0 as *const i32) }; panic!("{}", x) }'
    statements = [
        it for block, _ in functions_of(source, opt_level=0)["a::main"]["body"]["blocks"] for it in block
    ]
    assert any(it[0] == "assign" and it[3][0] == "use" and "deref" in str(it[3]) for it in statements)


@pytest.mark.parametrize("opt_level", [0, 3])
def test_code_that_a_constant_makes_dead_is_not_followed(opt_level):
    source = """
    #[inline(never)] fn on_host() { println!("host") }
    #[inline(never)] fn choose<const HOST: bool>() { if HOST { on_host() } }
    fn main() { choose::<CHOICE>() }
    """
    assert "a::on_host" not in functions_of(source.replace("CHOICE", "false"), opt_level=opt_level)
    assert "a::on_host" in functions_of(source.replace("CHOICE", "true"), opt_level=opt_level)


CONDITIONS = {
    "LEVEL > 1": False,
    "LEVEL < 0": True,
    "LEVEL as u8 == 254": True,
    "LEVEL as u64 > 1 << 63": True,
    "FLAGS & 2 != 0": False,
    "!FLAGS >> 4 == 15": True,
    "FLAGS + 255 == 4": True,
    "FLAGS % 4 * 3 - 1 <= FLAGS / 2": True,
    "CONFIG.is_loud": False,
    "0.5f32 > -1.0": True,
    "-0.0f64 == 0.0": True,
    "TABLE[2] == 7": True,
    "FIXED > 1": False,
    "matches!(SOME, Some(false))": False,
    "matches!(Some(FLAGS), Some(5))": True,
    "CONFIG.sizes.1 == 9": True,
    "matches!(CONFIG.mode, Mode::Fast)": False,
    "matches!(CONFIG.mode, Mode::Slow)": True,
    "matches!(CONFIG.maybe, None)": True,
    "matches!(Mode::Fast, Mode::Slow)": False,
    "matches!(SOME, None)": False,
    "{ let off = false; black_box(&off); off }": False,
    "{ let both = FLAGS > 9 && black_box(true); black_box(()); both }": False,
}
UNDECIDED = [
    "{ let mut on = false; black_box(&mut on); on }",
    "{ let mut on = false; if black_box(true) { on = true } on }",
    "{ let cell = Some(Cell::new(1)); black_box(&cell); matches!(cell, None) }",
    "{ let mut pair = CONFIG.sizes; pair.1 = black_box(1); pair.1 == 9 }",
    "unsafe { CHANGING > 1 }",
    "unsafe { *SHARED.0.get() > 1 }",
    "TABLE[black_box(2)] == 7",
]


@pytest.mark.parametrize("opt_level", [0, 3])
def test_conditions_are_worked_out_from_constants(opt_level):
    conditions = [*CONDITIONS, *UNDECIDED]
    branches = (
        f"if {it} {{ arm::<{n}, true>() }} else {{ arm::<{n}, false>() }}" for n, it in enumerate(conditions)
    )
    source = f"""
    #![allow(arithmetic_overflow)]
    use core::{{cell::Cell, hint::black_box}};
    enum Mode {{ Fast = 3, Slow = -7 }}
    struct Config {{ is_loud: bool, sizes: (u8, u32), mode: Mode, maybe: Option<Mode> }}
    const CONFIG: &Config = &Config {{ is_loud: false, sizes: (1, 9), mode: Mode::Slow, maybe: None }};
    const SOME: Option<bool> = Some(true);
    const LEVEL: i32 = -2;
    const FLAGS: u8 = 5;
    const TABLE: [u16; 3] = [1, 2, 7];
    static FIXED: u8 = 0;
    static mut CHANGING: u8 = 0;
    struct Shared(core::cell::UnsafeCell<u8>);
    unsafe impl Sync for Shared {{}}
    static SHARED: Shared = Shared(core::cell::UnsafeCell::new(0));
    #[inline(never)] fn arm<const N: u32, const TAKEN: bool>() {{ black_box(N); }}
    fn main() {{ {" ".join(branches)} }}
    """
    functions = functions_of(source, opt_level=opt_level)
    followed = {
        condition: {taken for taken in (False, True) if f"a::arm::<{n}, {str(taken).lower()}>" in functions}
        for n, condition in enumerate(conditions)
    }
    assert followed == {it: {CONDITIONS[it]} if it in CONDITIONS else {False, True} for it in conditions}


def test_only_methods_that_are_called_fill_a_vtable():
    source = """
    trait Shape: core::fmt::Debug { fn area(&self) -> u8; fn sides(&self) -> u8; }
    #[derive(Debug)] struct Square(u8);
    impl Shape for Square { fn area(&self) -> u8 { self.0 } fn sides(&self) -> u8 { 4 } }
    fn main() { std::hint::black_box(&Square(1) as &dyn Shape).area(); }
    """
    assert [name for name in functions_of(source) if name.startswith("<")] == [
        "<a::Square as a::Shape>::area"
    ]


def test_kernels_and_main_are_the_roots():
    source = f"mod m {{ {kernel_of(1)} fn main() {{}} }} fn main() {{}} pub fn helper() {{}}"
    assert root_names(source) == ["m::values", "main"]


def test_a_crate_without_roots_is_an_error():
    [error] = errors_of("pub fn helper() {}")
    assert str(error) == "a.rs: error: found no `#[kernel]` function and no `fn main`"


@pytest.mark.parametrize("opt_level", [0, 3])
def test_failed_constants_are_reported_at_the_users_line(opt_level):
    source = """\
fn half<const N: usize>() -> usize { const { assert!(N % 2 == 0, "odd") }; N / 2 }
fn main() {
    half::<3>();
    cuda_device::cooperative_groups::this_thread_block().tiled_partition::<3>();
}
"""
    ours, librarys = errors_of(source, opt_level=opt_level)
    assert (place(ours), ours.message) == (("a.rs", 1, 46), "evaluation panicked: odd")
    assert place(librarys) == ("a.rs", 4, 58)


@pytest.mark.parametrize("larger", ["[x]", "(x, x)"])
def test_endless_instantiation_stops(larger):
    source = "fn grow<T: Copy>(x: T, n: u8) { if n > 0 { grow(LARGER, n - 1) } } fn main() { grow((), 3) }"
    source = source.replace("LARGER", larger)
    [reason] = [it["missing"] for it in functions_of(source, opt_level=0).values() if "missing" in it]
    assert reason == "`a::grow` instantiates itself without end"


def test_what_rustc_cannot_export_is_named_and_located():
    source = """#![feature(explicit_tail_calls)]
fn down(n: u8) { if n > 0 { become down(n - 1) } }
fn main() { down(1) }"""
    [error] = errors_of(source, opt_level=0)
    assert (place(error), error.message) == (("a.rs", 3, 13), "rustc cannot export the MIR of `a::down`")


def test_a_failed_write_is_named_as_the_cause(tmp_path):
    source = write_tree(tmp_path, {"a.rs": kernel_of("[1u64, 2].iter().sum::<u64>()")})
    export(source)
    command = ["bash", "-c", 'ulimit -f 1; PYTHONDONTWRITEBYTECODE=1 mir-opt "$0"', source]
    done = subprocess.run(
        command, env={**os.environ, "XMIR_CACHE_BYTES": "0"}, capture_output=True, text=True
    )
    assert re.search(r"error: cannot write \S+: File too large", done.stderr)
