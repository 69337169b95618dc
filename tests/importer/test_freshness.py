"""Whatever would give another program is noticed, so the cache never gives a stale one."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import xmir
from support.source_trees import export, kernel_of, values_of, write_tree
from xmir.importer.toolchain import find_toolchain


def package(folder, source, rest="", name="p"):
    manifest = f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2024"\n{rest}'
    return {f"{folder}/Cargo.toml": manifest, f"{folder}/src/lib.rs": source}


def move_link(link, target):
    link.unlink(missing_ok=True)
    link.symlink_to(target)


def test_a_new_build_script_runs(tmp_path):
    manifest = write_tree(tmp_path, package(".", kernel_of("cfg!(fast)")))
    assert values_of(manifest, 1) == [0]
    write_tree(tmp_path, {"build.rs": 'fn main() { println!("cargo:rustc-cfg=fast") }'})
    assert values_of(manifest, 1) == [1]


@pytest.mark.parametrize("instruction", ["cargo:rerun-if-changed=data", ""])
def test_a_new_file_in_a_watched_folder_runs_the_script_again(tmp_path, instruction):
    script = f"""fn main() {{
        let count = std::fs::read_dir("data/inner").unwrap().count();
        println!("{instruction}\\ncargo:rustc-env=MARKS={{}}", "x".repeat(count));
    }}"""
    files = {**package(".", kernel_of('env!("MARKS").len()')), "build.rs": script, "data/inner/one": ""}
    manifest = write_tree(tmp_path, files)
    (tmp_path / "data/cycle").symlink_to(".")
    assert values_of(manifest, 1) == [1]
    write_tree(tmp_path, {"data/inner/two": ""})
    assert values_of(manifest, 1) == [2]


@pytest.mark.parametrize(
    "source", ["current/Cargo.toml", "current/src/lib.rs", "user/Cargo.toml", "above.rs"]
)
def test_a_moved_link_is_followed(tmp_path, source):
    files = package("user", kernel_of("p::N"), '[dependencies]\np.path = "../current"', name="user")
    files["above.rs"] = kernel_of('include!("current/../n.in")')
    for n in (1, 2):
        files |= package(f"v{n}/p", f"pub const N: u32 = {n};\n#[cfg(top)]" + kernel_of(n))
        files[f"v{n}/n.in"] = str(n)
    write_tree(tmp_path, files)
    for n in (1, 2):
        move_link(tmp_path / "current", f"v{n}/p")
        assert values_of(tmp_path / source, 1, cfg=["top"] if source.startswith("current") else []) == [n]


def test_cargos_configuration_sets_variables(tmp_path, monkeypatch):
    values = (f'option_env!("XMIR_TEST_{name}").map_or(0, str::len)' for name in "ABC")
    manifest = write_tree(tmp_path, package("p", kernel_of(*values), 'description = "Zoë"'))
    assert values_of(manifest, 3) == [0, 0, 0]
    table = """[env]
        XMIR_TEST_A = "x"
        XMIR_TEST_B = { value = "xx", force = true }
        XMIR_TEST_C = { value = "y", relative = true }"""
    write_tree(tmp_path, {".cargo/config.toml": table})
    assert values_of(manifest, 3) == [1, 2, len(str(tmp_path / "y"))]
    for name in "AB":
        monkeypatch.setenv(f"XMIR_TEST_{name}", "four")
    assert values_of(manifest, 3)[:2] == [4, 2]


def test_a_module_that_has_become_ambiguous_is_refused(tmp_path):
    root = write_tree(tmp_path, {"k.rs": "mod m;" + kernel_of("m::N"), "m/mod.rs": "pub const N: u8 = 1;"})
    assert values_of(root, 1) == [1]
    write_tree(tmp_path, {"m.rs": "pub const N: u8 = 2;"})
    with pytest.raises(xmir.CompileError, match="found at both"):
        values_of(root, 1)


def test_host_code_that_rustc_never_reads_still_chooses_the_instances(tmp_path):
    root = """#[cfg(not(xmir))] mod host;
        #[cuda_host::cuda_module] mod kernels { #[cuda_device::kernel] pub fn f<T>() {} }"""
    for type_ in ("u8", "u16"):
        source = write_tree(
            tmp_path, {"k.rs": root, "host.rs": f"fn run() {{ module.f::<{type_}>(&stream) }}"}
        )
        assert list(xmir.compile(source, device="check")) == [f"kernels::f::<{type_}>"]


def test_what_uses_a_prebuilt_library_is_built_again_with_it(tmp_path):
    user = write_tree(tmp_path, {"user.rs": "pub const N: u32 = base::N;"})
    extern = [f"base={tmp_path}/libbase.rlib", f"user={user}"]
    for n in (1, 2):
        write_tree(tmp_path, {"base.rs": f"#![no_std] pub const N: u32 = {n};"})
        subprocess.run([find_toolchain().rustc, "--crate-type=lib", "base.rs"], cwd=tmp_path, check=True)
        assert values_of(kernel_of("user::N"), 1, extern=extern) == [n]


def test_a_file_that_changes_under_a_running_script_is_read_again(tmp_path):
    script = """fn main() {
        let marks = std::fs::read_to_string("marks").unwrap();
        std::thread::sleep(std::time::Duration::from_millis(20));
        std::fs::write("marks", "xx").unwrap();
        println!("cargo:rerun-if-changed=marks\\ncargo:rustc-env=MARKS={marks}");
    }"""
    files = {**package(".", kernel_of('env!("MARKS").len()')), "build.rs": script, "marks": "x"}
    manifest = write_tree(tmp_path, files)
    assert [values_of(manifest, 1), values_of(manifest, 1)] == [[1], [2]]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """A package's folder, and what exporting it has read."""
    top = tmp_path_factory.mktemp("freshness")
    files = {
        "outer/p/Cargo.toml": """
            package = { name = "p", edition = "2024", version = "0.1.0" }
            dependencies = { d.path = "../d", vendored = "1" }
            patch.crates-io.unused.path = "../unused"
            """,
        "outer/p/src/main.rs": "mod m;" + kernel_of(1),
        "outer/p/src/m.rs": "",
        "outer/p/src/bin/tool.rs": "fn main() {}",
        "outer/p/.cargo/config.toml": """
            include = [{ path = "more.toml", optional = true }]
            source = { crates-io.replace-with = "here", here.directory = "vendor" }
            """,
        "outer/p/vendor/v/Cargo.toml": 'package = { name = "vendored", version = "1.0.0" }',
        "outer/p/vendor/v/src/lib.rs": "",
        "outer/p/vendor/v/.cargo-checksum.json": '{"files": {}}',
        **package("outer/d", "", name="d"),
        **package("outer/unused", "", name="unused"),
    }
    manifest = write_tree(top, files)
    return manifest.parent, export(manifest).inputs


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        *(
            (name, True)
            for name in ("build.rs", "src/lib.rs", "src/m/mod.rs", "src/bin/other.rs", "Cargo.lock")
        ),
        *((name, True) for name in ("../Cargo.toml", "../../.cargo/config.toml", "../.cargo/config")),
        *((name, True) for name in (".cargo/more.toml", "../d/build.rs", "../unused/Cargo.toml")),
        *((name, True) for name in ("vendor/newer/Cargo.toml", "vendor/v/build.rs")),
        *((name, False) for name in ("notes.txt", "src/unused.rs", "target/debug/p", "../d/src/main.rs")),
    ],
)
def test_a_file_that_appears_or_changes_is_noticed_if_cargo_would_look_at_it(exported, name, matters):
    folder, inputs = exported
    file = Path(os.path.normpath(folder / name))
    before = file.read_bytes() if file.exists() else None
    new_folders = [it for it in file.parents if not it.exists()]
    assert inputs.is_current()
    write_tree(file.parent, {file.name: "# new"})
    is_noticed = not inputs.is_current()
    if before is not None:
        file.write_bytes(before)
    elif new_folders:
        shutil.rmtree(new_folders[-1])
    else:
        file.unlink()
    assert is_noticed == matters
