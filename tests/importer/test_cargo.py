"""Cargo packages."""

import pytest

from support.source_trees import errors_of, export, kernel_of, place, root_names, values_of, write_tree


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    monkeypatch.setenv("CARGO_NET_OFFLINE", "true")


def manifest(name, rest="", version="0.1.0", edition="2024"):
    return f'[package]\nname = "{name}"\nversion = "{version}"\nedition = "{edition}"\n{rest}'


def vendored(name, version, source, rest=""):
    folder = f"vendor/{name}-{version}"
    return {
        f"{folder}/Cargo.toml": manifest(name, rest, version, edition="2018"),
        f"{folder}/src/lib.rs": f"#![no_std]\n{source}",
        f"{folder}/.cargo-checksum.json": '{"files": {}}',
    }


def test_path_and_vendored_dependencies_with_features(tmp_path):
    values = (
        "renamed::value()",
        "hash::VERSION",
        'cfg!(feature = "fast")',
        'env!("CARGO_PKG_VERSION").len()',
    )
    files = {
        "app/Cargo.toml": """
            [package]
            name = "my-app"
            version.workspace = true
            edition = "2021"
            [features]
            fast = ["renamed/wide"]
            [dependencies]
            cuda-device = { git = "file:///nonexistent" }
            renamed = { package = "my-math", path = "../my math" }
            hash.workspace = true
            [dev-dependencies]
            absent = "1"
            """,
        "app/src/lib.rs": "#![no_std]\n" + kernel_of(*values),
        "Cargo.toml": """
            [workspace]
            members = ["app"]
            package.version = "1.2.30"
            dependencies.hash = "2"
            """,
        "my math/Cargo.toml": manifest("my-math", '[features]\nwide = []\n[dependencies]\nhash = "1"'),
        "my math/src/lib.rs": '#![no_std]\npub fn value() -> u8 { hash::VERSION + 10 * cfg!(feature = "wide") as u8 }',
        ".cargo/config.toml": 'source.crates-io.replace-with = "here"\nsource.here.directory = "vendor"',
        **vendored("hash", "1.0.0", "pub const VERSION: u8 = 1;"),
        **vendored(
            "hash",
            "2.0.0",
            '#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))] pub use simd::VERSION;\n'
            '#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))] pub use soft::VERSION;',
            """
            [target.'cfg(any(target_arch = "x86_64", target_arch = "aarch64"))'.dependencies]
            simd = "1"
            [target.'cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))'.dependencies]
            soft = "1"
            """,
        ),
        **vendored("simd", "1.0.0", 'compile_error!("only for the host");'),
        **vendored("soft", "1.0.0", "pub const VERSION: u8 = 2;"),
    }
    source = write_tree(tmp_path, files)
    assert values_of(source, 4) == [1, 2, 0, 6]
    assert values_of(source, 4, cfg=('feature="fast"',)) == [11, 2, 1, 6]
    unread = {tmp_path / name for name in files if "simd" in name or "checksum" in name}
    assert set(export(source).inputs.files) == {tmp_path / name for name in files} - unread
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == {tmp_path / name for name in files}


def test_a_package_inherits_its_description_from_the_workspace(tmp_path):
    files = {
        "app/Cargo.toml": manifest("app", "authors.workspace = true\ndescription.workspace = true"),
        "app/src/lib.rs": kernel_of('env!("CARGO_PKG_AUTHORS").len()', 'env!("CARGO_PKG_DESCRIPTION").len()'),
        "Cargo.toml": '[workspace]\nmembers = ["app"]\npackage = { authors = ["a", "bc"], description = "de" }',
    }
    assert values_of(write_tree(tmp_path, files), 2) == [len("a:bc"), len("de")]


def test_build_scripts_and_procedural_macros(tmp_path, monkeypatch):
    values = (
        'include!(concat!(env!("OUT_DIR"), "/n.rs"))',
        "cfg!(scripted)",
        'env!("ARCH").len()',
        "seven::seven!()",
    )
    files = {
        "Cargo.toml": manifest(
            "app", '[dependencies]\nseven.path = "seven"\n[build-dependencies]\nhelp.path = "help"'
        ),
        "src/main.rs": kernel_of(*values),
        "n.txt": "20",
        "build.rs": """
            fn main() {
                let n = std::fs::read_to_string("n.txt").unwrap();
                let extra = std::env::var("XMIR_TEST_EXTRA").unwrap_or("0".into());
                std::fs::write(std::env::var("OUT_DIR").unwrap() + "/n.rs", help::sum(&n, &extra)).unwrap();
                println!("cargo::rerun-if-changed=n.txt\\ncargo:rerun-if-env-changed=XMIR_TEST_EXTRA");
                println!("cargo::rustc-cfg=scripted");
                println!("cargo::rustc-env=ARCH={}", std::env::var("CARGO_CFG_TARGET_ARCH").unwrap());
            }
            """,
        "help/Cargo.toml": manifest("help"),
        "help/src/lib.rs": 'pub fn sum(a: &str, b: &str) -> String { format!("{a} + {b}") }',
        "seven/Cargo.toml": manifest(
            "seven", '[lib]\nproc-macro = true\n[dependencies]\nhelp.path = "../help"'
        ),
        "seven/src/lib.rs": """
            use proc_macro::TokenStream;
            #[proc_macro] pub fn seven(_: TokenStream) -> TokenStream { help::sum("3", "4").parse().unwrap() }
            """,
    }
    source = write_tree(tmp_path, files)
    assert values_of(source, 4) == [20, 1, len("unknown"), 7]
    write_tree(tmp_path, {"n.txt": "30"})
    assert values_of(source, 4)[0] == 30
    monkeypatch.setenv("XMIR_TEST_EXTRA", "5")
    assert values_of(source, 4)[0] == 35
    (tmp_path / "n.txt").unlink()
    [error] = errors_of(source)
    assert (place(error)[0], error.message) == ("build.rs", "the build script failed")


def test_kernels_of_a_library_are_roots_too(tmp_path):
    files = {
        "Cargo.toml": manifest("app", '[dependencies]\ncuda-device = "0"\nmore.path = "more"'),
        "src/lib.rs": kernel_of(1),
        "more/Cargo.toml": manifest("more", '[dependencies]\ncuda-device = "0"'),
        "more/src/lib.rs": kernel_of(2, name="extra"),
    }
    assert root_names(write_tree(tmp_path, files)) == ["more::extra", "values"]


def test_the_target_with_kernels_is_chosen(tmp_path):
    files = {
        "Cargo.toml": manifest("app"),
        "src/main.rs": 'fn main() { println!("host") }',
        "src/lib.rs": kernel_of(1),
    }
    assert root_names(write_tree(tmp_path, files)) == ["values"]


@pytest.mark.parametrize(
    ("files", "where", "message"),
    [
        ({"Cargo.toml": "[package]\nname = app"}, ("Cargo.toml", 2, 8), "string"),
        (
            {"Cargo.toml": manifest("app", '[dependencies]\nb.path = "b"')},
            ("Cargo.toml", 0, 0),
            "cannot find this manifest",
        ),
        (
            {"Cargo.toml": manifest("app", '[dependencies]\nxmir-absent = "1"')},
            ("Cargo.toml", 0, 0),
            "xmir-absent",
        ),
        (
            {"Cargo.toml": '[workspace]\nmembers = ["b"]', "b/Cargo.toml": manifest("b"), "b/src/lib.rs": ""},
            ("Cargo.toml", 0, 0),
            "expected the manifest of a package",
        ),
        (
            {
                "Cargo.toml": manifest("app", '[dependencies]\nb.path = "b"'),
                "b/Cargo.toml": manifest("b", '[lib]\npath = "b.rs"'),
                "b/b.rs": "\nfn f() -> u8 { () }",
            },
            ("b.rs", 1, 16),
            "mismatched types",
        ),
    ],
)
def test_errors_are_located(tmp_path, files, where, message):
    [error] = errors_of(write_tree(tmp_path, {**files, "src/lib.rs": kernel_of(1)}))
    assert place(error) == where
    assert message in error.message
    assert "/xmir-" not in str(error).replace(str(tmp_path), "")
