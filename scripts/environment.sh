# Sourced by the scripts beside it: `prepare EXTRAS` installs xmir into .venv, and a supported Rust if there is none.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv
rust_release=1.95.0

has_rust() {
  python -c 'from xmir.importer.toolchain import find_toolchain; find_toolchain()' 2>/dev/null
}

conda_forge() {
  local tool
  tool=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  "$tool" create --quiet --yes --override-channels --channel conda-forge "$@" >&2
}

install_rust() {
  echo "Installing Rust $rust_release" >&2
  if command -v rustup >/dev/null && rustup toolchain install "$rust_release" --profile minimal --component rust-src; then
    return
  fi
  conda_forge --prefix "$venv/rust" "rust=$rust_release" "rust-src=$rust_release" || {
    echo "error: installing Rust needs rustup (see rustup.rs), micromamba, mamba or conda" >&2
    exit 1
  }
}

prepare() {
  local stamp=$venv/installed-$1
  export PATH=$venv/bin:$venv/rust/bin:$PATH
  [ -x "$venv/bin/python" ] || "${PYTHON:-python3}" -m venv "$venv"
  if ! cmp -s "$root/pyproject.toml" "$stamp"; then
    echo "Installing xmir and its dependencies into .venv" >&2
    python -m pip install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}"
    cp "$root/pyproject.toml" "$stamp"
  fi
  has_rust || install_rust
}
